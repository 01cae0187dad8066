"""A service's connection to NATS. In the simulation it leads to a server in memory."""

import nats.errors
from nats.aio.client import Client

from dixit_bus.errors import Unavailable
from dixit_bus.jetstream.pull import TIMEOUT
from dixit_bus.jetstream.requests import any_answer, request

Connection = Client


async def ask(nc: Connection, subject: str, data: bytes, timeout: float = TIMEOUT) -> bytes:
    """Another service's answer, to a request that is safe to repeat."""
    try:
        return await request(nc, subject, data, timeout, repeat_until=any_answer)
    except nats.errors.Error as error:
        raise Unavailable(f"nothing answered on {subject}") from error


async def tell(nc: Connection, subject: str, data: bytes) -> None:
    try:
        await nc.publish(subject, data)
    except (nats.errors.Error, OSError) as error:
        raise Unavailable(f"NATS takes no messages ({error})") from error
