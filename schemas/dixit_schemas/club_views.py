"""What callers are told about a club. Nothing here has a field for an e-mail address."""

from datetime import datetime

from msgspec import Struct

from dixit_schemas.club_commands import AboutClub
from dixit_schemas.replies import Reason, Refused

NO_SUCH_CLUB = Refused(
    Reason.NOT_FOUND, "There is no club with that id. Check the link.", detail="no_such_club"
)


class ClubAccepted(Struct, frozen=True, tag=True, omit_defaults=True):
    """The command is stored. It `added` so many members, and so many of those are `doubtful`.

    `token` is for a creator who had none.
    """

    club: str
    number: int
    added: int = 0
    doubtful: int = 0
    token: str | None = None


class Answer(Struct, frozen=True, tag=True, kw_only=True):
    """As of the club's event `number`. If it is `updating`, newer results are not in it yet."""

    number: int = 0
    updating: bool = False


class Season(Struct, frozen=True):
    """Each member's `best` evenings count, so many of them."""

    season: int
    name: str
    best: int


class ClubView(Answer, frozen=True):
    """Only organisers get `link`, the token with which members read, and any `questions`."""

    club: str
    name: str
    members: int
    evenings: int
    games: int
    seasons: tuple[Season, ...]
    organiser: bool
    link: str | None
    questions: int


class MemberName(Struct, frozen=True):
    """A member's id and name."""

    member: str
    name: str


class RatedMember(MemberName, frozen=True):
    """Their strength is probably within `uncertainty` of `rating`. Five games earn a `rank`."""

    rank: int | None
    rating: int
    uncertainty: int
    games: int


class MembersPage(Answer, frozen=True):
    """Some of `total` members: those with a rank, then other players, then the rest."""

    total: int
    rows: tuple[RatedMember, ...]


class SeasonResult(Struct, frozen=True):
    """A member's `place` among the `players` of an evening, and whether it is among their best."""

    tournament: str
    place: int
    players: int
    points: float
    counts: bool


class SeasonStanding(MemberName, frozen=True):
    """`points` are the sum of the results that count."""

    rank: int
    points: float
    results: tuple[SeasonResult, ...]


class SeasonPage(Answer, frozen=True):
    """Some of the `total` members who have a result in a season, best first."""

    total: int
    rows: tuple[SeasonStanding, ...]
    season: Season


class EveningView(Struct, frozen=True):
    """One of the club's tournaments. It earns season points once it has `ended`."""

    tournament: str
    name: str
    time: datetime
    season: int
    begun: bool
    ended: bool
    players: int
    games: int
    winners: tuple[MemberName, ...]


class EveningsPage(Answer, frozen=True):
    """Some of `total` evenings, the latest first."""

    total: int
    rows: tuple[EveningView, ...]


class Attendee(RatedMember, frozen=True):
    """The member who entered as `entrant`, with their `place` and season `points` at the end."""

    entrant: str
    place: int | None
    points: float | None


class AttendeesPage(Answer, frozen=True):
    """Some of an evening's `total` members: by place, and until the end by rating."""

    total: int
    rows: tuple[Attendee, ...]
    evening: EveningView


class ClubSeat(MemberName, frozen=True):
    """`place` is among the members at the table. The game changed their `rating` by `change`."""

    points: int
    place: int
    rating: int
    change: int


class ClubGame(Struct, frozen=True):
    """One table of an evening, best first. `game` is null if it was played with a box."""

    tournament: str
    evening: str
    time: datetime
    round: int
    table: int
    game: str | None
    seats: tuple[ClubSeat, ...]


class ClubGamesPage(Answer, frozen=True):
    """Some of `total` games, the latest first."""

    total: int
    rows: tuple[ClubGame, ...]


class RatingPoint(Struct, frozen=True):
    """A rating after so many `games`."""

    games: int
    time: datetime
    rating: int
    uncertainty: int


class Rapport(MemberName, frozen=True):
    """Of so many `clues` between this member and the other, the card was `found` so often."""

    found: int
    clues: int


class MemberView(Answer, frozen=True):
    """One member. A long `history` is thinned out. `merged` were once members of their own.

    `understood_by` find this member's cards most often, and they find those of `understands`.
    """

    member: RatedMember
    evenings: int
    wins: int
    history: tuple[RatingPoint, ...]
    understood_by: tuple[Rapport, ...]
    understands: tuple[Rapport, ...]
    merged: tuple[MemberName, ...]


class Question(Struct, frozen=True):
    """Is `member` one of `maybe`? `MergeMembers` says yes, and `ConfirmMember` no."""

    member: RatedMember
    maybe: tuple[RatedMember, ...]


class QuestionsPage(Answer, frozen=True):
    """Some of `total` doubtful matches, the oldest first."""

    total: int
    rows: tuple[Question, ...]


ANSWERS: dict[AboutClub, type[Answer]] = {
    "view": ClubView,
    "members": MembersPage,
    "member": MemberView,
    "season": SeasonPage,
    "evenings": EveningsPage,
    "evening": AttendeesPage,
    "games": ClubGamesPage,
    "questions": QuestionsPage,
}
