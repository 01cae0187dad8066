"""Dixit on Matrix: a room is a table, and hands go by direct message."""
