"""All that is stored of one game, from a host or from a file, however damaged."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import NamedTuple

from msgspec import Struct
from nats.aio.client import Client as Nats

from dixit_bus.errors import Unreadable
from dixit_bus.store.game_log import GAME_COMMITS, GameLog
from dixit_bus.store.log import decode_commit
from dixit_bus.store.replay import Replay
from dixit_game.rules.record import steps
from dixit_game.rules.state import Game
from dixit_schemas.commit import Commit
from dixit_schemas.events import GameEvent
from dixit_schemas.ids import GameId


class History(Struct, frozen=True):
    """`messages` are as stored. `commits` are those before the `damage`, if there is any.

    Only a public record has a `seed_hash`.
    """

    game: GameId
    messages: Sequence[bytes]
    commits: Sequence[Commit[GameEvent]]
    damage: str | None = None
    seed_hash: str | None = None

    @property
    def latest(self) -> int:
        return self.commits[-1].last_number if self.commits else 0

    @property
    def half_copied(self) -> bool:
        return bool(self.commits) and self.commits[-1].incomplete and not self.damage

    def steps(self) -> Iterator["Step"]:
        """Raises `Unreadable` where the services would stop too."""
        yield from walk(self.game, self.commits)
        if self.damage:
            raise Unreadable(self.damage)

    def state(self) -> Game:
        """The game after its last event."""
        *_, last = self.steps()
        return last.game

    def readable_state(self) -> Game | None:
        """The game as far as it can be followed."""
        game = None
        with suppress(Unreadable):
            for step in self.steps():
                game = step.game
        return game


class Step(NamedTuple):
    """One event, with the game before and after it."""

    number: int
    event: GameEvent
    commit: Commit[GameEvent]
    before: Game | None
    game: Game


@contextmanager
def showing(number: int) -> Iterator[None]:
    """What shows an event trusts it, and a doctored one can get past the fold."""
    try:
        yield
    except (LookupError, ValueError, TypeError, ArithmeticError) as error:
        raise Unreadable(f"event {number} makes no sense here ({error!r})") from error


def walk(
    id: GameId, commits: Iterable[Commit[GameEvent]], last: Step | None = None
) -> Iterator[Step]:
    """Each event that follows `last`."""
    taken: list[Step] = []

    def fold(id: GameId, game: Game | None, commit: Commit[GameEvent]) -> Game:
        for number, event, after in steps(id, game, commit):
            taken.append(Step(number, event, commit, game, after))
            game = after
        return taken[-1].game

    replay = Replay(id, fold)
    if last:
        replay.state, replay.number = last.game, last.number
    for commit in commits:
        replay.add(commit)
        yield from taken
        taken.clear()


def from_messages(game: GameId, placed: Iterable[tuple[str, bytes]]) -> History:
    """Each message comes with the words for where it is, such as "Line 7"."""
    messages, commits, damage = [], [], None
    for place, message in placed:
        messages.append(message)
        try:
            if damage is None:
                commits.append(decode_commit(GAME_COMMITS, message))
        except Unreadable as error:
            damage = f"{place} cannot be read: {error}."
    return History(game, messages, commits, damage)


async def load(nc: Nats, game: GameId) -> History | None:
    """None if the host has no such game. No service need be running."""
    placed = await stored(nc, game)
    return from_messages(game, placed) if placed else None


async def stored(nc: Nats, game: GameId) -> list[tuple[str, bytes]]:
    """What `from_messages` takes."""
    log = GameLog(nc)
    if not (found := await log.read_quickly(game)):
        await log.refuse_if_lost(game)
    return [(f"Message {one.sequence}", one.data) for one in found]
