"""Whole games on a real Synapse, by people who use nothing but Matrix."""

import asyncio
import json
import re
from collections import Counter
from contextlib import aclosing, closing
from datetime import UTC, datetime, timedelta
from html.parser import HTMLParser

import nio
import pytest

from dixit_adapters.matrix import account
from dixit_adapters.matrix.chat import MatrixChat, text_of
from dixit_adapters.matrix.homeserver import TIMELINE_EVENTS, MatrixError
from dixit_adapters.matrix.identity import Identity
from dixit_client.kit import Message, UndeliverableError
from dixit_client.kit._marks import theirs
from dixit_client.testing import TestHost
from tests.adapters.matrix.people import BOT, ENCRYPTION, PASSWORD, Adapter, Person
from tests.adapters.matrix.synapse import NAME, Synapse
from tests.client.wire import Wire
from tests.support.waiting import eventually

CLUE = '@room **x** <a href="https://a.example">y</a> <img src=x>'


@pytest.fixture(scope="module")
def servers(tmp_path_factory):
    with closing(Synapse(tmp_path_factory.mktemp("synapse"))) as synapse, TestHost() as host:
        yield synapse.wait_until_ready(), host


@pytest.fixture
def synapse(servers):
    return servers[0]


@pytest.fixture
async def line(synapse):
    async with Wire("127.0.0.1", synapse.port) as wire:
        yield wire


@pytest.fixture
async def adapter(servers, line, tmp_path):
    synapse, host = servers
    await register(synapse, "dixit")
    adapter = Adapter(host, tmp_path / "log")
    try:
        where = "--homeserver", f"http://127.0.0.1:{line.port}", "--user", BOT
        await adapter.start(*where, DIXIT_MATRIX_PASSWORD=PASSWORD)
        token = adapter.login()["token"]
        yield adapter
    finally:
        adapter.kill()
    said = adapter.log.read_text()
    print(said)
    assert not any(secret in said for secret in (token, PASSWORD, "Traceback"))


async def register(synapse, name):
    app = nio.AsyncClient(synapse.url)
    await app.register(name, PASSWORD)
    await app.close()


async def log_out(synapse, token):
    app = nio.AsyncClient(synapse.url)
    app.access_token = token
    await app.logout()
    await app.close()


def tags_in(html):
    tags, parser = set(), HTMLParser()
    parser.handle_starttag = lambda tag, _: tags.add(tag)
    parser.feed(html)
    return tags


async def test_a_whole_game_goes_on_when_the_adapter_is_killed_in_a_vote(servers, adapter):
    synapse, host = servers
    async with (
        Person(synapse, "Ann") as ann,
        Person(synapse, "Bob") as bob,
        Person(synapse, "Cy", encrypts=False) as cy,
    ):
        table = await ann.open_room(BOT, bob.id, cy.id)
        await ann.say(table, "!new modern turns=1")
        game = re.search(r"/g/(\w+)", (await ann.hear("in a browser")).text)[1]
        for person in (bob, cy):
            await person.say(table, "!join")
        await bob.say(table, "!start")
        await bob.hear("Only the table’s owner")  # noqa: RUF001
        await ann.say(table, "!start")

        async def vote_in_an_outage(hand, move):
            in_outage = "Round 2" in hand.text and move.startswith("vote")
            if in_outage:
                adapter.kill()
            await cy.say(hand.room, move)
            if in_outage:
                # More than a sync brings, so that the vote before them must be fetched.
                chatter = {"msgtype": "m.notice", "body": "."}
                for _ in range(TIMELINE_EVENTS):
                    await cy.app.room_send(hand.room, "m.room.message", chatter)
                await adapter.start()

        await asyncio.gather(
            ann.play(table, CLUE), bob.play(table), cy.play(table, send=vote_in_an_outage)
        )
        assert adapter.log.read_text().count("is ready") == 2

        await ann.say(table, "!link")
        assert (await ann.hear("#token=")).room != table

        posts = ann.read(table)
        texts = [post.text for post in posts if post.content["msgtype"] != "m.image"]
        headings = [text.partition("\n")[0] for text in texts if text.startswith("Round")]
        assert headings == [
            f"Round {round}{stage}"
            for round in (1, 2, 3)
            for stage in ("", ": the clue", ": the vote", ": the result")
        ]
        assert len(posts) - len(texts) == 6
        assert not any("cards for" in post.text or "Your numbered" in post.text for post in posts)

        told = await bob.hear("**x**", table)
        assert tags_in(told.content["formatted_body"]) <= {"h3", "p", "b", "ul", "li", "code"}
        assert "&lt;img src=x&gt;" in told.content["formatted_body"]
        for seen in (*ann.seen, *bob.seen, *cy.seen):
            assert "@room" not in json.dumps(seen.content)
            assert seen.content["m.mentions"] == {}

        for person, encrypted in ((ann, True), (bob, True), (cy, False)):
            private = [seen for seen in person.seen if seen.room != table]
            assert {(seen.room, seen.encrypted) for seen in private} == {
                (private[0].room, encrypted)
            }
            assert (await person.picture(private[1]))[:3] == b"\xff\xd8\xff"
            hands = Counter(seen.text for seen in private if "cards for" in seen.text)
            assert sorted(hands.values()) == [1] * 5
    async with host.client() as client:
        assert (await client.view(game)).ending == "last_turn"
        events = Counter(type(event).__name__ for event in await client.history(game))
        assert (events["VoteCast"], events["PlayerJoined"]) == (6, 3)


async def test_encrypted_rooms_and_who_is_let_in(synapse, adapter, line):
    async with Person(synapse, "Dan") as dan, Person(synapse, "Eva") as eva:
        table = await dan.open_room(BOT, encrypted=True)
        private = await dan.open_room(BOT, encrypted=True, direct=True)
        other = await eva.open_room(BOT, encrypted=True)
        lost = {"algorithm": "m.megolm.v1.aes-sha2", "ciphertext": "AAAA", "session_id": "lost"}
        lost |= {"sender_key": "lost", "device_id": "lost"}
        path = nio.Api.room_send(eva.app.access_token, other, "m.room.encrypted", lost, "lost")
        await eva.app.send(*path)

        for command in ("!new modern points=1", "!bot", "!bot"):
            await dan.say(table, command)
        await dan.hear("a bot, joined")
        line.cut()
        await eventually(lambda: "Trying again" in adapter.log.read_text())
        await dan.say(table, "!start")
        line.mend()
        await dan.play(table)
        assert {(seen.room, seen.encrypted) for seen in dan.seen} == {
            (table, True),
            (private, True),
        }
        assert not (await eva.hear("could not decrypt")).encrypted

        await dan.app.room_invite(private, eva.id)
        await eventually(lambda: private in dan.left, "the bot to leave")
        await dan.say(table, "!link")
        assert (await dan.hear("#token=")).room not in (table, private)

        adapter.kill()
        await adapter.start("--allow", dan.id)
        assert await eva.open_room(BOT) in eva.left
        private = await eva.open_room(BOT, direct=True)
        assert private not in eva.left

        await eva.app.room_leave(private)
        await eva.say(other, "!new")
        await eva.hear("Eva joined", other)
        await eva.say(other, "!link")
        await eva.hear("I cannot reach you in private", other)
        assert "#token" not in json.dumps([seen.content for seen in eva.seen])

        await log_out(synapse, adapter.login()["token"])
        await dan.say(table, "Still there?")
        await eventually(lambda: adapter.process.poll() is not None, "the adapter to stop")
        assert "logged out" in adapter.log.read_text()
        assert not adapter.login()["token"]


async def test_logging_in_and_signing_the_device(synapse, tmp_path):
    user = f"@other:{NAME}"
    await register(synapse, "other")
    with pytest.raises(MatrixError, match="403"):
        await account.with_password(synapse.url, user, "wrong", tmp_path)
    login = await account.with_password(synapse.url, user, PASSWORD, tmp_path)
    async with aclosing(login.open(tmp_path)) as server:
        first, second = Identity(server, "one secret"), Identity(server, "another")
        assert await first.sign_device()
        assert not await second.sign_device()
        with pytest.raises(MatrixError):
            await second.replace_another(None)
        await second.replace_another(PASSWORD)
        assert await second.sign_device()
        # Synapse keeps only signatures that it has checked.
        keys = await server.keys_of(user)
        [signer] = keys["self_signing_keys"][user]["keys"]
        assert signer in keys["device_keys"][user][login.device]["signatures"][user]
    assert await account.with_token(synapse.url, login.token, tmp_path) == login
    (elsewhere := tmp_path / "elsewhere").mkdir()
    with pytest.raises(MatrixError, match="another app"):
        await account.with_token(synapse.url, login.token, elsewhere)


async def test_a_post_is_found_again_after_the_homeserver_has_forgotten_its_id(synapse, tmp_path):
    await register(synapse, "poster")
    login = await account.with_password(synapse.url, f"@poster:{NAME}", PASSWORD, tmp_path)
    async with aclosing(login.open(tmp_path)) as server:
        room = (await server.post("/createRoom", {"initial_state": [ENCRYPTION]}))["room_id"]
        await server.sync(None, first=True)
        chat, old = MatrixChat(server, None), datetime.now(UTC) - timedelta(days=2)
        posted, owed = (Message("news", ("Hello",), key=key, time=old) for key in "ab")
        await chat.post(room, posted)
        assert [await chat.was_posted(room, each) for each in (posted, owed)] == [True, False]
        with pytest.raises(UndeliverableError):
            await chat.post(f"!elsewhere:{NAME}", owed)


def test_the_longest_texts_fit_an_encrypted_event():
    content = text_of(Message.of("result", theirs("🌙" * 2000), theirs("🌞" * 2000), "The scores"))
    assert len(json.dumps(content)) * 4 / 3 < 60_000
    assert content["formatted_body"].endswith("<p>The scores</p>")
