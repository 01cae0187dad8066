"""Putting a copy of a game on a host: an import, or a fork.

Every commit but the last is marked `incomplete`, so services leave the game alone until the one
append that makes it whole.
"""

import secrets
from collections.abc import Sequence
from datetime import datetime
from itertools import takewhile

from msgspec import Struct, json
from nats.aio.client import Client as Nats

from dixit_bus.errors import Conflict, SetupError
from dixit_bus.store.game_log import GameLog
from dixit_bus.store.objects import Objects
from dixit_client import new_token
from dixit_deck.library.store import keep_mixture
from dixit_game.index_entries import entry_for
from dixit_game.rules.owner import pause_for_a_fork
from dixit_operator.inspect.game_file import marked, unmarked
from dixit_operator.inspect.history import History, from_messages, walk
from dixit_schemas.commit import FORMAT, Commit
from dixit_schemas.events import GameForked
from dixit_schemas.ids import GameId, PlayerId, derived_id, key_of
from dixit_schemas.subjects import OPERATOR


class ForkedSeat(Struct, frozen=True):
    """A seat that a bot plays for good has no token."""

    player: PlayerId
    name: str
    token: str | None


class Fork(Struct, frozen=True):
    """`at` is the original's last event that the fork shares."""

    history: History
    at: int
    owner: str
    seats: tuple[ForkedSeat, ...]


def fork(origin: History, at: int, now: datetime, paused: bool = False) -> Fork:
    """A commit is kept whole, so the fork may share a few events after `at`."""
    if not 1 <= at <= origin.latest:
        raise SetupError(f"Game {origin.game} has events 1 to {origin.latest}, and no {at}.")
    shared = list(takewhile(lambda commit: commit.number <= at, origin.commits))
    *_, last = walk(origin.game, shared)
    game = last.game
    if game.ending:
        raise SetupError(f"The game is over by event {last.number}. Fork it at an earlier one.")
    tokens = {seat.id: new_token() for seat in game.seats.values() if seat.key}
    owners_seat = game.seat_with(game.owner)
    owner = tokens[owners_seat.id] if owners_seat else new_token()
    forked = GameForked(origin.game, key_of(owner), {p: key_of(t) for p, t in tokens.items()})
    events = (forked, *(pause_for_a_fork(game) if paused else ()))
    commit = Commit(FORMAT, last.number + 1, now, OPERATOR, events)
    messages = [*origin.messages[: len(shared)], json.encode(commit)]
    id = derived_id("fork", secrets.token_hex())
    seats = tuple(ForkedSeat(s.id, s.name, tokens.get(s.id)) for s in game.seats.values())
    return Fork(from_messages(id, (("A commit", m) for m in messages)), last.number, owner, seats)


async def store(nc: Nats, history: History) -> None:
    """Whole or not at all, and never over another game. After a crash, call it again."""
    game, log = history.state(), GameLog(nc)
    if history.commits[-1].incomplete:
        raise SetupError("The last commit is marked incomplete, so this is half a game.")
    *body, last = [*(marked(unmarked(m)) for m in history.messages[:-1]), history.messages[-1]]
    if max(map(len, [*body, last])) > nc.max_payload - 1024:
        raise SetupError("A commit is larger than this NATS server takes. Nothing was changed.")
    sequences = await _copied_so_far(log, game.id, body)
    # This host may have the decks, and yet never have mixed them.
    if game.deck.parts and not await Objects(nc).has(f"mixture/{game.deck.id}"):
        await keep_mixture(Objects(nc), game.deck)
    try:
        for message in body[len(sequences) :]:
            after = sequences[-1] if sequences else 0
            sequences.append(await log.stream.append(log.subject(game.id), message, after))
        # Only the index can wake a game, so its entry goes before the append that needs it.
        first = sequences[0] if sequences else await log.stream.last_sequence() + 1
        await log.index.put(entry_for(game, history.commits[-1].time, first, 0, awake=True))
        await log.stream.append(log.subject(game.id), last, sequences[-1] if sequences else 0)
    except Conflict as error:
        raise SetupError(f"Someone else is copying game {game.id} to this host.") from error


async def _copied_so_far(log: GameLog, game: GameId, body: Sequence[bytes]) -> list[int]:
    """The sequences of what a crashed copy of this very game has stored already."""
    stored = await log.read(game)
    there = from_messages(game, (("A commit", message.data) for message in stored))
    if stored and not there.half_copied:
        raise SetupError(f"This host has game {game} already. Nothing was changed.")
    if there.messages != body[: len(stored)]:
        raise SetupError(
            f"This host has half a copy of game {game}, from another file. "
            f"Import that file again, or run `dixit-host delete {game}` first."
        )
    return [message.sequence for message in stored]
