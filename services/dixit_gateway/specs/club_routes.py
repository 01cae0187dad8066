"""The published HTTP routes of clubs."""

from dataclasses import replace
from typing import Annotated

from msgspec import Meta

from dixit_gateway.specs.route import Query, Route
from dixit_schemas import club_views as v
from dixit_schemas.club_commands import ClubCommand, CreateClub, Id
from dixit_schemas.requests import Count

_ONE = "/api/clubs/{club}"
_SPREADSHEETS = ("text/csv", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet")
_FILES = (*_SPREADSHEETS, "application/json")
_QUICK = (Query("quick", bool, "Do not wait for ratings that are being computed."),)
_ROWS = (
    *_QUICK,
    Query("offset", Count, "The rows to pass over."),
    Query("limit", Annotated[int, Meta(ge=1)], "The most rows to give."),
)
_FIND = Query("find", Annotated[str, Meta(max_length=200)], "Only rows with this in a name.")
_MEMBERS = (_FIND, Query("by_name", bool, "In alphabetical order."))
_SEASON = (_FIND, Query("season", int, "Its number; by default the latest."))
_EVENINGS = (Query("season", int, "Only those of this season."),)
_GAMES = (
    *_EVENINGS,
    Query("tournament", Id, "Only those of this evening."),
    Query("member", Id, "Only those of the member with this id or name."),
)


def _list(path: str, summary: str, page: type, query: tuple[Query, ...]) -> tuple[Route, Route]:
    name, where = f"getClub{path.title()}", f"GET {_ONE}/{path}"
    return (
        Route(name, where, summary, page, query=(*_ROWS, *query)),
        Route(f"{name}File", f"{where}.{{format}}", f"{summary}, as a file", _FILES, query=query),
    )


_WITH_A_LINK = (
    Route("getClub", f"GET {_ONE}", "A club and its seasons", v.ClubView, query=_QUICK),
    *_list("members", "A club's members and their ratings", v.MembersPage, _MEMBERS),
    *_list("season", "A season's standings", v.SeasonPage, _SEASON),
    *_list("evenings", "A club's evenings", v.EveningsPage, _EVENINGS),
    *_list("games", "A club's games", v.ClubGamesPage, _GAMES),
    Route(
        "getClubMember", f"GET {_ONE}/members/{{member}}", "One member", v.MemberView, query=_QUICK
    ),
    Route(
        "getClubEvening",
        f"GET {_ONE}/evenings/{{tournament}}",
        "The members at one evening",
        v.AttendeesPage,
        query=(*_ROWS, _FIND),
    ),
    Route(
        "getClubQuestions",
        f"GET {_ONE}/questions",
        "Organisers: the doubtful matches",
        v.QuestionsPage,
        query=_ROWS,
    ),
    Route(
        "sendClubCommand",
        f"POST {_ONE}/commands",
        "Organisers: send a command to a club",
        v.ClubAccepted,
        ClubCommand,
    ),
    Route(
        "addClubRoster",
        f"POST {_ONE}/roster",
        "Organisers: match a spreadsheet to the members, and add the rest",
        v.ClubAccepted,
        _SPREADSHEETS,
    ),
)

CLUB_ROUTES = (
    Route(
        "createClub", "POST /api/clubs", "Found a club", v.ClubAccepted, CreateClub, caller="token"
    ),
    # That is the scheme which insists on a token. The members' one is enough for reading.
    *(replace(route, caller="organiser") for route in _WITH_A_LINK),
)
