"""Who may send what, and the helpers who have links of their own."""

from dixit_schemas import tournament_commands as c
from dixit_schemas import tournament_events as e
from dixit_schemas.names import name_key
from dixit_schemas.replies import Reason, Refused, refuse
from dixit_schemas.tournament_setup import MOST_HELPERS
from dixit_tournament.rules.entry import checked_name
from dixit_tournament.rules.links import TOKEN_IN_USE, is_in_use, read_token
from dixit_tournament.rules.state import Decision, Tournament

_FOR_ANYONE = c.SignUp | c.ClaimLink | c.ReportResult
_FOR_THE_MAIN_ORGANISER = c.ReplaceOrganiser | c.AddHelper | c.RemoveHelper


def may_send(role: str | None, command: c.TournamentCommand) -> bool:
    match role:
        case "organiser":
            return True
        case "co-organiser":
            return not isinstance(command, _FOR_THE_MAIN_ORGANISER)
        case "scorekeeper":
            return isinstance(command, c.EnterResult)
    return isinstance(command, _FOR_ANYONE)


def add(t: Tournament, command: c.AddHelper) -> Decision:
    name, key = checked_name(command.name), read_token(command.token)
    if isinstance(name, Refused):
        return name
    if isinstance(key, Refused):
        return key
    if is_in_use(t, key):
        return TOKEN_IN_USE
    if len(t.helpers) >= MOST_HELPERS and not _named(t, name):
        message = f"A tournament has up to {MOST_HELPERS} helpers."
        return refuse(Reason.TABLE_FULL, message, "many_helpers", most=MOST_HELPERS)
    return [e.HelperAdded(name, command.role, key)]


def remove(t: Tournament, name: str) -> Decision:
    if helper := _named(t, name):
        return [e.HelperRemoved(helper.name)]
    return Refused(Reason.NO_SUCH_PLAYER, "No helper has that name.", detail="no_such_helper")


def _named(t: Tournament, name: str) -> e.HelperAdded | None:
    return next((x for x in t.helpers.values() if name_key(x.name) == name_key(name)), None)
