"""What every service shares: the event log, following it, and running a service."""
