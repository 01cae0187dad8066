"""What every route can reach, and who is calling."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from ipaddress import IPv4Network, IPv6Network, ip_address

from aiohttp import web
from nats.aio.client import Client as Nats

from dixit_bus.runtime import metrics
from dixit_bus.runtime.rate_limits import Rates
from dixit_client import Client, RefusedError
from dixit_gateway.auth.credentials import Credentials, Known
from dixit_gateway.bounds.turns import Turns
from dixit_gateway.bounds.workers import Workers
from dixit_gateway.settings import Settings
from dixit_gateway.sockets.rooms import Rooms
from dixit_schemas.replies import Reason, Refused
from dixit_schemas.subjects import ADAPTER

Network = IPv4Network | IPv6Network

# Some proxies add the caller's port: 203.0.113.5:4711, or [2001:db8::1]:4711.
_WITH_PORT = re.compile(r"([0-9.]+):\d+|\[(.*)\](?::\d+)?")


@dataclass(frozen=True)
class Gateway:
    settings: Settings
    nc: Nats
    client: Client
    rates: Rates
    proxies: tuple[Network, ...]
    credentials: Credentials
    rooms: Rooms
    turns: Turns
    workers: Workers


GATEWAY = web.AppKey("gateway", Gateway)
KNOWN = web.RequestKey("adapter", Known)
TURN: web.RequestKey[Callable[[], None]] = web.RequestKey("turn")
_ADDRESS = web.RequestKey("address", str)


def enforce(refused: Refused | None) -> None:
    """For the verdicts of the gateway's own limits."""
    if refused:
        metrics.current().refusals.labels(str(refused.code)).inc()
        raise RefusedError(refused)


def step_aside(request: web.Request) -> None:
    """Before a long wait: let the caller's next request have this one's turn."""
    request[TURN]()


def adapter_of(request: web.Request) -> Known | None:
    """The adapter whose credentials came with the request."""
    return request.get(KNOWN)


def client_of(request: web.Request) -> Client:
    """The client under whose name this request reaches the services."""
    return (adapter_of(request) or request.config_dict[GATEWAY]).client


def token_of(request: web.Request) -> str | None:
    header = request.headers.get("Authorization")
    if header is None:
        return None
    scheme, _, token = header.partition(" ")
    if scheme.lower() != "bearer" or not token.isascii():
        raise RefusedError(Refused(Reason.BAD_TOKEN, "Send `Authorization: Bearer TOKEN`."))
    return token.strip()


def address_of(request: web.Request) -> str:
    """Whom rate limits count: the adapter, else the nearest address that is no trusted proxy."""
    if known := adapter_of(request):
        return ADAPTER + known.registration.name
    if _ADDRESS not in request:
        forwarded = ",".join(request.headers.getall("X-Forwarded-For", ())).split(",")
        caller = "unknown"
        for hop in (request.remote or "", *reversed(forwarded)):
            try:
                caller, is_proxy = caller_at(hop, request.config_dict[GATEWAY].proxies)
            except ValueError:
                break
            if not is_proxy:
                break
        request[_ADDRESS] = caller
    return request[_ADDRESS]


def caller_at(hop: str, proxies: tuple[Network, ...]) -> tuple[str, bool]:
    """An IPv6 caller is its whole /64. Also whether that is a trusted proxy."""
    hop = hop.strip()
    address = ip_address((bare[1] or bare[2]) if (bare := _WITH_PORT.fullmatch(hop)) else hop)
    address = getattr(address, "ipv4_mapped", None) or address
    caller = address if address.version == 4 else IPv6Network((int(address), 64), strict=False)
    return str(caller), any(address in network for network in proxies)
