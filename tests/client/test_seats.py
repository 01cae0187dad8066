import asyncio
import re
import runpy
import sys
from pathlib import Path

import pytest

from dixit_client import NotNowError, RefusedError, Seat
from dixit_rules.presets import PRESETS
from dixit_schemas import commands as c
from dixit_schemas.rules import RuleChoices
from tests.support.party import NAMES, Party
from tests.support.waiting import eventually

DOCS = Path(__file__).parents[2] / "docs"
BOT = DOCS / "examples" / "bot.py"


async def play(seat):
    async for view in seat.turns():
        if view.phase == "clue":
            await seat.give_clue(view.hand[0], "Rain", "It was raining")
        elif view.phase == "submit":
            await seat.submit(view.hand[0])
        else:
            await seat.vote(next(card for card in view.table if card not in view.played))
    return await seat.view()


async def test_three_seats_play_a_game_and_are_never_asked_for_a_move_twice(adapter):
    table = await adapter.open_table(RuleChoices("modern", turns_each=2))
    seats = [await adapter.join(table.game.lower(), name) for name in ("Dan", "Ruby", "Eva")]
    await table.start()
    ends = await asyncio.gather(*map(play, seats))
    assert {(end.phase, end.round) for end in ends} == {("ended", 6)}


async def test_a_partys_storyteller_gives_a_theme_and_marks_a_red_card(client):
    party = await Party.seat(client, 6, preset="party")
    seat = Seat(client, party.game, party.tokens[(await party.reach("clue")).storyteller])
    await seat.play([], "Rain")
    first, second, *_ = (await party.play_until("vote")).table
    await seat.view()
    await seat.play([first, second])
    view = await seat.view()
    assert (view.clue, view.voted, view.red_card) == ("Rain", (first,), second)


async def test_a_late_move_does_not_land_in_the_next_round(client):
    party = await Party.seat(client)
    first = await party.play_until("submit", round=1)
    seat = Seat(client, party.game, party.tokens[first.awaited[-1]])
    card = (await seat.view()).hand[-1]
    await party.play_until("submit", round=2)

    with pytest.raises(NotNowError):
        await seat.submit(card)
    await Seat(client, seat.game, seat.token).submit(card)
    assert (await seat.view()).played == (card,)


async def test_a_wrong_move_is_not_taken_for_a_late_one(client):
    party = await Party.seat(client)
    view = await party.reach("clue")
    with pytest.raises(RefusedError) as caught:
        await Seat(client, party.game, party.tokens[view.storyteller]).give_clue("no-card", "Rain")
    assert (type(caught.value), caught.value.code) == (RefusedError, "not_in_hand")


async def test_an_owner_can_sit_at_their_own_table_and_leave_it(client):
    table = await client.open_table()
    seat = await client.join(table.game, "Eva", token=table.token)
    await table.add_bot("Robin")
    assert (await seat.view()).you_own
    assert table.token not in repr(seat)
    await seat.leave()
    assert [player.name for player in (await seat.view()).players] == ["Robin"]


async def test_turns_wait_out_a_pause(client, read):
    party = await Party.seat(client)
    view = await party.reach("clue")
    await party.direct(c.PauseGame())
    turns = read(Seat(client, party.game, party.tokens[view.storyteller]).turns())
    await party.direct(c.ResumeGame())
    await turns.until(len)
    assert not turns.items[0].paused


async def test_the_example_bot_plays_a_whole_game(host, client):
    table = await client.open_table(RuleChoices("modern", turns_each=1))
    seats = [await client.join(table.game, name) for name in ("Dan", "Ruby")]
    command = sys.executable, BOT, host.url, table.game, "Robin"
    bot = await asyncio.create_subprocess_exec(*command, stdout=asyncio.subprocess.PIPE)

    async def seated():
        return bot.returncode is not None or len((await client.view(table.game)).players) == 3

    await eventually(seated, "the bot")
    await table.start()
    end, _, (printed, _) = await asyncio.gather(*map(play, seats), bot.communicate())
    assert printed.decode().splitlines() == [f"{p.name}: {p.score}" for p in end.players]
    assert bot.returncode == 0


@pytest.mark.parametrize("preset", PRESETS)
async def test_a_table_of_example_bots_plays_every_preset(preset, host, client):
    example, players = runpy.run_path(str(BOT))["play"], PRESETS[preset].min_players
    table = await client.open_table(RuleChoices(preset, turns_each=1))
    bots = asyncio.gather(*(example(host.url, table.game, name) for name in NAMES[:players]))

    async def seated():
        return bots.done() or len((await client.view(table.game)).players) == players

    await eventually(seated, "the bots")
    await table.start()
    await bots
    end = await client.view(table.game)
    assert (end.ending, end.round) == ("last_turn", players)


def test_the_manual_shows_the_example_as_it_is():
    assert BOT.read_text() in re.findall(
        r"```python\n(.*?)```", (DOCS / "client.md").read_text(), re.S
    )
