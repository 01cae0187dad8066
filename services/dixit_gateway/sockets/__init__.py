"""The WebSockets of games."""
