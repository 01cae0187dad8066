"""The club as a whole: its members, its seasons, and its organisers' questions."""

from math import inf

from dixit_club.ranking.seasons import best_of, points
from dixit_club.rules import refusals as no
from dixit_club.rules.matching import candidates
from dixit_club.views.reading import Reading
from dixit_schemas import club_views as v
from dixit_schemas.club_events import MemberId
from dixit_schemas.replies import Refused


def view(r: Reading) -> v.ClubView:
    club = r.club
    return v.ClubView(
        club=club.id,
        name=club.name,
        members=len(club.by_name),
        evenings=len(club.evenings),
        games=sum(len(evening.games) for evening in r.ranking.evenings.values()),
        seasons=tuple(club.seasons),
        organiser=r.link is not None,
        link=r.link,
        questions=len(_doubtful(r)) if r.link else 0,
    )


def members(r: Reading) -> v.MembersPage:
    found = r.found(member.id for member in r.club.by_name.values())
    if not r.query.by_name:
        ranks, ratings = r.ranking.ranks, r.ranking.ratings
        found.sort(key=lambda id: (ranks.get(id, inf), -ratings[id][0] if id in ratings else inf))
    return v.MembersPage(*r.page(found, r.rated))


def season(r: Reading) -> v.SeasonPage | Refused:
    if (season := r.club.season(r.query.season)) is None:
        return no.NO_SUCH_SEASON
    totals = {total.member: total for total in r.ranking.season(season)}
    evenings = r.ranking.evenings_of(season.season)

    def standing(id: MemberId) -> v.SeasonStanding:
        own = {x.tournament: (x.places[id], len(x.places)) for x in evenings if id in x.places}
        best = set(best_of(own.values(), season.best))
        results = tuple(
            v.SeasonResult(tournament, *result, points(result), n in best)
            for n, (tournament, result) in enumerate(own.items())
        )
        return v.SeasonStanding(id, r.name(id), totals[id].rank, totals[id].points, results)

    found = sorted(r.found(totals), key=lambda id: totals[id].rank)
    return v.SeasonPage(*r.page(found, standing), season)


def questions(r: Reading) -> v.QuestionsPage | Refused:
    def question(id: MemberId) -> v.Question:
        return v.Question(r.rated(id), tuple(r.rated(x.id) for x in candidates(r.club, id)))

    return v.QuestionsPage(*r.page(_doubtful(r), question)) if r.link else no.NOT_ORGANISER


def _doubtful(r: Reading) -> list[MemberId]:
    return [id for id in r.club.doubts if candidates(r.club, id)]
