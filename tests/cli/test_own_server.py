"""What the host asks of a NATS server that is named with --nats."""

import os
import subprocess
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

from dixit_bus.errors import SetupError
from dixit_bus.jetstream.server import Server, connected
from dixit_bus.store import layout
from dixit_cli.supervisor.nats_program import find_program
from dixit_cli.supervisor.own_server import check_syncing
from dixit_cli.supervisor.ports import free_port
from tests.support.hosts import Stack, dixit_host, held_by_each
from tests.support.nats import LocalNats
from tests.support.waiting import until

SAMPLE = Path(__file__).parents[2] / "infra" / "nats" / "nats-server.conf"


@contextmanager
def sample_server(folder, without=None):
    config, log, port = SAMPLE.read_text(), folder / "log", free_port()
    assert without is None or without in config
    (folder / "nats.conf").write_text(config.replace(without, "") if without else config)
    (folder / "adapters.conf").touch()
    variables = {"DIXIT_NATS_STORE": str(folder)}
    variables |= {"DIXIT_HOST_PASSWORD": "secret", "DIXIT_BOTS_PASSWORD": "other"}
    command = [find_program().path, "-c", folder / "nats.conf", "-p", str(port), "-l", log]
    with subprocess.Popen(command, env=os.environ | variables) as process:
        try:
            until(lambda: process.poll() or (log.exists() and "is ready" in log.read_text()))
            yield Server(f"nats://dixit_host:secret@127.0.0.1:{port}")
        finally:
            process.kill()


async def test_the_sample_configuration_syncs_and_tells_the_host_so(tmp_path):
    with sample_server(tmp_path) as server:
        async with connected(server) as nc:
            assert await check_syncing(nc, server) is None


@pytest.mark.parametrize("command", [["up"], ["serve", "game"]])
def test_one_node_that_does_not_sync_is_refused_with_the_line_to_add(tmp_path, command):
    with sample_server(tmp_path, without="sync_interval: always") as server:
        variables = {"DIXIT_NATS": server.url, "DIXIT_DATA": tmp_path / "data"}
        refused = dixit_host(*command, "--port", free_port(), **variables)
    assert refused.returncode == 1
    assert "Put `sync_interval: always`" in refused.stderr and "--no-fsync" in refused.stderr


async def test_a_stream_that_opts_out_of_syncing_is_refused(tmp_path):
    with sample_server(tmp_path) as server:
        async with connected(server) as nc:
            config = b'{"name": "DIXIT_GAMES", "persist_mode": "async"}'
            await nc.request(f"$JS.API.STREAM.CREATE.{layout.GAMES}", config, 10)
            with pytest.raises(SetupError, match=r"DIXIT_GAMES .* `persist_mode: async`"):
                await check_syncing(nc, server)


async def test_a_server_that_does_not_tell_gets_a_warning(nats):
    async with connected(server := Server(nats.url)) as nc:
        assert "does not tell" in await check_syncing(nc, server)


@pytest.mark.parametrize(
    ("url", "shown", "login"),
    [
        ("a:1,b:2", "a:1,b:2", {"token": None}),
        ("nats://to/k,en@a", "a", {"token": "to/k,en"}),
        ("tls://me:p/a?s#s@a:1", "a:1", {"user": "me", "password": "p/a?s#s"}),
        ("nats://me:1,p@s:s@[::1]:1", "[::1]:1", {"user": "me", "password": "1,p@s:s"}),
        ("nats://me:p/s@a,nats://me:p/s@b", "a,b", {"user": "me", "password": "p/s"}),
        ("me:p/s@a,me:p/s@b", "a,b", {"user": "me", "password": "p/s"}),
        ("nats://a,nats://me:pass@b", "a,b", {"user": "me", "password": "pass"}),
    ],
)
def test_no_part_of_a_password_is_taken_for_the_address(url, shown, login):
    assert (Server(url).shown, Server(url).login) == (shown, login)


async def test_a_password_with_a_slash_works_and_is_in_no_message(tmp_path, capfd):
    with closing(LocalNats(tmp_path / "nats", "--user", "op", "--pass", "left/right")) as nats:
        url = f"nats://op:left/right@127.0.0.1:{nats.port}"
        with closing(Stack(nats, tmp_path, ["scoring"], DIXIT_NATS=url, DIXIT_LOG_LEVEL="debug")):
            async with connected(Server(url)) as nc:
                assert await held_by_each(nc, "scoring", 1) == [0]
    failed = dixit_host("status", DIXIT_NATS=url, DIXIT_DATA=tmp_path)
    assert f"Cannot reach NATS at 127.0.0.1:{nats.port}" in failed.stderr
    said = "".join([*capfd.readouterr(), failed.stderr])
    assert "left/" not in said and "op:left" not in said and "/right" not in said
