"""The bots' account may not use JetStream, so the game service renews their entries."""

from typing import Annotated

from msgspec import Meta, Struct, json
from nats.aio.client import Client as Nats

from dixit_bus.cluster.membership import StreamMembership
from dixit_bus.connection import ask
from dixit_bus.errors import Unavailable
from dixit_schemas.replies import Refused
from dixit_schemas.subjects import BOTS

SUBJECT = f"dixit.api.{BOTS}.roll"
_TIMEOUT = 1


class Signature(Struct):
    instance: Annotated[str, Meta(pattern=r"\A[0-9a-f]{8}\Z")]


class Present(Struct, tag=True):
    instances: set[str]


class BotsMembership:
    def __init__(self, nc: Nats) -> None:
        self._nc = nc

    async def sign(self, instance: str) -> set[str]:
        reply = await ask(self._nc, SUBJECT, json.encode(Signature(instance)), _TIMEOUT)
        answer: Present | Refused = json.decode(reply, type=Present | Refused)
        if isinstance(answer, Refused):
            raise Unavailable(answer.message)
        return answer.instances

    async def has_hung_up(self, instance: str) -> bool:
        return False

    async def sign_for_them(self, adapter: str, _: str, signature: Signature) -> Present:
        """The game service's side."""
        return Present(await StreamMembership(self._nc, BOTS).sign(signature.instance))
