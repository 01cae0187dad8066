"""The generated documents, and where they are kept."""

from pathlib import Path

from msgspec import json

from dixit_gateway.routes.contracts import DOCUMENTS
from infra.contract import stored

PUBLISHED = Path(__file__).parents[2] / "schemas"


def stale() -> dict[str, bytes]:
    """The documents that differ from what the Structs say, each with what it should hold."""
    generated = {
        name: json.format(json.encode(make())) + b"\n"
        for name, make in (DOCUMENTS | stored.DOCUMENTS).items()
    }
    return {
        name: content
        for name, content in generated.items()
        if not (PUBLISHED / name).exists() or (PUBLISHED / name).read_bytes() != content
    }
