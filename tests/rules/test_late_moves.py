import pytest

from dixit_schemas import commands as c
from tests.support.table import CHRIS, DAN, EVA, OWNER, RUBY, Table


def test_a_move_just_after_its_deadline_is_told_that_time_was_up():
    table = Table(clue_seconds=60, submit_seconds=60, vote_seconds=60)
    clue = c.GiveClue(1, table.hand(DAN)[0], "late")
    table.miss_deadline()
    refusals = [table.when(DAN, clue)]
    table.tell()
    card = c.SubmitCard(1, table.hand(EVA)[0])
    table.miss_deadline()
    refusals.append(table.when(EVA, card))
    vote = c.CastVote(1, table.card_of(RUBY))
    table.miss_deadline()
    refusals.append(table.when(CHRIS, vote))
    assert [(refused.code, refused.detail, refused.message) for refused in refusals] == [
        ("not_storyteller", "time_was_up", "Time was up, so the turn has passed."),
        ("wrong_phase", "time_was_up", "Time was up, so a card was drawn from your hand."),
        ("wrong_round", "time_was_up", "Time was up, so your vote was not counted."),
    ]


@pytest.mark.parametrize(("last", "code"), [(False, "wrong_round"), (True, "game_over")])
def test_the_rounds_last_vote_sent_twice_is_told_that_it_counted(last, code):
    table = Table()
    if last:
        table.do(OWNER, c.CallLastRound())
    table.lay_cards()
    vote, another = (c.CastVote(1, table.card_of(owner)) for owner in (DAN, RUBY))
    for voter in table.game.awaited:
        table.do(voter, vote)
    again = table.when(EVA, vote)
    assert (again.code, again.detail) == (code, "counted")
    assert again.message.startswith("Your vote counted.")
    assert table.when(EVA, another).detail is None
    assert table.when(DAN, vote).detail is None


def test_the_last_decoy_sent_twice_is_told_that_it_counted():
    table = Table()
    table.lay_cards()
    assert table.when(EVA, c.SubmitCard(1, table.card_of(EVA))).detail == "counted"
    assert table.when(EVA, c.SubmitCard(1, table.hand(EVA)[0])).detail is None
