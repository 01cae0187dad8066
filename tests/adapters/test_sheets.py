import asyncio
from io import BytesIO

import aiohttp
import pytest
from PIL import Image, ImageChops, ImageStat

from dixit_gateway.routes.sheet_drawing import draw_sheet
from tests.deck.making import saved


@pytest.fixture
async def cards(client):
    return [card.id for card in (await client.deck()).cards]


@pytest.fixture
async def get(host):
    async with aiohttp.ClientSession(host.url) as session:

        async def get(query, deck="built-in"):
            async with session.get(f"/api/decks/{deck}/sheet?{query}") as response:
                return response, await response.read()

        yield get


def test_cards_lie_in_the_order_given():
    colours = [(250, 0, 0), (0, 250, 0), (0, 0, 250), (250, 250, 0)]
    faces = [saved(Image.new("RGB", (20, 30), colour), "WEBP") for colour in colours]
    sheet = Image.open(BytesIO(draw_sheet(list(enumerate(faces, 1)))))
    quarters = [(x * sheet.width // 4, y * sheet.height // 4) for y in (1, 3) for x in (1, 3)]
    for place, colour in zip(quarters, colours, strict=True):
        assert sheet.getpixel(place) == pytest.approx(colour, abs=12)


def test_a_reveal_marks_only_the_cards_that_it_names():
    faces = list(enumerate([saved(Image.new("RGB", (20, 30), "blue"), "WEBP")] * 2, 201))
    usual = Image.open(BytesIO(draw_sheet(faces)))
    for marks in ({"votes": (0, 7)}, {"told": 202}, {"red": 202}):
        marked = Image.open(BytesIO(draw_sheet(faces, **marks)))
        assert ImageChops.difference(usual, marked).getbbox()[0] > usual.width * 0.45


async def test_many_readers_get_one_picture_that_they_may_keep(get, cards):
    answers = await asyncio.gather(*(get(f"cards={','.join(cards[:12])}") for _ in range(40)))
    response, body = answers[0]
    assert {(response.status, its) for response, its in answers} == {(200, body)}
    assert (response.content_type, Image.open(BytesIO(body)).format) == ("image/jpeg", "JPEG")
    assert "immutable" in response.headers["Cache-Control"]


async def test_other_numbers_change_only_the_labels(get, cards):
    _, usual = await get(f"cards={cards[0]}")
    assert (await get(f"cards={cards[0]}&numbers=1"))[1] == usual
    _, other = await get(f"cards={cards[0]}&numbers=28")
    change = ImageChops.difference(*(Image.open(BytesIO(body)) for body in (usual, other)))
    assert sum(ImageStat.Stat(change).sum) > 0
    assert change.getbbox()[1] > change.height * 0.75


async def test_a_sheet_that_cannot_be_drawn_is_refused(get, cards):
    one = f"cards={cards[0]}"
    malformed = ["", "cards=", "cards=x", f"cards={','.join(cards[:13])}"]
    malformed += [f"{one}&numbers={numbers}" for numbers in ("1,2", "0", "10000", "x", "")]
    malformed += [f"{one}&{mark}" for mark in ("votes=1,2", "votes=13", "told=2", "red=x")]
    assert {(await get(query))[0].status for query in malformed} == {400}
    assert b"no_such_card" in (await get(f"cards={'0' * 16}"))[1]
    assert b"no_such_deck" in (await get(one, deck="none"))[1]
