"""A host's address, tried as a player's browser would."""

from collections.abc import AsyncIterator
from contextlib import suppress
from ipaddress import ip_address
from urllib.parse import urlsplit

import aiohttp

from dixit_cli.doctor.finding import Finding
from dixit_gateway.addresses import is_loopback
from dixit_schemas.replies import Reason

_ANSWER = aiohttp.ClientTimeout(10)
_NO_GAME = "0" * 12


async def address(url: str) -> AsyncIterator[Finding]:
    url, name = url.rstrip("/"), urlsplit(url).hostname or ""
    async with aiohttp.ClientSession(headers={"Origin": url}, timeout=_ANSWER) as http:
        yield await _page(http, url) or await _socket(http, url)
    if is_loopback(name):
        advice = "For other devices, start the host with --host, or behind a proxy --public-url."
        yield Finding("Address", "good", "Only this machine can play.", advice)
    elif url.startswith("http:") and not _is_at_home(name):
        found = "Without HTTPS, anyone on the way can read hands and take seats."
        yield Finding("Address", "warning", found, "Put a proxy in front: see docs/deploying.md.")


async def _page(http: aiohttp.ClientSession, url: str) -> Finding | None:
    try:
        async with http.get(f"{url}/readyz") as response:
            status = response.status
    except aiohttp.ClientSSLError:
        advice = "Renew the certificate, or get one for this name."
        return Finding("Address", "fault", f"Browsers will not trust {url}.", advice)
    except (aiohttp.ClientError, TimeoutError):
        advice = "Check its name, the firewall and the proxy. Some routers fail only from inside."
        return Finding("Address", "fault", f"{url} cannot be reached from here.", advice)
    advice = {
        403: f"The host does not know this name. Start it with --public-url {url}.",
        503: "It leads to a host whose services are not all ready.",
    }.get(status, "Check that the proxy passes requests to the host's port.")
    return None if status == 200 else Finding("Address", "fault", f"{url} gives {status}.", advice)


async def _socket(http: aiohttp.ClientSession, url: str) -> Finding:
    with suppress(aiohttp.ClientError, TimeoutError, TypeError, ValueError):
        async with http.ws_connect(f"{url}/api/games/{_NO_GAME}/socket") as socket:
            await socket.send_json({"type": "Hello"})
            if (await socket.receive_json(timeout=_ANSWER.total)).get(
                "code"
            ) == Reason.NO_SUCH_GAME:
                return Finding("Address", "good", f"{url} answers, on sockets too.")
    advice = "Have the proxy pass the Upgrade and Connection headers on, as the nginx sample does."
    return Finding("Address", "fault", f"{url} takes no WebSocket, so tables stay blank.", advice)


def _is_at_home(name: str) -> bool:
    with suppress(ValueError):
        return ip_address(name).is_private
    return name.endswith((".local", ".lan", ".home.arpa")) or "." not in name
