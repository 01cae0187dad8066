"""Ports on this machine."""

import asyncio
import errno
import secrets
import socket
from contextlib import suppress

from dixit_bus.errors import SetupError


def free_ports(count: int) -> list[int]:
    """From below the range that the system gives to outgoing connections.

    A port in that range can be taken by one of those while its server is starting or restarting.
    """
    found: set[int] = set()
    while len(found) < count:
        port = 10_000 + secrets.randbelow(22_000)
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            found.add(port)
    return list(found)


def free_port() -> int:
    return free_ports(1)[0]


def check_port(host: str, port: int, option: str) -> None:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        socket.create_server((host, port), family=family, dualstack_ipv6=host == "::").close()
    except (OSError, ValueError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            problem = f"Port {port} is taken. Stop the program that uses it, or choose another"
        else:
            cause = getattr(error, "strerror", error)
            problem = f"Cannot listen on {host}, port {port} ({cause}). Choose another"
        raise SetupError(f"{problem} with {option}.") from error


async def listens(host: str, port: int) -> bool:
    address = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    try:
        _, writer = await asyncio.open_connection(address, port)
    except OSError:
        return False
    writer.close()
    return True
