"""What a host stores, as JSON Schema. Every later release must still read it.

Stored events have the names of their public twins, so they have documents to themselves.
"""

from typing import Any

from dixit_gateway.specs.shapes import DIALECT, Family, Json, Shapes
from dixit_schemas.chat import ChatMessage
from dixit_schemas.club_events import ClubEvent
from dixit_schemas.commit import Commit
from dixit_schemas.credentials import Registration
from dixit_schemas.events import GameEvent
from dixit_schemas.game_files import GameExport, GameRecord
from dixit_schemas.policy import Policy
from dixit_schemas.tournament_events import TournamentEvent

# The index is missing because it is remade from the log.
_BESIDE_THE_LOG = (ChatMessage, Policy, Registration, GameExport, GameRecord)


def _games() -> Json:
    return _log("game", Commit[GameEvent], Family("GameEvent", GameEvent), _BESIDE_THE_LOG)


def _tournaments() -> Json:
    events = Family("TournamentEvent", TournamentEvent)
    return _log("tournament", Commit[TournamentEvent], events, ())


def _clubs() -> Json:
    return _log("club", Commit[ClubEvent], Family("ClubEvent", ClubEvent), ())


def _log(whose: str, commit: Any, events: Family, beside: tuple[type, ...]) -> Json:
    shapes = Shapes("#/$defs/", [events])
    return {
        "$schema": DIALECT,
        "title": f"A commit in a {whose}'s log",
        "description": f"For operators: it holds the {whose}'s secrets.",
        **shapes.taken(commit),
        "x-also-stored": {kind.__name__: shapes.taken(kind) for kind in beside},
        "$defs": shapes.definitions,
    }


DOCUMENTS = {
    "log.schema.json": _games,
    "tournament-log.schema.json": _tournaments,
    "club-log.schema.json": _clubs,
}
