"""A game for people who answer by private message, run by a moderator."""
