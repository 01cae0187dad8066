import asyncio
from datetime import timedelta
from functools import partial
from io import BytesIO

import pytest
from msgspec.structs import replace
from PIL import Image

from dixit_bus.chance import new_token
from dixit_bus.clock import now
from dixit_bus.store import remains
from dixit_bus.store.game_log import GameLog
from dixit_bus.store.objects import Objects
from dixit_bus.store.policy import write_policy
from dixit_client import RefusedError
from dixit_deck.library.owners import Owners, owner_id
from dixit_deck.library.packing import built_in
from dixit_operator.backup.create import records
from dixit_operator.maintenance.decks import expire
from dixit_schemas.commands import AbandonGame, ChangeRules, CreateGame, StartGame
from dixit_schemas.commit import FORMAT, Commit
from dixit_schemas.ids import key_of
from dixit_schemas.policy import Policy
from dixit_schemas.tournament_commands import CreateTournament
from dixit_tournament.rules import decide
from dixit_tournament.store import TournamentLog
from tests.deck.making import command, fill, plain_colour, saved, zipped
from tests.support.gateway import gateway_on
from tests.support.party import Party


class Owner:
    def __init__(self, site):
        self.site, self.token = site, new_token()

    async def ask(self, method, path, status=200, **options):
        headers = {"Authorization": f"Bearer {self.token}"}
        async with self.site.request(method, path, headers=headers, **options) as response:
            assert response.status == status, await response.text()
            return await response.json()

    async def upload(self, files, status=200):
        return await self.ask("POST", "/api/decks?name=Trip", status, data=BytesIO(zipped(files)))

    async def decks(self):
        return [deck["id"] for deck in (await self.ask("GET", "/api/decks"))["decks"]]


def colours(numbers):
    return {f"{number}.png": plain_colour(number) for number in numbers}


@pytest.fixture
async def site(host, nc):
    async with gateway_on(nc) as site:
        yield site


async def test_a_zip_becomes_a_private_deck_with_no_metadata(site, client):
    exif = Image.Exif()
    exif[0x010F] = "Tell-tale camera"
    files = {
        "trip/photo.jpg": saved(Image.new("RGB", (30, 40), "red"), "JPEG", exif=exif),
        "trip/copy.png": plain_colour(0),
        "trip/torn.jpg": b"\xff\xd8 and no more",
        "trip/film.mov": bytes(25 * 2**20),
        "trip/.private.png": plain_colour(9),
        "__MACOSX/._photo.jpg": b"",
        "captions.csv": b"file;caption\nphoto;All red\nlost;Nothing\n",
    }
    eva, dan = Owner(site), Owner(site)
    made = await eva.upload(colours([0]) | files)

    assert {each["file"]: each["detail"] for each in made["skipped"]} == {
        "trip/copy.png": "same",
        "trip/torn.jpg": "damaged",
        "trip/film.mov": "other",
        "trip/.private.png": "hidden",
        "captions.csv:3": "stray_row",
    }
    deck = await client.deck(made["deck"])
    [red] = [card for card in deck.cards if card.caption == "All red"]
    picture = (await client.picture(deck.info.id, red.id)).data
    assert deck.info.size == 2
    assert b"Tell-tale" not in picture and not Image.open(BytesIO(picture)).getexif()

    assert deck.info.id in await eva.decks()
    assert deck.info.id not in [*await dan.decks(), *(info.id for info in await client.decks())]
    mixed = CreateGame(decks=("built-in", deck.info.id))
    with pytest.raises(RefusedError, match="no deck"):
        await client.create(mixed, dan.token)
    await client.create(mixed, eva.token)
    await dan.ask("POST", f"/api/decks/{deck.info.id}/delete")
    assert deck.info.id in await eva.decks()


async def test_a_mixture_has_no_picture_twice_and_outlives_its_parts(site, client):
    eva = Owner(site)
    saved_card = next(iter(built_in().pictures.values()))
    one = (await eva.upload(colours([1, 2, 3]) | {"saved.webp": saved_card}))["deck"]
    other = (await eva.upload(colours([3, 4])))["deck"]
    party = await Party.seat(client, start=False)
    await party.direct(ChangeRules(decks=(one, other, "built-in", one), deck_token=eva.token))
    await eva.ask("POST", f"/api/decks/{one}/delete")
    await party.direct(ChangeRules(decks=("built-in", other, one)))
    await party.direct(StartGame())

    info = (await party.view()).deck_info
    cards = {card.id for card in (await client.deck(info.id)).cards}
    assert (info.name, info.size, len(cards)) == ("built-in + Trip + Trip", 88, 88)
    for card in cards - set(built_in().pictures):
        assert (await client.picture(info.id, card)).data[8:12] == b"WEBP"


async def test_what_is_no_deck_is_refused_with_the_reason(site):
    eva = Owner(site)
    post = partial(eva.ask, "POST", status=400)
    assert "readable ZIP" in (await post("/api/decks?name=Trip", data=b"words"))["message"]
    assert "name" in (await post("/api/decks", data=zipped(colours([0]))))["message"]
    assert "notes.txt" in (await eva.upload({"notes.txt": b""}, 400))["message"]
    strangers = {"name": "Theirs", "cards": [{"id": next(iter(built_in().pictures))}]}
    await eva.ask("POST", "/api/uploads/deck", 404, json=strangers)
    assert (await site.post("/api/decks?name=Trip", data=b"")).status == 401


async def test_uploads_need_leave_on_a_public_host_and_stop_at_the_quotas(host, nc):
    async with gateway_on(nc, public_url="https://dixit.example.org") as site:
        eva, dan = Owner(site), Owner(site)
        try:
            assert (await eva.upload(colours([0]), 403))["detail"] == "no_uploads"
            await write_policy(nc, Policy(uploads=True, max_upload_bytes=3000))
            first = await eva.upload(colours([0, 1]))
            assert (await eva.upload(colours([2]), 413))["detail"] == "over_quota"
            await dan.upload(colours([2]))
            await eva.ask("POST", f"/api/decks/{first['deck']}/delete")
            await eva.upload(colours([2]))
            await write_policy(nc, Policy(uploads=True, max_upload_bytes=32_000))
            await dan.upload(colours(range(4, 34)), 413)
            assert not (await Owners(nc).get(owner_id(key_of(dan.token)))).draft
            await write_policy(nc, Policy(uploads=True, max_deck_bytes=1_000_000))
            assert (await dan.upload(colours([3]), 409))["code"] == "host_full"
        finally:
            await write_policy(nc, Policy())


async def is_shown(client, deck):
    try:
        await client.picture(deck, (await client.deck(deck)).cards[0].id)
    except RefusedError:
        return False
    return True


async def test_expiry_and_purging_spare_what_any_game_or_tournament_has(host, site, nc, client):
    eva, ids = Owner(site), {}
    for number, use in enumerate(("none", "lobby", "archive", "tournament"), 10):
        ids[use] = (await eva.upload(colours([number, 14])))["deck"]
    await client.create(CreateGame(decks=("built-in", ids["lobby"])), eva.token)
    old = await client.create(CreateGame(decks=("built-in", ids["archive"])), eva.token)
    await client.send(old.game, AbandonGame(), eva.token)
    assert await GameLog(nc).move_to_archive(old.game)
    info = (await client.deck(ids["tournament"])).info
    cup = decide.create(
        CreateTournament("Cup"), "key", replace(info, size=84), "00", "00", now(), "tests"
    )
    await TournamentLog(nc).append("0" * 12, Commit(FORMAT, 1, now(), "tournament", tuple(cup)), 0)
    backed_up = {record.name async for record in records(nc)}
    draft = (await eva.ask("GET", "/api/uploads"))["draft"]
    assert {f"deck/{ids['none']}", f"uploads.{draft}"} <= backed_up

    await expire(nc, now() + timedelta(days=89))
    assert set(ids.values()) <= set(await eva.decks())
    assert await is_shown(client, ids["none"])
    await expire(nc, now() + timedelta(days=91))
    assert not set(ids.values()) & set(await eva.decks())
    assert not await is_shown(client, ids.pop("none"))
    for deck in ids.values():
        for card in (await client.deck(deck)).cards:
            assert await Objects(nc).get(f"picture/{card.id}")


async def test_the_operator_lists_takes_down_and_purges(host, site, nc, client, tmp_path):
    deck, eva = partial(asyncio.to_thread, command, "deck", **host.variables), Owner(site)
    rude = (await eva.upload(colours([20, 21])))["deck"]
    party = await Party.seat(client, start=False)
    await party.direct(ChangeRules(decks=("built-in", rude), deck_token=eva.token))
    cards, mixture = (await client.deck(rude)).cards, (await party.view()).deck
    await client.picture(mixture, cards[0].id)
    await remains.clear(nc)
    assert rude in (await deck("list")).stdout

    assert "deleted 2 pictures" in (await deck("take-down", rude)).stdout
    assert await remains.read(nc)
    assert rude not in await eva.decks() and not await is_shown(client, rude)
    with pytest.raises(RefusedError, match="no such card"):
        await client.picture(mixture, cards[0].id)
    await eva.upload(colours([20, 21]), 403)
    await party.direct(StartGame())
    await party.reach("clue")
    assert "cannot be removed" in (await deck("take-down", "built-in")).stderr

    await deck("purge")
    await deck("add", fill(tmp_path / "Old", range(10, 36)))
    old = (await client.deck("Old")).info.id
    await deck("remove", "Old")
    await expire(nc, now())
    assert "would delete" in (await deck("purge", "--dry-run")).stdout
    assert await is_shown(client, old)
    before = (await Objects(nc).stream.state()).bytes
    await deck("purge")
    assert not await is_shown(client, old)
    assert (await Objects(nc).stream.state()).bytes < before - 20_000


async def test_a_picture_that_is_written_again_while_it_is_read_is_whole(nc, monkeypatch):
    reader, writer = Objects(nc), Objects(nc)
    await writer.put("picture/again", b"a picture")

    async def overtaken(*asked):
        monkeypatch.undo()
        await writer.put("picture/again", b"a picture")
        return await reader.stream.next(*asked)

    monkeypatch.setattr(reader.stream, "next", overtaken)
    assert await reader.get("picture/again") == b"a picture"
