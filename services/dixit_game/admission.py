"""Whether the host takes one more game."""

from nats.aio.client import Client as Nats

from dixit_game.rules.state import Caller
from dixit_schemas.replies import Refused


class Admission:
    def __init__(self, nc: Nats) -> None:
        self._nc = nc

    async def check(self, caller: Caller, create_key: str | None, rematch: bool) -> Refused | None:
        return None
