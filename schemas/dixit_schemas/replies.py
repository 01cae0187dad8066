"""The two answers to a command."""

from enum import StrEnum

from msgspec import Struct

from dixit_schemas import limits
from dixit_schemas.ids import GameId, PlayerId

Values = dict[str, int | str]


class Reason(StrEnum):
    """The refusal codes of this release. Later ones may add others."""

    MALFORMED = "malformed"
    TOO_LARGE = "too_large"
    TOO_LONG = "too_long"
    BLANK = "blank"
    BAD_NAME = "bad_name"
    BAD_TOKEN = "bad_token"
    BAD_CREDENTIALS = "bad_credentials"
    ID_REUSED = "id_reused"
    ID_CLASH = "id_clash"

    NOT_FOUND = "not_found"
    NO_SUCH_GAME = "no_such_game"
    NO_SUCH_DECK = "no_such_deck"
    NO_SUCH_CARD = "no_such_card"
    NO_SUCH_PLAYER = "no_such_player"

    FORBIDDEN = "forbidden"
    NOT_OWNER = "not_owner"
    NOT_SEATED = "not_seated"
    REMOVED = "removed"
    KEY_NEEDED = "key_needed"
    BAD_TICKET = "bad_ticket"

    NAME_TAKEN = "name_taken"
    TABLE_FULL = "table_full"
    SEAT_IN_USE = "seat_in_use"
    ALREADY_SEATED = "already_seated"
    ALREADY_STARTED = "already_started"
    NO_LATE_JOIN = "no_late_join"
    TOO_FEW_PLAYERS = "too_few_players"
    TOO_MANY_PLAYERS = "too_many_players"
    UNEVEN_TEAMS = "uneven_teams"
    DECK_TOO_SMALL = "deck_too_small"
    WRONG_ROUND = "wrong_round"
    WRONG_PHASE = "wrong_phase"
    WRONG_MOVE = "wrong_move"
    NOT_STORYTELLER = "not_storyteller"
    IS_STORYTELLER = "is_storyteller"
    NOT_DEALT_IN = "not_dealt_in"
    NOT_A_VOTER = "not_a_voter"
    NOT_IN_HAND = "not_in_hand"
    NOT_ON_TABLE = "not_on_table"
    OWN_CARD = "own_card"
    NO_SECOND_VOTE = "no_second_vote"
    RED_CARD_NEEDED = "red_card_needed"
    NO_RED_CARD = "no_red_card"
    SAME_CARD = "same_card"
    ALREADY_DONE = "already_done"
    PAUSED = "paused"
    GAME_OVER = "game_over"
    GAME_TOO_LONG = "game_too_long"
    CHAT_FULL = "chat_full"
    HOST_FULL = "host_full"
    ASK_FIRST = "ask_first"

    UNREADABLE = "unreadable"
    INTERNAL = "internal"
    RATE_LIMITED = "rate_limited"
    UNAVAILABLE = "unavailable"


class Detail(StrEnum):
    """What some refusals add to their code."""

    TIME_WAS_UP = "time_was_up"
    COUNTED = "counted"
    PARTNER_PLAYED = "partner_played"
    NO_CARDS_LEFT = "no_cards_left"
    DESERTED = "deserted"
    NEEDS_UPGRADE = "needs_upgrade"


class Accepted(Struct, frozen=True, tag=True, omit_defaults=True):
    """The command is stored, and `number` is its last event.

    `player` is the seat that it filled, `token` the one made for a caller who brought none, and
    `rematch` the new game.
    """

    game: GameId
    number: int
    player: PlayerId | None = None
    token: str | None = None
    rematch: GameId | None = None


class Refused(Struct, frozen=True, tag=True, omit_defaults=True):
    """With `retry_after`, send the same command again, under its id, after that many seconds.

    Without it nothing was written, unless the code is `internal`. `detail` tells cases of one code
    apart, and `values` are the numbers and names in the message, for those who show their own
    words.
    """

    code: str
    message: str
    retry_after: float | None = None
    detail: str | None = None
    values: Values = {}


class Note(Struct, frozen=True):
    """A remark for a person. `detail` and `values` are as in a refusal."""

    message: str
    detail: str
    values: Values


class WordedError(ValueError):
    """A mistake that can be told in any language, from its `detail` and `values`."""

    def __init__(self, message: str, detail: str | None = None, /, **values: int | str) -> None:
        super().__init__(message)
        self.detail, self.values = detail, values

    def refused(self, code: str) -> Refused:
        return Refused(code, str(self), detail=self.detail, values=self.values)


def refuse(code: str, message: str, detail: str | None = None, /, **values: int | str) -> Refused:
    return Refused(code, message, detail=detail, values=values)


def try_again(what: str) -> Refused:
    return Refused(Reason.UNAVAILABLE, f"{what} Send the same request again in a moment.", 1)


def malformed(error: Exception) -> Refused:
    return Refused(Reason.MALFORMED, f"The request cannot be read: {str(error)[:200]}")


TOO_LARGE = Refused(Reason.TOO_LARGE, f"A command is at most {limits.COMMAND_BYTES // 1024} KiB.")
NO_SUCH_GAME = Refused(
    Reason.NO_SUCH_GAME, "There is no game with that id, or it was deleted. Check the link."
)
