"""Numbered cards as one picture, for adapters that can show only one: a forum post, a chat."""

import asyncio
import re
from concurrent.futures import ThreadPoolExecutor

from aiohttp import web
from cachetools import LRUCache

from dixit_client import Client, RefusedError
from dixit_gateway.context import client_of
from dixit_schemas.ids import CONTENT_ID, CardId, DeckId
from dixit_schemas.replies import Reason, Refused, try_again

routes = web.RouteTableDef()

MOST_CARDS = 12
_MOST_WAITING = 16
_CACHED_BYTES = 24 * 2**20
_NUMBER = re.compile("[1-9][0-9]{0,3}")

Numbered = tuple[tuple[int, CardId], ...]


class _Press:
    """Draws one sheet at a time, so that a rush for sheets leaves the games their share."""

    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1, "sheets")
        self._drawn: LRUCache[tuple[DeckId, Numbered], bytes] = LRUCache(_CACHED_BYTES, len)
        self._waiting: dict[tuple[DeckId, Numbered], asyncio.Task[bytes]] = {}

    async def sheet(self, client: Client, deck: DeckId, cards: Numbered) -> bytes:
        key = deck, cards
        if drawn := self._drawn.get(key):
            return drawn
        if key not in self._waiting:
            if len(self._waiting) >= _MOST_WAITING:
                raise RefusedError(try_again("Many sheets are being drawn."))
            self._waiting[key] = asyncio.create_task(self._draw(client, deck, cards))
        # One reader who hangs up must not cancel it for the others.
        return await asyncio.shield(self._waiting[key])

    async def _draw(self, client: Client, deck: DeckId, cards: Numbered) -> bytes:
        try:
            pictures = [(number, (await client.picture(deck, id)).data) for number, id in cards]
            drawn = await asyncio.get_running_loop().run_in_executor(self._thread, _paint, pictures)
            self._drawn[deck, cards] = drawn
            return drawn
        finally:
            del self._waiting[deck, cards]


def _paint(pictures: list[tuple[int, bytes]]) -> bytes:
    # Pillow is slow to import, and many hosts never draw a sheet.
    from dixit_gateway.routes.sheet_drawing import draw_sheet

    return draw_sheet(pictures)


# A card's id is made from its picture, so a sheet is the same whichever host it is drawn for.
_PRESS = _Press()


@routes.get("/api/decks/{deck}/sheet")
async def sheet(request: web.Request) -> web.Response:
    drawn = await _PRESS.sheet(client_of(request), request.match_info["deck"], _cards_in(request))
    headers = {"Cache-Control": "public, max-age=31536000, immutable"}
    return web.Response(body=drawn, content_type="image/jpeg", headers=headers)


def _cards_in(request: web.Request) -> Numbered:
    cards = request.query.get("cards", "").split(",")
    if len(cards) > MOST_CARDS or not all(map(CONTENT_ID.fullmatch, cards)):
        message = f"`cards` must be 1 to {MOST_CARDS} card ids, with commas between them."
        raise RefusedError(Refused(Reason.MALFORMED, message))
    if "numbers" not in request.query:
        return tuple(enumerate(cards, 1))
    numbers = request.query["numbers"].split(",")
    if len(numbers) != len(cards) or not all(map(_NUMBER.fullmatch, numbers)):
        message = "`numbers` must give each card a number from 1 to 9999."
        raise RefusedError(Refused(Reason.MALFORMED, message))
    return tuple(zip(map(int, numbers), cards, strict=True))
