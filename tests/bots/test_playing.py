"""Bots on a real host. Most run inside the test, so that the shared host is left without any."""

import asyncio
from contextlib import aclosing, asynccontextmanager, closing

from msgspec import json

from dixit_bots import playing, settings
from dixit_bots.minds import Minds
from dixit_bots.playing import Bots
from dixit_bots.words import gist
from dixit_bus.cluster.bots_membership import BotsMembership
from dixit_bus.cluster.sharing import Sharing
from dixit_bus.errors import Unavailable
from dixit_bus.runtime.tasks import Tasks
from dixit_client import Client, RefusedError
from dixit_schemas import commands as c
from dixit_schemas import public as p
from dixit_schemas import subjects
from dixit_schemas.listing import Health
from dixit_schemas.replies import Reason, Refused
from tests.support.going_back import lose_events
from tests.support.hosts import Stack
from tests.support.party import Party
from tests.support.waiting import PATIENCE, eventually


class Alone:
    """The roll of an instance that knows of no other, as when the roll cannot be reached."""

    async def sign(self, instance):
        raise Unavailable


@asynccontextmanager
async def running(client, pace=0, roll=None, **options):
    async with aclosing(Minds(client, None)) as minds, aclosing(Tasks()) as tasks:
        bots = Bots(client, Sharing(roll or Alone()), minds, pace, **options)
        tasks.start(bots.run())
        yield bots


async def seat(client, people, bots, **rules):
    party = await Party.seat(client, people, start=False, **rules)
    for _ in range(bots):
        await party.direct(c.AddBot())
    await party.direct(c.StartGame())
    return party


async def play(party, until=lambda view: view.ending):
    """The people who are present move when they are awaited."""

    async def step():
        view = await party.view()
        if until(view):
            return view
        for player in view.players:
            if player.id in view.awaited and not (player.bot or player.away):
                await party.move(player.id)
        return None

    return await eventually(step, "the game to get there")


async def all_of(party, kind):
    return [event for event in await party.client.history(party.game) if isinstance(event, kind)]


async def test_tables_of_bots_play_every_preset_to_the_end_at_once_and_leave_memory(
    client, as_bots
):
    async with running(as_bots, pace=100) as bots:
        seatings = ((3, "modern"), (5, "classic"), (12, "odyssey"))
        parties = [await seat(client, 0, count, preset=preset) for count, preset in seatings]
        for party in parties:
            assert (await play(party)).winners
            assert all(scored.reveal.explanation for scored in await all_of(party, p.RoundScored))
        await eventually(lambda: all(party.game not in bots.games for party in parties))

        def moves_in_hand():
            return [task for task in asyncio.all_tasks() if "_see_to" in repr(task.get_coro())]

        await eventually(lambda: not moves_in_hand(), "the moves' tasks to end")


async def test_a_bot_stands_in_for_a_person_until_they_return(client, as_bots):
    party = await Party.seat(client, 4, turns_each=1)
    async with running(as_bots):
        await party.play_until("submit")
        await party.send("p2", c.LeaveGame())
        view = await play(party, lambda view: view.round == 3)
        assert (view.reveal.storyteller, view.reveal.stand_ins) == ("p2", ("p2",))
        await party.send("p2", c.ReturnToGame())
        assert (await play(party)).reveal.stand_ins == ()


async def test_a_paused_game_waits_leaves_memory_and_goes_on_when_resumed(client, as_bots):
    party = await seat(client, 0, 4, turns_each=1)
    await party.reach("clue")
    paused = await party.direct(c.PauseGame())
    async with running(as_bots, idle_seconds=1) as bots:
        await eventually(lambda: party.game in bots._bookmark.seen, "the bots to hear of the game")
        await eventually(lambda: party.game not in bots.games, "the bots to forget it")
        assert (await party.view()).number == paused.number
        await party.direct(c.ResumeGame())
        assert (await play(party)).winners


async def test_two_instances_divide_the_games_and_one_takes_over_from_the_other(
    client, as_bots, nc
):
    parties = [await seat(client, 1, 3, turns_each=1) for _ in range(24)]
    games = {party.game for party in parties}

    def divided():
        ours, theirs = games & first.games.keys(), games & second.games.keys()
        return ours and theirs and ours == games - theirs

    async with running(as_bots, roll=BotsMembership(nc)) as first:
        async with running(as_bots, roll=BotsMembership(nc)) as second:
            await eventually(divided, "the instances to divide the games")
            await asyncio.gather(*(play(party, lambda view: view.round == 2) for party in parties))
        assert all(end.winners for end in await asyncio.gather(*map(play, parties)))


async def test_two_instances_that_both_take_a_game_make_each_move_once(client, as_bots, nc):
    async with running(as_bots), running(Client.on(nc, subjects.BOTS, patience=PATIENCE)):
        party = await seat(client, 0, 3, preset="modern", turns_each=3)
        await play(party)
    assert len(await all_of(party, p.ClueGiven)) == 9
    assert len(await all_of(party, p.CardSubmitted)) == 9 * 4


async def test_a_move_that_fails_is_tried_again(client, as_bots, monkeypatch):
    party = await seat(client, 0, 3, preset="modern", turns_each=1)
    faults = [OSError("broken"), RefusedError(Refused(Reason.INTERNAL, "The host failed."))]
    send = as_bots.send

    async def failing_at_first(game, *arguments, **options):
        if faults and game == party.game:
            raise faults.pop()
        return await send(game, *arguments, **options)

    monkeypatch.setattr(as_bots, "send", failing_at_first)
    async with running(as_bots):
        assert (await play(party)).winners
    assert not faults


async def test_a_table_goes_on_when_the_feed_loses_its_news(client, as_bots, monkeypatch):
    party = await seat(client, 0, 3, preset="modern", turns_each=1)
    await party.reach("clue")
    first = await as_bots.page(party.game)

    async def one_page_and_silence(*_, **__):
        yield first
        await asyncio.Event().wait()

    monkeypatch.setattr(as_bots, "marked_feed", one_page_and_silence)
    monkeypatch.setattr(playing, "_ECHO_SECONDS", 0.05)
    async with running(as_bots):
        assert (await play(party)).winners


async def test_after_a_restart_a_bot_knows_which_clues_were_given(client, as_bots):
    party = await seat(client, 1, 3)
    await party.reach("clue")
    async with running(as_bots):
        await play(party, lambda view: view.round == 5)
    given = {gist(event.clue) for event in await all_of(party, p.ClueGiven)}
    async with running(as_bots) as bots:
        await eventually(lambda: party.game in bots.games, "the bots to read the game")
        assert bots.games[party.game].table.told == given
        await play(party, lambda view: view.round == 8)
    clues = [gist(event.clue) for event in await all_of(party, p.ClueGiven)]
    assert len(set(clues)) == len(clues) >= 7


async def test_the_service_reports_its_health_outlives_a_kill_and_stops_when_asked(
    host, nc, client, tmp_path
):
    party = await seat(client, 1, 3, turns_each=2)
    variables = {"DIXIT_BOT_PACE": 0, "DIXIT_BOT_MODEL": settings.DEFAULT_MODEL}
    variables["DIXIT_BOT_VISION_MODEL"] = "off"
    with closing(Stack(host.nats, tmp_path, ["bots"], **variables)) as stack:
        await play(party, lambda view: view.round == 2)
        reply = await nc.request(subjects.health("operator", "bots"), b"", PATIENCE)
        answer = json.decode(reply.data, type=Health)
        assert (answer.service, answer.ready) == ("bots", True)
        assert answer.sees_pictures is False
        assert answer.games >= 1
        stack.kill("bots")
        stack.start("bots")
        assert (await play(party)).winners
        stack.processes["bots"].terminate()
        assert await asyncio.to_thread(stack.processes["bots"].wait, PATIENCE) == 0


async def test_bots_play_again_what_the_host_has_lost(client, as_bots, nc):
    party = await seat(client, 1, 3, turns_each=1)
    await party.reach("clue")
    await party.move("p1")
    backup = await party.view()
    async with running(as_bots):
        await play(party, lambda view: view.phase == "vote" and view.awaited == ("p1",))
        await lose_events(nc, party.game, backup.number)
        assert (await play(party)).winners
    assert len(await all_of(party, p.RoundScored)) == 4
