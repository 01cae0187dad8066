"""How a gateway is reached."""

from msgspec import Struct


class Settings(Struct, frozen=True):
    """`public_url` decides every link. Only `trusted_proxies` may say whom they forward."""

    host: str = "127.0.0.1"
    port: int = 8000
    public_url: str | None = None
    trusted_proxies: tuple[str, ...] = ()
    rate_limit: bool = True
