"""One message in a log."""

from datetime import datetime
from typing import Generic, TypeVar

from msgspec import Struct

from dixit_schemas.ids import Key, PlayerId

FORMAT = 1
# Raise it in a release that writes events or rules which the one before does not know.
EDITION = 2

E = TypeVar("E")


class NeedsUpgrade(Exception):
    """A log names rules that only a later release has."""

    def __init__(self, what: str) -> None:
        super().__init__(f"it is played by {what}, which this release lacks: upgrade dixit-host")


class Cause(Struct, frozen=True, omit_defaults=True):
    """The command that a commit answers, and who sent it.

    `digest` tells a retry from another command under the same id. `seat` is set when a bot,
    which has no key, sent it.
    """

    command: str
    adapter: str
    id: str | None = None
    digest: str | None = None
    key: Key | None = None
    seat: PlayerId | None = None


class Commit(Struct, Generic[E], frozen=True, omit_defaults=True):
    """Events that are stored together or not at all. `number` is that of the first.

    `incomplete` marks every commit but the last of an import or fork. While a log ends in one,
    services leave it alone.
    """

    format: int
    number: int
    time: datetime
    service: str
    events: tuple[E, ...]
    cause: Cause | None = None
    incomplete: bool = False

    @property
    def last_number(self) -> int:
        return self.number + len(self.events) - 1
