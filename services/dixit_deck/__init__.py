"""The deck service: shuffling, dealing, table order, and the decks with their pictures."""
