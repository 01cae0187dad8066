"""The files in infra/, as shipped but for ports and paths: the unit's command behind the proxy."""

import asyncio
import os
import re
import shlex
import shutil
import socket
import ssl
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import aiohttp
import pytest

from dixit_bus.jetstream.server import connected
from dixit_cli.commands.serve import SERVICES
from dixit_cli.supervisor.ports import free_port
from dixit_client import new_token
from tests.operator.hosts import scrape
from tests.support.hosts import Up
from tests.support.waiting import PATIENCE, eventually, until

INFRA = Path(__file__).parents[2] / "infra"
UNIT = (INFRA / "systemd" / "dixit-host.service").read_text()
SITE = (INFRA / "proxy" / "dixit-host.conf").read_text()
PROGRAM = "/opt/dixit-host/bin/dixit-host"


def program(name):
    found = shutil.which(name, path=os.pathsep.join([os.environ["PATH"], "/usr/sbin"]))
    assert found, f"these tests need {name}"
    return found


def swapped(text, changes):
    for old, new in changes.items():
        assert old in text, old
        text = text.replace(old, str(new))
    return text


def listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.fixture(scope="module")
def deployed(tmp_path_factory):
    folder, metrics = tmp_path_factory.mktemp("deployed"), free_port()
    line = re.search("^ExecStart=(.*)", UNIT.replace("\\\n", ""), re.MULTILINE)[1]
    arguments = swapped(line, {f"{PROGRAM} up --port 8000": "", "9464": metrics})
    with Up(folder / "data", *shlex.split(arguments), DIXIT_RATE_LIMIT="on") as host:
        host.metrics = f"http://127.0.0.1:{metrics}"
        until(lambda: listens(metrics), "the metrics port")
        yield host


@pytest.fixture
def proxy(deployed, tmp_path):
    make_certificate = "req -x509 -newkey ed25519 -nodes -keyout privkey.pem -out fullchain.pem"
    name = "-subj /CN=dixit.example -addext subjectAltName=IP:127.0.0.1"
    command = [program("openssl"), *make_certificate.split(), *name.split()]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    plain, secure = free_port(), free_port()
    site = swapped(
        SITE,
        {
            "127.0.0.1:8000": f"127.0.0.1:{deployed.port}",
            "listen 80;": f"listen 127.0.0.1:{plain};",
            "listen 443 ssl;": f"listen 127.0.0.1:{secure} ssl;",
            "listen [::]:80;": "",
            "listen [::]:443 ssl;": "",
            "/etc/letsencrypt/live/dixit.example": tmp_path,
            "/var/log/nginx": tmp_path,
            "/var/www/html": tmp_path,
        },
    )
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    scratch = "".join(f"{kind}_temp_path {kind};" for kind in kinds)
    alone = "daemon off; master_process off; pid nginx.pid; events {}"
    (tmp_path / "nginx.conf").write_text(f"{alone} http {{ access_log off; {scratch}\n{site}}}")
    nginx = subprocess.Popen([program("nginx"), "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"])
    try:
        until(lambda: nginx.poll() is not None or listens(secure), "nginx")
        assert nginx.poll() is None
        trust = ssl.create_default_context(cafile=tmp_path / "fullchain.pem")
        yield SimpleNamespace(plain=plain, url=f"https://127.0.0.1:{secure}", trust=trust)
    finally:
        nginx.kill()
        nginx.wait()


async def play_by_socket(http, game, token, me):
    async with http.ws_connect(f"/api/games/{game}/socket") as ws:
        await ws.send_json({"type": "Hello", "token": token})
        sent = set()
        async for message in ws:
            news = message.json()
            if news["type"] == "Reply":
                assert news["reply"]["type"] == "Accepted", news
            if news["type"] != "Update":
                continue
            view = news["view"]
            if view["phase"] == "ended":
                return view["winners"]
            turn = f"{view['phase']} {view['round']}"
            if me in view["awaited"] and turn not in sent:
                sent.add(turn)
                command = {"id": turn, "round": view["round"]} | move_for(view)
                await ws.send_json({"type": "Send", "command": command})
    raise AssertionError("the socket closed before the game's end")


def move_for(view):
    if view["phase"] == "clue":
        return {"type": "GiveClue", "card": view["hand"][0], "clue": "through the proxy"}
    if view["phase"] == "submit":
        return {"type": "SubmitCard", "card": view["hand"][0]}
    return {"type": "CastVote", "card": next(c for c in view["table"] if c not in view["played"])}


async def test_a_whole_game_is_played_through_the_proxy_over_tls_and_websockets(proxy):
    connector = aiohttp.TCPConnector(ssl=proxy.trust)
    async with aiohttp.ClientSession(proxy.url, connector=connector) as http:

        async def post(path, token, **command):
            headers = {"Authorization": f"Bearer {token}"}
            return await (await http.post(path, json=command, headers=headers)).json()

        owner, seats = new_token(), {}
        game = (await post("/api/games", owner, type="CreateGame", rules={"target_score": 6}))[
            "game"
        ]
        commands = f"/api/games/{game}/commands"
        for name in "Dan", "Ruby", "Chris", "Kevin":
            token = new_token()
            seats[token] = (await post(commands, token, type="JoinGame", name=name))["player"]
        await post(commands, owner, type="StartGame")
        playing = asyncio.gather(*(play_by_socket(http, game, *seat) for seat in seats.items()))
        winners = await asyncio.wait_for(playing, PATIENCE)
        assert winners[0] and winners == winners[:1] * 4

        page = await http.get("/")
        assert page.status == 200 and "Strict-Transport-Security" in page.headers
        assert (await (await http.get("/site")).json())["url"] == "https://dixit.example"
        assert (await post(commands, owner, type="x" * 2_000_000))["code"] == "too_large"
        assert (await http.get("/metrics")).status == 404

    async with aiohttp.ClientSession() as http:
        moved = await http.get(f"http://127.0.0.1:{proxy.plain}/g/{game}", allow_redirects=False)
        assert moved.headers["Location"] == f"https://dixit.example/g/{game}"


async def test_the_proxy_serves_a_certificates_challenge_and_logs_no_games_id(proxy, tmp_path):
    (challenges := tmp_path / ".well-known" / "acme-challenge").mkdir(parents=True)
    (challenges / "token").write_text("proof")
    async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(ssl=proxy.trust)) as http:
        url = f"http://127.0.0.1:{proxy.plain}/.well-known/acme-challenge/token"
        assert await (await http.get(url, allow_redirects=False)).text() == "proof"
        too_large = {"Content-Length": str(10**9)}
        refused = await http.post(f"{proxy.url}/api/games/7KQ2M9XW4TBD/chat", headers=too_large)
        assert refused.status == 413
    assert "7KQ2M9XW4TBD" not in (tmp_path / "error.log").read_text()


async def test_one_port_reports_on_every_service_and_fails_when_the_log_is_gone(deployed):
    async def health(status):
        async with aiohttp.ClientSession() as http:
            response = await http.get(f"{deployed.metrics}/healthz")
            return response.status == status and await response.json()

    await eventually(lambda: health(200), "a healthy host")
    series = scrape(deployed.metrics)
    assert all(series[f'dixit_healthy{{service="{name}"}}'] == 1 for name in SERVICES)

    async with connected(deployed.server) as nc:
        await nc.jetstream().delete_stream("DIXIT_GAMES")
    assert set((await health(503))["problems"]) == {"game", "deck", "scoring"}
    assert scrape(deployed.metrics)['dixit_healthy{service="scoring"}'] == 0


@pytest.mark.skipif(sys.platform != "linux", reason="systemd exists only on Linux")
def test_systemd_finds_no_fault_in_the_unit(tmp_path):
    (unit := tmp_path / "dixit-host.service").write_text(swapped(UNIT, {PROGRAM: sys.executable}))
    command = [program("systemd-analyze"), "verify", unit]
    verified = subprocess.run(command, capture_output=True, text=True, check=False)
    # An unknown key is only a warning, and other units on the machine may have their own.
    assert verified.returncode == 0 and "dixit-host" not in verified.stdout + verified.stderr


def test_the_embedded_server_syncs_with_no_option_set(deployed):
    assert '"sync_interval": "always"' in (deployed.folder / "nats-server.conf").read_text()
