"""Adding, renaming, merging and removing members."""

from dixit_club.rules import refusals as no
from dixit_club.rules.matching import Matcher, free_name
from dixit_club.rules.privacy import without_address
from dixit_club.rules.state import Club, Decision, Evening, Member
from dixit_schemas import club_commands as c
from dixit_schemas import club_events as e
from dixit_schemas.names import name_key
from dixit_schemas.replies import Reason, Refused
from dixit_tournament.errors import RosterError
from dixit_tournament.rules.names import clean_name

AboutMember = c.RenameMember | c.RemoveMember | c.MergeMembers | c.ConfirmMember


def add(club: Club, listed: tuple[c.Person, ...]) -> Decision:
    """All or none. It may take a second."""
    people: dict[str, c.Person] = {}
    for person in listed:
        if isinstance(name := _name(person.name), Refused):
            return name
        if name_key(name) in people:
            return no.listed_twice(name)
        people[name_key(name)] = c.Person(name, person.emails, person.member)
    matcher = Matcher(club)
    for person in [person for person in people.values() if not matcher.recognise(person)]:
        if not matcher.add(person):
            return no.TOO_MANY_MEMBERS
    return matcher.events


def about(club: Club, command: AboutMember) -> Decision:
    if (member := club.member(command.member)) is None:
        return no.NO_SUCH_MEMBER
    match command:
        case c.RenameMember(name=name):
            return _rename(club, member, name)
        case c.RemoveMember():
            played = club.has_played(member)
            return no.has_played(member.name) if played else [e.MemberRemoved(member.id)]
        case c.MergeMembers(into=into):
            return _merge(club, member, club.member(into))
        case c.ConfirmMember():
            return [e.MemberConfirmed(member.id)] if member.id in club.doubts else []


def undo_merge(club: Club, id_or_name: str) -> Decision:
    key = name_key(id_or_name)
    for member in reversed(club.members.values()):
        meant = member.merged_into and (member.id == id_or_name or name_key(member.name) == key)
        if meant and not member.person.removed:
            name = free_name(member.name, club.by_name)
            renamed = [e.MemberRenamed(member.id, name)] if name != member.name else []
            return [*renamed, e.MergeUndone(member.id)]
    return no.NOT_MERGED


def match_entrant(club: Club, evening: Evening, command: c.MatchEntrant) -> Decision:
    key = name_key(without_address(command.entrant))
    old = next((x for x in reversed(evening.matches.values()) if name_key(x.name) == key), None)
    if old is None:
        return no.NO_SUCH_ENTRANT
    if command.member is None:
        matcher = Matcher(club)
        if (id := matcher.add(c.Person(old.name), ask=False)) is None:
            return no.TOO_MANY_MEMBERS
        return [*matcher.events, e.EntrantMatched(old.tournament, old.entrant, old.name, id)]
    if (member := club.member(command.member)) is None:
        return no.NO_SUCH_MEMBER
    if club.members[old.member].person is member:
        return []
    if club.has_played(member, evening.tournament):
        return no.entered_already(member.name)
    return [e.EntrantMatched(old.tournament, old.entrant, old.name, member.id)]


def _rename(club: Club, member: Member, typed: str) -> Decision:
    if isinstance(name := _name(typed), Refused):
        return name
    name = without_address(name)
    if club.by_name.get(name_key(name), member) is not member:
        return no.name_taken(name)
    return [] if name == member.name else [e.MemberRenamed(member.id, name)]


def _merge(club: Club, member: Member, into: Member | None) -> Decision:
    if into is None:
        return no.NO_SUCH_MEMBER
    if into is member:
        return no.SAME_MEMBER
    if club.have_met(member, into):
        return no.have_met(member.name, into.name)
    return [e.MembersMerged(member.id, into.id)]


def _name(typed: str) -> str | Refused:
    try:
        return clean_name(typed)
    except RosterError as error:
        return error.refused(Reason.BAD_NAME)
