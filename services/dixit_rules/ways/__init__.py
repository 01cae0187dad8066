"""A file for each way of playing."""
