"""What a moderator must remember between commands. The game itself is the host's to remember."""

import fcntl
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from msgspec import Struct

from dixit_adapters.errors import MistakeError
from dixit_client.kit import BBCODE, MARKDOWN, Numbered
from dixit_schemas.ids import CardId, GameId, PlayerId

MARKUPS = {"markdown": MARKDOWN, "bbcode": BBCODE}


class ForumPlayer(Struct):
    """It is saved before its token is sent, so `player` is unknown after a lost answer."""

    token: str
    player: PlayerId | None = None
    cards: list[CardId] = []

    def numbered(self, cards: tuple[CardId, ...]) -> Numbered:
        """A number stands for one picture for the whole game, so no answer can go stale unseen."""
        self.cards += [card for card in cards if card not in self.cards]
        return {number: card for number, card in enumerate(self.cards, 1) if card in cards}


class State(Struct):
    game: GameId
    owner: str
    markup: str
    url: str | None = None
    credentials: str | None = None
    public_url: str | None = None
    seats: list[ForumPlayer] = []

    def __post_init__(self) -> None:
        if self.markup not in MARKUPS:
            raise ValueError(f"`markup` is {' or '.join(MARKUPS)}")


@contextmanager
def alone_with(path: Path) -> Iterator[None]:
    """Two commands at once would each save over the other's seats."""
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        lock = path.with_name(f".{path.name}.lock").open("a")
    except OSError as error:
        raise MistakeError(f"Cannot use {path} ({error.strerror}).") from error
    with lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield
