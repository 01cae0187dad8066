"""The files that an organiser brings and takes away."""

from dixit_schemas.tournament_commands import NewEntrant
from dixit_schemas.tournament_views import LinksPage, StandingsPage
from dixit_tournament.errors import RosterError
from dixit_tournament.files.export import export_standings
from dixit_tournament.files.needs import is_about_seating, needs_in
from dixit_tournament.files.roster import read_roster
from dixit_tournament.files.spreadsheet import Format, distinct_headings, write_table
from dixit_tournament.rules.entry import check_details
from dixit_tournament.rules.standings import Standings


def entrants_in(data: bytes) -> dict[int, NewEntrant]:
    """By row. Raises `RosterError` for anything in the file that the service would refuse."""
    roster = read_roster(data)
    headings = distinct_headings(roster.extra_columns)
    named = zip(headings, roster.extra_columns, strict=True)
    kept = {key for key, heading in named if not is_about_seating(heading)}
    entrants = {}
    for entry, needs in zip(roster.entries, needs_in(roster), strict=True):
        cells = zip(headings, entry.extras, strict=True)
        details = {key: cell for key, cell in cells if cell and key in kept}
        if refused := check_details(entry.name, details):
            message = f"Row {entry.row}: {refused.message} Remove a column."
            raise RosterError(message, refused.detail, row=entry.row, **refused.values)
        entrants[entry.row] = NewEntrant(entry.name, details, needs=needs)
    return entrants


def entrant_link(url: str, tournament: str, token: str) -> str:
    return f"{url}/t/{tournament}/me#token={token}"


def links_file(page: LinksPage, url: str, tournament: str, format: Format) -> bytes:
    """For a mail merge: each name and link, with the roster's other columns."""
    headings = list(dict.fromkeys(heading for row in page.rows for heading in row.details))
    rows = (
        [row.name, row.token and entrant_link(url, tournament, row.token)]
        + [row.details.get(heading) for heading in headings]
        for row in page.rows
    )
    return write_table(["name", "link", *headings], rows, format)


def standings_file(page: StandingsPage, format: Format) -> bytes:
    champion = page.rows[0].entrant if page.champion else None
    standings = Standings(page.rows, page.final, page.tables_playing, champion)
    return export_standings(standings, {row.entrant: row.name for row in page.rows}, format)
