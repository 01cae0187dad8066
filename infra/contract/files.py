"""The generated documents, and where they are kept."""

from pathlib import Path

from msgspec import json

from dixit_gateway.routes.contracts import DOCUMENTS
from dixit_gateway.specs.shapes import Json
from infra.contract import stored

PUBLISHED = Path(__file__).parents[2] / "schemas"
RELEASED = PUBLISHED / "released"
# The messages' own schema holds nothing that these do not.
_PROMISING = ("openapi.json", "asyncapi.json", *stored.DOCUMENTS)


def generate() -> dict[str, Json]:
    return {name: make() for name, make in (DOCUMENTS | stored.DOCUMENTS).items()}


def released() -> dict[str, Json]:
    return {name: json.decode((RELEASED / name).read_bytes()) for name in _PROMISING}


def release(documents: dict[str, Json]) -> list[Path]:
    return write(RELEASED, {name: documents[name] for name in _PROMISING})


def write(folder: Path, documents: dict[str, Json]) -> list[Path]:
    """Returns the files that changed."""
    folder.mkdir(exist_ok=True)
    changed = _differing(folder, documents)
    for name in changed:
        (folder / name).write_bytes(_encode(documents[name]))
    return [folder / name for name in changed]


def stale() -> list[str]:
    return _differing(PUBLISHED, generate())


def _differing(folder: Path, documents: dict[str, Json]) -> list[str]:
    return [
        name
        for name, document in documents.items()
        if not (folder / name).exists() or (folder / name).read_bytes() != _encode(document)
    ]


def _encode(document: Json) -> bytes:
    return json.format(json.encode(document)) + b"\n"
