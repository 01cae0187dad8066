"""Decks and their pictures: making them from files, and storing them."""
