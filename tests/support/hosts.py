"""Real hosts, as separate processes."""

import json
import os
import signal
import subprocess
from tempfile import TemporaryFile

from dixit_cli.supervisor.folder import Folder
from dixit_cli.supervisor.ports import free_port
from infra.bench.rig import is_ready
from tests.support.forking import Forked
from tests.support.waiting import PATIENCE, until

CORE = ("game", "deck", "scoring", "gateway")


def environment(**more):
    """Nothing that would point a test at the developer's own host."""
    kept = {
        k: v for k, v in os.environ.items() if not k.startswith("DIXIT_") or k.endswith("SERVER")
    }
    return (
        kept
        | {"DIXIT_RATE_LIMIT": "off", "DIXIT_BOT_MODEL": "off"}
        | {name: str(value) for name, value in more.items()}
    )


def dixit_host(*arguments, input=None, **variables):
    """Run one command to its end."""
    with TemporaryFile("w+") as given, TemporaryFile("w+") as out, TemporaryFile("w+") as err:
        given.write(input or "")
        given.seek(0)
        streams = (stream.fileno() for stream in (err, out, given))
        process = Forked(arguments, environment(**variables), *streams)
        code = process.wait(2 * PATIENCE)
        process.kill()
        assert code is not None, f"{arguments} did not end"
        for stream in out, err:
            stream.seek(0)
        return subprocess.CompletedProcess(arguments, code, out.read(), err.read())


async def held_by_each(nc, service, instances):
    """How many games or tournaments each instance has in memory."""
    inbox, held = await nc.subscribe(nc.new_inbox()), {}
    while len(held) < instances:
        await nc.publish(f"dixit.api.tests.health.{service}", reply=inbox.subject)
        # An empty answer says that no instance listens yet.
        if answer := (await inbox.next_msg(PATIENCE)).data:
            health = json.loads(answer)
            held[health["instance"]] = health["games"]
    return list(held.values())


class Stack:
    """Services that run on a given NATS with nothing to restart them, so that tests can."""

    def __init__(self, nats, folder, services=CORE, **variables):
        self.nats = nats
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.variables = {"DIXIT_NATS": nats.url, "DIXIT_DATA": folder, "DIXIT_FSYNC": "off"}
        self.variables |= variables
        self.processes = {}
        for name in services:
            self.start(name)

    def start(self, name, label=None):
        """`label` names a second instance. Services with spaces between them share a process."""
        arguments = ["serve", *name.split(), "--port", str(self.port)]
        self.processes[label or name] = Forked(arguments, environment(**self.variables))

    def wait_until_ready(self):
        until(lambda: is_ready(self.url), "the host")
        return self

    def kill(self, name):
        process = self.processes.pop(name)
        process.kill()
        process.wait()

    def run(self, *arguments, **options):
        """A dixit-host command against this host."""
        return dixit_host(*arguments, **self.variables | options)

    def close(self):
        for name in list(self.processes):
            self.kill(name)


class Up:
    """`dixit-host up`, with its embedded NATS. Use it as a context manager."""

    def __init__(self, folder, *arguments, launch=Forked, **variables):
        self._launch = launch
        self.folder = folder
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.variables = {"DIXIT_DATA": folder} | variables
        self._arguments = ["up", "--port", self.port, *arguments]

    def start(self):
        self.process = self._launch(self._arguments, environment(**self.variables))
        until(lambda: self.process.poll() is not None or is_ready(self.url), "dixit-host up")
        assert self.process.poll() is None
        return self

    def stop(self, how=signal.SIGTERM):
        self.process.send_signal(how)
        return self.process.wait(PATIENCE)

    @property
    def server(self):
        return Folder(self.folder).running().server

    def run(self, *arguments, **options):
        return dixit_host(*arguments, **self.variables | options)

    __enter__ = start

    def __exit__(self, *_):
        self.stop()
