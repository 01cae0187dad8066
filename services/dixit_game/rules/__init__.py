"""The rules of a table, as pure functions. Time and chance arrive as arguments."""
