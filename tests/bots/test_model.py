"""With the real model, which the first run fetches from the hub."""

import os
import sys
import tomllib
from contextlib import aclosing
from functools import cache
from pathlib import Path
from random import Random
from statistics import fmean

import pytest
from msgspec.structs import replace
from structlog.testing import capture_logs

from dixit_bots import settings
from dixit_bots.choosing import rank
from dixit_bots.meaning import Meaning
from dixit_bots.minds import Minds
from dixit_bots.model import Model
from dixit_bots.reading import Reading
from dixit_bots.words import gist, phrases
from dixit_schemas import commands as c
from dixit_schemas.decks import Card
from tests.bots.tables import cards_by_name, play_out, seat_bots, share_split
from tests.support.table import bot
from tests.support.waiting import eventually

CLUES = Path(__file__).parents[2] / "infra" / "bench" / "oblique_clues.toml"


@pytest.fixture(scope="module")
def files():
    return Model.fetch(settings.DEFAULT_MODEL)


@pytest.fixture(scope="module")
def embed(files):
    return cache(Model(*files).embed)


def test_the_default_model_is_one_revision_and_reports_to_nobody(files):
    assert all(settings.DEFAULT_MODEL.partition("@")[2] in file.parts for file in files)
    assert os.environ["ORT_DISABLE_TELEMETRY"] == "1"


def by_meaning(embed, cards):
    meaning = Meaning(embed)
    for card in cards:
        meaning.study(card)
    return Reading(cards, meaning)


@pytest.fixture(scope="module")
def meaning(embed, cards):
    return by_meaning(embed, cards)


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
        for clue in clues["reported"]:
            if gist(clue) not in phrases(card):
                fit = meaning.fit(clue, [card.id, *chance.sample(others, 4)], familiar=False)
                right.append(rank(fit, chance)[0] == card.id)
    assert len(right) >= 200
    assert fmean(right) >= 0.45


@pytest.mark.parametrize(("players", "preset", "games"), [(3, "modern", 25), (5, "classic", 5)])
def test_with_the_model_most_rounds_end_with_some_but_not_all_finding_the_card(
    meaning, players, preset, games
):
    chance = Random(1)
    tables = (seat_bots(meaning, players, seed, preset=preset) for seed in range(games))
    assert share_split([r for table in tables for r in play_out(table, meaning, chance)]) >= 0.5


def test_a_card_with_few_words_or_none_still_has_its_place(embed):
    cards = [Card("dog", "A dog"), Card("tax", themes=("tax",)), Card("blank")]
    fit = by_meaning(embed, cards).fit("puppy " * 400, ["dog", "tax", "blank"], familiar=False)
    assert fit["dog"] > fit["blank"] > fit["tax"]


async def test_a_model_in_a_folder_takes_over_from_words_once_it_has_studied_the_deck(
    as_bots, files, tmp_path, asked_for_a_decoy
):
    view = asked_for_a_decoy
    (tmp_path / "model.onnx").symlink_to(files[0])
    (tmp_path / "tokenizer.json").symlink_to(files[1])
    async with aclosing(Minds(as_bots, str(tmp_path))) as minds:

        async def hits():
            return sum([(await minds.choose(view, ()))[0].card == view.hand[0] for _ in range(100)])

        assert await hits() < 55
        minds.prepare(view.deck)
        await eventually(lambda: minds.understands(view.deck), "the model")
        assert await hits() > 75


@pytest.mark.parametrize("fault", ["no folder", "damaged files", "no extra"])
async def test_without_a_usable_model_bots_say_why_once_and_play_on(
    as_bots, tmp_path, monkeypatch, asked_for_a_decoy, fault
):
    view = asked_for_a_decoy
    if fault == "damaged files":
        (tmp_path / "model").mkdir()
        for name in ("model.onnx", "tokenizer.json"):
            (tmp_path / "model" / name).write_text("damaged")
    if fault == "no extra":
        monkeypatch.setitem(sys.modules, "dixit_bots.model", None)
    async with aclosing(Minds(as_bots, str(tmp_path / "model"))) as minds:
        with capture_logs() as logs:
            minds.prepare(view.deck)
            await eventually(lambda: logs, "a warning")
            minds.prepare(view.deck)
            (move,) = await minds.choose(view, ())
    assert move.card in view.hand
    (warning,) = logs
    assert warning["event"].startswith("bots go by words")
    assert ("[bots]" in warning["event"]) == (fault == "no extra")


@pytest.mark.parametrize(
    ("given", "source"), [("", settings.DEFAULT_MODEL), ("Off", None), ("./mine", "./mine")]
)
def test_one_variable_names_the_model_or_switches_it_off(monkeypatch, given, source):
    monkeypatch.setenv("DIXIT_BOT_MODEL", given)
    assert settings.model_source() == source
