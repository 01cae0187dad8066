"""The operator's token. Only its hash is shared, so that every gateway can check it."""

import hmac

from msgspec import Struct
from nats.aio.client import Client as Nats

from dixit_bus.store.settings import Settings
from dixit_schemas.ids import Key, key_of

_SETTING = "operator-token"


class _Stored(Struct, frozen=True):
    key: Key


async def is_set(nc: Nats) -> bool:
    return await Settings(nc).get(_SETTING, _Stored) is not None


async def is_current(nc: Nats, token: str) -> bool:
    """Asks the stream each time, so that a rotation holds everywhere at once."""
    stored = await Settings(nc).get(_SETTING, _Stored)
    return stored is not None and hmac.compare_digest(stored.key, key_of(token))


async def replace_with(nc: Nats, token: str) -> None:
    await Settings(nc).put(_SETTING, _Stored(key_of(token)))
