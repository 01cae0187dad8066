"""One host, as its operator leaves it alone: with a webhook, metrics and backups."""

import asyncio
import json
import os
import re
import signal
import subprocess
from contextlib import closing
from datetime import timedelta
from pathlib import Path

import aiohttp
import psutil
import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer

from dixit_bus.clock import now
from dixit_bus.jetstream.server import Server, connected
from dixit_cli.supervisor.ports import free_port
from dixit_client import Client, RefusedError
from dixit_game import referee
from dixit_operator.backup.rotation import Rotation
from dixit_schemas import commands as c
from tests.operator.hosts import scrape
from tests.support.command import Command
from tests.support.hosts import Stack, Up
from tests.support.party import Party
from tests.support.waiting import PATIENCE, eventually, until

MONITORING = Path(__file__).parents[3] / "infra/monitoring"


@pytest.fixture(scope="module")
def up(tmp_path_factory):
    folder, port, hook = tmp_path_factory.mktemp("kept"), free_port(), free_port()
    (backups := folder / "backups").mkdir()
    options = "--metrics-port", port, "--backup-to", backups
    with Up(folder / "data", *options, DIXIT_WEBHOOK=f"http://127.0.0.1:{hook}/s3cret") as up:
        up.metrics, up.hook, up.backups = f"http://127.0.0.1:{port}", hook, backups
        until(lambda: any(backups.glob("*.gz")), "the first backup")
        until(lambda: "dixit_backup_timestamp_seconds" in scrape(up.metrics), "its note")
        until(lambda: len(psutil.Process(up.process.pid).children()) == 3, "its end")
        yield up


def verdicts(result):
    return [(one["about"], one["verdict"]) for one in json.loads(result.stdout)["findings"]]


async def test_a_frozen_service_is_announced_and_so_is_its_return(up):
    heard, refused = [], []

    async def hook(request):
        if not refused:
            refused.append(True)
            raise web.HTTPBadGateway
        heard.append(await request.json())
        return web.Response()

    app = web.Application()
    app.router.add_post("/s3cret", hook)
    children = psutil.Process(up.process.pid).children()
    pythons = [child for child in children if "nats" not in child.name()]
    [tables] = [p for p in pythons if up.port in {n.laddr.port for n in p.net_connections()}]

    def said(over):
        return [m["text"] for m in heard if (m["trouble"], m["over"]) == ("service:scoring", over)]

    async with TestServer(app, port=up.hook):
        os.kill(tables.pid, signal.SIGSTOP)
        try:
            [text] = await eventually(lambda: said(over=False))
        finally:
            os.kill(tables.pid, signal.SIGCONT)
        assert text.endswith("The scoring service does not answer.")
        assert len(await eventually(lambda: said(over=True))) == len(said(over=False)) == 1
    assert not any(message["trouble"] == "service:tournament" for message in heard)


def test_a_scheduled_backup_can_be_restored_and_shows_in_status(up):
    [made] = up.backups.iterdir()
    assert up.run("restore", made, "--check").returncode == 0
    assert re.search(r"Last backup: .* ago", up.run("status").stdout)


async def test_backups_make_way_only_for_later_whole_ones_of_the_same_store(up, tmp_path):
    async with connected(up.server) as nc:
        rotation = await Rotation.of(nc, tmp_path)
    days = [now() - timedelta(days=n) for n in (3, 2, 1)]
    own = [rotation.path_for(day) for day in days]
    others = [Rotation(tmp_path, "0" * 8).path_for(days[0]), tmp_path / "friday.dixit.gz"]
    for path in (*own, *others):
        path.touch()
    assert rotation.thin_out(Path(f"{own[-1]}.incomplete"), keep=1) == []

    made = await Command(**up.variables).json("backup", tmp_path, "--keep", 2)
    assert set(tmp_path.iterdir()) == {*others, own[-1], Path(made["file"])}
    assert rotation.latest() > days[-1]


async def test_the_doctor_finds_nothing_wrong_but_a_proxy_that_drops_sockets(up):
    doctor = Command(**up.variables)
    found = verdicts(await doctor("doctor", "--json", code=None))
    assert {("Server", "good"), ("Services", "good"), ("Backups", "good")} < set(found)
    assert ("Address", "good") in found and ("Address", "fault") not in found

    async def pass_on(request):
        async with aiohttp.request("GET", up.url + request.path) as response:
            return web.Response(status=response.status, body=await response.read())

    app = web.Application()
    app.router.add_get("/{path:.*}", pass_on)
    async with TestServer(app) as proxy:
        url = proxy.make_url("")
        result = await doctor("doctor", "--url", url, code=1)
    assert "takes no WebSocket" in result.stdout and "Upgrade" in result.stdout
    assert "cannot be reached" in (await doctor("doctor", "--url", url, code=1)).stdout


async def test_the_doctor_names_a_server_that_does_not_sync_and_a_host_that_is_not_there(
    operator, offline
):
    result = await operator("doctor", code=1)
    assert "sync_interval: always" in result.stdout and "There has been none" in result.stdout
    assert ("Server", "fault") in verdicts(await offline("doctor", "--json", code=1))


async def test_a_game_that_waits_for_scoring_is_counted_and_listed_as_stuck(
    nats, bare, tmp_path, monkeypatch
):
    monkeypatch.setattr(referee, "OVERDUE", timedelta())
    with closing(Stack(nats, tmp_path, ["game deck gateway"])) as stack:
        async with connected(Server(nats.url)) as nc:
            client = Client.on(nc, "tests", patience=PATIENCE)
            waiting, _ = await Party.seat(client), await Party.seat(client)
            for voter in (await waiting.play_until("vote")).awaited:
                await waiting.move(voter)
            [found] = (await bare.json("games", "--stuck", code=1))["games"]
            assert (found["game"], found["problems"]) == (
                waiting.game,
                ["The scoring service does not answer."],
            )
            watcher = referee.Referee(nc)
            watcher.idle_seconds = 0.05
            stack.kill("game deck gateway")
            async with watcher.running():
                await eventually(lambda: watcher.stuck == 1)
                stack.start("scoring deck")
                await eventually(lambda: watcher.stuck == 0)


def test_each_alert_is_silent_and_then_fires():
    tested = ["promtool", "test", "rules", MONITORING / "alerts.test.yml"]
    result = subprocess.run(tested, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stdout + result.stderr
    alerts = re.findall(r"alert: (\w+)", (MONITORING / "alerts.yml").read_text())
    assert set(alerts) == set(re.findall(r"alertname: (\w+)", tested[-1].read_text()))


async def test_the_alerts_and_the_dashboard_ask_only_for_metrics_that_exist(up, tmp_path):
    async with Client.http(up.url) as client:
        with pytest.raises(RefusedError):
            await client.send((await client.open_table()).game, c.StartGame(), "x" * 22)
    served = {series.partition("{")[0] for series in await asyncio.to_thread(scrape, up.metrics)}
    panels = json.loads((MONITORING / "dashboard.json").read_text())["panels"]
    queries = [target["expr"] for panel in panels for target in panel["targets"]]
    asked = " ".join([*queries, (MONITORING / "alerts.yml").read_text()])
    assert set(re.findall(r"\b(?:dixit|process)_\w+", asked)) <= served

    rules = [{"record": "panel", "expr": q.replace("$__rate_interval", "5m")} for q in queries]
    (file := tmp_path / "panels.yml").write_text(
        json.dumps({"groups": [{"name": "g", "rules": rules}]})
    )
    subprocess.run(["promtool", "check", "rules", "--lint=none", file], check=True)
