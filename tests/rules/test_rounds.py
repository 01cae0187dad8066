import hashlib
import hmac

import pytest

from dixit_schemas import commands as c
from dixit_schemas import events as e
from tests.support.table import CHRIS, DAN, EVA, KEVIN, OWNER, RUBY, Table


def test_the_first_seat_tells_first_and_the_turn_goes_round():
    table = Table(4)
    for _ in range(5):
        table.play_round()
    tellers = [event.storyteller for event in table.all(e.RoundStarted)]
    assert tellers == [DAN, RUBY, CHRIS, KEVIN, DAN, RUBY]


def test_a_random_first_storyteller_follows_from_the_seed():
    def first(seed):
        return Table(seed=seed, random_first_storyteller=True).game.turn.storyteller

    assert {first(seed) for seed in range(40)} == {DAN, RUBY, CHRIS, KEVIN, EVA}
    assert first(7) == first(7)


def test_only_the_storyteller_tells_and_only_with_a_card_of_their_own():
    table = Table()
    assert table.refusal(RUBY, c.GiveClue(1, table.hand(RUBY)[0], "x")) == "not_storyteller"
    assert table.refusal(DAN, c.GiveClue(1, table.hand(RUBY)[0], "x")) == "not_in_hand"
    assert table.refusal(DAN, c.GiveClue(2, table.hand(DAN)[0], "x")) == "wrong_round"
    assert table.refusal("stranger", c.GiveClue(1, table.hand(DAN)[0], "x")) == "not_seated"
    assert table.refusal(RUBY, c.SubmitCard(1, table.hand(RUBY)[0])) == "wrong_phase"


@pytest.mark.parametrize(
    ("clue", "code"), [("", "blank"), (" \n\u200b\u3000", "blank"), ("x" * 2001, "too_long")]
)
def test_a_clue_is_neither_blank_nor_past_the_limit(clue, code):
    table = Table()
    assert table.refusal(DAN, c.GiveClue(1, table.hand(DAN)[0], clue)) == code


@pytest.mark.parametrize("clue", ["两行\n诗句", "🐇" * 2000, "<b>*.>", " ... "])
def test_any_other_text_is_a_clue_and_stays_as_written(clue):
    table = Table()
    table.tell(clue)
    assert table.view().clue == clue


def test_a_decoy_stands_once_accepted_and_the_storyteller_plays_none():
    table = Table()
    table.tell()
    table.submit(RUBY)
    assert table.refusal(RUBY, c.SubmitCard(1, table.hand(RUBY)[0])) == "already_done"
    assert table.refusal(DAN, c.SubmitCard(1, table.hand(DAN)[0])) == "is_storyteller"
    assert table.refusal(EVA, c.SubmitCard(1, table.hand(DAN)[0])) == "not_in_hand"
    assert table.view().awaited == (CHRIS, KEVIN, EVA)


def test_you_cannot_vote_for_your_own_card_but_may_vote_again():
    table = Table()
    table.lay_cards()
    assert table.refusal(EVA, c.CastVote(1, table.card_of(EVA))) == "own_card"
    table.vote(EVA, CHRIS)
    assert table.refusal(EVA, c.CastVote(1, table.card_of(DAN))) == "already_done"
    assert table.refusal(DAN, c.CastVote(1, table.card_of(EVA))) == "is_storyteller"
    assert table.refusal(RUBY, c.CastVote(1, table.hand(DAN)[0])) == "not_on_table"


@pytest.mark.parametrize(("preset", "players"), [("classic", 6), ("modern", 8), ("odyssey", 6)])
def test_a_second_vote_needs_odyssey_and_seven_players(preset, players):
    table = Table(players, preset=preset)
    table.lay_cards()
    vote = c.CastVote(1, table.card_of(DAN), table.card_of(EVA))
    assert table.refusal(RUBY, vote) == "no_second_vote"


def test_a_second_vote_is_for_another_card_that_is_not_ones_own():
    table = Table(12, preset="odyssey")
    table.lay_cards()
    dans, rubys = table.card_of(DAN), table.card_of(RUBY)
    assert table.refusal(RUBY, c.CastVote(1, dans, dans)) == "same_card"
    assert table.refusal(RUBY, c.CastVote(1, dans, rubys)) == "own_card"


def test_five_rounds_of_three_players_have_hands_of_seven_five_cards_and_one_vote_each():
    table = Table(3, preset="modern")
    shown = []
    for round in range(1, 6):
        assert [len(table.hand(player)) for player in table.game.seats] == [7, 7, 7]
        table.lay_cards()
        shown += table.view().table
        for voter in table.game.awaited:
            for own in table.game.turn.played[voter]:
                assert table.refusal(voter, c.CastVote(round, own)) == "own_card"
            table.vote(voter, table.game.turn.storyteller)
    assert len(shown) == len(set(shown)) == 25
    assert len(table.all(e.VoteCast)) == 10


def test_the_tables_order_owes_nothing_to_who_played_when():
    early, late = Table(), Table()
    for table, order in ((early, [RUBY, CHRIS, KEVIN, EVA]), (late, [EVA, KEVIN, CHRIS, RUBY])):
        table.tell()
        for player in order:
            table.submit(player)
    assert early.view().table == late.view().table

    places = set()
    for seed in range(40):
        table = Table(seed=seed)
        table.lay_cards()
        places.add(table.view().table.index(table.card_of(DAN)))
    assert places == {0, 1, 2, 3, 4}


def test_anyone_can_repeat_the_deal_from_the_seed_that_the_end_reveals():
    table = Table(4, target_score=1)
    promised, first_hand = table.view().seed_hash, table.hand(DAN)
    assert table.view().seed is None
    table.play_round()
    seed = bytes.fromhex(table.view().seed)
    assert hashlib.sha256(seed).hexdigest() == promised
    pile = sorted(
        table.deck, key=lambda card: hmac.digest(seed, f"pile:0:{card}".encode(), "sha256")
    )
    assert first_hand == tuple(pile[:6])


def test_an_explanation_is_secret_until_the_round_is_scored():
    table = Table()
    table.lay_cards(explanation="the rabbit hole")
    assert "rabbit" not in repr([table.public, table.view(RUBY)])
    for voter in table.game.awaited:
        table.vote(voter, DAN)
    assert table.view().reveal.explanation == "the rabbit hole"
    assert table.refusal(DAN, c.Explain(1, "again")) == "already_done"


def test_the_storyteller_may_explain_afterwards_even_the_last_round_for_an_hour():
    table = Table(target_score=1)
    assert table.refusal(DAN, c.Explain(1, "early")) == "wrong_round"
    table.play_round()
    assert table.refusal(RUBY, c.Explain(1, "not mine")) == "not_storyteller"
    table.do(DAN, c.Explain(1, "because"))
    assert table.view().reveal.explanation == "because"
    table.wait(3601)
    assert table.refusal(DAN, c.Rematch()) == "game_over"


@pytest.mark.parametrize(("players", "rounds"), [(4, 15), (5, 11), (6, 8)])
def test_the_classic_game_ends_when_the_last_card_is_drawn(players, rounds):
    table = Table(players, target_score=500)
    for left in range(rounds, 0, -1):
        assert table.view().rounds_left == left
        table.play_round()
    assert (table.game.ending, table.game.round, table.view().rounds_left) == (
        "last_card",
        rounds,
        0,
    )


def test_the_game_ends_at_the_target_and_totals_above_it_are_kept():
    table = Table(4, target_score=3)
    table.play_round({CHRIS: RUBY, KEVIN: RUBY})
    assert (table.game.ending, table.game.winners, table.scores[RUBY]) == (
        "target_score",
        (RUBY,),
        5,
    )
    assert table.refusal(RUBY, c.GiveClue(2, table.hand(RUBY)[0], "x")) == "game_over"


def test_a_tie_is_a_shared_win():
    table = Table(4, target_score=2)
    table.play_round()
    assert table.view().winners == (RUBY, CHRIS, KEVIN)


def test_modern_shuffles_the_discards_in_and_plays_on():
    table = Table(8, preset="modern", target_score=500)
    for _ in range(12):
        table.play_round()
    assert len(table.all(e.PileShuffled)) > 1
    assert (table.view().rounds_left, table.game.round) == (None, 13)
    assert {len(seat.hand) for seat in table.game.seats.values()} == {6}


def test_with_equal_turns_the_game_ends_after_everyones_last():
    table = Table(4, turns_each=2)
    for _ in range(8):
        table.play_round()
    assert table.game.ending == "last_turn"


def test_a_called_last_round_is_played_to_its_end():
    table = Table()
    table.do(OWNER, c.CallLastRound())
    table.play_round({EVA: CHRIS})
    assert (table.game.ending, table.game.winners) == ("called", (CHRIS,))
