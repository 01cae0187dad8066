"""What the index says about a game."""

from datetime import datetime, timedelta

from dixit_game.rules.state import Game
from dixit_schemas.listing import GameState, IndexEntry

# Services act within milliseconds, and bots think for a few seconds.
OVERDUE = timedelta(seconds=30)


def state_of(game: Game) -> GameState:
    if game.phase in ("lobby", "ended"):
        return game.phase
    return "paused" if game.paused else "playing"


def needs_a_service(game: Game) -> bool:
    return game.phase in ("dealing", "revealing", "scoring")


def entry_for(
    game: Game, updated: datetime, first_sequence: int, published: int, awake: bool
) -> IndexEntry:
    return IndexEntry(
        game=game.id,
        state=state_of(game),
        created=game.created,
        updated=updated,
        first_sequence=first_sequence,
        published=published,
        awake=awake,
        wake_at=game.deadline,
        players=tuple(seat.name for seat in game.seats.values()),
        adapters=tuple(sorted(game.adapters)),
        adapter=game.adapter,
        ref=game.ref,
        tournament=game.tournament,
        paused=game.paused,
        ending=game.ending,
        erasures=game.erasures,
    )


def describes(entry: IndexEntry, game: Game) -> bool:
    """False only for what lists show, so that ordinary moves cost no write."""
    return (
        entry.state == state_of(game)
        and len(entry.adapters) == len(game.adapters)
        and entry.players == tuple([seat.name for seat in game.seats.values()])
    )
