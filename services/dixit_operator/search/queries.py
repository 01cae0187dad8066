"""The games that match, the latest first."""

import zlib
from collections.abc import Iterator
from datetime import datetime
from typing import Any

from msgspec import Struct, json

from dixit_operator.search.database import Database, key
from dixit_operator.search.figures import Figures
from dixit_operator.search.rows import Clue, Listing, Play
from dixit_schemas.ids import GameId, read_game_id

_LISTING, _PLAY, _FIGURES = json.Decoder(Listing), json.Decoder(Play), json.Decoder(Figures)


class Wanted(Struct, frozen=True, kw_only=True):
    """`players`, `clue` and a `tournament`'s name are found by any part.

    `since` and `before` bound the time of the last change, and `created_before` that of the first.
    """

    states: frozenset[str] = frozenset()
    players: tuple[str, ...] = ()
    clue: str | None = None
    adapter: str | None = None
    tournament: str | None = None
    since: datetime | None = None
    before: datetime | None = None
    created_before: datetime | None = None


class Listed(Struct, frozen=True):
    """`clues` are those that match. `former` players left the lobby, or handed a seat over."""

    game: GameId
    state: str
    players: tuple[str, ...]
    created: datetime
    updated: datetime
    adapter: str | None
    tournament: str | None
    ending: str | None
    tournament_name: str | None
    former: tuple[str, ...]
    clues: tuple[Clue, ...]


class Found(Struct, frozen=True):
    """The latest first. `more` says that the limit left some out."""

    games: tuple[Listed, ...]
    more: bool


def find(database: Database, wanted: Wanted, limit: int | None) -> Found:
    name = "(SELECT name FROM tournaments WHERE tournament = games.tournament)"
    rows = _select(database, f"game, {name}, listing", wanted, limit and limit + 1)
    clue = key(wanted.clue or "")
    games = [_listed(game, name, _listing(listing), clue) for game, name, listing in rows]
    return Found(tuple(games[:limit]), limit is not None and len(games) > limit)


def ids(database: Database, wanted: Wanted) -> set[GameId]:
    return {game for (game,) in _select(database, "game", wanted)}


def figures(database: Database, wanted: Wanted) -> Iterator[Figures]:
    return (_FIGURES.decode(found) for (found,) in _select(database, "figures", wanted))


def whole(database: Database, wanted: Wanted) -> Iterator[tuple[GameId, Listing, Play]]:
    for game, listing, play in _select(database, "game, listing, play", wanted):
        yield game, _listing(listing), _PLAY.decode(zlib.decompress(play))


def _listing(packed: bytes) -> Listing:
    return _LISTING.decode(zlib.decompress(packed))


def _listed(id: GameId, tournament_name: str | None, listing: Listing, clue: bytes) -> Listed:
    game, names = listing.game, tuple(player.name for player in listing.players)
    return Listed(
        *(id, game.state, names, game.created, game.updated),
        *(game.adapter, game.tournament, game.ending, tournament_name or None),
        former=tuple(listing.former),
        clues=tuple(one for one in listing.clues if clue in key(one.text)) if clue else (),
    )


def _select(
    database: Database, columns: str, wanted: Wanted, limit: int | None = None
) -> Iterator[Any]:
    tests = list(_tests(wanted))
    where = " AND ".join(test for test, *_ in tests) or "1"
    return database.sql.execute(
        f"SELECT {columns} FROM games INDEXED BY latest CROSS JOIN details USING (id) "
        f"WHERE {where} ORDER BY updated DESC LIMIT ?",
        [*(value for _, *values in tests for value in values), limit or -1],
    )


def _tests(wanted: Wanted) -> Iterator[tuple[str, *tuple[object, ...]]]:
    """Each with the values that it takes."""
    if wanted.states:
        yield "instr(?, ' ' || state || ' ')", f" {' '.join(wanted.states)} "
    if wanted.since:
        yield "updated >= ?", wanted.since.timestamp()
    if wanted.before:
        yield "updated < ?", wanted.before.timestamp()
    if wanted.created_before:
        yield "created < ?", wanted.created_before.timestamp()
    if wanted.adapter:
        yield "instr(adapters, ?)", b"\n%s\n" % key(wanted.adapter)
    if typed := wanted.tournament:
        named = "SELECT tournament FROM tournaments WHERE tournament = ? OR instr(key, ?)"
        yield f"tournament IN ({named})", read_game_id(typed), key(typed)
    for player in filter(None, wanted.players):
        yield "instr(names, ?)", key(player)
    if wanted.clue:
        yield "instr(clues, ?)", key(wanted.clue)
