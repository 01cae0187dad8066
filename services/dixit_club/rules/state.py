"""Everything that is known about a club. It is large, so the fold changes it in place."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime

from dixit_schemas.club_events import (
    ClubEvent,
    EntrantMatched,
    Fingerprint,
    GameRecorded,
    MemberId,
    ProgressRecorded,
)
from dixit_schemas.club_views import Season
from dixit_schemas.ids import Key
from dixit_schemas.names import name_key
from dixit_schemas.replies import Refused
from dixit_schemas.tournament_results import EntrantId

Decision = list[ClubEvent] | Refused


@dataclass(slots=True, eq=False)
class Member:
    """A merge changes nothing but `merged_into`, so that it can be undone.

    `names` are all that they have had, and `letters` is their name as it is sorted and searched.
    `entries` are the tournaments and entrants that were matched to them.
    """

    id: MemberId
    name: str
    letters: str
    names: list[str]
    emails: set[Fingerprint]
    merged_into: "Member | None" = None
    merged: list["Member"] = field(default_factory=list)
    entries: set[tuple[str, EntrantId]] = field(default_factory=set)
    removed: bool = False

    @property
    def person(self) -> "Member":
        """The member that this one is now a part of, if any."""
        member = self
        while member.merged_into:
            member = member.merged_into
        return member

    def parts(self) -> Iterator["Member"]:
        waiting = [self]
        while waiting:
            yield (member := waiting.pop())
            waiting += member.merged

    def every_entry(self) -> list[tuple[str, EntrantId]]:
        return [entry for part in self.parts() for entry in part.entries]


@dataclass(slots=True, eq=False)
class Evening:
    """`stamp` changes with anything that its results are made from, and no other history has it.

    `progress` is None until the tournament has been read once.
    """

    tournament: str
    name: str
    created: datetime
    season: int
    stamp: str
    matches: dict[EntrantId, EntrantMatched] = field(default_factory=dict)
    games: dict[tuple[int, int], GameRecorded] = field(default_factory=dict)
    progress: ProgressRecorded | None = None

    @property
    def time(self) -> datetime:
        return (self.progress and self.progress.began) or self.created


@dataclass(eq=False)
class Club:
    """`members` has everyone who ever was one, and `by_name` those who are.

    `links` counts the members' links that were made. `doubts` says who else a member may be.
    """

    id: str
    name: str
    secret: str
    organiser: Key
    link: Key
    created: datetime
    number: int = 1
    links: int = 1
    members: dict[MemberId, Member] = field(default_factory=dict)
    by_name: dict[str, Member] = field(default_factory=dict)
    doubts: dict[MemberId, tuple[MemberId, ...]] = field(default_factory=dict)
    seasons: list[Season] = field(default_factory=list)
    evenings: dict[str, Evening] = field(default_factory=dict)

    def member(self, id_or_name: str) -> Member | None:
        found = self.members.get(id_or_name) or self.by_name.get(name_key(id_or_name))
        return None if found is None or found.person.removed else found.person

    def season(self, number: int | None) -> Season | None:
        """By default the latest."""
        if number is None:
            return self.seasons[-1]
        return self.seasons[number - 1] if 1 <= number <= len(self.seasons) else None

    def people_at(self, evening: Evening) -> dict[EntrantId, MemberId]:
        return {
            entrant: self.members[match.member].person.id
            for entrant, match in evening.matches.items()
        }

    def has_played(self, member: Member, tournament: str | None = None) -> bool:
        """At all, or on that evening."""
        return any(
            seat.entrant == entrant
            for entered, entrant in member.every_entry()
            if tournament in (None, entered)
            for game in self.evenings[entered].games.values()
            for seat in game.seats
        )

    def have_met(self, one: Member, other: Member) -> bool:
        """Whether both played on some evening."""
        both = dict(one.every_entry()).keys() & dict(other.every_entry()).keys()
        return any(self.has_played(one, x) and self.has_played(other, x) for x in both)
