"""Why a club says no."""

from dixit_schemas.club_commands import MOST_EVENINGS, MOST_MEMBERS, MOST_SEASONS
from dixit_schemas.replies import Reason, Refused, refuse
from dixit_schemas.tournament_setup import TITLE_CHARACTERS

NO_LINK = refuse(Reason.FORBIDDEN, "That needs the club's current link.", "club_link")
NOT_ORGANISER = refuse(Reason.NOT_OWNER, "That needs the organisers' link.", "club_organiser")
NOT_YOUR_TOURNAMENT = refuse(
    Reason.NOT_OWNER, "That needs the link of the tournament's organisers.", "not_your_tournament"
)
NO_SUCH_TOURNAMENT = refuse(Reason.NOT_FOUND, "No tournament has that id.", "no_tournament")
NO_SUCH_EVENING = refuse(Reason.NOT_FOUND, "That is none of this club's evenings.", "no_evening")
NO_SUCH_SEASON = refuse(Reason.NOT_FOUND, "The club has no such season.", "no_season")
NO_SUCH_MEMBER = refuse(Reason.NOT_FOUND, "No member has that name or id.", "no_member")
NO_SUCH_ENTRANT = refuse(Reason.NOT_FOUND, "No member entered by that name.", "no_entrant")
NOT_MERGED = refuse(Reason.NOT_FOUND, "Nobody with that name or id has been merged.", "not_merged")
SAME_MEMBER = refuse(Reason.MALFORMED, "Choose two different members.", "same_member")
TOKEN_IN_USE = Refused(Reason.BAD_TOKEN, "That token is the members' link.")
BAD_TITLE = refuse(
    Reason.BAD_NAME,
    f"A name is one line of 1 to {TITLE_CHARACTERS} characters.",
    "bad_title",
    most=TITLE_CHARACTERS,
)
TOO_MANY_MEMBERS = refuse(
    Reason.TABLE_FULL, f"A club holds {MOST_MEMBERS:,} members.", "most_members", most=MOST_MEMBERS
)
TOO_MANY_EVENINGS = refuse(
    Reason.TABLE_FULL,
    f"A club holds {MOST_EVENINGS:,} evenings.",
    "most_evenings",
    most=MOST_EVENINGS,
)
TOO_MANY_SEASONS = refuse(
    Reason.TABLE_FULL, f"A club holds {MOST_SEASONS} seasons.", "most_seasons", most=MOST_SEASONS
)


def name_taken(name: str) -> Refused:
    message = f"A member is called {name!r} already. Add an initial, or merge the two."
    return refuse(Reason.NAME_TAKEN, message, "member_name_taken", name=name)


def listed_twice(name: str) -> Refused:
    return Refused(Reason.NAME_TAKEN, f"{name!r} is in the list twice.")


def has_played(name: str) -> Refused:
    message = f"{name} has played, and others' ratings depend on it. Rename or merge them."
    return refuse(Reason.FORBIDDEN, message, "has_played", name=name)


def have_met(name: str, other: str) -> Refused:
    message = f"{name} and {other} played on the same evening, so they are two people."
    return refuse(Reason.FORBIDDEN, message, "have_met", name=name, other=other)


def entered_already(name: str) -> Refused:
    message = f"{name} is another entrant of that evening. Match that one first."
    return refuse(Reason.ALREADY_SEATED, message, "other_entry", name=name)
