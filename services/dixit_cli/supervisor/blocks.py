"""Saving every whole message from a damaged block, before the server opens it.

Left to itself, nats-server drops all that follows the first bad message in a block. After a clean
stop it does not look, and then acknowledges messages that it cannot read back.

A block is a row of records, each with a checksum. A server with a scratch store checks those, so
all that this file knows of a record is how one begins.
"""

import re
from pathlib import Path

from nats.aio.client import Client as Nats

from dixit_cli.supervisor.store import SUMMARY, Store
from dixit_cli.supervisor.stream_copy import ask

# A length of less than 16 MB and a sequence, both little-endian, with flags in their top bits.
_RECORD_START = re.compile(rb"(?!\0\0\0)(?=.{3}[\0\x80].{5}\0\0[\0\x40\x80])", re.DOTALL)
_CHECKSUM_BYTES = 8
# No record, so the server distrusts its summaries, cuts this off and counts the block afresh.
_READ_AGAIN = b"damaged."


class Checker:
    def __init__(self, nc: Nats, scratch: Store) -> None:
        self._nc, self._scratch = nc, scratch

    async def whole_parts(self, block: Path) -> list[range]:
        content, parts = block.read_bytes(), []
        start = 0
        while start < len(content):
            end = len(content) - await self._unreadable(block, content[start:])
            parts.append(range(start, end))
            following = _RECORD_START.search(content, end + 1)
            start = following.start() if following else len(content)
        return [part for part in parts if part]

    async def _unreadable(self, block: Path, content: bytes) -> int:
        """How many bytes the server would cut off the end. Checksums depend on both names."""
        stream = block.parents[1].name
        place = self._scratch.blocks_folder(stream)
        place.mkdir(parents=True, exist_ok=True)
        (place / block.name).write_bytes(content)
        await ask(self._nc, f"STREAM.CREATE.{stream}", {"name": stream})
        info = await ask(self._nc, f"STREAM.INFO.{stream}", {"deleted_details": True})
        await ask(self._nc, f"STREAM.DELETE.{stream}", {})
        return int(info["state"].get("lost", {}).get("bytes", 0))


def spoils_one_message(block: Path, whole: list[range], newest: Path) -> bool:
    """Whether the server would open the block as it is, and refuse only to read one message.

    That stops one game loudly, which is better than taking its last move back.
    """
    summary, content = block.with_name(SUMMARY), block.read_bytes()
    if not summary.exists() or newest.read_bytes()[-_CHECKSUM_BYTES:] not in summary.read_bytes():
        return False
    start = whole[0].stop if whole and whole[0].start == 0 else 0
    length = int.from_bytes(content[start : start + 3], "little")
    return length == len(content) - sum(map(len, whole))


def mend(store: Store, block: Path, whole: list[range], newest: Path) -> None:
    content = block.read_bytes()
    if block != newest:
        block.with_name(SUMMARY).unlink(missing_ok=True)
    mended = b"".join(content[part.start : part.stop] for part in whole) + _READ_AGAIN
    store.folder.write(str(block.relative_to(store.folder.path)), mended)
