"""Numbered cards as one picture, for adapters that can show only one: a forum post, a chat."""

import re

from aiohttp import web
from cachetools import TTLCache

from dixit_client import RefusedError
from dixit_gateway.bounds.worker import call_by_name
from dixit_gateway.context import client_of
from dixit_gateway.routes.heavy import heavy, in_a_worker
from dixit_schemas.ids import CONTENT_ID, CardId, DeckId
from dixit_schemas.replies import Reason, Refused

routes = web.RouteTableDef()

MOST_CARDS = 12
_DRAW = "dixit_gateway.routes.sheet_drawing:draw_sheet"
_CACHED_BYTES = 24 * 2**20
_NUMBER = re.compile("[1-9][0-9]{0,3}")
_VOTES = re.compile("[0-9]|1[0-2]")

Numbered = tuple[tuple[int, CardId], ...]
# Each card's votes, and the numbers of the storyteller's card and of the red one.
Marks = tuple[tuple[int, ...], int | None, int | None]


# A card's id is made from its picture, so a sheet is the same whichever host it is drawn for.
# It is kept only for a minute, since its deck may be taken down.
_drawn: TTLCache[tuple[DeckId, Numbered, Marks], bytes] = TTLCache(_CACHED_BYTES, 60, getsizeof=len)


@routes.get("/api/decks/{deck}/sheet")
async def sheet(request: web.Request) -> web.StreamResponse:
    drawn = _drawn.get((request.match_info["deck"], _cards_in(request), _marks_in(request)))
    return _picture(drawn) if drawn else await _draw(request)


@heavy
async def _draw(request: web.Request) -> web.Response:
    client, deck, cards = client_of(request), request.match_info["deck"], _cards_in(request)
    key = deck, cards, _marks_in(request)
    # It may have been drawn for another reader while this one was in line.
    if (drawn := _drawn.get(key)) is None:
        pictures = [(number, (await client.picture(deck, id)).data) for number, id in cards]
        # By name, since Pillow is slow to import and only a worker needs it.
        drawn = _drawn[key] = await in_a_worker(request, call_by_name, _DRAW, pictures, *key[2])
    return _picture(drawn)


def _picture(drawn: bytes) -> web.Response:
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


def _marks_in(request: web.Request) -> Marks:
    cards, query = dict(_cards_in(request)), request.query
    votes = query["votes"].split(",") if "votes" in query else []
    if votes and (len(votes) != len(_cards_in(request)) or not all(map(_VOTES.fullmatch, votes))):
        message = "`votes` must give each card a number from 0 to 12."
        raise RefusedError(Refused(Reason.MALFORMED, message))
    told, red = query.get("told"), query.get("red")
    if not {told, red} <= {None, *map(str, cards)}:
        message = "`told` and `red` must each be the number of one of the cards."
        raise RefusedError(Refused(Reason.MALFORMED, message))
    return tuple(map(int, votes)), int(told) if told else None, int(red) if red else None
