"""What a host stores: the logs, the archive, the index and the settings."""
