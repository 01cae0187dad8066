"""The HTTP interface to decks and their pictures."""

from functools import wraps

from aiohttp import web
from aiohttp.typedefs import Handler

from dixit_bus.errors import Unavailable, Unreadable
from dixit_client import RefusedError
from dixit_deck.library.errors import DeckError
from dixit_deck.library.owners import Owned, Owners, owner_id
from dixit_game.callers import identify
from dixit_gateway.context import GATEWAY, client_of, token_of
from dixit_gateway.routes.answers import answer
from dixit_schemas.decks import Decks
from dixit_schemas.replies import Reason, Refused, try_again
from dixit_schemas.subjects import WEB

routes = web.RouteTableDef()

_FOR_EVER = "public, max-age=31536000, immutable"
_DAMAGED = Refused(Reason.UNREADABLE, "Your uploads are damaged on the host. Tell the operator.")


def in_the_store(handler: Handler) -> Handler:
    """For routes that reach the deck store themselves."""

    @wraps(handler)
    async def refusing(request: web.Request) -> web.StreamResponse:
        try:
            return await handler(request)
        except DeckError as error:
            raise RefusedError(error.refusal) from error
        except Unavailable as error:
            raise RefusedError(try_again("The host cannot reach its storage.")) from error
        except Unreadable as error:
            raise RefusedError(_DAMAGED) from error

    return refusing


def owner_of(request: web.Request) -> str:
    caller = identify(WEB, token_of(request) or "")
    if isinstance(caller, Refused):
        raise RefusedError(caller)
    assert caller.key is not None
    return owner_id(caller.key)


@routes.get("/api/decks")
@in_the_store
async def decks(request: web.Request) -> web.Response:
    offered = await client_of(request).decks()
    try:
        owner = owner_of(request)
    except RefusedError:
        return answer(Decks(offered))
    owned = await Owners(request.config_dict[GATEWAY].nc).get(owner)
    return answer(Decks((*offered, *owned.infos)))


@routes.post("/api/decks/{deck}/delete")
@in_the_store
async def delete(request: web.Request) -> web.Response:
    """A deck, or the draft. Only the token's own list changes, so a repeat does no harm."""
    owners, owner = Owners(request.config_dict[GATEWAY].nc), owner_of(request)
    id = request.match_info["deck"]
    await owners.change(owner, lambda its: Owned(its.decks) if id == owner else its.without(id))
    return answer(Decks(tuple((await owners.get(owner)).infos)))


@routes.get("/api/decks/{deck}")
async def deck(request: web.Request) -> web.Response:
    language = request.query.get("language", "en")
    return answer(await client_of(request).deck(request.match_info["deck"], language=language))


@routes.get("/api/decks/{deck}/cards/{card}")
async def picture(request: web.Request) -> web.Response:
    found = await client_of(request).picture(request.match_info["deck"], request.match_info["card"])
    headers = {"Cache-Control": _FOR_EVER}
    return web.Response(body=found.data, content_type=found.media_type, headers=headers)
