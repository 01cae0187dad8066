"""Typed commands, on a real host."""

import asyncio
import re
from datetime import UTC, datetime, timedelta
from io import BytesIO

from PIL import Image

from dixit_client import new_token
from dixit_client.kit import PLAIN
from dixit_schemas import tournament_commands as t
from dixit_schemas.commands import StartGame
from dixit_schemas.tournament_setup import Setup
from tests.support.party import Party
from tests.support.waiting import eventually

THREE = ("ann", "ben", "cy")
SIX = (*THREE, "dev", "eve", "fay")


async def test_a_whole_game_and_its_rematch(adapter, client):
    room = adapter.room
    async with adapter.running() as kit:
        game = await adapter.seat(THREE, "modern points=1 10m")
        await adapter.say("ben", "!start")
        await room.shows("owner can do that.")
        await adapter.say("cy", "!new")
        await room.shows("A game is being played here already.")
        await adapter.say("ann", "!start")
        hand = await room.hand("ann", "tell")
        assert [option.number for option in hand.choices[0].options] == [1, 2, 3, 4, 5, 6, 7]
        assert "!tell N Your clue" in PLAIN.render(hand)
        assert Image.open(BytesIO(await kit.fetch(hand.picture))).format == "JPEG"

        await adapter.say("ann", "!tell 1 in the open")
        await room.shows("everyone can read it here")
        await adapter.tell("ann", "tell 9 no such card")
        assert "choose again" in room.told("ann")
        await adapter.tell("ann", "!tell 2 @everyone look // a secret reason")
        await adapter.move("ben", "play")
        await room.hand("cy", "play")
        await adapter.tell("cy", "play 3")
        await adapter.say("cy", "!hand")
        assert "3" not in [str(o.number) for o in room.whispers[-1][1].choices[0].options]
        await adapter.tell("cy", "play 5")

        own = re.search(r"You played: (\d)", PLAIN.render(await room.hand("cy", "vote")))[1]
        await adapter.tell("cy", f"vote {own}")
        assert "your own card" in room.told("cy")
        assert "Deadline: " in PLAIN.render(room.posted("#a", "vote")[0])
        assert "secret reason" not in room.text()
        await asyncio.gather(adapter.move("ben", "vote"), adapter.move("cy", "vote"))
        await room.shows("The end")

        kinds = [post.kind for post in room.posted() if post.kind != "refusal"]
        assert kinds == ["lobby", *["roster"] * 3, "clue", "submit", "vote", "result", "ended"]
        assert "secret reason" in room.text()
        assert "@" not in room.text()
        assert hand.choices[0].options[0].value not in room.text()
        result = room.posted("#a", "result")[0]
        assert "by Ann. The storyteller" in result.picture.description
        assert await kit.fetch(result.picture) != await kit.fetch(
            room.posted("#a", "vote")[0].picture
        )

        await adapter.tell("ben", "link")
        assert f"/g/{game}#token={kit.token('#a', 'ben')}" in room.told("ben")
        await adapter.say("ben", "!rematch")
        await room.shows("Playing: Ann, Ben and Cy.")
        await adapter.say("ann", "!start")
        await eventually(lambda: len(room.posted("#a", "clue")) == 2)


async def test_party_and_team_are_played_and_explained(adapter):
    room = adapter.room
    async with adapter.running():
        await adapter.seat(SIX, "party")
        await adapter.say("ann", "!start")
        assert (await room.hand("ann", "theme")).picture is None
        await adapter.move("ann", "theme")
        for action in ("play", "vote"):
            await asyncio.gather(*(adapter.move(user, action) for user in SIX))
        await room.shows("The red card.")
        assert "red=1" in room.posted("#a", "result")[0].picture.url
        assert room.text().count("(voted for the red card)") == 6

        teams = [f"{user}2" for user in SIX]
        await adapter.seat(teams[:5], "team", "#b")
        await adapter.say("ann2", "!start", "#b")
        await room.shows("Team rules, for 6 to 12 players", "#b")
        await adapter.say("fay2", "!join", "#b")
        await adapter.say("ann2", "!swap 2 4", "#b")
        lobby = room.posted("#b", "lobby")[0].key
        await eventually(lambda: lobby in room.edits)
        await eventually(lambda: "Ann2 and Ben2" in PLAIN.render(room.edits[lobby]))
        await adapter.say("ann2", "!start", "#b")
        await adapter.move("ann2", "tell")
        assert "Ann2 and Ben2" in PLAIN.render(room.posted("#b", "clue")[0])
        await asyncio.gather(*(adapter.move(user, "play") for user in ("ben2", "dev2", "cy2")))
        await asyncio.gather(*(adapter.move(user, "vote") for user in ("eve2", "fay2")))
        await room.shows("from their partner", "#b")


async def test_a_latecomer_is_dealt_in_and_a_table_speaks_its_language(adapter):
    room = adapter.room
    async with adapter.running():
        await adapter.seat(THREE, "modern late de")
        await adapter.say("ann", "!start")
        await room.hand("ann", "tell")
        await adapter.say("dev", "!join")
        await room.shows("Dev ist dabei und spielt ab der nächsten Runde mit.")
        await adapter.say("ben", "!takeover")
        await room.shows("Das ist hier nicht erlaubt.")
        await adapter.say("dev", "!pause")
        await room.shows("Das kann nur die Spielleitung.")


async def test_a_message_that_comes_twice_or_late_does_no_harm(adapter, client):
    async with adapter.running():
        game = await adapter.seat(THREE, "modern")
        for _ in range(2):
            await adapter.say("ann", "!bot", id="message 1")
        await adapter.tell("ann", "abandon hope")
        await adapter.say("ann", "!skip")
        await adapter.say("ann", "!start")
        await adapter.room.hand("ann", "tell")
        await adapter.tell("ann", "tell 1 old", sent=datetime.now(UTC) - timedelta(minutes=5))
        view = await client.view(game)
        assert (len(view.players), view.phase) == (4, "clue")


async def test_someone_at_two_tables_says_which_they_mean(adapter, client):
    async with adapter.running():
        games = [await adapter.seat(THREE, "modern", channel) for channel in ("#a", "#b")]
        for channel in ("#a", "#b"):
            await adapter.say("ann", "!start", channel)
        await eventually(lambda: len(adapter.room.whispers) == 2)
        await adapter.tell("ann", "tell 1 which?")
        assert f"!{games[1][:4]} tell" in adapter.room.told("ann")
        await adapter.tell("ann", f"!{games[1][:4].lower()} tell 1 this one")
        assert [(await client.view(game)).clue for game in games] == [None, "this one"]


async def test_a_table_from_elsewhere_is_joined_by_its_link_and_namesakes_get_numbers(
    adapter, client, host
):
    party = await Party.seat(client, 3, start=False)
    async with adapter.running():
        await adapter.say("dan", f"!join {host.url}/g/{party.game}")
        await party.direct(StartGame())
        await party.play_until("submit")
        assert "cards for Dan 2" in PLAIN.render(await adapter.room.hand("dan", "play"))


async def test_a_tournaments_table_reaches_each_entrants_channel(adapter, client, host):
    host.start("tournament")
    organiser, room = new_token(), adapter.room
    setup = Setup(sign_up=True, preset="modern", table_size=4)
    made = await client.tournaments.create(t.CreateTournament("Cup", setup, ref="#hall"), organiser)
    async with adapter.running():
        for user, channel in zip(SIX[:4], ("#a", "#a", "#a", "#b"), strict=True):
            await adapter.say(user, f"!enter {host.url}/t/{made.tournament}", channel)
        await room.shows("You are in the tournament Cup.", "#b")
        await client.tournaments.send(made.tournament, t.StartRound(1), organiser)
        for channel in ("#a", "#b", "#hall"):
            await room.shows("Table 1 · Round 1", channel)
            assert not room.posted(channel, "roster")
        user, _ = (await eventually(lambda: room.whispers))[0]
        await adapter.say(user, "!link", "#hall")
        assert "#token=" in room.told(user)
        await adapter.move(user, "tell", clue="at the cup")
        await room.shows("at the cup", "#b")
