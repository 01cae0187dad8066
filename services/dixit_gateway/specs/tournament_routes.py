"""The published HTTP routes of tournaments."""

from dataclasses import replace
from typing import Annotated

from msgspec import Meta

from dixit_gateway.specs.route import Query, Route
from dixit_schemas import tournament_views as v
from dixit_schemas.requests import Count
from dixit_schemas.tournament_commands import CreateTournament, TournamentCommand

_ONE = "/api/tournaments/{tournament}"
_SPREADSHEETS = ("text/csv", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet")
_FILES = (*_SPREADSHEETS, "application/json")
_ROWS = (
    Query("offset", Count, "The rows to pass over."),
    Query("limit", Annotated[int, Meta(ge=1)], "The most rows to give."),
    Query("find", Annotated[str, Meta(max_length=200)], "Only rows with this in a name."),
    Query("at_least", Count, "The page need only show this event, which is quicker."),
)
_NAMED_ROWS = (*_ROWS, Query("by_name", bool, "In alphabetical order."))

_FOR_ANYONE = (
    Route(
        "createTournament",
        "POST /api/tournaments",
        "Open a tournament",
        v.TournamentAccepted,
        CreateTournament,
        caller="token",
    ),
    Route(
        "sendTournamentCommand",
        f"POST {_ONE}/commands",
        "Send a command to a tournament",
        v.TournamentAccepted,
        TournamentCommand,
        caller="token",
    ),
    Route(
        "getTournament",
        f"GET {_ONE}",
        "A tournament, as an organiser, an entrant or a spectator sees it",
        v.TournamentView,
        query=(Query("after", Count, "Wait some seconds for news after this event."),),
        caller="token",
    ),
    Route(
        "getStandings", f"GET {_ONE}/standings", "The standings", v.StandingsPage, query=_NAMED_ROWS
    ),
    Route("getStandingsFile", f"GET {_ONE}/standings.{{format}}", "All the standings", _FILES),
    Route("getCalendar", f"GET {_ONE}/rounds.ics", "The rounds' set times", ("text/calendar",)),
    Route(
        "getTables",
        f"GET {_ONE}/tables",
        "A round's tables",
        v.TablesPage,
        query=(
            *_ROWS,
            Query("round", int, "By default the latest that has begun. It may be the draw's."),
            Query("table", int, "Only this table."),
            Query("slow_first", bool, "Those furthest from their end come first."),
            Query("game", Annotated[str, Meta(max_length=100)], "Only the table of this game."),
        ),
        caller="token",
    ),
)
_FOR_ORGANISERS = (
    Route(
        "getEntrants",
        f"GET {_ONE}/entrants",
        "The entrants",
        v.EntrantsPage,
        query=(*_NAMED_ROWS, Query("held", bool, "Only those who are pending or waiting.")),
    ),
    Route("getHistory", f"GET {_ONE}/history", "Who did what", v.HistoryPage, query=_ROWS),
    Route("getLinks", f"GET {_ONE}/links", "The entrants' tokens", v.LinksPage, query=_ROWS),
    Route("getLinksFile", f"GET {_ONE}/links.{{format}}", "Every entrant's link", _FILES),
    Route(
        "addRoster",
        f"POST {_ONE}/roster",
        "Enter everyone in a spreadsheet",
        v.TournamentAccepted,
        _SPREADSHEETS,
        query=(Query("filename", str, "Not needed: a file is known by its content."),),
    ),
)

TOURNAMENT_ROUTES = (
    *_FOR_ANYONE,
    *(replace(route, caller="organiser") for route in _FOR_ORGANISERS),
)
