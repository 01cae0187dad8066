"""An evening's results, by member. Unlike the club, they never change once they are made."""

from bisect import bisect_left
from dataclasses import dataclass, field
from datetime import datetime

from dixit_club.ranking.ratings import Rating, Scores
from dixit_club.rules.state import Club, Evening
from dixit_schemas.club_events import GameRecorded, MemberId, ProgressRecorded
from dixit_schemas.tournament_results import EntrantId


@dataclass(frozen=True, slots=True)
class Played:
    """`games` are in the order of play. `places` are among the members, once it has ended.

    `ratings` has each player's before the evening and after each of their games. `chain` names
    this evening and all before it, which is everything that those ratings are made from.
    """

    tournament: str
    name: str
    time: datetime
    season: int
    stamp: str
    begun: bool
    ended: bool
    people: dict[EntrantId, MemberId]
    entered_as: dict[MemberId, str]
    games: list[GameRecorded]
    places: dict[MemberId, int]
    chain: str = ""
    ratings: dict[MemberId, list[Rating]] = field(default_factory=dict)

    def scores(self, game: GameRecorded) -> Scores:
        people = self.people
        return {people[x.entrant]: x.points for x in game.seats if x.entrant in people}

    def games_of(self, member: MemberId) -> list[int]:
        """Their places in `games`."""
        if member not in self.ratings:
            return []
        return [n for n, game in enumerate(self.games) if member in self.scores(game)]


def played(club: Club, evening: Evening) -> Played:
    people = club.people_at(evening)
    progress = evening.progress or ProgressRecorded(evening.tournament)
    # The best comes last, and so holds if one member has turned out to be two entrants.
    worst_first = sorted(progress.ranks.items(), key=lambda pair: -pair[1])
    ranks = {people[entrant]: rank for entrant, rank in worst_first if entrant in people}
    order = sorted(ranks.values())
    return Played(
        *(evening.tournament, evening.name, evening.time, evening.season, evening.stamp),
        begun=progress.began is not None,
        ended=progress.ended,
        people=people,
        entered_as={people[entrant]: match.name for entrant, match in evening.matches.items()},
        games=[game for _, game in sorted(evening.games.items()) if _is_contest(game, people)],
        places={member: bisect_left(order, rank) + 1 for member, rank in ranks.items()},
    )


def _is_contest(game: GameRecorded, people: dict[EntrantId, MemberId]) -> bool:
    """One person among bots has played nobody."""
    return len({people[x.entrant] for x in game.seats if x.entrant in people}) > 1
