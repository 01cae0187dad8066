"""What a command does to a club."""

import unicodedata
from datetime import datetime

from dixit_club.rules import membership
from dixit_club.rules import refusals as no
from dixit_club.rules.privacy import link_token, without_address
from dixit_club.rules.state import Club, Decision, Evening
from dixit_schemas import club_commands as c
from dixit_schemas import club_events as e
from dixit_schemas.club_views import Season
from dixit_schemas.ids import Key, key_of, read_game_id
from dixit_schemas.replies import Refused
from dixit_schemas.tournament_setup import TITLE_CHARACTERS
from dixit_text.names import looks_blank
from dixit_tournament.rules.links import read_token
from dixit_tournament.rules.state import Caller, Tournament


def create(
    command: c.CreateClub, organiser: Key, secret: str, host_secret: str, now: datetime
) -> Decision:
    if (name := _title(command.name)) is None:
        return no.BAD_TITLE
    link = key_of(link_token(host_secret, secret, 1))
    return [
        e.ClubCreated(name, secret, organiser, link),
        e.SeasonSet(1, str(now.year), command.best),
    ]


def decide(
    club: Club, caller: Caller, command: c.ClubCommand, host_secret: str, t: Tournament | None
) -> Decision:
    """For an organiser's command. No events means that all is as they want it.

    `t` is the tournament that `AddEvening` names.
    """
    match command:
        case c.RenameClub():
            if (name := _title(command.name)) is None:
                return no.BAD_TITLE
            return [] if name == club.name else [e.ClubRenamed(name)]
        case c.ReplaceClubOrganiser(token=token):
            if isinstance(key := read_token(token), Refused):
                return key
            return no.TOKEN_IN_USE if key == club.link else [e.ClubOrganiserReplaced(key)]
        case c.ReplaceClubLink():
            token = link_token(host_secret, club.secret, club.links + 1)
            return [e.ClubLinkReplaced(key_of(token))]
        case c.AddMembers(people=people):
            return membership.add(club, people)
        case c.UndoMerge(member=member):
            return membership.undo_merge(club, member)
        case c.StartSeason(name=name, best=best):
            if len(club.seasons) >= c.MOST_SEASONS:
                return no.TOO_MANY_SEASONS
            return _set_season(club, Season(len(club.seasons) + 1, name, best))
        case c.ChangeSeason(name=name, best=best):
            if (old := club.season(command.season)) is None:
                return no.NO_SUCH_SEASON
            name = old.name if name is None else name
            return _set_season(club, Season(old.season, name, best or old.best))
        case c.AddEvening():
            return _add_evening(club, caller, command, t) if t else no.NO_SUCH_TOURNAMENT
        case c.MoveEvening() | c.RemoveEvening() | c.MatchEntrant():
            evening = club.evenings.get(read_game_id(command.tournament) or "")
            return _about_evening(club, evening, command) if evening else no.NO_SUCH_EVENING
        case _:
            return membership.about(club, command)


def _set_season(club: Club, season: Season) -> Decision:
    if (name := _title(season.name)) is None:
        return no.BAD_TITLE
    return [] if season in club.seasons else [e.SeasonSet(season.season, name, season.best)]


def _add_evening(club: Club, caller: Caller, command: c.AddEvening, t: Tournament) -> Decision:
    """Its entrants' addresses will be read, so its own organisers must agree."""
    key = key_of(command.organiser) if command.organiser else None
    if not t.is_organiser(Caller(caller.adapter, key)):
        return no.NOT_YOUR_TOURNAMENT
    if (season := club.season(command.season)) is None:
        return no.NO_SUCH_SEASON
    if t.id in club.evenings:
        return []
    if len(club.evenings) >= c.MOST_EVENINGS:
        return no.TOO_MANY_EVENINGS
    return [e.EveningAdded(t.id, without_address(t.name), t.created, season.season)]


def _about_evening(
    club: Club, evening: Evening, command: c.MoveEvening | c.RemoveEvening | c.MatchEntrant
) -> Decision:
    match command:
        case c.MoveEvening(season=season):
            if club.season(season) is None:
                return no.NO_SUCH_SEASON
            return [] if season == evening.season else [e.EveningMoved(evening.tournament, season)]
        case c.RemoveEvening():
            return [e.EveningRemoved(evening.tournament)]
        case c.MatchEntrant():
            return membership.match_entrant(club, evening, command)


def _title(typed: str) -> str | None:
    title = " ".join(typed.split())
    if len(title) > TITLE_CHARACTERS or looks_blank(title):
        return None
    return None if any(unicodedata.category(x) == "Cc" for x in title) else without_address(title)
