"""One member: how their rating has gone, and who understands their clues."""

from collections import Counter

from dixit_club.ranking.evenings import Played
from dixit_club.ranking.ratings import shown
from dixit_club.rules import refusals as no
from dixit_club.rules.guesses import guesses_kept
from dixit_club.views.reading import Reading
from dixit_schemas import club_views as v
from dixit_schemas.club_events import MemberId
from dixit_schemas.replies import Refused

_MOST_POINTS = 300
_MOST_NAMED = 8


def member(r: Reading) -> v.MemberView | Refused:
    if (who := r.club.member(r.query.member or "")) is None:
        return no.NO_SUCH_MEMBER
    evenings = [x for x in r.ranking.evenings.values() if who.id in x.ratings]
    understood_by, understands = _rapport(r, who.id, evenings)
    return v.MemberView(
        member=r.rated(who.id),
        evenings=len(evenings),
        wins=sum(x.places.get(who.id) == 1 for x in evenings),
        history=_history(who.id, evenings),
        understood_by=understood_by,
        understands=understands,
        merged=tuple(r.named(x.id) for x in who.merged[-100:]),
    )


def _history(id: MemberId, evenings: list[Played]) -> tuple[v.RatingPoint, ...]:
    path = [(x.time, rating) for x in evenings for rating in x.ratings[id][1:]]
    path[:0] = [(x.time, x.ratings[id][0]) for x in evenings[:1]]
    kept = range(len(path) - 1, -1, -(len(path) // _MOST_POINTS + 1))
    return tuple(v.RatingPoint(n, path[n][0], *shown(path[n][1])) for n in reversed(kept))


def _rapport(r: Reading, id: MemberId, evenings: list[Played]) -> list[tuple[v.Rapport, ...]]:
    """With the member as the storyteller, and then as the voter."""
    heard, found = Counter[tuple[MemberId, MemberId]](), Counter[tuple[MemberId, MemberId]]()
    for evening in evenings:
        for game in (evening.games[n] for n in evening.games_of(id)):
            guesses = guesses_kept(game)
            for (voter, teller), clues in guesses.heard.items():
                pair = evening.people.get(voter, ""), evening.people.get(teller, "")
                if id in pair and all(pair):
                    heard[pair] += clues
                    found[pair] += guesses.found[voter, teller]

    def best(side: int) -> tuple[v.Rapport, ...]:
        pairs = {pair[side]: pair for pair in heard if pair[side] != id and heard[pair]}
        rows = [v.Rapport(x, r.name(x), found[pair], heard[pair]) for x, pair in pairs.items()]
        # Laplace's rule, so that one lucky guess does not come before nine out of ten.
        rows.sort(key=lambda x: (-(x.found + 1) / (x.clues + 2), -x.clues, r.letters(x.member)))
        return tuple(rows[:_MOST_NAMED])

    return [best(0), best(1)]
