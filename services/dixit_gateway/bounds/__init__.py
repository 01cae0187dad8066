"""What one caller can take of a gateway: connections, memory, turns and workers."""
