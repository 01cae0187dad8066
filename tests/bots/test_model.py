"""With the real model, which the first run fetches from the hub."""

import sys
import threading
import tomllib
from contextlib import aclosing
from pathlib import Path
from random import Random
from statistics import fmean

import numpy as np
import pytest
from msgspec.structs import replace
from structlog.testing import capture_logs

from dixit_bots import loading, settings
from dixit_bots import minds as minds_module
from dixit_bots.choosing import rank
from dixit_bots.meaning import texts_of
from dixit_bots.minds import Minds
from dixit_bots.models.files import fetch
from dixit_bots.phrasebook import phrasebook
from dixit_bots.reading import Reading
from dixit_bots.studies import SHIPPED, Studies, key_of
from dixit_bots.words import gist, phrases
from dixit_deck.library.packing import built_ins
from dixit_schemas import commands as c
from dixit_schemas.decks import Card
from tests.bots.tables import cards_by_name, play_out, seat_bots, senses_of, share_split
from tests.support.table import bot
from tests.support.waiting import eventually

CLUES = Path(__file__).parents[2] / "infra" / "bench" / "oblique_clues.toml"


@pytest.fixture(scope="module", autouse=True)
def _own_studies(tmp_path_factory):
    folder = tmp_path_factory.mktemp("studies")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(settings, "studies_folder", lambda: folder)
        yield


@pytest.fixture(scope="module")
def student():
    return loading.reader(settings.DEFAULT_MODEL)


@pytest.fixture(scope="module")
def meaning(student, cards):
    return Reading(cards, *senses_of(student, cards))


def test_the_encoder_agrees_with_its_makers_library_alone_or_in_a_batch(student):
    # From transformers' BertModel, mean-pooled and scaled to length 1.
    expected = [0.06267, 0.00492, -0.00167, -0.00638]
    for texts in (["Un long voyage"], ["Un long voyage", "A much longer text than that one"]):
        assert student.model.read(texts)[0, :4] == pytest.approx(expected, abs=5e-4)


def test_the_built_in_decks_ship_with_their_studies(student, tmp_path):
    """If not, run `make studies`."""
    (other,) = {path.stem for path in SHIPPED.glob("*.npz")} - {student.studies.model}
    words, pictures = Studies(tmp_path, student.studies.model), Studies(tmp_path, other)
    assert pictures.get(key_of(list(phrasebook("en")))) is not None
    for pack in built_ins():
        for card in pack.deck.cards:
            texts = list(texts_of(card).values())
            assert len(words.get(key_of(texts))) == len(texts)
            assert pictures.get(card.id) is not None
    assert np.min((words.get(key_of(texts)) * student.model.read(texts)).sum(axis=1)) > 0.999


@pytest.mark.parametrize(
    "clue",
    [
        *("A faithful dog", "Un chien fidèle", "Ein treuer Hund", "Un perro fiel"),
        *("Un cane fedele", "Um cão fiel", "Wierny pies", "Верный пёс", "忠実な犬", "كلب مخلص"),
    ],
)
def test_a_clue_is_understood_in_each_of_the_ten_languages(meaning, clue):
    fit = meaning.fit(clue, list(meaning.cards), familiar=False)
    assert cards_by_name()["dog-waiting"].id in sorted(fit, key=fit.get)[-3:]


@pytest.fixture
async def asked_for_a_decoy(client, words):
    """The clue shares no word with the cards, and means the first in the hand."""
    table = seat_bots(words, 4)
    table.do(bot("p1"), c.GiveClue(1, table.hand("p1")[0], "Canine"))
    named = cards_by_name()
    hand = ("dog-waiting", "zip-train", "house-claw", "knotted-tower")
    deck = (await client.deck()).info.id
    cards = tuple(named[name].id for name in hand)
    return replace(table.view(bot("p2")), deck=deck, hand=cards, choices=cards)


def test_an_oblique_clue_finds_its_card_among_five_at_least_45_times_in_100(meaning):
    named, chance, right = cards_by_name(), Random(1), []
    for name, clues in tomllib.loads(CLUES.read_text()).items():
        card = named[name]
        others = [other for other in meaning.cards if other != card.id]
        for clue in clues["reported"][:1]:
            if gist(clue) not in phrases(card):
                fit = meaning.fit(clue, [card.id, *chance.sample(others, 4)], familiar=False)
                right.append(rank(fit, chance)[0] == card.id)
    assert len(right) >= 50
    assert fmean(right) >= 0.45


@pytest.mark.parametrize(("players", "preset", "games"), [(3, "modern", 5), (5, "classic", 2)])
def test_with_the_model_most_rounds_end_with_some_but_not_all_finding_the_card(
    meaning, players, preset, games
):
    chance = Random(1)
    tables = (seat_bots(meaning, players, seed, preset=preset) for seed in range(games))
    assert share_split([r for table in tables for r in play_out(table, meaning, chance)]) >= 0.5


def test_a_card_with_few_words_or_none_still_has_its_place(student):
    cards = [Card("dog", "A dog"), Card("tax", themes=("tax",)), Card("blank")]
    reading = Reading(cards, *senses_of(student, cards))
    fit = reading.fit("puppy " * 400, ["dog", "tax", "blank"], familiar=False)
    assert fit["dog"] > fit["blank"] > fit["tax"]


async def test_a_model_in_a_folder_takes_over_from_words_once_it_has_studied_the_deck(
    as_bots, tmp_path, asked_for_a_decoy, monkeypatch
):
    view = asked_for_a_decoy
    for file in fetch(settings.DEFAULT_MODEL).iterdir():
        (tmp_path / file.name).symlink_to(file)
    async with aclosing(Minds(as_bots, str(tmp_path))) as minds:

        async def hits():
            return sum([(await minds.choose(view, ()))[0].card == view.hand[0] for _ in range(100)])

        assert await hits() < 55
        minds.studying.begin(view.deck)
        await eventually(lambda: minds.studying.reading(view.deck), "the model")
        assert await hits() > 75

        stuck = threading.Event()
        monkeypatch.setattr(minds.studying.reading(view.deck), "fit", lambda *_: stuck.wait())
        monkeypatch.setattr(minds_module, "_LONGEST_THOUGHT_SECONDS", 0.01)
        try:
            assert (await minds.choose(view, ()))[0].card in view.hand
        finally:
            stuck.set()


@pytest.mark.parametrize("fault", ["no folder", "damaged files", "no extra"])
async def test_without_a_usable_model_bots_say_why_once_and_play_on(
    as_bots, tmp_path, monkeypatch, asked_for_a_decoy, fault
):
    view = asked_for_a_decoy
    if fault == "damaged files":
        (tmp_path / "model").mkdir()
        for name in ("config.json", "model.safetensors", "tokenizer.json"):
            (tmp_path / "model" / name).write_text("damaged")
    if fault == "no extra":
        monkeypatch.setitem(sys.modules, "dixit_bots.models.bert", None)
    async with aclosing(Minds(as_bots, str(tmp_path / "model"))) as minds:
        with capture_logs() as logs:
            minds.studying.begin(view.deck)
            await eventually(lambda: logs, "a warning")
            minds.studying.begin(view.deck)
            (move,) = await minds.choose(view, ())
    assert move.card in view.hand
    (warning,) = logs
    assert warning["event"].startswith("bots do without a model")
    assert ("[bots]" in warning["event"]) == (fault == "no extra")


@pytest.mark.parametrize(
    ("given", "source"), [("", settings.DEFAULT_MODEL), ("Off", None), ("./mine", "./mine")]
)
def test_one_variable_names_the_model_or_switches_it_off(monkeypatch, given, source):
    monkeypatch.setenv("DIXIT_BOT_MODEL", given)
    assert settings.model_source() == source
