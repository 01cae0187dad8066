"""What a club's log lacks of one of its tournaments.

It compares the two as they stand, so a correction, a round that was taken back, a repeat and a
restore are all one case.
"""

from collections.abc import Iterator

from dixit_club.rules.matching import Matcher, member_id_in
from dixit_club.rules.privacy import emails_in, without_address
from dixit_club.rules.state import Club, Evening
from dixit_schemas import club_events as e
from dixit_schemas.club_commands import Person
from dixit_tournament.rules.rounds import results_of, scheme_of
from dixit_tournament.rules.standings import compute_standings
from dixit_tournament.rules.state import Entrant, SeatedTable, Tournament


def news(club: Club, evening: Evening, t: Tournament) -> list[e.ClubEvent]:
    """It may take seconds. A game that is new to the club comes without its guesses."""
    progress = _progress(t)
    # Last, since an evening that has none is read again after a crash.
    last = [] if progress == evening.progress else [progress]
    return [*_matches(club, evening, t), *_games(evening, t), *last]


def _matches(club: Club, evening: Evening, t: Tournament) -> list[e.ClubEvent]:
    """An entrant is matched once, and again only if renamed."""
    present = {
        id: x
        for id, x in t.entrants.items()
        if x.key and (x.has_played or not (x.gone or t.ended_at))
    }
    left = [e.EntrantUnmatched(t.id, id) for id in evening.matches if id not in present]
    settled = {
        id: club.members[match.member].person.id
        for id, match in evening.matches.items()
        if id in present and match.name == without_address(present[id].name)
    }
    unsettled = [x for id, x in present.items() if id not in settled]
    matcher, matched = Matcher(club, settled.values()), []
    sure = {x.id: matcher.recognise(_person(x)) for x in unsettled}
    for x in unsettled:
        member = sure[x.id] or (evening.matches[x.id].member if x.id in evening.matches else None)
        # Anyone with the link can sign up, so that alone makes no member.
        if member is None and (x.has_played or not x.source):
            member = matcher.add(_person(x))
        if member:
            matched.append(e.EntrantMatched(t.id, x.id, without_address(x.name), member))
    return [*left, *matcher.events, *matched]


def _person(entrant: Entrant) -> Person:
    id = entrant.member or member_id_in(entrant.details.items())
    return Person(entrant.name, emails_in(entrant.details.values()), id)


def _games(evening: Evening, t: Tournament) -> Iterator[e.ClubEvent]:
    left = dict(evening.games)
    for round in t.rounds:
        for table in round.tables:
            if points := _points(t, table):
                old = left.pop((round.number, table.number), None)
                same = old and old.game == table.game
                if not (old and same and {x.entrant: x.points for x in old.seats} == points):
                    seats = tuple(e.Seat(id, earned) for id, earned in points.items())
                    yield e.GameRecorded(t.id, round.number, table.number, seats, table.game)
    yield from (e.GameWithdrawn(t.id, *place) for place in left)


def _points(t: Tournament, table: SeatedTable) -> dict[str, int]:
    """Each person's own, or nothing if the table has no result."""
    scores = t.result(table)
    if not any(score.points or score.stand_in_points for score in scores):
        return {}
    return {x.entrant: x.points for x in scores if t.entrants[x.entrant].key and not x.no_show}


def _progress(t: Tournament) -> e.ProgressRecorded:
    began = t.rounds[0].began if t.rounds else None
    if not t.ended_at:
        return e.ProgressRecorded(t.id, began)
    rows = compute_standings(results_of(t), scheme_of(t), seed=t.seed).rows
    ranks = {
        row.entrant: row.rank
        for row in rows
        if row.ranked and t.entrants[row.entrant].key
        if any(game.place and not game.no_show for game in row.games)
    }
    return e.ProgressRecorded(t.id, began, True, ranks)
