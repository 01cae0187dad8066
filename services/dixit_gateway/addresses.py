"""The addresses at which a gateway can be reached."""

from ipaddress import IPv4Address

import ifaddr

from dixit_gateway.settings import Settings

_EVERYWHERE = ("0.0.0.0", "::")
_VIRTUAL = ("docker", "br-", "veth", "virbr", "podman", "vmnet", "tun", "utun")


def local_url(settings: Settings) -> str:
    """For a browser on this machine."""
    return _url("127.0.0.1" if settings.host in _EVERYWHERE else settings.host, settings.port)


def shared_url(settings: Settings) -> str | None:
    """For other people's devices; None if only this machine is served."""
    if settings.public_url:
        return settings.public_url
    if is_loopback(settings.host):
        return None
    host = _home_address() if settings.host in _EVERYWHERE else settings.host
    return _url(host, settings.port) if host else None


def is_loopback(host: str) -> bool:
    return host in ("localhost", "::1") or host.startswith("127.")


def _home_address() -> str | None:
    found = [
        (adapter.name.startswith(_VIRTUAL), not ip.ip.startswith("192.168."), ip.ip)
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if isinstance(ip.ip, str)
        and not (IPv4Address(ip.ip).is_loopback or IPv4Address(ip.ip).is_link_local)
    ]
    return min(found)[2] if found else None


def _url(host: str, port: int) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
