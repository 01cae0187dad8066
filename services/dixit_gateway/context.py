"""What every route can reach, and who is calling."""

from dataclasses import dataclass
from ipaddress import IPv4Network, IPv6Network, ip_address, ip_network

from aiohttp import web
from nats.aio.client import Client as Nats

from dixit_client import Client, RefusedError
from dixit_gateway.auth.credentials import Credentials, Known
from dixit_gateway.auth.rate_limits import ADAPTER, Rates
from dixit_gateway.settings import Settings
from dixit_gateway.sockets.rooms import Rooms
from dixit_schemas.replies import Reason, Refused

Network = IPv4Network | IPv6Network


@dataclass(frozen=True)
class Gateway:
    settings: Settings
    nc: Nats
    client: Client
    rates: Rates
    proxies: tuple[Network, ...]
    credentials: Credentials
    rooms: Rooms


GATEWAY = web.AppKey("gateway", Gateway)
KNOWN = web.RequestKey("adapter", Known)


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
    """Whom rate limits count: the adapter, else the nearest address that is no trusted proxy.

    An IPv6 caller is its whole /64.
    """
    if known := adapter_of(request):
        return ADAPTER + known.registration.name
    proxies = request.config_dict[GATEWAY].proxies
    forwarded = ",".join(request.headers.getall("X-Forwarded-For", ())).split(",")
    caller = "unknown"
    for hop in (request.remote or "", *reversed(forwarded)):
        try:
            address = ip_address(hop.strip())
        except ValueError:
            break
        address = getattr(address, "ipv4_mapped", None) or address
        caller = str(address if address.version == 4 else ip_network((address, 64), strict=False))
        if not any(address in network for network in proxies):
            break
    return caller
