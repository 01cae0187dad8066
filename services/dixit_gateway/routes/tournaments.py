"""Tournaments over HTTP, and their pages."""

import asyncio
import time
from collections.abc import Callable
from typing import Any, Literal, TypeVar, cast, get_args

from aiohttp import web
from cachetools import TTLCache
from msgspec import ValidationError, convert, json
from msgspec.structs import replace

from dixit_client import RefusedError, Tournaments
from dixit_gateway.addresses import is_loopback, shared_url
from dixit_gateway.context import GATEWAY, address_of, client_of, enforce, step_aside, token_of
from dixit_gateway.routes.answers import answer, body_of, bytes_of, number_in, parse
from dixit_gateway.routes.heavy import heavy, in_a_worker
from dixit_gateway.routes.languages import STRINGS, language_of
from dixit_gateway.routes.pages import page
from dixit_schemas import tournament_commands as c
from dixit_schemas import tournament_views as v
from dixit_schemas.ids import read_game_id
from dixit_schemas.replies import Reason, Refused, malformed, refuse
from dixit_schemas.tournament_results import Stage
from dixit_schemas.tournament_setup import MOST_ENTRANTS, Setup
from dixit_text.catalogue import catalogue
from dixit_tournament.errors import TooFewError, TournamentError
from dixit_tournament.files import exchange
from dixit_tournament.files.calendar import CALENDAR_TYPE, calendar_file
from dixit_tournament.files.revision import compare
from dixit_tournament.files.roster import MAX_ROSTER_BYTES
from dixit_tournament.files.spreadsheet import MEDIA_TYPES, Format
from dixit_tournament.preview import Preview, preview

T = TypeVar("T")

routes = web.RouteTableDef()

_CREATE = json.Decoder(c.CreateTournament)
_COMMAND = json.Decoder(c.TournamentCommand)
_SETUP = json.Decoder(Setup)
_ONE = "/api/tournaments/{tournament}"

_WAIT_SECONDS = 10
_LOOK_SECONDS = 0.5
# In a larger field, every result would send thousands of pages to ask again.
_EVERY_EVENT_IS_NEWS_UP_TO = 100
_looks: TTLCache[str, asyncio.Task[v.TournamentView | None]] = TTLCache(1_000, _LOOK_SECONDS)


@routes.post("/api/tournaments")
async def create(request: web.Request) -> web.Response:
    command = await body_of(request, _CREATE)
    return answer(await _service(request).create(command, token_of(request)))


@routes.post(_ONE + "/commands")
async def send(request: web.Request) -> web.Response:
    command = await body_of(request, _COMMAND)
    origin = None
    if isinstance(command, c.SignUp | c.StartRound):
        origin = c.Origin(address_of(request), request.config_dict[GATEWAY].settings.rate_limit)
    id, token = _id(request), token_of(request)
    return answer(await _service(request).send(id, command, token, origin=origin))


@routes.get(_ONE)
async def view(request: web.Request) -> web.Response:
    at_least = (
        await _news(request, number_in(request, "after")) if "after" in request.query else None
    )
    query = c.TournamentQuery(token_of(request), at_least)
    return answer(await _service(request).read(_id(request), v.TournamentView, query))


@routes.get(_ONE + "/standings")
async def standings(request: web.Request) -> web.Response:
    return await _page(request, v.StandingsPage)


@routes.get(_ONE + "/tables")
async def tables(request: web.Request) -> web.Response:
    return await _page(request, v.TablesPage)


@routes.get(_ONE + "/entrants")
async def entrants(request: web.Request) -> web.Response:
    return await _page(request, v.EntrantsPage)


@routes.get(_ONE + "/links")
async def links(request: web.Request) -> web.Response:
    return await _page(request, v.LinksPage)


@routes.get(_ONE + "/history")
async def history(request: web.Request) -> web.Response:
    return await _page(request, v.HistoryPage)


@routes.get(_ONE + "/standings.{format}")
@heavy
async def standings_file(request: web.Request) -> web.Response:
    format = format_of(request)
    whole = await _service(request).read_all(_id(request), v.StandingsPage)
    return file_answer(
        "standings", format, await work(request, exchange.standings_file, whole, format)
    )


@routes.get(_ONE + "/links.{format}")
@heavy
async def links_file(request: web.Request) -> web.Response:
    id, format, query = _id(request), format_of(request), c.TournamentQuery(token_of(request))
    whole = await _service(request).read_all(id, v.LinksPage, query)
    url = _url(request)
    return file_answer(
        "links", format, await work(request, exchange.links_file, whole, url, id, format)
    )


@routes.get(_ONE + "/rounds.ics")
@heavy
async def calendar(request: web.Request) -> web.Response:
    view = await _service(request).read(_id(request), v.TournamentView)
    words = catalogue(STRINGS, "tournament", language_of(request))
    titles = {stage: str(words.entries[f"round.{stage}"]) for stage in get_args(Stage)}
    content = await work(request, calendar_file, view, _url(request), titles)
    return file_answer("rounds", "ics", content)


@routes.post(_ONE + "/roster")
@heavy
async def roster(request: web.Request) -> web.Response:
    id, token, service = _id(request), token_of(request), _service(request)
    # This refuses anyone but an organiser before the file is read.
    await service.read(id, v.LinksPage, c.TournamentQuery(token, limit=1))
    listed, query = await _roster(request), c.TournamentQuery(token)
    known = await service.read_all(id, v.LinksPage, query)
    statuses = await service.read_all(id, v.EntrantsPage, query)
    newcomers, notes = await work(request, compare, listed, known, statuses)
    enforce(request.config_dict[GATEWAY].rates.entrants(address_of(request), len(newcomers)))
    accepted = await service.enter(id, newcomers, token)
    differences = tuple(note.message for note in notes)
    return answer(replace(accepted, differences=differences, notes=tuple(notes)))


@routes.post("/t/preview")
@heavy
async def preview_plan(request: web.Request) -> web.Response:
    """For the roster in the body, or else for so many `entrants`."""
    setup = parse(request.query.get("setup", "{}"), _SETUP)
    if "filename" in request.query:
        entrants = list((await _roster(request)).values())
    else:
        count = min(number_in(request, "entrants"), MOST_ENTRANTS)
        entrants = [c.NewEntrant(str(number)) for number in range(count)]
    deck = await client_of(request).deck(request.query.get("deck") or None)
    plan: Preview = await work(request, preview, entrants, setup, deck.info.size)
    return answer(plan)


@routes.get("/t/{tournament}{part:|/join|/me|/organise|/score|/print|/table/[0-9]{1,4}}")
async def tournament_page(request: web.Request) -> web.Response:
    """Also /t/new, which is no id."""
    id, part = read_game_id(request.match_info["tournament"]), request.match_info["part"]
    if id and request.path != (path := f"/t/{id}{part}"):
        raise web.HTTPFound(path)
    return page(request, "tournament")


def _url(request: web.Request) -> str:
    """What links for other devices begin with."""
    settings, local = request.config_dict[GATEWAY].settings, is_loopback(request.url.host or "")
    return (shared_url(settings) if local else settings.public_url) or str(request.url.origin())


def _service(request: web.Request) -> Tournaments:
    return client_of(request).tournaments


def _id(request: web.Request) -> str:
    if id := read_game_id(request.match_info["tournament"]):
        return id
    raise RefusedError(v.NO_SUCH_TOURNAMENT)


async def _page(request: web.Request, kind: Any) -> web.Response:
    asked = {k: request.query[k] for k in c.TournamentQuery.__struct_fields__ if k in request.query}
    try:
        query = convert(asked | {"token": token_of(request)}, c.TournamentQuery, strict=False)
    except ValidationError as error:
        raise RefusedError(malformed(error)) from error
    return answer(await _service(request).read(_id(request), kind, query))


async def _news(request: web.Request, after: int) -> int:
    """Wait a while for news after that event, and return the number that an answer must show."""
    id, give_up = _id(request), time.monotonic() + _WAIT_SECONDS

    async def look() -> v.TournamentView | None:
        try:
            return await _service(request).read(id, v.TournamentView, c.TournamentQuery(at_least=0))
        except RefusedError:
            return None

    step_aside(request)
    waited = False
    while time.monotonic() < give_up:
        # All who wait on one tournament share each look at it.
        if (looking := _looks.get(id)) is None:
            looking = _looks[id] = asyncio.create_task(look())
        if (seen := await asyncio.shield(looking)) is None:
            break
        news = seen.number if seen.entrants <= _EVERY_EVENT_IS_NEWS_UP_TO else seen.bulletin
        if news > after:
            return news
        # Only the first look can be older than the caller's, so the tournament has gone back.
        if seen.number < after and waited:
            break
        await asyncio.sleep(_LOOK_SECONDS)
        waited = True
    return 0


async def _roster(request: web.Request) -> dict[int, c.NewEntrant]:
    return await work(request, exchange.entrants_in, await roster_bytes(request))


async def roster_bytes(request: web.Request) -> bytes:
    most = f"A roster's file may have up to {MAX_ROSTER_BYTES // 10**6} MB."
    too_large = refuse(Reason.TOO_LARGE, most, "large_file", most=MAX_ROSTER_BYTES // 10**6)
    return await bytes_of(request, MAX_ROSTER_BYTES, too_large)


async def work(request: web.Request, job: Callable[..., T], *arguments: Any) -> T:
    try:
        return await in_a_worker(request, job, *arguments)
    except TournamentError as error:
        code = Reason.TOO_FEW_PLAYERS if isinstance(error, TooFewError) else Reason.MALFORMED
        raise RefusedError(error.refused(code)) from error


def format_of(request: web.Request) -> Format:
    if (format := request.match_info["format"]) not in MEDIA_TYPES:
        raise RefusedError(Refused(Reason.NOT_FOUND, "The formats are csv, xlsx and json."))
    return cast(Format, format)


def file_answer(name: str, format: Format | Literal["ics"], content: bytes) -> web.Response:
    headers = {
        "Content-Type": CALENDAR_TYPE if format == "ics" else MEDIA_TYPES[format],
        "Content-Disposition": f'attachment; filename="{name}.{format}"',
        "Cache-Control": "no-store",
    }
    return web.Response(body=content, headers=headers)
