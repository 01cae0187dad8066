"""A request's body on the disk, for files that are too large for the gateway's memory."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import IO

from aiohttp import web

from dixit_client import RefusedError
from dixit_gateway.bounds.http_connection import connection_of
from dixit_gateway.routes.answers import chunks_of
from dixit_schemas.replies import Reason, Refused, try_again

MOST_BYTES = 2**30
_MOST_AT_ONCE = 2 * MOST_BYTES
_TOO_LARGE = Refused(Reason.TOO_LARGE, "An upload is at most 1 GiB. Send its pictures one by one.")
_NO_ROOM = try_again("The host has no room for another upload just now.")

_sizes: dict[str, int] = {}


def _write_through(file: IO[bytes], chunk: bytes) -> None:
    file.write(chunk)
    file.flush()


@asynccontextmanager
async def spooled(request: web.Request, data: bytes | None = None) -> AsyncIterator[Path]:
    """A file with the body, or else with that `data`."""
    with NamedTemporaryFile(prefix="dixit-upload-") as file:

        async def write(chunk: bytes) -> None:
            _sizes[file.name] = _sizes.get(file.name, 0) + len(chunk)
            if sum(_sizes.values()) > _MOST_AT_ONCE:
                raise RefusedError(_NO_ROOM)
            try:
                await asyncio.to_thread(_write_through, file, chunk)
            except OSError as error:
                raise RefusedError(_NO_ROOM) from error

        try:
            if data is not None:
                await write(data)
            else:
                async for chunk in chunks_of(request, MOST_BYTES, _TOO_LARGE):
                    await write(chunk)
                    connection_of(request).dealt_with(len(chunk))
            yield Path(file.name)
        finally:
            _sizes.pop(file.name, None)
