import pytest

from dixit_operator.inspect.public_record import public_commits
from dixit_operator.verify.check import verify
from dixit_schemas import commands as c
from dixit_schemas import events as e
from tests.operator.tables import Logged
from tests.support.simulation import Checked
from tests.support.table import GAME, OWNER

A, B, C, D, E, F, G = SEVEN = [f"p{seat}" for seat in range(1, 8)]


class Party(Checked, Logged):
    def __init__(self, players=7, **rules):
        super().__init__(players, preset="party", **rules)

    def tell(self, clue="a theme"):
        self.do(self.game.turn.storyteller, c.GiveTheme(self.game.round, clue))

    def vote_for(self, numbers, red):
        """`numbers` are places on the table, in seat order. A 0 is no vote."""
        turn = self.game.turn
        for voter, number in zip(turn.players, numbers, strict=True):
            marked = turn.table[red - 1] if voter == turn.storyteller else None
            if number:
                self.do(voter, c.CastVote(turn.round, turn.table[number - 1], red_card=marked))

    def play_round(self):
        self.lay_cards()
        self.vote_for([1] * len(self.game.turn.players), red=2)


def test_the_worked_example_scores_three_for_the_crowd_and_nothing_for_red_or_alone():
    table = Party()
    table.lay_cards()
    red = table.game.turn.table[1]
    table.vote_for([1, 1, 1, 2, 2, 3, 4], red=2)
    assert table.scores == {A: 3, B: 3, C: 3, D: 0, E: 0, F: 0, G: 0}
    reveal = table.view().reveal
    reasons = ["same_vote"] * 3 + ["red_card"] * 2 + ["lone_vote"] * 2
    assert ([award.reason for award in reveal.awards], reveal.red_card) == (reasons, red)


@pytest.mark.parametrize(
    ("votes", "red", "points"),
    [
        ([1, 1, 1, 1, 1, 1, 2], 3, [5, 5, 5, 5, 5, 5, 0]),
        ([1, 1, 1, 1, 1, 2, 2], 1, [0, 0, 0, 0, 0, 2, 2]),
        ([1, 2, 3, 4, 5, 6, 7], 7, [0] * 7),
    ],
)
def test_a_crowd_scores_at_most_five_and_the_storyteller_may_spoil_their_own(votes, red, points):
    table = Party()
    table.lay_cards()
    table.vote_for(votes, red)
    assert list(table.scores.values()) == points


def test_the_storyteller_gives_the_clue_blind_and_then_plays_like_everyone():
    table = Party()
    assert (table.view(A).hand, table.view(A).choices, len(table.view(B).hand)) == ((), (), 5)
    # The same answer for any card, or a storyteller could find out which they hold.
    for card in (table.hand(A)[0], table.hand(B)[0]):
        assert table.refusal(A, c.GiveClue(1, card, "x")) == "wrong_move"
        assert table.refusal(A, c.SubmitCard(1, card)) == "wrong_phase"
    assert table.refusal(B, c.GiveTheme(1, "x")) == "not_storyteller"
    assert table.refusal(A, c.GiveTheme(1, " ")) == "blank"
    table.tell()
    assert table.when(A, c.GiveTheme(1, "a theme")).detail == "counted"
    assert (len(table.view(A).hand), list(table.game.awaited)) == (5, SEVEN)
    assert Checked(4).refusal(A, c.GiveTheme(1, "x")) == "wrong_move"


def test_only_the_storyteller_marks_a_red_card_and_must_and_ones_own_card_will_do():
    table = Party()
    table.lay_cards()
    own = table.card_of(B)
    assert table.refusal(A, c.CastVote(1, own)) == "red_card_needed"
    assert table.refusal(A, c.CastVote(1, own, red_card=table.hand(A)[0])) == "not_on_table"
    assert table.refusal(A, c.CastVote(1, own, table.card_of(C), own)) == "no_second_vote"
    assert table.refusal(B, c.CastVote(1, own, red_card=own)) == "no_red_card"
    table.do(B, c.CastVote(1, own))
    table.do(A, c.CastVote(1, own, red_card=own))
    assert (table.view(A).red_card, table.view(B).red_card) == (own, None)
    table.do(OWNER, c.MarkAway(A))
    assert table.refusal(OWNER, c.OfferSeat(A, "ticket")) == "seat_in_use"


def test_hands_are_refilled_and_then_pass_to_the_next_seat():
    table = Party()
    table.lay_cards()
    kept = {player: table.hand(player) for player in SEVEN}
    table.vote_for([1] * 7, red=2)
    drawn = table.all(e.CardsDealt)[-1].cards
    for giver, taker in zip(SEVEN, [*SEVEN[1:], A], strict=True):
        assert table.hand(taker) == kept[giver] + drawn[giver]


def test_a_deadline_draws_a_card_scores_nothing_for_no_vote_and_leaves_no_red_card():
    table = Party(submit_seconds=60, vote_seconds=60)
    table.tell()
    table.miss_deadline()
    assert [drawn.player for drawn in table.all(e.CardDrawn)] == SEVEN
    table.vote_for([0, 1, 1, 2, 2, 2, 0], red=1)
    table.miss_deadline()
    assert (list(table.scores.values()), table.view().reveal.red_card) == (
        [0, 2, 2, 3, 3, 3, 0],
        None,
    )


@pytest.mark.parametrize(
    ("length", "rounds", "ending"),
    [
        ({}, 12, "last_turn"),
        ({"turns_each": 2}, 24, "last_turn"),
        ({"target_score": 70}, 14, "target_score"),
    ],
)
def test_it_ends_when_all_have_told_once_unless_the_table_chose_otherwise(length, rounds, ending):
    table = Party(12, **length)
    while not table.game.ending:
        table.play_round()
    assert (table.game.round, table.game.ending) == (rounds, ending)
    assert verify(GAME, table.commits) is None


def test_the_record_of_a_game_abandoned_in_mid_vote_withholds_the_red_card_and_verifies():
    table = Party()
    table.play_round()
    table.lay_cards()
    table.vote_for([1, 1, 0, 0, 0, 0, 0], red=2)
    table.do(OWNER, c.AbandonGame())
    record = public_commits(table.commits)
    votes = [event for commit in record for event in commit.events if isinstance(event, e.VoteCast)]
    assert (votes[-1], bool(votes[0].red_card)) == (e.VoteCast(B, ()), True)
    assert verify(GAME, record, public=True) is None
