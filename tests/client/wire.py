"""A connection to the test's own host that can be cut, and that can garble what the host says."""

import asyncio
from contextlib import suppress


class Wire:
    """`rewrites` replaces bytes with as many others. Bytes in `cut_at` are lost with the line."""

    def __init__(self, host, port):
        self.rewrites = {}
        self.rewritten = 0
        self.cut_at = None
        self._far_end = host, port
        self._up = True
        self._writers = set()

    async def __aenter__(self):
        self._server = await asyncio.start_server(self._connect, "127.0.0.1", 0)
        self.port = self._server.sockets[0].getsockname()[1]
        return self

    async def __aexit__(self, *_):
        self._server.close()
        self.cut()

    def cut(self):
        self._up = False
        for writer in self._writers:
            writer.transport.abort()
        self._writers.clear()

    def mend(self):
        self._up = True

    async def _connect(self, near_reader, near_writer):
        far_reader, far_writer = await asyncio.open_connection(*self._far_end)
        self._writers |= {near_writer, far_writer}
        if not self._up:
            return self.cut()
        return await asyncio.gather(
            _carry(near_reader, far_writer, bytes), _carry(far_reader, near_writer, self._garble)
        )

    def _garble(self, data):
        if self.cut_at and self.cut_at in data:
            self.cut_at = None
            self.cut()
            self.mend()
            raise ConnectionResetError
        for old, new in self.rewrites.items():
            self.rewritten += data.count(old)
            data = data.replace(old, new)
        return data


async def _carry(reader, writer, change):
    with suppress(ConnectionError):
        while data := await reader.read(2**20):
            writer.write(change(data))
    writer.close()
