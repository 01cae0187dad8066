"""Making a deck over HTTP: from one ZIP, or picture by picture."""

from pathlib import Path
from typing import Any

from aiohttp import web
from msgspec import json
from msgspec.structs import replace

from dixit_bus.store.objects import Objects
from dixit_bus.store.policy import read_policy, read_usage, refusal_at
from dixit_client import RefusedError
from dixit_deck.library.converted import Batch
from dixit_deck.library.errors import DeckError
from dixit_deck.library.names import tidy_name
from dixit_deck.library.packing import Words
from dixit_deck.library.sources import PICTURE_SUFFIXES
from dixit_deck.library.uploads import Uploads
from dixit_gateway.bounds.worker import call_by_name
from dixit_gateway.context import GATEWAY
from dixit_gateway.routes.answers import answer, bytes_of, parse
from dixit_gateway.routes.decks import in_the_store, owner_of
from dixit_gateway.routes.heavy import heavy, in_a_worker
from dixit_gateway.routes.spooling import spooled
from dixit_schemas import uploads as u
from dixit_schemas.decks import Card
from dixit_schemas.ids import CONTENT_ID, CardId, content_id
from dixit_schemas.policy import Policy
from dixit_schemas.replies import Reason, Refused

routes = web.RouteTableDef()

_TURN, _CAPTIONS = json.Decoder(u.TurnPicture), json.Decoder(u.CaptionsFile)
_MAKE = json.Decoder(u.MakeDeck)
_MOST_JSON = 4 * 2**20
_TOO_LARGE = Refused(Reason.TOO_LARGE, "This request is at most 4 MiB.")
_NO_PICTURE = Refused(Reason.NO_SUCH_CARD, "There is no such upload.", detail="draft_expired")
_CLOSED = Refused(
    Reason.FORBIDDEN,
    "This host takes no uploads. Its operator allows them with `dixit-host policy --uploads`.",
    detail="no_uploads",
)
_ZIP = "deck.zip"


@routes.post("/api/decks")
@heavy
@in_the_store
async def from_zip(request: web.Request) -> web.Response:
    uploads, name = await _uploads(request), tidy_name(request.query.get("name", ""))
    try:
        return answer(await _deck_from_zip(request, uploads, name))
    except (DeckError, RefusedError):
        await uploads.take_back()
        raise


async def _deck_from_zip(request: web.Request, uploads: Uploads, name: str) -> u.DeckMade:
    async with spooled(request) as path:
        read: u.CaptionsRead = await _job(request, "captions", path, _ZIP, None)
        taken = await _take(request, uploads, path, _ZIP, with_sources=False)
    words = {card.id: _words(card) for card in read.cards}
    cards, firsts = dict[CardId, Words](), dict[CardId, str]()
    skipped = [*taken.skipped, *read.skipped]
    for made in taken.cards:
        if cards.get(made.card, Words()) == Words():
            cards[made.card] = words.get(made.file, Words())
        if made.card in firsts:
            same = f"It is the same picture as {firsts[made.card]}."
            skipped.append(u.Skipped(made.file, "same", same))
        firsts.setdefault(made.card, made.file)
    if not cards:
        reasons = "".join(f" {each.file[:100]}: {each.message}" for each in skipped[:10])
        raise DeckError(f"There is no picture in this ZIP file that can be used.{reasons}")
    info = await uploads.make(name, cards, last=False)
    return u.DeckMade(info.id, info, tuple(skipped))


@routes.get("/api/uploads")
@in_the_store
async def allowance(request: web.Request) -> web.Response:
    is_open = _is_open(request, await read_policy(request.config_dict[GATEWAY].nc))
    return answer(u.Allowance(is_open, owner_of(request), PICTURE_SUFFIXES))


@routes.post("/api/uploads")
@heavy
@in_the_store
async def upload(request: web.Request) -> web.Response:
    uploads, name = await _uploads(request), request.query.get("file")
    if not name:
        raise DeckError("Give the file's name as `file`.")
    async with spooled(request) as path:
        return answer(await _take(request, uploads, path, name, with_sources=True))


@routes.post("/api/uploads/turn")
@heavy
@in_the_store
async def turn(request: web.Request) -> web.Response:
    uploads = await _uploads(request)
    asked = parse(await bytes_of(request, _MOST_JSON, _TOO_LARGE), _TURN)
    if (source := await uploads.picture(asked.source)) is None:
        raise RefusedError(_NO_PICTURE)
    card = await _job(request, "turn", source, asked.degrees)
    await uploads.add([card])
    return answer(u.DraftCard("", content_id(card), asked.source))


@routes.post("/api/uploads/captions")
@heavy
@in_the_store
async def captions(request: web.Request) -> web.Response:
    await _uploads(request)
    asked = parse(await bytes_of(request, _MOST_JSON, _TOO_LARGE), _CAPTIONS)
    async with spooled(request, asked.data) as path:
        return answer(await _job(request, "captions", path, asked.file, asked.pictures))


@routes.post("/api/uploads/deck")
@heavy
@in_the_store
async def make(request: web.Request) -> web.Response:
    uploads = await _uploads(request)
    asked = parse(await bytes_of(request, _MOST_JSON, _TOO_LARGE), _MAKE)
    cards = {card.id: _words(card) for card in asked.cards}
    info = await uploads.make(tidy_name(asked.name), cards, last=True)
    return answer(u.DeckMade(info.id, info))


@routes.get("/api/uploads/{draft}/{card}")
@in_the_store
async def picture(request: web.Request) -> web.Response:
    """A page's picture can send no token, so the draft's id stands for it here."""
    draft, card = request.match_info["draft"], request.match_info["card"]
    uploads = Uploads(request.config_dict[GATEWAY].nc, draft, Policy())
    if not (found := CONTENT_ID.fullmatch(draft) and await uploads.picture(card)):
        raise RefusedError(_NO_PICTURE)
    headers = {"Cache-Control": "private, max-age=86400"}
    return web.Response(body=found, content_type="image/webp", headers=headers)


def _is_open(request: web.Request, policy: Policy) -> bool:
    guarded = request.config_dict[GATEWAY].settings.public_url or policy.create_key
    return not guarded if policy.uploads is None else policy.uploads


async def _uploads(request: web.Request) -> Uploads:
    """Refuses before the body is read."""
    nc, owner = request.config_dict[GATEWAY].nc, owner_of(request)
    if not _is_open(request, policy := await read_policy(nc)):
        raise RefusedError(_CLOSED)
    storage = Policy(max_bytes=policy.max_bytes)
    if policy.max_bytes is not None and (full := refusal_at(await read_usage(nc), storage, 0)):
        message = "This host has no room for more pictures. Tell its operator."
        raise RefusedError(replace(full, message=message, detail="no_room_for_pictures"))
    uploads = Uploads(nc, owner, policy)
    await uploads.check_room()
    return uploads


async def _take(
    request: web.Request, uploads: Uploads, path: Path, name: str, with_sources: bool
) -> u.Uploaded:
    objects = Objects(request.config_dict[GATEWAY].nc)
    cards, skipped, batch = list[u.DraftCard](), list[u.Skipped](), Batch([], [], 0)
    while batch.next is not None:
        batch = await _job(request, "convert", path, name, batch.next, with_sources)
        pictures = []
        for made in batch.cards:
            # A card that was saved from this host stays the same card, so no mixture has it twice.
            card = await objects.get(f"picture/{made.original}") or made.card
            pictures += [card, made.source] if with_sources else [card]
            cards.append(u.DraftCard(made.file, content_id(card), content_id(made.source)))
            if made.pages > 1:
                pages = f"Only one of its {made.pages} pages is used. Save each as a file."
                skipped.append(u.Skipped(made.file, "pages", pages))
        await uploads.add(pictures)
        skipped += batch.skipped
    return u.Uploaded(tuple(cards), tuple(skipped))


async def _job(request: web.Request, name: str, *arguments: object) -> Any:
    """By name, since Pillow is slow to import and only a worker needs it."""
    job = f"dixit_deck.library.converting:{name}"
    return await in_a_worker(request, call_by_name, job, *arguments)


def _words(card: Card | u.NewCard) -> Words:
    return Words(" ".join(card.caption.split()), card.themes, card.clues)
