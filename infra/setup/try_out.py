"""Plays a game on the installed dixit-host, and does one thing with each of its libraries."""

import asyncio
import os
import subprocess
import sys
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

import aiohttp
from PIL import Image

from dixit_bots import loading
from dixit_bots.settings import DEFAULT_MODEL
from dixit_cli.main import main as commands
from dixit_cli.supervisor.ports import free_port
from dixit_client import Client, new_token
from dixit_deck.library.pictures import as_card
from dixit_schemas import commands as c
from dixit_schemas.rules import RuleChoices
from dixit_tournament.files.spreadsheet import write_table

DIXIT_HOST = [sys.executable, "-m", "dixit_cli"]


async def play(url: str) -> str:
    async with Client.http(url) as client, aiohttp.ClientSession(url) as http:
        owner = new_token()
        game = (await client.create(c.CreateGame(RuleChoices(target_score=5)), owner)).game
        for command in (*[c.AddBot()] * 4, c.StartGame()):
            await client.send(game, command, owner)
        async with http.ws_connect(f"/api/games/{game}/socket") as ws:
            await ws.send_json({"type": "Hello"})
            while not (view := (await ws.receive_json())["view"])["winners"]:
                pass
        card = (await client.deck()).cards[0].id
        roster = write_table(["Name"], [[name] for name in ("Émile", "Ann", "Bo", "Zoe")], "xlsx")
        for method, path, body in (
            ("GET", "/api/openapi.json", None),
            ("GET", f"/api/games/{game}/record", None),
            ("GET", f"/api/decks/{view['deck']}/sheet?cards={card}", None),
            ("POST", "/qr", url),
            ("POST", "/t/preview?filename=roster.xlsx", roster),
        ):
            async with http.request(method, path, data=body) as response:
                assert response.ok, f"{path}: {await response.text()}"
    return game


def use_the_rest() -> None:
    for name in commands.list_commands(None):
        commands.get_command(None, name)
    Image.new("RGB", (20, 30)).save(picture := BytesIO(), "JPEG")
    assert as_card(picture)
    assert loading.reader(DEFAULT_MODEL).hear("A long way home").any()


def main() -> None:
    with TemporaryDirectory() as folder, Path(folder, "log").open("w+") as log:
        environment = os.environ | {"DIXIT_BOT_PACE": "0", "DIXIT_BOT_MODEL": "off"}
        environment |= {"DIXIT_DATA": f"{folder}/data", "DIXIT_NATS": ""}
        port = free_port()
        up = [*DIXIT_HOST, "up", "--port", str(port)]
        with subprocess.Popen(up, env=environment, stdout=subprocess.PIPE, stderr=log) as host:
            try:
                use_the_rest()
                assert host.stdout.readline(), "the host did not start"
                game = asyncio.run(asyncio.wait_for(play(f"http://127.0.0.1:{port}"), 180))
                for arguments in (["verify", game], ["adapter", "add", "trial"]):
                    command = [*DIXIT_HOST, *arguments]
                    subprocess.run(command, env=environment, stdout=subprocess.DEVNULL, check=True)
            finally:
                host.terminate()
                host.wait()
                print(said := Path(log.name).read_text(), end="", file=sys.stderr)
        assert "Traceback" not in said
    print("A game was played and verified.")


if __name__ == "__main__":
    main()
