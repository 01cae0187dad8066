"""One request, and what every view needs to answer it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from msgspec import Struct, json

from dixit_club.ranking.ranking import Ranking
from dixit_club.ranking.ratings import NEWCOMER, shown
from dixit_club.rules.likeness import letters_of
from dixit_club.rules.state import Club
from dixit_schemas.club_commands import ClubQuery
from dixit_schemas.club_events import MemberId
from dixit_schemas.club_views import MemberName, RatedMember

T = TypeVar("T")
R = TypeVar("R", bound=Struct)

_PAGE_BYTES = 200_000


@dataclass(frozen=True)
class Reading:
    """`ranking` may be older than `club`. Only organisers are given `link`."""

    club: Club
    ranking: Ranking
    query: ClubQuery
    link: str | None

    def name(self, id: MemberId) -> str:
        return self.club.members[id].name

    def letters(self, id: MemberId) -> str:
        return self.club.members[id].letters

    def named(self, id: MemberId) -> MemberName:
        return MemberName(id, self.name(id))

    def rated(self, id: MemberId) -> RatedMember:
        rating = shown(self.ranking.ratings.get(id, NEWCOMER))
        rank, games = self.ranking.ranks.get(id), self.ranking.games[id]
        return RatedMember(id, self.name(id), rank, *rating, games)

    def found(self, ids: Iterable[MemberId]) -> list[MemberId]:
        """Those whom the query looks for, in alphabetical order."""
        members, find = self.club.members, letters_of(self.query.find)
        return sorted((id for id in ids if find in members[id].letters), key=self.letters)

    def page(self, found: Sequence[T], row_of: Callable[[T], R]) -> tuple[int, tuple[R, ...]]:
        """The total, and the rows that the query asks for."""
        rows, size = [], 0
        for item in found[self.query.offset :][: self.query.limit]:
            rows.append(row_of(item))
            if (size := size + len(json.encode(rows[-1]))) > _PAGE_BYTES:
                break
        return len(found), tuple(rows)
