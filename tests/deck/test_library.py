import asyncio
import json
from functools import partial

import pytest

from dixit_client import Client, RefusedError
from dixit_deck.library import packing
from dixit_deck.library.errors import DeckError
from dixit_deck.library.names import Shelf, tidy_name
from dixit_deck.library.packing import Words, built_ins, pack
from dixit_deck.library.store import Library
from dixit_schemas.commands import CreateGame, StartGame
from dixit_schemas.decks import DeckInfo
from dixit_schemas.subjects import BOTS
from tests.deck.making import command, fill
from tests.support.command import Command
from tests.support.party import Party


@pytest.fixture
async def shelf(nc):
    """The shared host's shelf, left as it was found."""
    shelf = Shelf(nc)
    before = await shelf.decks()
    yield shelf
    for deck in set(await shelf.decks()) - set(before):
        await shelf.remove(deck.name)


async def test_a_game_outlives_the_replacement_and_removal_of_its_deck(
    host, client, shelf, tmp_path
):
    deck = partial(asyncio.to_thread, command, "deck", **host.variables)
    folder = fill(tmp_path / "trip", range(28))
    (folder / "captions.csv").write_text("file,caption\n0.png,Dark blue\n")
    added = await deck("add", folder, "--name", "Our Trip")
    assert "28 cards, 1 with captions, for up to 4 players" in added.stdout
    party = await Party.seat(client, start=False, deck="our  trip")
    first = (await party.view()).deck_info
    assert first in await client.decks()

    (folder / "0.png").unlink()
    replaced = await deck("add", folder, "--name", "OUR TRIP")
    assert f"It replaces {first.id}" in replaced.stdout
    assert "Skipped row 2 of captions.csv" in replaced.stderr
    assert (await client.deck("Our Trip")).info.size == 27
    assert (await deck("remove", "our trip")).exit_code == 0
    with pytest.raises(RefusedError, match="no deck"):
        await client.create(CreateGame(deck="Our Trip"), party.owner)

    with pytest.raises(RefusedError, match="removed or replaced"):
        await client.create(CreateGame(deck=first.id), party.owner)
    await client.create(CreateGame(deck=(await client.decks())[0].id), party.owner)

    await party.direct(StartGame())
    assert (await party.finish()).ending == "last_card"
    dark_blue = next(card for card in (await client.deck(first.id)).cards if card.caption)
    assert (await client.picture(first.id, dark_blue.id)).data[8:12] == b"WEBP"


def test_decks_are_managed_while_the_host_is_stopped(tmp_path):
    deck = partial(command, "deck", DIXIT_DATA=tmp_path / "data")
    assert deck("add", fill(tmp_path / "[b]Trip", range(26))).exit_code == 0
    listed = json.loads(deck("list", "--json").stdout)["decks"]
    assert [(d["name"], d["size"]) for d in listed] == [
        ("built-in", 84),
        ("built-in woodcuts", 84),
        ("[b]Trip", 26),
    ]
    assert "[b]Trip" in deck("list").stdout


async def test_replacing_a_deck_at_a_terminal_asks_first(host, shelf, tmp_path, at_a_terminal):
    dixit, folder = Command(**host.variables), fill(tmp_path / "photos", range(26))
    await dixit("deck", "add", folder)
    before = await shelf.decks()
    other = fill(tmp_path / "Photos!", range(1, 28))
    asked = await dixit.error("deck", "add", other, "--name", "PHOTOS", input="n\n")
    assert "“photos” (26 cards) will be replaced" in asked and await shelf.decks() == before


def test_a_deck_too_small_for_any_game_is_not_added(host, tmp_path):
    refused = command("deck", "add", fill(tmp_path / "few", range(3)), **host.variables)
    assert refused.exit_code == 1
    assert "needs 26 different pictures, and there are 3" in refused.stderr


@pytest.mark.parametrize(("name", "cause"), [("Built-in", "cannot be removed"), ("no", "No own")])
def test_only_an_own_deck_can_be_removed(host, name, cause):
    refused = command("deck", "remove", name, **host.variables)
    assert (refused.exit_code, cause in refused.stderr) == (1, True)


@pytest.mark.parametrize(
    "name", [" ", "x" * 41, "BUILT-IN", "Built-in  woodcuts", "0123456789abcdef", "a\x1bb"]
)
def test_a_name_that_would_mislead_is_refused(name):
    with pytest.raises(DeckError):
        tidy_name(name)


async def test_names_added_at_once_are_all_kept(nc, shelf):
    decks = [DeckInfo(f"{number:016x}", f"Deck {number}", 30, False) for number in range(8)]
    await asyncio.gather(*(Shelf(nc).put(deck) for deck in decks))
    assert set(decks) <= set(await shelf.decks())


async def test_a_renamed_deck_keeps_its_id_and_shows_its_new_name(nc, client, shelf):
    library = Library(nc, built_ins())
    old, new = (pack(name, {b"renamed": Words()}) for name in ("Old", "New"))
    await library.keep(old)
    await library.keep(new)
    await shelf.put(new.deck.info)
    assert (await client.deck(old.deck.info.id)).info.name == "New"


async def test_the_wordiest_deck_still_travels_over_nats(nc):
    widest = "\N{PERFORMING ARTS}"
    words = Words(
        widest * packing.CAPTION_CHARACTERS,
        (widest * packing.THEME_CHARACTERS,) * packing.MOST_THEMES,
        (widest * packing.CLUE_CHARACTERS,) * packing.MOST_CLUES,
    )
    wordy = pack("Wordy", {b"%d" % number: words for number in range(packing.CARDS_A_PAGE + 1)})
    await Library(nc, built_ins()).keep(wordy)
    assert await Client.on(nc, BOTS).deck(wordy.deck.info.id) == wordy.deck
