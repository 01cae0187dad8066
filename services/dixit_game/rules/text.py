"""Which names and texts a table takes."""

import unicodedata
from datetime import datetime

from dixit_game.rules.state import Caller, Game
from dixit_rules.versions import version_of
from dixit_schemas import limits
from dixit_schemas.ids import PlayerId
from dixit_schemas.names import name_key
from dixit_schemas.replies import Reason, Refused, refuse
from dixit_schemas.subjects import TOURNAMENT
from dixit_text.names import look_alike, looks_blank

# They would reverse the text that follows the name, in any page or terminal.
_DIRECTION_OVERRIDES = {"LRO", "RLO", "LRE", "RLE", "PDF", "LRI", "RLI", "FSI", "PDI"}


def is_blank(text: str) -> bool:
    return all(unicodedata.category(c) in ("Zs", "Zl", "Zp", "Cc", "Cf") for c in text)


def check_text(what: str, text: str, most: int = limits.TEXT_CHARACTERS) -> Refused | None:
    if len(text) > most:
        message = f"The {what} has {len(text):,} characters; the limit is {most:,}."
        return refuse(Reason.TOO_LONG, message, count=len(text), most=most)
    if is_blank(text):
        return Refused(Reason.BLANK, f"The {what} is blank. Write something.")
    return None


def same_name(one: str, other: str) -> bool:
    return name_key(one) == name_key(other)


def free_name(
    game: Game, typed: str, seat: PlayerId | None = None, *, brought: bool = False
) -> str | Refused:
    """The name, tidied, if no seat but `seat` has it.

    One that is `brought` from a roster or an earlier game may predate the judging of its look.
    """
    name = " ".join(typed.split())
    if refused := check_text("name", name, version_of(game.rules).name_characters):
        return refused
    if any(
        unicodedata.category(c) == "Cc" or unicodedata.bidirectional(c) in _DIRECTION_OVERRIDES
        for c in name
    ):
        return Refused(Reason.BAD_NAME, "A name cannot hold control characters.")
    others = [other.name for other in game.seats.values() if other.id != seat]
    if any(same_name(other, name) for other in others):
        return Refused(Reason.NAME_TAKEN, "Someone at this table has that name. Choose another.")
    if version_of(game.rules).judges_names_by_look and not brought:
        if looks_blank(name):
            return Refused(Reason.BLANK, "The name is blank. Write something.")
        if any(look_alike(other, name) for other in others):
            message = "That looks just like the name of someone at this table. Choose another."
            return refuse(Reason.NAME_TAKEN, message, "looks_alike")
    return name


def speaker(
    game: Game, caller: Caller, name: str | None, now: datetime
) -> tuple[PlayerId | None, str] | Refused:
    """The seat and name under which a caller may chat. Spectators cannot borrow a player's."""
    if game.tournament and caller.adapter == TOURNAMENT:
        return None, name or ""
    # From then on the table is not told of an entrant's new link, so the old one could speak.
    since_end = (now - (game.ended or now)).total_seconds()
    if game.tournament and since_end > version_of(game.rules).afterword_seconds:
        return refuse(
            Reason.GAME_OVER, "The chat of this tournament table has closed.", "chat_closed"
        )
    if seat := game.seat_with(caller.key):
        return seat.id, seat.name
    if caller.key in game.removed:
        return Refused(Reason.REMOVED, "The owner removed you from this table.")
    if game.tournament and not game.is_owner(caller):
        return refuse(
            Reason.FORBIDDEN, "Spectators cannot chat at a tournament table.", "spectators_chat"
        )
    given = free_name(game, name or "")
    return given if isinstance(given, Refused) else (None, given)
