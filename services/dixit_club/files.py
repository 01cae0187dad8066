"""The files that an organiser brings and takes away. Each function may take seconds."""

from collections.abc import Iterator, Sequence
from typing import Any, Literal, TypeAlias

from msgspec import json
from msgspec.structs import replace

from dixit_club.rules.matching import member_id_in
from dixit_club.rules.privacy import emails_in
from dixit_schemas import club_views as v
from dixit_schemas.club_commands import AboutClub, Person
from dixit_tournament.files.roster import read_roster
from dixit_tournament.files.spreadsheet import Format, Value, write_table

Export: TypeAlias = Literal["members", "season", "evenings", "games"]
Listed: TypeAlias = v.MembersPage | v.SeasonPage | v.EveningsPage | v.ClubGamesPage
Table: TypeAlias = tuple[Sequence[str], list[Sequence[Value]]]

EXPORTS: tuple[Export, ...] = ("members", "season", "evenings", "games")


def people_in(data: bytes) -> list[Person]:
    """Raises `RosterError`. Any column may hold e-mail addresses, and the rest is left behind."""
    roster = read_roster(data)
    return [
        Person(
            entry.name,
            emails_in(entry.extras),
            member_id_in(zip(roster.extra_columns, entry.extras, strict=True)),
        )
        for entry in roster.entries
    ]


def joined(what: AboutClub, pages: Sequence[bytes]) -> Any:
    """One page that has the rows of all."""
    read: list[Any] = [json.decode(page, type=v.ANSWERS[what]) for page in pages]
    return replace(read[0], rows=tuple(row for page in read for row in page.rows))


def export(what: Export, pages: Sequence[bytes], format: Format) -> bytes:
    return written(joined(what, pages), format)


def written(page: Listed, format: Format) -> bytes:
    return json.encode(page) if format == "json" else write_table(*table_of(page), format)


def table_of(page: Listed) -> Table:
    match page:
        case v.MembersPage(rows=members):
            header = "rank", "name", "rating", "uncertainty", "games", "member id"
            return header, [
                (x.rank, x.name, x.rating, x.uncertainty, x.games, x.member) for x in members
            ]
        case v.SeasonPage():
            return _season(page)
        case v.EveningsPage(rows=evenings):
            return _EVENINGS, list(map(_evening, evenings))
        case v.ClubGamesPage(rows=games):
            return _GAMES, [seat for game in games for seat in _seats(game)]


def _season(page: v.SeasonPage) -> Table:
    """The results that count have a column each, best first."""
    most = min(page.season.best, max((len(row.results) for row in page.rows), default=0))

    def row(x: v.SeasonStanding) -> list[Value]:
        best = sorted((result.points for result in x.results if result.counts), reverse=True)
        blank = [None] * (most - len(best))
        return [x.rank, x.name, x.points, len(x.results), *best, *blank, x.member]

    results = [f"result {number}" for number in range(1, most + 1)]
    return ["rank", "name", "points", "evenings", *results, "member id"], list(map(row, page.rows))


_EVENINGS = "date", "evening", "season", "state", "players", "games", "winners", "tournament"
_GAMES = (
    *("date", "evening", "round", "table", "place", "name", "points", "rating", "change"),
    "member id",
)


def _evening(x: v.EveningView) -> Sequence[Value]:
    state = "ended" if x.ended else "playing" if x.begun else "not begun"
    date, winners = x.time.date().isoformat(), ", ".join(winner.name for winner in x.winners)
    return date, x.name, x.season, state, x.players, x.games, winners, x.tournament


def _seats(game: v.ClubGame) -> Iterator[Sequence[Value]]:
    where = game.time.date().isoformat(), game.evening, game.round, game.table
    return ((*where, x.place, x.name, x.points, x.rating, x.change, x.member) for x in game.seats)
