import io
import json
import tomllib

import pytest
from PIL import Image

from dixit_client import Client
from dixit_deck.library.packing import WOODCUTS, built_in, built_ins
from dixit_deck.library.store import Library
from dixit_schemas.subjects import BOTS
from infra.art.render import DECKS
from tests.support.party import Party


async def test_the_default_deck_keeps_the_id_that_stored_games_name(client):
    assert (await client.deck()).info.id == "6b8b70574d2edd0b"


async def test_a_table_plays_with_the_woodcuts_and_only_bots_get_their_clues(client, nc):
    assert [deck.name for deck in await client.decks()][:2] == ["built-in", WOODCUTS]
    party = await Party.seat(client, deck="Built-in Woodcuts")
    deck = await client.deck((await party.view()).deck)
    assert (deck.info.name, len(deck.cards)) == (WOODCUTS, 84)
    assert all(card.caption and not card.themes and not card.clues for card in deck.cards)
    told = await Client.on(nc, BOTS).deck(deck.info.id)
    assert all(card.themes and len(card.clues) == 12 for card in told.cards)
    picture = await client.picture(deck.info.id, deck.cards[0].id)
    assert Image.open(io.BytesIO(picture.data)).size == (480, 720)


async def test_the_woodcuts_are_stored_so_that_games_outlive_an_upgrade_of_them(client, nc):
    woodcuts, without_them = built_in(WOODCUTS), Library(nc, [built_in()])
    assert await without_them.find(woodcuts.deck.info.id) == woodcuts.deck
    for card, picture in woodcuts.pictures.items():
        assert await without_them.picture(woodcuts.deck, card) == picture


def test_no_picture_is_in_both_decks():
    assert len({card for pack in built_ins() for card in pack.pictures}) == 2 * 84


@pytest.mark.parametrize("deck", DECKS, ids=lambda deck: deck.sources.name)
def test_the_words_that_ship_are_those_of_the_sources(deck):
    written = {name: tomllib.loads(deck.read(name, ".toml")) for name in deck.names()}
    assert json.loads((deck.folder / "words.json").read_bytes()) == written
