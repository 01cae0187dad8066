"""The embedded server's files in a data folder, and what the host records about them."""

from pathlib import Path

from msgspec import Struct, json
from msgspec.structs import replace

from dixit_bus.jetstream.server import OLDEST, Version
from dixit_cli.supervisor import accounts
from dixit_cli.supervisor.folder import Folder
from dixit_operator.monitoring.losses import Loss

SCRATCH = "jetstream.scratch"
# The server's summary of a stream, which it trusts while that holds the newest block's last bytes.
SUMMARY = "index.db"

_PLACE = Path("jetstream", accounts.HOST)
# Among the streams, so that it moves whenever they do.
_RECORD = str(_PLACE / "dixit-host.json")


class Record(Struct, frozen=True):
    """`server` is the newest that has opened the store.

    Each stream is known to have reached its `last_sequences`. A loss is `pending` until the index
    has been brought in line with it.
    """

    server: Version = OLDEST
    last_sequences: dict[str, int] = {}
    pending: Loss | None = None
    losses: tuple[Loss, ...] = ()


class Store:
    def __init__(self, folder: Folder) -> None:
        self.folder = folder
        self.path = folder.path / _PLACE

    @property
    def is_recorded(self) -> bool:
        """Release 0.1.0 kept no record."""
        return self.folder.read(_RECORD, Record) is not None

    @property
    def record(self) -> Record:
        return self.folder.read(_RECORD, Record) or Record()

    def update(self, **changes: object) -> None:
        self.folder.write(_RECORD, json.format(json.encode(replace(self.record, **changes))))

    def streams(self) -> list[str]:
        return sorted(found.parent.name for found in self.path.glob("streams/*/msgs"))

    def blocks_folder(self, stream: str) -> Path:
        return self.path / "streams" / stream / "msgs"

    def blocks(self, stream: str) -> list[Path]:
        """The files that hold a stream's messages, oldest first."""
        return sorted(self.blocks_folder(stream).glob("*.blk"), key=lambda block: int(block.stem))

    def size(self) -> int:
        return sum(file.stat().st_size for file in self.path.rglob("*"))

    def forget_summaries(self) -> None:
        for stream in self.streams():
            (self.blocks_folder(stream) / SUMMARY).unlink(missing_ok=True)


def scratch_store(folder: Folder, name: str) -> Store:
    """It lasts only while the folder is being opened."""
    return Store(Folder(folder.path / SCRATCH / name))
