import os
import signal
import socket
import stat
import subprocess
from collections import namedtuple
from contextlib import closing

import pytest

from dixit_bus.errors import SetupError
from dixit_bus.jetstream.server import connected
from dixit_cli.supervisor import folder
from dixit_cli.supervisor.ports import free_port
from dixit_client import Client
from infra.bench.rig import DIXIT_HOST
from tests.support.hosts import Up, dixit_host, is_ready
from tests.support.nats import LocalNats
from tests.support.party import Party
from tests.support.waiting import PATIENCE, until

Process = namedtuple("Process", "pid parent group command")


def processes():
    listing = ["ps", "-A", "-ww", "-o", "pid=,ppid=,pgid=,stat=,args="]
    rows = [
        line.split(None, 4) for line in subprocess.check_output(listing, text=True).splitlines()
    ]
    return [Process(*map(int, row[:3]), row[-1]) for row in rows if not row[3].startswith("Z")]


def children(up):
    return [process for process in processes() if process.parent == up.process.pid]


def still_there(earlier):
    groups = {process.group for process in earlier}
    return [process for process in processes() if process.group in groups]


def as_from_a_shell(arguments, variables):
    return subprocess.Popen([*DIXIT_HOST, *map(str, arguments)], env=variables)


def one_line(result):
    assert result.returncode == 1
    (line,) = result.stderr.splitlines()
    return line


async def test_up_restarts_what_dies_leaves_no_orphan_and_keeps_its_games(tmp_path):
    with Up(tmp_path / "my games, é", launch=as_from_a_shell) as up:
        assert stat.S_IMODE(up.folder.stat().st_mode) == 0o700
        password = up.server.url.split(":")[2].partition("@")[0]
        assert not any(password in child.command for child in children(up))
        assert "is in use" in one_line(up.run("up", "--port", free_port()))

        async with connected(up.server) as nc:
            party = await Party.seat(Client.on(nc, "tests", patience=PATIENCE), target_score=10)
            for round, victim in enumerate(("deck scoring", "nats-server"), 1):
                await party.play_until("vote", round)
                (child,) = [child for child in children(up) if victim in child.command]
                os.kill(child.pid, signal.SIGKILL)
            await party.play_until("submit", 3)

            family = children(up)
            up.stop(signal.SIGKILL)
            until(lambda: not still_there(family), "the orphans to end")
            up.start()
            assert (await party.finish()).ending == "target_score"

        family = children(up)
        assert up.stop(signal.SIGINT) == 0
        until(lambda: not still_there(family), "everything to stop")


def test_up_uses_the_operators_own_nats_with_credentials_and_tls(tmp_path):
    cert, key = tmp_path / "cert.pem", tmp_path / "key.pem"
    request = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=nats -addext"
    options = ["subjectAltName=IP:127.0.0.1", "-out", cert, "-keyout", key]
    subprocess.run([*request.split(), *options], check=True, capture_output=True)
    secured = ("--user", "op", "--pass", "s3cret", "--tls", "--tlscert", cert, "--tlskey", key)
    with closing(LocalNats(tmp_path / "nats", *secured)) as nats:
        address = f"127.0.0.1:{nats.port}"
        wrong = ("--nats", f"tls://op:wrong@{address}", "--nats-ca", cert, "--port", free_port())
        line = one_line(dixit_host("up", *wrong, DIXIT_DATA=tmp_path / "data"))
        assert "Authorization Violation" in line
        assert "wrong" not in line
        with Up(
            tmp_path / "data", "--nats-ca", cert, DIXIT_NATS=f"tls://op:s3cret@{address}"
        ) as up:
            assert is_ready(up.url)
            assert not any("nats-server" in child.command for child in children(up))


def test_a_taken_port_gets_one_line(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = dixit_host("up", "--port", taken.getsockname()[1], DIXIT_DATA=tmp_path)
    assert "is taken" in one_line(result)
    assert "--port" in result.stderr


@pytest.mark.parametrize(
    ("version", "advice"), [(None, "is no program"), ("2.9.10", "cannot sync")]
)
def test_a_missing_or_too_old_server_gets_one_line(tmp_path, version, advice):
    program = tmp_path / "nats-server"
    if version:
        program.write_text(f"#!/bin/sh\necho nats-server: v{version}\n")
        program.chmod(0o755)
    result = dixit_host("up", "--port", free_port(), DIXIT_DATA=tmp_path, DIXIT_NATS_SERVER=program)
    assert advice in one_line(result)


def test_a_nearly_full_disk_gets_one_line(tmp_path, monkeypatch):
    monkeypatch.setattr(folder, "LEAST_FREE_BYTES", 2**62)
    with pytest.raises(SetupError, match=r"is full .* Free some space"):
        folder.Folder(tmp_path).check_space()


def test_a_service_with_no_host_to_join_says_how_to_start_one(tmp_path):
    (tmp_path / "running.json").touch()
    assert "dixit-host up" in one_line(dixit_host("serve", "game", DIXIT_DATA=tmp_path))


def test_root_makes_no_file_in_another_users_folder(tmp_path, monkeypatch):
    (lock := tmp_path / "lock").touch()
    os.chown(lock, os.getuid() or 1000, -1)
    monkeypatch.setattr(os, "getuid", lambda: 0)
    theirs = folder.Folder(tmp_path)
    with pytest.raises(SetupError, match="sudo -u"), theirs.locked():
        pass
    with pytest.raises(SetupError, match="sudo -u"):
        theirs.write("token", b"secret")
    assert list(tmp_path.iterdir()) == [lock]


def test_a_folder_made_by_mkdir_becomes_private_unless_others_share_it(tmp_path):
    for made in "own", "shared", "shared/website", "shared/jetstream":
        (tmp_path / made).mkdir()
        (tmp_path / made).chmod(0o755)
    for name in "own", "shared":
        with folder.Folder(tmp_path / name).locked():
            pass
    modes = [(tmp_path / name).stat().st_mode for name in ("own", "shared", "shared/jetstream")]
    assert list(map(stat.S_IMODE, modes)) == [0o700, 0o755, 0o700]
