"""The real discord.py, against a stand-in for Discord and a real host."""

import asyncio
import secrets
import sys
from contextlib import aclosing, asynccontextmanager, suppress
from functools import partial

import discord as library
import pytest
import yarl

from dixit_adapters.discord.bot import Bot
from dixit_client import Client, new_token
from dixit_client.kit import Kit
from dixit_schemas.commands import CreateGame, PauseGame, ResumeGame, StartGame
from dixit_schemas.rules import RuleChoices
from tests.adapters.discord_stand_in.limits import text_of
from tests.adapters.discord_stand_in.people import ALL_PERMISSIONS, Channel, Person, menu_in
from tests.adapters.discord_stand_in.server import TOKEN, TOKEN_SECONDS, Discord
from tests.support.command import Command
from tests.support.hosts import environment
from tests.support.waiting import eventually

NAMES = ("Ann", "Ben", "@everyone", "Dev", "Eve", "Fay")
LINK = "Play in a browser"
LAUNCH = """
import sys, discord, yarl
from dixit_cli.main import main
address = sys.argv.pop(1)
discord.http.Route.BASE = f"http://{address}/api"
discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(f"ws://{address}/")
main()
"""


@pytest.fixture
async def discord(monkeypatch):
    async with Discord().serving() as stand_in:
        monkeypatch.setattr(library.http.Route, "BASE", f"http://{stand_in.address}/api")
        gateway = yarl.URL(f"ws://{stand_in.address}/")
        monkeypatch.setattr(library.gateway.DiscordWebSocket, "DEFAULT_GATEWAY", gateway)
        yield stand_in
    assert stand_in.breaches == []


@pytest.fixture
async def bot(discord, nc, host, tmp_path):
    """It runs in this process. This gives its client."""
    client = Client.on(nc, f"discord-{secrets.token_hex(4)}")
    kit = partial(Kit, client, secret="s" * 22, url=host.url, progress=tmp_path / "progress")
    playing = asyncio.create_task(Bot(kit, None).play(TOKEN, print))
    await eventually(lambda: discord.sockets or playing.done())
    yield client
    playing.cancel()
    with suppress(asyncio.CancelledError):
        await playing


@asynccontextmanager
async def process(discord, host, log):
    """`dixit-host discord`, which is killed at the end."""
    connected = len(discord.sockets)
    env = environment(**host.variables, DIXIT_DISCORD_TOKEN=TOKEN, DIXIT_LOG_LEVEL="debug")
    with log.open("ab") as output:
        command = sys.executable, "-c", LAUNCH, discord.address, "discord"
        command += "--public-url", host.url
        bot = await asyncio.create_subprocess_exec(*command, env=env, stdout=output, stderr=output)
    try:
        await eventually(lambda: len(discord.sockets) > connected or bot.returncode)
        assert bot.returncode is None, log.read_text()
        yield
    finally:
        with suppress(ProcessLookupError):
            bot.kill()
        await bot.wait()


async def seated(channel, count, **options):
    """The people, and the lobby's post."""
    people = [Person(channel, f"{channel.id}0{n}", name) for n, name in enumerate(NAMES[:count])]
    await people[0].command(**options)
    lobby = await channel.post("## Dixit")
    for person in people[1:]:
        assert await person.click(lobby, "Join") is None
    return people, lobby


async def all_pick(people, post):
    async def pick(person):
        return await person.pick(await person.click(post, "My cards"))

    return await asyncio.gather(*map(pick, people))


async def test_a_whole_game_goes_on_after_the_bot_is_killed(discord, host, tmp_path):
    channel, log = Channel(discord, "10"), tmp_path / "log"
    async with process(discord, host, log):
        (ann, *others), lobby = await seated(channel, 3, rules="modern", points=1, seconds=3600)
        assert "owner" in text_of(await others[0].click(lobby, "Start"))
        await ann.click(lobby, "Start")
        first = await channel.post("The storyteller is **Ann**")
        assert first["_pinged"] == {ann.id}
        assert ":R>" in text_of(first)
        hand = await ann.click(first, "My cards")
        assert hand["_files"]["cards.jpg"].startswith(b"\xff\xd8")
        unplayed = menu_in(hand)["options"][1]
        dialog = await ann.pick(hand)
        discord.losing = True
        await ann.submit(dialog, "@everyone **x** <@1001> [a](http://b.c)", "a secret reason")
        await discord.lost.wait()
        old_hand = await others[0].click(first, "My cards")

    # By now every token has expired, and Discord has forgotten the nonces.
    discord.skipped_seconds += TOKEN_SECONDS + 1
    async with process(discord, host, log):
        clue = await channel.post("Round 1: the clue")
        assert "\uff20everyone \\*\\*x\\*\\* \uff1c\uff201001\uff1e" in text_of(clue)
        assert "Your move is in." in text_of(await others[0].pick(old_hand))
        await all_pick(others[1:], first)
        vote = await channel.post("Round 1: the vote")
        assert "secret reason" not in channel.text()
        await all_pick(others, vote)
        end = await channel.post("The game is over")
        await others[0].click(end, "Play again")
        await eventually(lambda: len(channel.messages) == 7)

    headings = [text_of(message).split("\n")[0] for message in channel.messages]
    stages = ("", ": the clue", ": the vote", ": the result")
    assert headings == ["## Dixit", *(f"## Round 1{s}" for s in stages), "## The end", "## Dixit"]
    assert [bool(message["_files"]) for message in channel.messages] == [0, 0, 0, 1, 1, 0, 0]
    assert set().union(*(m["_pinged"] for m in channel.messages)) <= {p.id for p in (ann, *others)}
    assert unplayed["label"][4:40] not in str(channel.messages)
    assert "Add it to a server: https://discord.com/oauth2/authorize" in log.read_text()
    assert TOKEN not in log.read_text()


async def test_party_and_team_are_played_at_once_in_a_channel_and_a_thread(discord, bot):
    async def party(channel):
        (ann, *others), lobby = await seated(channel, 6, rules="party")
        await ann.click(lobby, "Start")
        hand = await ann.click(await channel.post("The storyteller is"), "My cards")
        assert not hand["_files"]
        await ann.submit(await ann.click(hand, "Give a clue"), "😀*" * 666)
        await all_pick([ann, *others], await channel.post("the clue"))
        red, *_ = await all_pick([ann, *others], await channel.post("the vote"))
        assert menu_in(red)["placeholder"] == "Mark the red card"
        await ann.pick(red, first=1)
        result = text_of(await channel.post("the result"))
        assert result.count("+5 the same vote as others") == 6
        assert "**The red card.** No votes." in result

    async def team(channel):
        people, lobby = await seated(channel, 6, rules="team", language="en")
        ann = people[0]
        await ann.pick(await ann.click(lobby, "Rules and more"))
        await channel.post("- **Ben** and **Dev**")
        await ann.click(lobby, "Start")
        ben = people[1]
        hand = await ben.click(await channel.post("The storyteller is"), "My cards")
        await ben.submit(await ben.pick(hand), "*" * 2000, "_" * 2000)
        clue = await channel.post("the clue")
        too_late = await people[4].click(clue, "My cards")
        await all_pick([ann], clue)
        assert "not waiting for that from you" in text_of(await people[4].pick(too_late))
        await all_pick(people[2:4], clue)
        await all_pick(people[4:], await channel.post("the vote"))
        assert "from their partner" in text_of(await channel.post("the result"))

    await asyncio.gather(party(Channel(discord, "20")), team(Channel(discord, "21", thread=True)))


async def test_an_owner_runs_the_table_and_no_post_is_lost_to_a_rate_limit(discord, bot):
    channel = Channel(discord, "30")
    (ann, ben, _), lobby = await seated(channel, 3, rules="odyssey", late=True)
    await ann.click(lobby, "Add a bot")
    await ann.click(lobby, "Start")
    post = await channel.post("The storyteller is **Ann**")
    assert "#token=" in text_of(await ben.click(await ben.click(post, "Rules and more"), LINK))
    await Person(channel, "7", "Late").click(post, "Join")
    assert "being played here already" in text_of(await ben.command())

    controls = [await ann.click(post, "Rules and more") for _ in range(2)]
    await ann.click(controls[0], "Stop waiting")
    await channel.post("The storyteller is **Ben**")
    assert await ann.click(controls[1], "Stop waiting")
    assert channel.text().count("Time is up") == 1

    (game,) = [summary.game async for summary in bot.games()]
    token = text_of(await ann.click(await ann.click(post, "Rules and more"), LINK))
    token = token.partition("#token=")[2].rstrip(">")
    discord.crowded = 2
    for command in [PauseGame(), ResumeGame()] * 8:
        await bot.send(game, command, token)
    how = await ann.click(await ann.click(post, "Rules and more"), "End the game")
    await ann.click(how, "Now, with no winner")
    await channel.post("it was abandoned")
    told = [text_of(message) for message in channel.messages[-17:-1]]
    assert told == ["The game is paused.", "The game goes on."] * 8
    assert not discord.crowded
    assert "#token=" not in channel.text()


async def test_a_browsers_table_is_joined_by_its_link_and_speaks_its_language(discord, bot, host):
    channel, owner = Channel(discord, "35"), new_token()
    async with Client.http(host.url) as browser:
        game = (await browser.create(CreateGame(RuleChoices("modern"), language="fr"), owner)).game
        ann = Person(channel, "6", "Ann")
        assert "Vous avez une place" in text_of(await ann.command(table=f"{host.url}/g/{game}"))
        others = [await browser.join(game, name) for name in ("Ben", "Cy")]
        await browser.send(game, StartGame(), owner)
        post = await channel.post("Tour 1")
        dialog = await ann.pick(await ann.click(post, "Mes cartes"))
        assert dialog["components"][0]["label"] == "Votre indice"
        await ann.submit(dialog, "loin", "")
        for seat in others * 2:
            async with aclosing(seat.turns()) as turns:
                view = await anext(turns)
            await seat.play(view.choices[: view.task.cards])
    await channel.post("le résultat")
    dialog = await ann.click(await ann.click(post, "Mes cartes"), "Expliquer mon dernier indice")
    await ann.submit(dialog, "de chez moi")
    await channel.post("de chez moi")


async def test_a_click_is_acknowledged_before_the_host_is_asked(discord, bot, monkeypatch):
    (ann,), lobby = await seated(Channel(discord, "40"), 1)
    view, host_is_back = bot.view, asyncio.Event()

    async def slow_view(*arguments):
        await host_is_back.wait()
        return await view(*arguments)

    monkeypatch.setattr(bot, "view", slow_view)
    asked = len(discord.interactions)
    click = asyncio.create_task(ann.click(lobby, "Rules and more"))
    await eventually(
        lambda: [each for each in discord.interactions.values() if each.answered][asked:]
    )
    discord.skipped_seconds += 60
    host_is_back.set()
    assert "Classic rules" in text_of(await click)


async def test_missing_permissions_are_named_and_no_table_is_opened(discord, bot):
    without = ALL_PERMISSIONS & ~library.Permissions(attach_files=True, view_channel=True).value
    answer = await Person(Channel(discord, "50", permissions=without), "5", "Ann").command()
    assert "View Channel and Attach Files" in text_of(answer)
    assert [summary async for summary in bot.games()] == []


async def test_a_missing_or_wrong_token_is_explained_and_not_shown(discord, host, tmp_path):
    command = Command(**host.variables, DIXIT_DISCORD_TOKEN=None)
    assert "DIXIT_DISCORD_TOKEN" in await command.error("discord", "--public-url", host.url)
    (tmp_path / "token").write_text("\ufeffwrong-token\r\n")
    assert "--public-url" in await command.error("discord", "--token-file", tmp_path / "token")
    launch = sys.executable, "-c", LAUNCH, discord.address, "discord", "--token-file", "token"
    launch += "--public-url", host.url
    options = {"env": environment(**host.variables), "cwd": tmp_path}
    bot = await asyncio.create_subprocess_exec(*launch, stderr=asyncio.subprocess.PIPE, **options)
    _, said = await bot.communicate()
    assert said.decode().splitlines() == ["Error: Discord refused the bot's token. Reset it there."]
