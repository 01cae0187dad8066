"""Changing what is stored: archiving, copying, deleting, rebuilding and repairing."""
