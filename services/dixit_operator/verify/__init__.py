"""Checking a game's log against the rules."""
