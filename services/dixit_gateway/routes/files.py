"""Sending what a page is made of: packed, and only if the browser does not have it already."""

import gzip
from functools import cached_property

from aiohttp import web

from dixit_schemas.ids import content_id

_PACKED_ALREADY = ("image/png", "image/webp", "font/")


class File:
    def __init__(self, body: bytes, headers: dict[str, str]) -> None:
        self._body = body
        self._packs = not headers["Content-Type"].startswith(_PACKED_ALREADY)
        vary = ", ".join(filter(None, (headers.get("Vary"), "Accept-Encoding")))
        self._headers = headers | {"ETag": f'W/"{content_id(body)}"', "Vary": vary}

    def answer(self, request: web.Request) -> web.Response:
        if request.headers.get("If-None-Match") == self._headers["ETag"]:
            return web.Response(status=304, headers=self._headers)
        if self._packs and "gzip" in request.headers.get("Accept-Encoding", ""):
            packed = self._headers | {"Content-Encoding": "gzip"}
            return web.Response(body=self._packed, headers=packed)
        return web.Response(body=self._body, headers=self._headers)

    @cached_property
    def _packed(self) -> bytes:
        return gzip.compress(self._body, 6, mtime=0)
