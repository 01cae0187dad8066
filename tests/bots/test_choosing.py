from collections import Counter
from random import Random

import pytest
from msgspec.structs import replace

from dixit_bots.choosing import choose
from dixit_bots.telling import split_the_table, tell
from dixit_bots.words import gist, stems
from dixit_schemas import commands as c
from dixit_schemas import events as e
from dixit_schemas.decks import Card
from tests.bots.tables import by_words, play_out, seat_bots, share_split
from tests.support.table import OWNER, bot

SEATINGS = [(3, "modern"), (4, "classic"), (6, "classic"), (12, "odyssey")]


def votes(view, reading, times=200):
    chance = Random(1)
    return [choose(view, reading, (), chance)[0] for _ in range(times)]


def told(reading, players, clue, **rules):
    table = seat_bots(reading, players, **rules)
    card = table.hand("p1")[0]
    table.do(bot("p1"), c.GiveClue(1, card, clue))
    return table


def voting(reading, players, **rules):
    table = told(reading, players, "Xyzzy", **rules)
    for seat in table.game.awaited:
        table.do(bot(seat), c.SubmitCard(1, table.hand(seat)[0]))
    return table.view(bot("p2"))


def captioned(reading, card, caption):
    return by_words(list((reading.cards | {card: Card(card, caption)}).values()))


@pytest.mark.parametrize(("players", "preset"), SEATINGS)
def test_without_a_model_most_rounds_end_with_some_but_not_all_finding_the_card(
    words, players, preset
):
    chance = Random(1)
    games = (seat_bots(words, players, seed, preset=preset) for seed in range(10))
    reveals = [reveal for table in games for reveal in play_out(table, words, chance)]
    assert share_split(reveals) >= 0.5
    for reveal in reveals:
        (card,) = (card for card in reveal.cards if card.owner == reveal.storyteller)
        assert split_the_table(reveal) == (0 < len(card.voters) < players - 1)


def test_a_decoy_is_the_card_in_hand_that_suits_the_clue(words):
    view = told(words, 4, "Quokkas juggling").view(bot("p2"))
    reading = captioned(words, view.hand[3], "A quokka juggles.")
    assert Counter(move.card for move in votes(view, reading))[view.hand[3]] > 130


def test_a_vote_goes_to_the_card_that_suits_the_clue_but_never_to_ones_own(words):
    view = voting(words, 5)
    other = next(card for card in view.table if card not in view.played)
    for card, least, most in ((other, 140, 200), (view.played[0], 0, 0)):
        chosen = Counter(move.card for move in votes(view, captioned(words, card, "Xyzzy")))
        assert least <= chosen[card] <= most


def test_with_three_players_a_bot_lays_two_decoys_or_the_one_that_is_still_owed(words):
    table = told(words, 3, "Anything", preset="modern")
    first, second = choose(table.view(bot("p2")), words, (), Random(1))
    assert first.card != second.card
    table.do(bot("p2"), first)
    assert len(choose(table.view(bot("p2")), words, (), Random(1))) == 1


def test_a_second_vote_is_cast_in_doubt_and_saved_when_sure(words):
    view = voting(words, 7, preset="odyssey")
    assert all(vote.second_card not in (None, vote.card) for vote in votes(view, words))
    clear = next(card for card in view.table if card not in view.played)
    sure = [vote for vote in votes(view, captioned(words, clear, "Xyzzy")) if vote.card == clear]
    assert {vote.second_card for vote in sure} == {None}
    small = voting(words, 6, preset="odyssey")
    assert {vote.second_card for vote in votes(small, words)} == {None}


def test_a_clue_is_written_on_the_card_names_nothing_in_it_and_is_explained(words):
    view = seat_bots(words, 5).view(bot("p1"))
    moves = votes(view, words, 50)
    assert len({move.clue for move in moves}) > 5
    for move in moves:
        card = words.cards[move.card]
        assert move.clue in card.clues
        assert stems(move.clue).isdisjoint(stems(card.caption))
        assert move.explanation == card.caption


@pytest.mark.parametrize(
    "written",
    [
        {},
        {"caption": "A red fox."},
        {"themes": ("night", "Night!")},
        {"clues": ("The sea", "sea", "\u200b", "x" * 2001), "caption": "y" * 3000},
    ],
    ids=["nothing", "a caption", "themes", "unusable clues"],
)
def test_no_clue_comes_twice_in_a_long_game_however_little_the_cards_say(written):
    reading = by_words([Card(f"card{number:04}", **written) for number in range(40)])
    table = seat_bots(reading, 3, preset="modern", turns_each=20)
    reveals = play_out(table, reading, Random(1))
    assert len({gist(reveal.clue) for reveal in reveals}) == len(reveals) == 60


def test_a_bot_does_not_repeat_a_persons_clue_in_other_letters(words):
    view = seat_bots(words, 5).view(bot("p1"))
    first = tell(view, words, (), Random(1)).clue
    assert tell(view, words, {gist(f"The {first.upper()}!")}, Random(1)).clue != first


def test_with_no_words_on_the_cards_every_other_card_gets_votes_alike():
    reading = by_words([Card(f"card{number:04}") for number in range(84)])
    chosen = Counter(move.card for move in votes(voting(reading, 5), reading, 1000))
    assert len(chosen) == 4
    assert all(200 < times < 300 for times in chosen.values())


def test_a_seat_that_is_paused_or_not_awaited_or_not_ours_has_no_move(words):
    table = seat_bots(words, 4)
    assert choose(table.view(bot("p2")), words, (), Random(1)) == []
    assert choose(replace(table.view(bot("p1")), you=None), words, (), Random(1)) == []
    assert table.do(OWNER, c.PauseGame()) == [e.GamePaused("owner")]
    assert choose(table.view(bot("p1")), words, (), Random(1)) == []
