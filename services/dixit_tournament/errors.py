"""What an organiser can get wrong. Each message can be shown as it is, as plain text."""

from dixit_schemas.replies import WordedError


class TournamentError(WordedError):
    """The request cannot be met; the message says why."""


class TooFewError(TournamentError):
    """There are not enough entrants for a table."""


class RosterError(TournamentError):
    """A roster or a name cannot be used; the message names the row or the cause."""
