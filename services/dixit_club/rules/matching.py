"""Finding the members behind the names in a roster or at an evening.

A match is sure if the member's id came with the name, or if the name is theirs and no e-mail
address speaks against it. Anyone else becomes a new member at once, so that no result waits for an
answer; if they may be a member already, the organisers are asked.
"""

from collections import defaultdict
from collections.abc import Container, Iterable
from functools import cached_property
from itertools import chain, count, islice

from dixit_club.rules.likeness import guesses_for, marks_of
from dixit_club.rules.privacy import emails_in, fingerprints, without_address
from dixit_club.rules.state import Club, Member
from dixit_schemas import club_events as e
from dixit_schemas.club_commands import MOST_MEMBERS, Person
from dixit_schemas.ids import derived_id, read_game_id
from dixit_schemas.limits import NAME_CHARACTERS
from dixit_schemas.names import name_key

_MOST_GUESSES = 3


def free_name(name: str, taken: Container[str]) -> str:
    """Namesakes get a number, since commands and tournaments know people by name."""
    numbered = (f"{name[: NAME_CHARACTERS - 3 - len(str(n))]} ({n})" for n in count(2))
    return next(free for free in chain([name], numbered) if name_key(free) not in taken)


def member_id_in(cells: Iterable[tuple[str, str]]) -> e.MemberId | None:
    """Among headings and their cells: the column that a club's own exports have."""
    ids = (cell for heading, cell in cells if name_key(heading).replace("_", " ") == "member id")
    return read_game_id(next(ids, "").strip())


class Matcher:
    """For one list of people, who are all different. `events` are what their matches need."""

    def __init__(self, club: Club, taken: Iterable[e.MemberId] = ()) -> None:
        self.events: list[e.ClubEvent] = []
        self._club = club
        self._taken = set(taken)
        self._names = set(club.by_name)
        self._added = 0

    def recognise(self, person: Person) -> e.MemberId | None:
        """Only a sure match. Ask for everyone before adding anyone: it spares questions."""
        emails = self._emails(person)
        member = self._by_id(person) or self._by_name(person, set(emails))
        if member is None or member.id in self._taken:
            return None
        self._taken.add(member.id)
        if new := tuple(email for email in emails if email not in _emails_of(member)):
            self.events.append(e.EmailsNoted(member.id, new))
        return member.id

    def add(self, person: Person, ask: bool = True) -> e.MemberId | None:
        """None if the club is full."""
        place = len(self._club.members) + self._added
        if place >= MOST_MEMBERS:
            return None
        id, typed = derived_id("member", self._club.secret, str(place)), _name(person)
        name, emails = free_name(typed, self._names), self._emails(person)
        maybe = self._guess(typed, emails) if ask else ()
        self.events.append(e.MemberAdded(id, name, emails, maybe, None if name == typed else typed))
        self._names.add(name_key(name))
        self._added += 1
        return id

    def _by_id(self, person: Person) -> Member | None:
        known = person.member and person.member in self._club.members
        return self._club.member(person.member or "") if known else None

    def _by_name(self, person: Person, emails: set[e.Fingerprint]) -> Member | None:
        namesakes = list(self._namesakes.get(name_key(_name(person)), {}))
        possible = [member for member in namesakes if emails & _emails_of(member)]
        if not possible and len(namesakes) == 1 and not (emails and _emails_of(namesakes[0])):
            possible = namesakes
        return possible[0] if len(possible) == 1 else None

    def _guess(self, name: str, emails: tuple[e.Fingerprint, ...]) -> tuple[e.MemberId, ...]:
        # A family may share one address, so that alone proves nothing.
        found = (id for mark in (*emails, *guesses_for(name)) for id in self._alike.get(mark, ()))
        likeliest = islice((id for id in found if id not in self._taken), 100)
        return tuple(dict.fromkeys(likeliest))[:_MOST_GUESSES]

    def _emails(self, person: Person) -> tuple[e.Fingerprint, ...]:
        return fingerprints(self._club, (*person.emails, *emails_in([person.name])))

    @cached_property
    def _namesakes(self) -> dict[str, dict[Member, None]]:
        found = defaultdict[str, dict[Member, None]](dict)
        for member in self._club.by_name.values():
            for part in member.parts():
                for name in (part.name, *part.names):
                    found[name_key(name)][member] = None
        return found

    @cached_property
    def _alike(self) -> dict[str, list[e.MemberId]]:
        found = defaultdict[str, list[e.MemberId]](list)
        for member in self._club.by_name.values():
            names = {name for part in member.parts() for name in part.names}
            for mark in _emails_of(member).union(*map(marks_of, names)):
                found[mark].append(member.id)
        return found


def _name(person: Person) -> str:
    return without_address(person.name)


def _emails_of(member: Member) -> set[e.Fingerprint]:
    return {email for part in member.parts() for email in part.emails}


def candidates(club: Club, id: e.MemberId) -> list[Member]:
    """Whom a doubtful member may still be. Two who played on one evening are two people."""
    member = club.members[id]
    others = dict.fromkeys(club.member(other) for other in club.doubts[id])
    return [x for x in others if x and x is not member and not club.have_met(member, x)]
