"""Clubs over HTTP, and their pages."""

from aiohttp import web
from aiohttp.typedefs import Handler
from msgspec import Raw, ValidationError, convert, json

from dixit_client import RefusedError
from dixit_club import files
from dixit_club.calls import Clubs
from dixit_gateway.context import GATEWAY, adapter_of, address_of, enforce, token_of
from dixit_gateway.routes.answers import answer, body_of
from dixit_gateway.routes.heavy import heavy
from dixit_gateway.routes.pages import page
from dixit_gateway.routes.tournaments import file_answer, format_of, roster_bytes, work
from dixit_schemas import club_commands as c
from dixit_schemas.club_views import NO_SUCH_CLUB
from dixit_schemas.ids import read_game_id
from dixit_schemas.replies import malformed
from dixit_schemas.subjects import WEB

routes = web.RouteTableDef()

_CREATE = json.Decoder(c.CreateClub)
_COMMAND = json.Decoder(c.ClubCommand)
_ONE = "/api/clubs/{club}"
_PATHS: dict[c.AboutClub, str] = {
    "view": "",
    "members": "/members",
    "member": "/members/{member}",
    "season": "/season",
    "evenings": "/evenings",
    "evening": "/evenings/{tournament}",
    "games": "/games",
    "questions": "/questions",
}


@routes.post("/api/clubs")
async def create(request: web.Request) -> web.Response:
    command = await body_of(request, _CREATE)
    return answer(await _service(request).create(command, token_of(request)))


@routes.post(_ONE + "/commands")
async def send(request: web.Request) -> web.Response:
    command = await body_of(request, _COMMAND)
    return answer(await _service(request).send(_id(request), command, token_of(request)))


@routes.post(_ONE + "/roster")
@heavy
async def roster(request: web.Request) -> web.Response:
    id, token, service = _id(request), token_of(request), _service(request)
    # This refuses anyone but an organiser before the file is read.
    await service.page(id, "questions", c.ClubQuery(token, quick=True, limit=1))
    people = await work(request, files.people_in, await roster_bytes(request))
    enforce(request.config_dict[GATEWAY].rates.entrants(address_of(request), len(people)))
    return answer(await service.add(id, people, token))


@routes.get("/c/{club}{part:|/(?:members|evenings|organise)|/(?:members|evenings)/[0-9A-Z]{12}}")
async def club_page(request: web.Request) -> web.Response:
    """Also /c/new, which is no id."""
    id, part = read_game_id(request.match_info["club"]), request.match_info["part"]
    if id and request.path != (path := f"/c/{id}{part}"):
        raise web.HTTPFound(path)
    return page(request, "club")


def _reader(what: c.AboutClub) -> Handler:
    async def read(request: web.Request) -> web.Response:
        return answer(Raw(await _service(request).page(_id(request), what, _query(request))))

    return read


def _exporter(what: files.Export) -> Handler:
    async def export(request: web.Request) -> web.Response:
        format = format_of(request)
        pages = await _service(request).pages(_id(request), what, _query(request))
        return file_answer(what, format, await work(request, files.export, what, pages, format))

    return heavy(export)


for _what, _path in _PATHS.items():
    routes.get(_ONE + _path)(_reader(_what))
for _export in files.EXPORTS:
    routes.get(f"{_ONE}/{_export}.{{format}}")(_exporter(_export))


def _service(request: web.Request) -> Clubs:
    known = adapter_of(request)
    return Clubs(request.config_dict[GATEWAY].nc, known.registration.name if known else WEB)


def _id(request: web.Request) -> str:
    if id := read_game_id(request.match_info["club"]):
        return id
    raise RefusedError(NO_SUCH_CLUB)


def _query(request: web.Request) -> c.ClubQuery:
    given = {**request.query, **request.match_info, "token": token_of(request)}
    asked = {name: given[name] for name in c.ClubQuery.__struct_fields__ if name in given}
    try:
        query = convert(asked, c.ClubQuery, strict=False)
    except ValidationError as error:
        raise RefusedError(malformed(error)) from error
    enforce(request.config_dict[GATEWAY].rates.message(address_of(request), query))
    return query
