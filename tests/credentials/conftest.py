import json
import os
import shutil
import signal
import subprocess
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import pytest

from dixit_bus.jetstream.server import Server
from dixit_cli.supervisor import embedded
from dixit_cli.supervisor.folder import Folder
from dixit_cli.supervisor.nats_program import find_program
from dixit_cli.supervisor.ports import free_port
from tests.support.hosts import Stack, Up
from tests.support.waiting import until

INFRA = Path(__file__).parents[2] / "infra" / "nats"
ADAPTERS = {"ours": (), "theirs": (), "wall": ("--all-games",)}


def added(host, name, *flags):
    done = host.run("adapter", "add", name, "--json", *flags)
    assert done.returncode == 0, done.stderr
    made = json.loads(done.stdout)
    url = made["nats"].replace("://", f"://{made['credentials']}@")
    return SimpleNamespace(**made, url=url)


@pytest.fixture(scope="session")
def up(tmp_path_factory):
    """`dixit-host up`. One adapter is added before it starts, and the others while it runs."""
    up = Up(tmp_path_factory.mktemp("up"), DIXIT_BOT_MODEL="off", DIXIT_BOT_PACE=0)
    early = added(up, "ours")
    with up:
        up.add = lambda *arguments: added(up, *arguments)
        up.adapters = {
            "ours": early,
            "theirs": up.add("theirs"),
            "wall": up.add("wall", "--all-games"),
        }
        up.bots = embedded.server_for_bots(Folder(up.folder), up.server).url
        yield up


@pytest.fixture(scope="session")
def operators_own(tmp_path_factory):
    """The files of infra/nats/, used as they say."""
    folder, port = tmp_path_factory.mktemp("own"), free_port()
    shutil.copytree(INFRA, folder, dirs_exist_ok=True)
    variables = {
        "DIXIT_NATS_STORE": str(folder),
        "DIXIT_HOST_PASSWORD": "h0123abc",
        "DIXIT_BOTS_PASSWORD": "b4567def",
    }
    log = folder / "log"
    command = [find_program()[0], "-c", folder / "nats-server.conf", "-p", str(port)]
    process = subprocess.Popen([*command, "-l", log], env=os.environ | variables)
    try:
        until(lambda: process.poll() or (log.exists() and "Server is ready" in log.read_text()))
        assert process.poll() is None
        server = Server(f"nats://dixit_host:h0123abc@127.0.0.1:{port}")
        with closing(Stack(server, folder, services=("game", "deck", "scoring", "gateway"))) as own:
            own.server, own.bots = server, f"nats://bots:b4567def@127.0.0.1:{port}"
            own.adapters = {name: added(own, name, *flags) for name, flags in ADAPTERS.items()}
            with (folder / "adapters.conf").open("a") as accounts:
                for adapter in own.adapters.values():
                    print(adapter.nats_account, file=accounts)
            for done in (1, 2):
                process.send_signal(signal.SIGHUP)
                until(lambda n=done: log.read_text().count("Reloaded server configuration") == n)
            yield own.wait_until_ready()
    finally:
        process.kill()
        process.wait()


@pytest.fixture(params=["up", "operators_own"])
def guarded(request):
    """A host with the accounts, on either kind of server."""
    return request.getfixturevalue(request.param)
