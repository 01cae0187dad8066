"""What can be wrong with a deck that someone brings."""


class DeckError(Exception):
    """The message names the cause, and can be shown as it is, as plain text."""
