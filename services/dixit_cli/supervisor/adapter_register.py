"""The adapters that have credentials, among the host's settings."""

import secrets
from contextlib import aclosing
from datetime import UTC, datetime

from msgspec import json
from msgspec.structs import replace
from nats.aio.client import Client as Nats

from dixit_bus.errors import Conflict, SetupError
from dixit_bus.store.settings import Settings
from dixit_schemas.credentials import SUBJECT, Registration
from dixit_schemas.ids import ADAPTER_NAME, key_of
from dixit_schemas.subjects import RESERVED

# The lowest cost: a random secret of 192 bits needs no stretching, and NATS pays it per connection.
_BCRYPT_ROUNDS = 4


def check_name(name: str) -> str:
    if not ADAPTER_NAME.fullmatch(name):
        raise ValueError("use a lower-case letter, then up to 31 letters, digits and dashes")
    if name in RESERVED:
        raise ValueError(f"the host itself uses the names {', '.join(sorted(RESERVED))}")
    return name


class Register:
    def __init__(self, nc: Nats) -> None:
        self._stream = Settings(nc).stream

    async def all(self) -> list[Registration]:
        """By name, the revoked ones too."""
        async with aclosing(self._stream.scan(SUBJECT.format("*"))) as kept:
            found = {s.subject: json.decode(s.data, type=Registration) async for s in kept}
        return [found[subject] for subject in sorted(found)]

    async def add(self, name: str, all_games: bool) -> tuple[Registration, str]:
        """The secret exists only in what this returns."""
        import bcrypt

        earlier, sequence = await self._find(name)
        if earlier and not earlier.revoked:
            raise SetupError(
                f"The adapter {name} has credentials already. To change its secret or its rights, "
                f"run `dixit-host adapter revoke {name}` first. It keeps its games."
            )
        secret = secrets.token_hex(24)
        hashed = bcrypt.hashpw(secret.encode(), bcrypt.gensalt(_BCRYPT_ROUNDS, b"2a")).decode()
        registration = Registration(name, datetime.now(UTC), key_of(secret), hashed, all_games)
        await self._put(registration, sequence)
        return registration, secret

    async def revoke(self, name: str) -> None:
        earlier, sequence = await self._find(name)
        if earlier is None:
            raise SetupError(f"No adapter is called {name}. See `dixit-host adapter list`.")
        if not earlier.revoked:
            await self._put(replace(earlier, revoked=datetime.now(UTC)), sequence)

    async def _find(self, name: str) -> tuple[Registration | None, int]:
        if stored := await self._stream.last(SUBJECT.format(name)):
            return json.decode(stored.data, type=Registration), stored.sequence
        return None, 0

    async def _put(self, registration: Registration, after: int) -> None:
        name = registration.name
        try:
            await self._stream.append(SUBJECT.format(name), json.encode(registration), after)
        except Conflict as error:
            raise SetupError(f"Someone else has just changed {name}. Try again.") from error
