"""A tournament's rules: no I/O, no clock, and no chance but the seed."""
