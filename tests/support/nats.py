"""A real NATS server: in a container where an engine answers, else the local program.

DIXIT_TEST_NATS=container or local insists on one way, and DIXIT_TEST_NATS_IMAGE names the image.
"""

import functools
import os
import socket
import subprocess

from dixit_cli.supervisor.nats_program import find_program
from dixit_cli.supervisor.ports import free_port
from tests.support.waiting import until

IMAGE = os.environ.get("DIXIT_TEST_NATS_IMAGE", "nats:2.15")


@functools.cache
def uses_containers():
    if way := os.environ.get("DIXIT_TEST_NATS"):
        return {"container": True, "local": False}[way]
    if os.environ.get("DIXIT_NATS_SERVER"):
        return False
    from testcontainers.core.docker_client import DockerClient

    try:
        return DockerClient(timeout=2).client.ping()
    except Exception:
        return False


def describe():
    if uses_containers():
        return f"NATS: a container of {IMAGE}"
    program, version = find_program()
    return f"NATS: {program} {'.'.join(map(str, version))}"


def start_nats(folder):
    return ContainerNats() if uses_containers() else LocalNats(folder)


class Nats:
    """`kill` is kill -9. `start` brings the same data back on the same port."""

    host = "127.0.0.1"

    @property
    def url(self):
        return f"nats://{self.host}:{self.port}"

    def _greets(self):
        try:
            with socket.create_connection((self.host, self.port), 1) as connection:
                return connection.recv(4) == b"INFO"
        except OSError:
            return False


class LocalNats(Nats):
    def __init__(self, folder, *arguments):
        self.port = free_port()
        self._command = [find_program()[0], "-js", "-sd", folder, "-a", self.host, "-p", self.port]
        self._command += arguments
        self.start()

    def start(self):
        self.process = subprocess.Popen(list(map(str, self._command)), stderr=subprocess.DEVNULL)
        until(self._greets, "nats-server")

    def kill(self):
        self.process.kill()
        self.process.wait()

    close = kill


class ContainerNats(Nats):
    def __init__(self):
        from testcontainers.community.nats import NatsContainer

        self.port = free_port()
        self._container = NatsContainer(IMAGE, jetstream=True)
        # A fixed port survives a restart. `with_bind_ports` could not keep it to loopback.
        self._container.ports.clear()
        self._container.ports["4222"] = (self.host, self.port)
        self._container.start()
        until(self._greets, "the NATS container")

    def start(self):
        self._container.get_wrapped_container().start()
        until(self._greets, "the NATS container")

    def kill(self):
        self._container.get_wrapped_container().kill()
        self._container.get_wrapped_container().wait()

    def close(self):
        self._container.stop()
