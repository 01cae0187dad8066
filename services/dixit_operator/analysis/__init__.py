"""Statistics and tables, from what the search keeps of each game."""
