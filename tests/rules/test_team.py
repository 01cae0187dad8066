"""Eight players in four teams: A & E, B & F, C & G, D & H. A tells first."""

import pytest

from dixit_operator.verify.check import verify
from dixit_schemas import commands as c
from dixit_schemas import events as e
from dixit_schemas.rules import RuleChoices
from tests.operator.tables import Logged
from tests.support.simulation import Checked
from tests.support.table import GAME, OWNER

A, B, C, D, E, F, G, H = [f"p{seat}" for seat in range(1, 9)]


class Teams(Checked, Logged):
    def __init__(self, players=8, **rules):
        super().__init__(players, preset="team", **rules)


def test_one_of_each_team_plays_and_the_other_votes():
    table = Teams()
    assert [player.team for player in table.view().players] == [1, 2, 3, 4] * 2
    assert (len(table.hand(A)), table.view().table_size) == (4, 5)
    table.tell()
    assert table.game.awaited == (B, C, D, E, F, G, H)
    table.submit(F)
    assert table.when(B, c.SubmitCard(1, table.hand(B)[0])).detail == "partner_played"
    for player in (C, D, E):
        table.submit(player)
    assert table.game.awaited == (B, G, H)
    assert (table.view(B).played, table.view(B).choices) == ((), table.view().table)
    told, decoy = table.card_of(A), table.card_of(C)
    assert table.refusal(A, c.CastVote(1, decoy)) == "is_storyteller"
    assert {table.refusal(player, c.CastVote(1, told)) for player in (E, F)} == {"not_a_voter"}
    assert table.refusal(B, c.CastVote(1, told, decoy)) == "no_second_vote"
    for voter in (B, G, H):
        table.vote(voter, A)
    assert {player for player, cards in table.all(e.CardsDealt)[-1].cards.items() if cards} == {
        A,
        C,
        D,
        E,
        F,
    }


@pytest.mark.parametrize(
    ("votes", "points"),
    [
        ((A, A, A), [0, 2, 2, 2]),
        ((A, E, C), [4, 3, 1, 0]),
        # F votes for their own partner's card, which counts like any other.
        ((B, B, E), [1, 4, 2, 2]),
    ],
)
def test_points_are_classic_ones_and_both_partners_get_them(votes, points):
    table = Teams()
    table.play_round(dict(zip((F, G, H), votes, strict=True)))
    assert list(table.scores.values()) == points * 2
    awards = table.view().reveal.awards
    assert {p: sum(a.points for a in awards if a.player == p) for p in table.scores} == table.scores


def test_a_decoy_earns_at_most_three():
    table = Teams(12)
    table.play_round({f"p{seat}": B for seat in range(8, 13)})
    assert list(table.scores.values()) == [0, 5, 2, 2, 2, 2] * 2


def test_a_deadline_draws_from_the_partner_in_the_earlier_seat():
    table = Teams(submit_seconds=60)
    table.tell()
    table.submit(G)
    table.miss_deadline()
    assert [drawn.player for drawn in table.all(e.CardDrawn)] == [B, D, E]
    assert table.game.awaited == (C, F, H)


def test_the_owner_chooses_the_teams_and_partners_share_the_win():
    table = Teams(6, start=False)
    order = (A, C, E, B, D, F)
    assert table.refusal(B, c.ArrangeSeats(order)) == "not_owner"
    for wrong in (order[1:], (*order, A), (*order[1:], C), (*order[1:], G)):
        assert table.refusal(OWNER, c.ArrangeSeats(wrong)) == "no_such_player"
    table.do(OWNER, c.ArrangeSeats(order))
    table.do(OWNER, c.StartGame())
    assert table.refusal(OWNER, c.ArrangeSeats(order)) == "already_started"
    assert {p.id: p.team for p in table.view().players} == {A: 1, B: 1, C: 2, D: 2, E: 3, F: 3}
    table.play_round({D: C, F: C})
    while not table.game.ending:
        table.play_round()
    assert [started.storyteller for started in table.all(e.RoundStarted)] == list(order)
    assert (table.game.ending, table.game.winners) == ("last_turn", (C, D))
    assert verify(GAME, table.commits) is None


def test_a_wrong_number_of_players_hears_what_would_work():
    odd = Teams(7, start=False).when(OWNER, c.StartGame())
    assert (odd.code, odd.message) == (
        "uneven_teams",
        "Teams need an even number, not 7. Add a player or a bot, or remove one. "
        "These 7 can play modern, odyssey or party.",
    )
    few = Teams(4, start=False).when(OWNER, c.StartGame()).message
    assert few.endswith("Invite 2 more, or add bots. These 4 can play classic, modern or odyssey.")
    many = Teams(10, start=False).when(OWNER, c.ChangeRules(RuleChoices("modern"))).message
    assert many.endswith("at most 8 players. These 10 can play odyssey, party or team.")
