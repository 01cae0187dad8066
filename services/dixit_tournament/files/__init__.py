"""Rosters in, exports out."""
