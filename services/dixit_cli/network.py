"""Ports on this machine."""

import errno
import socket

from dixit_bus.errors import SetupError


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


def check_port(host: str, port: int, option: str) -> None:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        socket.create_server((host, port), family=family).close()
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            problem = f"Port {port} is taken. Stop the program that uses it, or choose another"
        else:
            problem = f"Cannot listen on {host}, port {port} ({error.strerror}). Choose another"
        raise SetupError(f"{problem} with {option}.") from error
