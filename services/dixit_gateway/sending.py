"""Passing a caller's command on to its game."""

import time

from dixit_bus.runtime import tracing
from dixit_client import Client
from dixit_schemas.commands import GameCommand
from dixit_schemas.replies import Accepted


async def send_command(
    client: Client, game: str, command: GameCommand, token: str | None
) -> Accepted:
    began = time.time_ns() if tracing.spans else 0
    accepted = await client.send(game, command, token)
    if tracing.spans:
        tracing.spans.answered(accepted.game, accepted.number, type(command).__name__, began)
    return accepted
