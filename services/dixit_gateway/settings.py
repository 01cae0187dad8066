"""How a gateway is reached."""

from msgspec import Struct

ANY_ORIGIN = "*"


class Settings(Struct, frozen=True):
    """`public_url` decides every link. Only `trusted_proxies` may say whom they forward.

    Of other sites, only `allowed_origins` may call the HTTP interface from a browser.
    """

    host: str = "127.0.0.1"
    port: int = 8000
    public_url: str | None = None
    trusted_proxies: tuple[str, ...] = ()
    rate_limit: bool = True
    allowed_origins: tuple[str, ...] = ()
