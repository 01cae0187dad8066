"""What one model has made of cards, kept by card so that it follows a card into any deck."""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile

import numpy as np
import structlog
from msgspec import json
from numpy.typing import NDArray

from dixit_bots.vectors import Vectors, unit
from dixit_schemas.ids import content_id

SHIPPED = Path(__file__).with_name("studied")
_MOST_KEPT = 20_000
_log = structlog.get_logger()


def key_of(texts: Sequence[str]) -> str:
    """Decks may give one picture different words. A picture's own key is its card's id."""
    return content_id(json.encode(texts))


class Studies:
    """A cache: what is missing or damaged is studied again. A number is kept as one byte."""

    def __init__(self, folder: Path, model: str) -> None:
        self.model = model
        self._folder = folder / model
        self._shipped: dict[str, NDArray[np.int8]] = {}
        with suppress(FileNotFoundError), np.load(SHIPPED / f"{model}.npz") as shipped:
            self._shipped = dict(shipped)

    def get(self, key: str) -> Vectors | None:
        try:
            kept = self._shipped[key] if key in self._shipped else np.load(self._path(key))
        except (OSError, ValueError, EOFError):
            return None
        return unit(kept.astype(np.float32))

    def keep(self, key: str, vectors: Vectors) -> Vectors:
        """Gives them as `get` will."""
        kept = as_bytes(vectors)
        try:
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            with NamedTemporaryFile(dir=self._folder, delete=False) as draft:
                np.save(draft, kept)
            Path(draft.name).replace(self._path(key))
        except OSError as error:
            _log.debug("a study was not stored", error=str(error))
        return unit(kept.astype(np.float32))

    def prune(self) -> None:
        with suppress(OSError):
            for path in sorted(self._folder.iterdir(), key=os.path.getmtime)[:-_MOST_KEPT]:
                path.unlink()

    def _path(self, key: str) -> Path:
        return self._folder / f"{key}.npy"


def as_bytes(vectors: Vectors) -> NDArray[np.int8]:
    scaled = 127 * vectors / np.abs(vectors).max(axis=-1, keepdims=True)
    return np.asarray(scaled.round(), np.int8)
