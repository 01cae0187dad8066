from contextlib import aclosing
from random import Random

import pytest
from msgspec.structs import replace

from dixit_bots.minds import Minds
from dixit_bots.phrasebook import in_english, phrasebook
from dixit_bots.telling import tell
from dixit_bots.words import gist, phrases, stems
from dixit_schemas.languages import LANGUAGES
from tests.bots.tables import play_out, seat_bots, share_split
from tests.support.table import bot


@pytest.mark.parametrize("language", LANGUAGES[1:])
def test_with_no_model_a_clue_is_in_the_tables_language_and_suits_its_card(words, language):
    move = tell(
        replace(seat_bots(words, 5).view(bot("p1")), language=language), words, (), Random(1)
    )
    assert move.clue in phrasebook(language).values()
    card = words.cards[move.card]
    assert stems(in_english(move.clue, language)) & stems(" ".join([card.caption, *phrases(card)]))


@pytest.mark.parametrize("language", LANGUAGES)
def test_no_two_stock_clues_read_alike(language):
    assert len({*map(gist, phrasebook(language).values())}) == len(phrasebook("en"))


@pytest.mark.parametrize("preset", ["classic", "party"])
def test_a_whole_game_is_told_in_japanese(words, preset):
    reveals = play_out(seat_bots(words, 6, preset=preset), words, Random(1), "ja")
    assert {reveal.clue for reveal in reveals} <= {*phrasebook("ja").values()}
    assert preset == "party" or share_split(reveals) >= 0.5


async def test_a_clue_is_explained_in_the_tables_language(client, as_bots, words):
    deck = await client.deck(language="de")
    view = replace(seat_bots(words, 4).view(bot("p1")), deck=deck.info.id, language="de")
    async with aclosing(Minds(as_bots, None)) as minds:
        (move,) = await minds.choose(view, ())
    assert move.explanation == next(card.caption for card in deck.cards if card.id == move.card)
    assert move.explanation != words.cards[move.card].caption
