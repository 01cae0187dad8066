"""Chat, through instances of the game service's own `Chat` that share nothing but the store."""

import asyncio
from contextlib import asynccontextmanager

from msgspec import json

from dixit_bus.jetstream.server import Server, connected
from dixit_bus.store import layout
from dixit_bus.store.chat_log import ChatLog
from dixit_bus.store.game_log import GameLog
from dixit_game.chat import Chat
from dixit_game.referee import Referee
from dixit_operator.backup.create import back_up
from dixit_schemas import limits
from dixit_schemas.chat import ChatMessage
from dixit_schemas.commands import JoinGame
from dixit_schemas.requests import ChatRequest, SayRequest
from tests.operator.hosts import cli_json, empty_store
from tests.support.table import GAME, NOON, Table

TOKEN = "the-token-of-a-seated-player"


@asynccontextmanager
async def game_in(folder):
    async with empty_store(folder) as (nc, _):
        table, log = Table(players=3, start=False), GameLog(nc)
        table.do(TOKEN, JoinGame("Newcomer"))
        for commit in table.commits:
            await log.stream.append(log.subject(GAME), json.encode(commit))
        yield nc, GAME


async def say(chat, game, text, id=None):
    return await chat.say("tests", game, SayRequest(text, name="Fay", id=id))


async def everything(chat, game, after=0):
    messages = []
    while page := (await chat.history("tests", game, ChatRequest(after))).messages:
        messages += page
        after = page[-1].number
    return messages


async def test_a_message_retried_on_any_instance_is_stored_once(tmp_path):
    async with game_in(tmp_path) as (nc, game):
        instances = [Chat(Referee(nc)) for _ in range(3)]
        first = await say(instances[0], game, "hello", "one")
        assert await say(instances[1], game, "hello", "one") == first
        second, *again = await asyncio.gather(*(say(i, game, "hello", "two") for i in instances))
        assert again == [second, second] and second.number > first.number
        assert await everything(Chat(Referee(nc)), game) == [first, second]


async def test_numbers_only_rise_through_a_restore(tmp_path):
    async with game_in(tmp_path / "old") as (nc, game):
        log, chat = ChatLog(nc), Chat(Referee(nc))
        await log.stream.delete(await log.stream.append(log.subject("another"), b""))
        as_in_the_first_release = ChatMessage(game, 0, NOON, None, "Fay", "long ago")
        await log.stream.append(log.subject(game), json.encode(as_in_the_first_release))
        await say(chat, game, "kept", "one")
        kept = await everything(chat, game)
        await back_up(nc, tmp_path / "backup.gz")
        lost = await say(chat, game, "lost")
    assert kept[0].number == 2

    async with empty_store(tmp_path / "new") as (nc, on_new):
        await cli_json("restore", tmp_path / "backup.gz", *on_new)
        chat = Chat(Referee(nc))
        assert await say(chat, game, "kept", "one") == kept[1]
        new = await say(chat, game, "new")
        assert await everything(chat, game) == [*kept, new]
        assert await everything(chat, game, after=lost.number) == [new]


async def test_a_full_chat_refuses_spectators_and_then_players_and_drops_nothing(tmp_path):
    async with game_in(tmp_path) as (nc, game):
        log, chat = ChatLog(nc), Chat(Referee(nc))

        async def fill_to(count):
            stored = (await log.stream.state()).messages
            for number in range(stored + 1, count + 1):
                message = ChatMessage(game, 0, NOON, None, "Fay", str(number))
                await log.stream.append(log.subject(game), json.encode(message))

        async def as_a_player():
            return await chat.say("tests", game, SayRequest("mine", TOKEN))

        await fill_to(limits.CHAT_MESSAGES_FOR_SPECTATORS)
        assert (await say(chat, game, "one more")).code == "chat_full"
        await fill_to(limits.CHAT_MESSAGES - 1)
        assert (await as_a_player()).text == "mine"
        assert (await as_a_player()).code == "chat_full"
        kept = await everything(chat, game)
        assert (len(kept), kept[0].text) == (limits.CHAT_MESSAGES, "1")


async def test_the_first_releases_chat_stream_stops_dropping_messages(nats):
    async with connected(Server(nats.url)) as nc:
        js = nc.jetstream()
        old = {"max_msgs_per_subject": 200, "max_age": 60 * 86_400, "max_bytes": 64 * 2**20}
        await js.add_stream(name=layout.CHAT, subjects=["dixit.chat.*"], **old)
        await js.publish("dixit.chat.game", b"kept")
        await layout.prepare(nc)
        info = await js.stream_info(layout.CHAT)
        assert [getattr(info.config, limit) for limit in old] == [-1, 0, -1]
        assert info.state.messages == 1
