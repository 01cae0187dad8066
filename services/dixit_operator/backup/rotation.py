"""A folder of backups, of which the latest few are kept."""

import hashlib
import re
from datetime import UTC, datetime
from pathlib import Path

from nats.aio.client import Client as Nats

from dixit_bus.jetstream.stream import Stream
from dixit_bus.store import layout

_TIME = "%Y-%m-%dT%H%M%SZ"


class Rotation:
    """Only one store's own are ever removed. A new, empty host must not push the old one's out."""

    def __init__(self, folder: Path, store: str) -> None:
        self._folder = folder
        self._store = store

    @classmethod
    async def of(cls, nc: Nats, folder: Path) -> "Rotation":
        created = await Stream(nc, layout.GAMES).created()
        return cls(folder, hashlib.sha256(created.encode()).hexdigest()[:8])

    def path_for(self, time: datetime) -> Path:
        return self._folder / f"{time.astimezone(UTC):{_TIME}}-{self._store}.dixit.gz"

    def latest(self) -> datetime | None:
        whole = self._kept(".dixit.gz")
        return datetime.fromisoformat(whole[-1].name.rpartition("-")[0]) if whole else None

    def thin_out(self, newest: Path, keep: int) -> list[Path]:
        """An incomplete backup never takes a whole one's place."""
        older = [path for path in self._kept("".join(newest.suffixes)) if path != newest]
        removed = older[: max(len(older) + 1 - keep, 0)]
        for path in removed:
            path.unlink(missing_ok=True)
        return removed

    def _kept(self, ending: str) -> list[Path]:
        own = re.compile(rf"\d{{4}}-\d\d-\d\dT\d{{6}}Z-{self._store}{re.escape(ending)}")
        return sorted(path for path in self._folder.glob("*") if own.fullmatch(path.name))
