"""The bot's Matrix account: logging in once, and what is kept between runs."""

import asyncio
from collections.abc import Callable
from contextlib import aclosing
from pathlib import Path

from msgspec import Struct, json

from dixit_adapters.matrix.homeserver import Homeserver, MatrixError


class Login(Struct, frozen=True):
    """The token is empty once the homeserver has stopped taking it."""

    homeserver: str
    user: str
    device: str = ""
    token: str = ""

    def __repr__(self) -> str:
        return f"Login({self.user})"

    def open(self, keys: Path) -> Homeserver:
        server = Homeserver(self.homeserver, self.user, keys)
        server.nio.restore_login(self.user, self.device, self.token)
        return server


class Place(Struct):
    """Messages up to `since` are dealt with. `direct` has each direct chat's user, newest last."""

    user: str
    since: str | None = None
    direct: dict[str, str] = {}


class KeptPlace:
    def __init__(self, place: Place, write: Callable[[bytes], object]) -> None:
        self.place, self._write, self._lock = place, write, asyncio.Lock()

    async def save(self) -> None:
        async with self._lock:
            await asyncio.to_thread(self._write, json.encode(self.place))


async def with_password(homeserver: str, user: str, password: str, keys: Path) -> Login:
    async with aclosing(Homeserver(homeserver, user, keys)) as server:
        answer = await server.ask(server.nio.login(password, device_name="dixit-host"))
    return Login(homeserver, answer.user_id, answer.device_id, answer.access_token)


async def with_token(homeserver: str, token: str, keys: Path) -> Login:
    if not (token.isascii() and token.isprintable()):
        raise MatrixError("That is no access token.", 401)
    async with aclosing(Homeserver(homeserver, "", keys)) as server:
        server.nio.access_token = token
        answer = await server.ask(server.nio.whoami())
    if not answer.device_id:
        raise MatrixError("That token has no device, so it could not read encrypted rooms.", 401)
    login = Login(homeserver, answer.user_id, answer.device_id, token)
    async with aclosing(login.open(keys)) as server:
        devices = (await server.keys_of(login.user))["device_keys"].get(login.user, {})
        known = devices.get(login.device, {}).get("keys", {}).values()
        if known and server.nio.olm.account.identity_keys["ed25519"] not in known:
            raise MatrixError(
                "That token is another app's, whose keys the bot does not have. "
                "Use a password, or a token made for the bot alone.",
                401,
            )
    return login
