"""From commits to state. The fold never validates or reads a clock."""

from typing import assert_never

from dixit_club.rules.likeness import letters_of
from dixit_club.rules.state import Club, Evening, Member
from dixit_schemas import club_events as e
from dixit_schemas.club_views import Season
from dixit_schemas.commit import Commit
from dixit_schemas.names import name_key


def fold(id: str, club: Club | None, commit: Commit[e.ClubEvent]) -> Club:
    stamp = f"{commit.number} {commit.time.isoformat()}"
    for event in commit.events:
        if club:
            _evolve(club, event, stamp)
        elif isinstance(event, e.ClubCreated):
            club = Club(id, event.name, event.secret, event.organiser, event.link, commit.time)
        else:
            raise ValueError("a log begins with ClubCreated")
    assert club is not None
    club.number = commit.last_number
    return club


def _evolve(club: Club, event: e.ClubEvent, stamp: str) -> None:
    match event:
        case e.GameRecorded(tournament, round, table):
            _changed(club, tournament, stamp).games[round, table] = event
        case e.EntrantMatched(tournament, entrant, _, id):
            matches = _changed(club, tournament, stamp).matches
            if earlier := matches.get(entrant):
                club.members[earlier.member].entries.remove((tournament, entrant))
            matches[entrant] = event
            club.members[id].entries.add((tournament, entrant))
        case e.EntrantUnmatched(tournament, entrant):
            gone = _changed(club, tournament, stamp).matches.pop(entrant)
            club.members[gone.member].entries.remove((tournament, entrant))
        case e.GameWithdrawn(tournament, round, table):
            del _changed(club, tournament, stamp).games[round, table]
        case e.ProgressRecorded(tournament):
            _changed(club, tournament, stamp).progress = event
        case e.EveningAdded(tournament, name, created, season):
            club.evenings[tournament] = Evening(tournament, name, created, season, stamp)
        case e.EveningMoved(tournament, season):
            _changed(club, tournament, stamp).season = season
        case e.EveningRemoved(tournament):
            for entrant, match in club.evenings.pop(tournament).matches.items():
                club.members[match.member].entries.remove((tournament, entrant))
        case e.MemberAdded(id, name, emails, maybe, alias):
            member = Member(id, name, letters_of(name), [alias or name], set(emails))
            club.members[id] = club.by_name[name_key(name)] = member
            if maybe:
                club.doubts[id] = maybe
        case e.EmailsNoted(id, emails):
            club.members[id].emails.update(emails)
        case e.MemberRenamed(id, name):
            _renamed(club, club.members[id], name)
        case e.MemberRemoved(id):
            _removed(club, club.members[id], stamp)
        case e.MembersMerged(id, into):
            member = club.members[id]
            member.merged_into = club.members[into]
            member.merged_into.merged.append(member)
            _left(club, member, stamp)
        case e.MergeUndone(id):
            _parted(club, club.members[id], stamp)
        case e.MemberConfirmed(id):
            del club.doubts[id]
        case e.SeasonSet(season, name, best):
            club.seasons[season - 1 : season] = [Season(season, name, best)]
        case e.ClubRenamed(name):
            club.name = name
        case e.ClubOrganiserReplaced(organiser):
            club.organiser = organiser
        case e.ClubLinkReplaced(link):
            club.link, club.links = link, club.links + 1
        case e.NothingChanged():
            pass
        case e.ClubCreated():
            raise ValueError("a club is created only once")
        case _:
            assert_never(event)


def _changed(club: Club, tournament: str, stamp: str) -> Evening:
    evening = club.evenings[tournament]
    evening.stamp = stamp
    return evening


def _touch_evenings(club: Club, member: Member, stamp: str) -> None:
    for tournament, _ in member.every_entry():
        _changed(club, tournament, stamp)


def _renamed(club: Club, member: Member, name: str) -> None:
    if member.merged_into is None:
        del club.by_name[name_key(member.name)]
        club.by_name[name_key(name)] = member
    member.name, member.letters = name, letters_of(name)
    member.names.append(name)


def _left(club: Club, member: Member, stamp: str) -> None:
    del club.by_name[name_key(member.name)]
    club.doubts.pop(member.id, None)
    _touch_evenings(club, member, stamp)


def _removed(club: Club, member: Member, stamp: str) -> None:
    member.removed = True
    _left(club, member, stamp)
    for part in member.parts():
        for tournament, entrant in part.entries:
            del club.evenings[tournament].matches[entrant]
        part.entries.clear()


def _parted(club: Club, member: Member, stamp: str) -> None:
    assert member.merged_into is not None
    member.merged_into.merged.remove(member)
    member.merged_into = None
    club.by_name[name_key(member.name)] = member
    _touch_evenings(club, member, stamp)
