import asyncio
import random

import pytest
from openskill.models import BradleyTerryFull

from dixit_club import rankings
from dixit_club.ranking.seasons import points
from dixit_club.rankings import Rankings
from dixit_schemas import club_commands as c
from dixit_schemas import tournament_commands as tc
from infra.bench.clubs import recovery
from tests.club.clubs import Tuesdays


async def test_a_season_adds_up_each_members_best_results():
    club = Tuesdays(best=2)
    club.play(Ana=9, Ben=5, Cy=3, Dee=1)
    club.play(Ana=1, Ben=7, Cy=7, Dee=3, Eve=2, Fay=0)
    club.play(Ana=8, Ben=1, Cy=2, Dee=9)
    assert await club.season() == [
        (1, "Ana", 100 + 75),
        (1, "Ben", 75 + 100),
        (3, "Dee", 166.67),
        (4, "Cy", 50 + 100),
        (5, "Eve", 50),
        (6, "Fay", 16.67),
    ]
    [ana] = (await club.read("season", find="ÁN")).rows
    assert [(x.points, x.counts) for x in ana.results] == [(100, True), (33.33, False), (75, True)]
    club.do(c.ChangeSeason(1, best=3))
    assert (await club.season())[0] == (1, "Ana", 208.33)


def test_only_the_sum_is_rounded_so_that_equal_totals_tie():
    assert points((2, 3), (2, 3), (2, 3)) == points((3, 3), (2, 3), (1, 3)) == 200
    assert points((96, 96), (95, 96)) == points((32, 32)) == 3.13


async def test_a_new_season_begins_at_nothing_while_ratings_go_on():
    club = Tuesdays()
    first = club.play(Ana=9, Ben=5, Cy=3, Dee=1)
    club.do(c.StartSeason("Winter"))
    club.play(Ana=1, Ben=5, Cy=3, Dee=9)
    assert (await club.season(season=1))[0] == (1, "Ana", 100)
    assert (await club.season())[0] == (1, "Dee", 100)
    assert (await club.ratings())["Ana"][2] == 2
    club.do(c.MoveEvening(first.t.id, 2))
    assert await club.season(season=1) == []


async def test_ratings_are_openskills_with_their_uncertainty():
    club, model = Tuesdays(), BradleyTerryFull(beta=25 / 3)
    teams = [[model.rating()] for _ in range(4)]
    for scores in (9, 5, 5, 1), (0, 4, 8, 6):
        club.play(**dict(zip("ABCD", scores, strict=True)))
        teams = model.rate(teams, ranks=[-x for x in scores])
    expected = [(round(500 + 20 * x.mu), round(40 * x.sigma), 2) for [x] in teams]
    assert await club.ratings() == dict(zip("ABCD", expected, strict=True))
    page = await club.read("member", member="A")
    [second, first] = (await club.read("games", member="A")).rows
    assert [point.rating for point in page.history] == [
        *(1000, first.seats[0].rating, second.seats[-1].rating)
    ]
    assert second.seats[-1].change == expected[0][0] - first.seats[0].rating < 0


async def test_bots_no_shows_and_stand_ins_points_change_no_rating_and_earn_no_season_points():
    plain, mixed = Tuesdays(), Tuesdays()
    plain.play(Ana=9, Ben=5, Cy=3, Dee=1)
    event = mixed.evening("Ana", "Ben", "Cy", "Dee", "Gone", tc.NewEntrant("Bot", bot=True))
    event.do(tc.StartRound())
    away = {"points": 1, "stand_in_points": 20}
    event.finish(Ana=9, Ben=5, Cy=3, Dee=away, Gone={"no_show": True}, Bot=30)
    mixed.record(event)
    assert await mixed.ratings() == await plain.ratings() | {"Gone": (1000, 333, 0)}
    assert await mixed.season() == await plain.season()


async def test_a_game_is_rated_at_once_and_a_round_that_is_taken_back_counts_for_nothing():
    club = Tuesdays()
    event = club.evening("Ana", "Ben", "Cy", "Dee", rounds=2)
    unplayed = await club.ratings()
    event.do(tc.StartRound())
    event.finish(Ana=9, Ben=5, Cy=3, Dee=1)
    club.record(event)
    assert (await club.ratings())["Ana"][0] > 1000
    assert await club.season() == []
    event.do(tc.TakeBackRound(1, with_results=True))
    club.record(event)
    assert await club.ratings() == unplayed


async def test_only_what_follows_a_change_is_rated_again_also_after_a_restart(monkeypatch):
    club, rated, rate = Tuesdays(), [], rankings.rate
    events = [club.play(Ana=9, Ben=5, Cy=3, Dee=n) for n in range(4)]
    await club.ratings()
    while club.tasks:
        await asyncio.sleep(0)
    monkeypatch.setattr(rankings, "rate", lambda *given: rated.append(given) or rate(*given))
    events[2].do(tc.CorrectResult("Dee", 1, 20, "misread"))
    club.record(events[2])
    club.rankings = Rankings(club.rows, club.tasks)
    members = await club.read("members")
    assert len(rated) == 2
    assert members == await club.fresh("members")


@pytest.mark.parametrize("seed", range(4))
async def test_after_any_change_the_club_shows_what_a_fresh_computation_gives(seed):
    chance, club, events = random.Random(seed), Tuesdays(best=2), []
    for _ in range(25):
        event, (one, other) = events and chance.choice(events), chance.choices("ABCDEFGHIJKL", k=2)
        if not event or chance.random() < 0.3:
            names = chance.sample("ABCDEFGHIJKL", 4)
            events.append(club.play(**{name: chance.randint(1, 6) for name in names}))
        elif chance.random() < 0.3 and event.t.id in club.club.evenings:
            name = chance.choice(list(event.t.entrants.values())).name
            event.do(tc.CorrectResult(name, 1, chance.randint(0, 9), "x", chance.random() < 0.2))
            club.record(event)
        else:
            id = event.t.id
            commands = [c.MergeMembers(one, other), c.UndoMerge(one), c.RemoveEvening(id)]
            commands += [c.MatchEntrant(id, one, other), c.RenameMember(one, other + "2")]
            if isinstance(decision := club.decide(chance.choice(commands)), list):
                club.commit(decision)
        for what in ("members", "season", "games", "evenings"):
            assert await club.read(what) == await club.fresh(what)


def test_ratings_recover_the_order_of_known_strengths():
    assert recovery(members=30, evenings=12, seed=1)[-1].correlation > 0.85
