from dixit_schemas import commands as c
from dixit_schemas.scores import Award, Why
from tests.support.table import CHRIS, DAN, EVA, KEVIN, OWNER, RUBY, Table


def test_the_rulebooks_example_with_a_reason_for_each_point():
    table = Table()
    table.play_round({EVA: CHRIS, KEVIN: EVA})
    assert table.scores == {DAN: 3, CHRIS: 4, RUBY: 3, EVA: 1, KEVIN: 0}
    assert table.view().reveal.awards == (
        Award(DAN, 3, Why.GOOD_CLUE),
        Award(RUBY, 3, Why.FOUND_CARD),
        Award(CHRIS, 3, Why.FOUND_CARD),
        Award(CHRIS, 1, Why.DECOY_VOTES),
        Award(EVA, 1, Why.DECOY_VOTES),
    )


def test_if_everyone_finds_the_card_the_storyteller_gets_nothing_and_the_others_two():
    table = Table()
    table.play_round()
    assert table.scores == {DAN: 0, RUBY: 2, CHRIS: 2, KEVIN: 2, EVA: 2}


def test_if_nobody_finds_it_decoys_still_earn_their_bonus_with_no_cap():
    table = Table(6)
    table.play_round({RUBY: CHRIS, CHRIS: RUBY, KEVIN: RUBY, EVA: RUBY, "p6": RUBY})
    assert table.scores == {DAN: 0, RUBY: 6, CHRIS: 3, KEVIN: 2, EVA: 2, "p6": 2}


def test_odyssey_caps_the_decoy_bonus_at_three():
    table = Table(6, preset="odyssey")
    table.play_round({RUBY: CHRIS, CHRIS: RUBY, KEVIN: RUBY, EVA: RUBY, "p6": RUBY})
    assert table.scores[RUBY] == 2 + 3


def test_with_seven_in_odyssey_a_single_right_vote_earns_one_more_than_a_hedged_one():
    table = Table(7, preset="odyssey")
    table.lay_cards()
    table.vote(RUBY, DAN)
    table.vote(CHRIS, EVA, DAN)
    for voter in (KEVIN, EVA, "p6", "p7"):
        table.vote(voter, RUBY, CHRIS)
    expected = {DAN: 3, RUBY: 3 + 1 + 3, CHRIS: 3 + 3, KEVIN: 0, EVA: 1, "p6": 0, "p7": 0}
    assert table.scores == expected


def test_the_single_vote_bonus_also_counts_when_everyone_finds_the_card():
    table = Table(7, preset="odyssey")
    table.play_round()
    assert set(table.scores.values()) == {0, 3}


def test_a_vote_not_cast_earns_only_decoy_bonuses_and_all_means_all_who_voted():
    table = Table()
    table.lay_cards()
    table.vote(RUBY, DAN)
    table.vote(CHRIS, DAN)
    table.do(OWNER, c.EndWait())
    assert table.scores == {DAN: 0, RUBY: 2, CHRIS: 2, KEVIN: 0, EVA: 0}

    table.lay_cards()
    table.vote(DAN, EVA)
    table.do(OWNER, c.EndWait())
    assert table.scores == {DAN: 2, RUBY: 2, CHRIS: 2, KEVIN: 0, EVA: 1}


def test_with_no_vote_at_all_nobody_scores():
    table = Table()
    table.lay_cards()
    table.do(OWNER, c.EndWait())
    assert (set(table.scores.values()), table.game.round) == ({0}, 2)


def test_with_three_players_votes_on_either_decoy_count_and_scoring_is_unchanged():
    table = Table(3, preset="modern")
    table.lay_cards()
    table.vote(RUBY, DAN)
    table.do(CHRIS, c.CastVote(1, table.game.turn.played[RUBY][1]))
    assert table.scores == {DAN: 3, RUBY: 4, CHRIS: 0}
