"""Backing a host up into one file, and restoring it."""
