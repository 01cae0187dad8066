"""One seat at a table, in a terminal."""
