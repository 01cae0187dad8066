"""The test host, and on it the client's tournaments."""

import ast
import asyncio
import json
import re
from contextlib import aclosing
from pathlib import Path

import psutil
import pytest

from dixit_client import Client, Tournament
from dixit_client.testing import TestHost
from dixit_schemas.tournament_commands import EndTournament, NewEntrant
from dixit_schemas.tournament_setup import Setup

DOCS = (Path(__file__).parents[2] / "docs/client.md").read_text()


@pytest.fixture(scope="module")
def test_host():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DIXIT_NATS", "nats://127.0.0.1:1")
        with TestHost() as host:
            children = psutil.Process().children(recursive=True)
            ours = [child for child in children if str(host.data) in started_with(child)]
            yield host
    assert ours
    assert not host.data.exists()
    _, alive = psutil.wait_procs(ours, 10)
    assert [child for child in alive if child.status() != psutil.STATUS_ZOMBIE] == []


def started_with(process):
    try:
        return process.environ().get("DIXIT_DATA", "")
    except psutil.Error:
        return ""


def test_a_host_that_cannot_start_says_why():
    with pytest.raises(RuntimeError, match="No such option"), TestHost("--no-such-option"):
        pass


async def test_the_docs_tournament_is_played_to_its_end(test_host, capsys):
    source = re.search(r"## Tournaments\n\n```python\n(.*?)```", DOCS, re.DOTALL)[1]
    code = compile(source, "client.md", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
    async with test_host.client() as client:
        await eval(code, {"client": client})
    ranked = {line.split()[1] for line in capsys.readouterr().out.splitlines()}
    assert ranked == {"Eva", "Moth", "Quill", "Wick"}


async def test_each_table_reaches_the_channel_in_which_its_tournament_was_opened(test_host):
    async with Client.nats(test_host.nats) as client, aclosing(client.feed()) as feed:
        cup = await client.open_tournament("Cup", Setup(table_size=4, finish="none"), ref="#cup")
        # None of them is this adapter's user, or else the seat would bring the table.
        await cup.enter(NewEntrant(f"Bot {letter}", bot=True) for letter in "ABCDEFGH")
        await cup.start_round()
        tables = {}
        async for page in feed:
            if page.ref == "#cup" and page.game not in tables:
                tables[page.game] = await client.tournaments.table(await client.view(page.game))
            if len(tables) == 2:
                break
        assert tables == {row.game: (1, row.table) for row in (await cup.tables()).rows}

        async def phases():
            return [view.phase async for view in Tournament(client, cup.id).views()]

        following = asyncio.create_task(phases())
        await cup.send(EndTournament())
        assert (await following)[-1] == "ended"
    assert json.loads(test_host.run("verify", min(tables), "--json"))["verified"]


async def test_the_name_of_someone_who_has_left_the_lobby_can_be_found(test_host):
    async with test_host.client() as client:
        game = (await client.open_table()).game
        await (await client.join(game, "Eva")).leave()
        await client.join(game, "Dan")
        assert (await client.history(game))[-2].name == "Eva"
        assert await client.names(game) == {"p1": "Eva", "p2": "Dan"}
