"""With a stand-in for the picture model, which needs PyTorch. The benchmark runs the real one."""

import zlib
from contextlib import aclosing

import numpy as np
import pytest
from msgspec.structs import replace

from dixit_bots import loading
from dixit_bots.minds import Minds
from dixit_bots.phrasebook import phrasebook
from dixit_bots.student import Student
from dixit_bots.studies import Studies
from dixit_bots.vectors import unit
from dixit_schemas.decks import Card
from dixit_schemas.ids import content_id
from tests.bots.tables import seat_bots
from tests.support.table import bot
from tests.support.waiting import eventually


class SeesIds:
    """A picture means its own id."""

    looks = 0

    def read(self, texts):
        rows = [np.random.default_rng(zlib.crc32(text.encode())).normal(size=64) for text in texts]
        return unit(np.array(rows, np.float32))

    def look(self, webp):
        self.looks += 1
        return self.read([content_id(webp)])[0]


async def test_a_deck_with_no_words_is_seen_once_and_then_played_by_its_pictures(
    as_bots, words, tmp_path, monkeypatch
):
    model, deck = SeesIds(), await as_bots.deck()

    async def without_words(_):
        return replace(deck, cards=tuple(Card(card.id) for card in deck.cards))

    monkeypatch.setattr(as_bots, "deck", without_words)
    monkeypatch.setattr(loading, "seer", lambda _: Student(model, Studies(tmp_path, "ids")))
    view = replace(seat_bots(words, 4).view(bot("p1")), deck=deck.info.id)
    for looks in (84, 85):
        async with aclosing(Minds(as_bots, None, "ids")) as minds:
            minds.studying.begin(view.deck)
            await eventually(lambda: not minds.studying.is_busy_with(view.deck), "the study")
            assert model.looks == looks
            assert minds.studying.sees_pictures
            fit = minds.studying.reading(view.deck).fit(view.hand[2], view.hand, familiar=False)
            assert max(fit, key=fit.get) == view.hand[2]
            assert (await minds.choose(view, ()))[0].clue in phrasebook("en")
        (tmp_path / "ids" / f"{view.hand[2]}.npy").write_text("damaged")


async def test_bots_whose_picture_model_does_not_load_say_that_they_cannot_see(as_bots, tmp_path):
    async with aclosing(Minds(as_bots, None, str(tmp_path))) as minds:
        minds.studying.begin((await as_bots.deck()).info.id)
        await eventually(lambda: not minds.studying.sees_pictures, "the failure")


def test_a_study_that_cannot_be_stored_is_still_used(tmp_path):
    (tmp_path / "file").touch()
    vector = SeesIds().read(["moon"])[0]
    assert Studies(tmp_path / "file", "ids").keep("moon", vector) == pytest.approx(vector, abs=0.01)
