"""A club's evenings, and the games that were played on them."""

from collections import Counter
from functools import cache
from math import inf

from msgspec.structs import astuple

from dixit_club.ranking.evenings import Played
from dixit_club.ranking.ratings import NEWCOMER, places, shown
from dixit_club.ranking.seasons import points
from dixit_club.rules import refusals as no
from dixit_club.views.reading import Reading
from dixit_schemas import club_views as v
from dixit_schemas.club_events import MemberId
from dixit_schemas.ids import read_game_id
from dixit_schemas.replies import Refused

_WINNERS_NAMED = 5


def evenings(r: Reading) -> v.EveningsPage | Refused:
    if isinstance(chosen := _chosen(r), Refused):
        return chosen
    return v.EveningsPage(*r.page(chosen[::-1], lambda evening: _summary(r, evening)))


def attendees(r: Reading) -> v.AttendeesPage | Refused:
    if (evening := _named(r)) is None:
        return no.NO_SUCH_EVENING

    def attendee(id: MemberId) -> v.Attendee:
        place = evening.places.get(id)
        earned = points((place, len(evening.places))) if place else None
        member, name, rank, rating, uncertainty, games = astuple(r.rated(id))
        entrant = evening.entered_as[id]
        return v.Attendee(member, name, rank, rating, uncertainty, games, entrant, place, earned)

    def order(id: MemberId) -> tuple[float, float]:
        return evening.places.get(id, inf), -r.ranking.ratings.get(id, NEWCOMER)[0]

    found = sorted(r.found(evening.entered_as), key=order)
    return v.AttendeesPage(*r.page(found, attendee), _summary(r, evening))


def games(r: Reading) -> v.ClubGamesPage | Refused:
    if isinstance(chosen := _chosen(r), Refused):
        return chosen
    found: list[tuple[str, int]] = []
    if r.query.member is None:
        found = [(x.tournament, n) for x in chosen for n in range(len(x.games))]
    elif member := r.club.member(r.query.member):
        found = [(x.tournament, n) for x in chosen for n in x.games_of(member.id)]
    else:
        return no.NO_SUCH_MEMBER

    @cache
    def steps(tournament: str) -> list[dict[MemberId, int]]:
        """At each table, how many games each player had behind them that evening."""
        evening, so_far, tables = r.ranking.evenings[tournament], Counter[MemberId](), []
        for scores in map(evening.scores, evening.games):
            tables.append({id: so_far[id] for id in scores})
            so_far.update(scores.keys())
        return tables

    def row(place: tuple[str, int]) -> v.ClubGame:
        x = r.ranking.evenings[place[0]]
        game, step = x.games[place[1]], steps(x.tournament)[place[1]]
        scores, seats = x.scores(game), []
        for id, rank in sorted(places(scores).items(), key=lambda pair: pair[1]):
            before, after = (shown(rating)[0] for rating in x.ratings[id][step[id] :][:2])
            seats.append(v.ClubSeat(id, r.name(id), scores[id], rank, after, after - before))
        where = game.round, game.table, game.game
        return v.ClubGame(x.tournament, x.name, x.time, *where, tuple(seats))

    return v.ClubGamesPage(*r.page(found[::-1], row))


def _named(r: Reading) -> Played | None:
    return r.ranking.evenings.get(read_game_id(r.query.tournament or "") or "")


def _chosen(r: Reading) -> list[Played] | Refused:
    if r.query.tournament is not None:
        return [evening] if (evening := _named(r)) else no.NO_SUCH_EVENING
    return (
        r.ranking.evenings_of(r.query.season)
        if r.club.season(r.query.season)
        else no.NO_SUCH_SEASON
    )


def _summary(r: Reading, evening: Played) -> v.EveningView:
    winners = [id for id, place in evening.places.items() if place == 1]
    return v.EveningView(
        *(evening.tournament, evening.name, evening.time, evening.season),
        begun=evening.begun,
        ended=evening.ended,
        players=len(evening.places or evening.entered_as),
        games=len(evening.games),
        winners=tuple(map(r.named, sorted(winners, key=r.letters)[:_WINNERS_NAMED])),
    )
