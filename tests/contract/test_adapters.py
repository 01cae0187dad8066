"""Frontends that share no code sit at one table."""

import asyncio
import json
import re
import subprocess

import msgspec

from dixit_bus.jetstream.server import connected
from dixit_client import Client, new_token
from dixit_schemas import commands as c
from tests.contract.documents import ROOT
from tests.contract.playing import move_for, scores_in
from tests.support.going_back import go_back
from tests.support.party import Party
from tests.support.waiting import PATIENCE, eventually

[FOLLOW] = re.findall(r"```js\n(.*?)```", (ROOT / "docs/http.md").read_text(), re.DOTALL)
IN_THE_BROWSER = """([url, token]) => new Promise((resolve) => {
    FOLLOW
    const sent = new Set();
    follow(url, token, async (view, send) => {
        if (view.phase === "ended") return resolve(view);
        const join = { type: "JoinGame", id: "join", name: "Browser" };
        const command = view.you ? await window.moveFor(view) : join;
        if (command && !sent.has(command.id) && sent.add(command.id)) send(command);
    });
})""".replace("FOLLOW", FOLLOW)


async def open_table(http, **rules):
    owner = new_token()
    game = (await http.post("/api/games", owner, type="CreateGame", rules=rules))["game"]

    async def started():
        reply = await http.post(f"/api/games/{game}/commands", owner, type="StartGame")
        return reply["type"] == "Accepted"

    return game, lambda: eventually(started, "four players")


async def in_typescript(example, *arguments, **changed):
    command, variables = example
    process = await asyncio.create_subprocess_exec(
        *command, *arguments, env=variables | changed, stdout=subprocess.PIPE
    )
    try:
        printed, _ = await process.communicate()
    finally:
        if process.returncode is None:
            process.kill()
            await process.wait()
    assert process.returncode == 0
    return printed.decode().splitlines()


async def in_a_browser(browser, url, game):
    page = await browser.new_page()
    await page.expose_function("moveFor", move_for)
    await page.goto(f"{url}/readyz")
    socket = f"{url.replace('http', 'ws', 1)}/api/games/{game}/socket"
    return scores_in(await page.evaluate(IN_THE_BROWSER, [socket, new_token()]))


async def over_http(http, game, name="HTTP"):
    path, token = f"/api/games/{game}", new_token()
    await http.post(f"{path}/commands", token, type="JoinGame", name=name)

    async def end():
        view = await http.get(path, token)
        if move := move_for(view):
            assert (await http.post(f"{path}/commands", token, **move))["type"] == "Accepted"
        return view["ending"] and view

    return scores_in(await eventually(end))


async def in_python(adapter, game):
    login = {"user": adapter["name"], "password": adapter["secret"]}
    async with Client.nats(adapter["nats"], adapter["name"], patience=PATIENCE, **login) as client:
        token = new_token()
        await client.send(game, c.JoinGame("Python"), token)
        async for view in client.views(game, token):
            if move := move_for(msgspec.json.decode(msgspec.json.encode(view))):
                await client.send(game, msgspec.convert(move, c.GameCommand), token)
        return {player.name: player.score for player in view.players}


async def test_a_browser_http_python_and_typescript_end_with_the_same_scores(
    up, http, browser, python_adapter, example
):
    game, start_when_full = await open_table(http, target_score=15)
    async with asyncio.TaskGroup() as table:
        typescript = table.create_task(in_typescript(example, game))
        others = [
            table.create_task(in_a_browser(browser, up.url, game)),
            table.create_task(over_http(http, game)),
            table.create_task(in_python(python_adapter, game)),
        ]
        await start_when_full()

    view = await http.get(f"/api/games/{game}")
    scores = scores_in(view)
    assert scores.keys() == {"Browser", "HTTP", "Python", "TypeScript"}
    assert (view["ending"], max(scores.values()) >= 15) == ("target_score", True)
    assert [json.loads(typescript.result()[-1]), *(seat.result() for seat in others)] == [
        scores
    ] * 4


async def test_the_typescript_example_plays_a_whole_game_by_itself(http, example):
    first, *_, last = await in_typescript(example)
    view = await http.get(f"/api/games/{first.split()[-1]}")
    assert view["ending"] in ("target_score", "last_card")
    assert json.loads(last) == scores_in(view)


def test_the_typescript_example_says_why_it_cannot_play(example):
    command, variables = example

    def complaint(game, **changed):
        options = {"capture_output": True, "text": True, "timeout": PATIENCE, "check": False}
        failed = subprocess.run([*command, game], env=variables | changed, **options)
        assert failed.returncode == 1
        return failed.stderr

    assert "no game" in complaint("0000-0000-0000")
    assert "12 letters and digits" in complaint("*")
    assert "credentials" in complaint("0" * 12, DIXIT_CREDENTIALS="typescript:wrong")


async def test_the_typescript_example_plays_again_what_the_host_has_lost(up, http, example):
    game, start_when_full = await open_table(http, target_score=3)
    async with connected(up.server) as nc, asyncio.TaskGroup() as table:
        client = Client.on(nc, "tests", patience=PATIENCE)
        party = Party(client, game, None)
        typescript = table.create_task(in_typescript(example, game))
        await eventually(lambda: has_players(party))
        for name in ("Ruby", "Dan", "Eva"):
            joined = await client.send(game, c.JoinGame(name))
            party.tokens[joined.player] = joined.token
        backup = await party.view()
        for lost in (True, False):
            await start_when_full()
            await party.reach("submit")
            if lost:
                await go_back(nc, party, backup)

        async def end():
            view = await party.view()
            await asyncio.gather(*map(party.move, party.tokens.keys() & view.awaited))
            return view.ending and view

        scores = {player.name: player.score for player in (await eventually(end)).players}
    assert json.loads(typescript.result()[-1]) == scores


async def has_players(party):
    return (await party.view()).players
