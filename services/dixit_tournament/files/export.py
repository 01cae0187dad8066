"""The standings as a file."""

from collections.abc import Mapping

import msgspec

from dixit_schemas.tournament_results import EntrantId, PlayedGame, Standing
from dixit_tournament.files.spreadsheet import Format, Value, write_table
from dixit_tournament.rules.standings import Standings

_HEADER = (
    *("rank", "name", "points", "share", "opponents", "reached", "games", "byes", "no-shows"),
    *("penalty", "game points", "stand-in points", "status"),
)


def export_standings(standings: Standings, names: Mapping[EntrantId, str], format: Format) -> bytes:
    """CSV and XLSX have a row for each entrant. JSON is `Standings` with a name in each row."""
    if format == "json":
        document = msgspec.to_builtins(standings)
        document["rows"] = [row | {"name": names[row["entrant"]]} for row in document["rows"]]
        return msgspec.json.encode(document)
    rounds = sorted(
        {game.round for row in standings.rows for game in row.games}.union(
            *(row.bye_rounds for row in standings.rows)
        )
    )
    status = "final" if standings.final else "not final"
    return write_table(
        [*_HEADER, *(f"round {number} place" for number in rounds), "out"],
        (
            [*_who(row, names), *_totals(row), status, *_places(row, rounds), row.out]
            for row in standings.rows
        ),
        format,
    )


def place_in(game: PlayedGame) -> int | str:
    return "no-show" if game.no_show else game.place or "no-result"


def _who(row: Standing, names: Mapping[EntrantId, str]) -> list[Value]:
    return [row.rank if row.ranked else None, names[row.entrant]]


def _totals(row: Standing) -> list[Value]:
    return [
        row.points,
        row.share,
        row.opponents,
        row.reached,
        len(row.games),
        len(row.bye_rounds),
        sum(game.no_show for game in row.games),
        row.penalty,
        sum(game.game_points for game in row.games),
        sum(game.stand_in_points for game in row.games),
    ]


def _places(row: Standing, rounds: list[int]) -> list[Value]:
    places: dict[int, Value] = dict.fromkeys(row.bye_rounds, "bye")
    places |= {game.round: place_in(game) for game in row.games}
    return [places.get(number) for number in rounds]
