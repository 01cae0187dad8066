"""Each announcement once and in order, whatever breaks."""

import asyncio
from datetime import timedelta

import pytest
from msgspec.structs import replace

from dixit_client import Seat
from dixit_client.kit import UndeliverableError
from dixit_client.kit._progress import Mark
from dixit_schemas.commands import StartGame
from tests.deck.making import command
from tests.kit.chats import Room
from tests.support.going_back import lose_events
from tests.support.table import Table
from tests.support.waiting import eventually

THREE = ("ann", "ben", "cy")
WHOLE_GAME = ["lobby", *["roster"] * 3, "clue", "submit", "vote", "result", "ended"]


class CrashingRoom(Room):
    """It hangs just before, or just after, each post goes out. There the test ends the adapter."""

    def __init__(self):
        super().__init__()
        self.crashes, self.hung, self._tried = False, asyncio.Event(), set()

    async def post(self, channel, message):
        if not self.crashes or message.key in self._tried:
            await super().post(channel, message)
        self._tried.add(message.key)
        if self.crashes:
            self.hung.set()
            await asyncio.Future()


async def play_elsewhere(client, kit, game):
    async def play(seat):
        async for view in seat.turns():
            await seat.play(view.choices[: view.task.cards], "a clue")

    await client.send(game, StartGame(), kit.token("#a", "ann"))
    await asyncio.gather(*(play(Seat(client, game, kit.token("#a", user))) for user in THREE))


async def test_a_crash_before_and_after_every_post_repeats_and_loses_none(adapter, client):
    room = adapter.room = CrashingRoom()
    async with adapter.running() as kit:
        game = await adapter.seat(THREE, "modern points=1")
        await room.shows("Cy joined")
    await play_elsewhere(client, kit, game)
    room.crashes = True
    for _ in range(2 * 5):
        room.hung.clear()
        async with adapter.running():
            await room.hung.wait()
    assert [post.kind for post in room.posted()] == WHOLE_GAME


@pytest.mark.parametrize("file", ["kept", "lost", "damaged"])
async def test_a_restart_finds_the_channels_game_and_its_seats(adapter, file):
    async with adapter.running():
        await adapter.seat(THREE, "modern points=1")
        await adapter.say("ann", "!start")
        await adapter.move("ann", "tell")
        await adapter.room.hand("cy", "play")
    if file == "lost":
        adapter.progress.unlink()
    elif file == "damaged":
        adapter.progress.write_text('{"since":')
    async with adapter.running():
        for action in ("play", "vote"):
            await asyncio.gather(*(adapter.move(user, action) for user in THREE[1:]))
        await adapter.room.shows("The end")
    assert [post.kind for post in adapter.room.posted()] == WHOLE_GAME


async def test_a_channel_that_fails_or_hangs_holds_up_no_other(adapter, client):
    class Flaky(Room):
        failed = False

        async def post(self, channel, message):
            if channel == "#stuck":
                await asyncio.Future()
            if message.kind == "clue":
                raise UndeliverableError
            await super().post(channel, message)
            if message.kind == "submit" and not self.failed:
                self.failed = True
                raise TimeoutError

    room = adapter.room = Flaky()
    async with adapter.running() as kit:
        await adapter.say("zed", "!new", "#stuck")
        await play_elsewhere(client, kit, await adapter.seat(THREE, "modern points=1"))
        await room.shows("The end")
    assert [post.kind for post in room.posted()] == [kind for kind in WHOLE_GAME if kind != "clue"]


async def test_whoever_cannot_be_reached_is_told_in_the_channel_what_to_do(adapter):
    room = adapter.room
    room.shut.add("ann")
    async with adapter.running():
        await adapter.seat(THREE, "modern")
        await adapter.say("ann", "!start")
        await room.shows("Ann, I cannot reach you in private")
        await adapter.say("ann", "!hand")
        assert room.text().count("and send !hand") == 2
        assert "sheet" not in room.text()
        room.shut.clear()
        await adapter.tell("ann", "hand")
        await adapter.move("ann", "tell")


@pytest.mark.parametrize("adapter_is", ["running", "down"])
async def test_a_game_that_goes_back_says_so_and_asks_again(adapter, client, nc, adapter_is):
    room = adapter.room
    async with adapter.running() as kit:
        game = await adapter.seat(THREE, "modern")
        await adapter.say("ann", "!start")
        await room.hand("ann", "tell")
        backup = await client.view(game)
        await adapter.move("ann", "tell", clue="Lost")
        await room.hand("cy", "play")
        if adapter_is == "running":
            await go_back_and_tell(nc, client, kit, backup)
            await room.shows("Found")
    if adapter_is == "down":
        await go_back_and_tell(nc, client, kit, backup)
        async with adapter.running():
            await room.shows("Found")
    # A running adapter may see the game before the new clue, and then asks for one.
    since = [post.kind for post in room.posted()][6:]
    assert since in (["news", "submit"], ["news", "clue", "submit"])
    assert room.text().count("The host has lost the latest moves") == 1


def test_an_event_that_was_told_in_part_counts_as_told():
    table = Table()
    events, last = table.public[:-1], table.public[-1]
    mark = Mark(len(events), events[-1].time, telling=last.time)
    assert mark.fits([*events, last])
    assert not mark.fits(events)
    assert not mark.fits([*events, replace(last, time=last.time + timedelta(seconds=1))])


async def go_back_and_tell(nc, client, kit, backup):
    await lose_events(nc, backup.game, backup.number)
    seat = Seat(client, backup.game, kit.token("#a", "ann"))
    await seat.play((await seat.view()).choices[:1], "Found")


async def test_a_deleted_game_is_announced_and_forgotten(adapter, host):
    async with adapter.running():
        game = await adapter.seat(THREE, "modern")
    await asyncio.to_thread(command, "delete", game, "--yes", **host.variables)
    async with adapter.running():
        await adapter.room.shows("no longer exists")
        await eventually(lambda: game not in adapter.progress.read_text())
