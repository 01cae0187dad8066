"""Whether the host takes one more game."""

from dixit_bus.connection import Connection
from dixit_bus.store.policy import Gate
from dixit_game.rules.state import Caller
from dixit_schemas.replies import Refused
from dixit_schemas.subjects import WEB


class Admission:
    def __init__(self, nc: Connection) -> None:
        self._gate = Gate(nc)

    async def check(self, caller: Caller, create_key: str | None, rematch: bool) -> Refused | None:
        # Guests at a table never had the key, and any of them may ask for the rematch.
        return await self._gate.check(caller.adapter == WEB and not rematch, create_key)
