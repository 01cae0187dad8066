"""What a command tells the tables' games itself. The rest is the round runner's work."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from functools import partial
from itertools import islice

from msgspec.structs import replace

from dixit_client import Client, RefusedError
from dixit_schemas import commands as game
from dixit_schemas import tournament_commands as c
from dixit_schemas.ids import GameId
from dixit_schemas.replies import Reason, Refused
from dixit_schemas.tournament_views import Announcement
from dixit_tournament.rules.orders import key_order
from dixit_tournament.rules.state import Caller, Entrant, Tournament

_Call = Callable[[], Awaitable[object]]

_CALLS_AT_ONCE = 32
# A game's own refusals say "round" for what a tournament calls a turn.
_IN_OUR_WORDS: dict[tuple[type, str], str] = {
    (game.EndWait, Reason.WRONG_ROUND): "That wait is over already.",
    (game.EndWait, Reason.WRONG_PHASE): "That wait is over already.",
    (game.EndWait, Reason.PAUSED): "That table is paused. Resume it first.",
    (game.CallLastRound, Reason.ALREADY_DONE): "This is the last turn already.",
}


async def direct(games: Client, t: Tournament, command: c.DirectTable, id: str) -> None:
    if table := t.rounds[command.round - 1].tables[command.table - 1].game:
        try:
            await games.send(table, replace(command.command, id=id), None)
        except RefusedError as error:
            message = _IN_OUR_WORDS.get((type(command.command), error.code), str(error))
            raise RefusedError(replace(error.refused, message=message)) from error


async def announce(games: Client, table: GameId, said: Announcement) -> None:
    await games.say(table, said.text, name="Organiser", id=f"announcement-{said.number}")


async def tell_finished_tables(
    games: Client, t: Tournament, caller: Caller, command: c.TournamentCommand
) -> Refused | None:
    """No runner attends them, yet people still chat there. A refusal says to try again."""
    calls = _calls(games, t, caller, command)
    while some := list(islice(calls, _CALLS_AT_ONCE)):
        if refusals := [refused for refused in await asyncio.gather(*map(_try, some)) if refused]:
            return refusals[0]
    return None


def _calls(
    games: Client, t: Tournament, caller: Caller, command: c.TournamentCommand
) -> Iterator[_Call]:
    match command:
        case c.ReissueLink(entrant=name) if entrant := t.named(name):
            yield from _new_key(games, t, entrant)
        case c.ClaimLink() if entrant := t.by_link.get(caller.key or ""):
            yield from _new_key(games, t, entrant)
        case c.Announce() if t.rounds and t.announcements:
            said = t.announcements[-1]
            for table in t.rounds[-1].tables:
                heard = t.adapter or any(seat.adapter for seat in table.seats)
                if table.game and table.scores and heard:
                    yield partial(announce, games, table.game, said)


def _new_key(games: Client, t: Tournament, entrant: Entrant) -> Iterator[_Call]:
    """For a table that is playing too, since it may finish before its runner has told it."""
    for round in t.rounds:
        table = round.table_of.get(entrant.id)
        if table and table.game and (order := key_order(t, table, entrant)):
            yield partial(games.send, table.game, order, None)


async def _try(call: _Call) -> Refused | None:
    try:
        await call()
    except RefusedError as error:
        return error.refused if error.retryable else None
    return None
