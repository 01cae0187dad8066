"""From a request's token to who is asking."""

import re

from dixit_bus.runtime import commands
from dixit_game.rules.state import Caller
from dixit_schemas import limits
from dixit_schemas.commands import Command
from dixit_schemas.commit import Cause
from dixit_schemas.ids import PlayerId, key_of
from dixit_schemas.replies import Reason, Refused
from dixit_schemas.subjects import BOTS

_TOKEN = re.compile(f"[!-~]{{{limits.SHORTEST_TOKEN},{limits.LONGEST_TOKEN}}}")
_BAD_TOKEN = Refused(
    Reason.BAD_TOKEN,
    f"A token is a random secret of {limits.SHORTEST_TOKEN} to {limits.LONGEST_TOKEN} "
    "ASCII characters, with no spaces.",
)


def identify(adapter: str, token: str | None, seat: PlayerId | None = None) -> Caller | Refused:
    if adapter == BOTS:
        return Caller(adapter, seat=seat)
    if seat is not None:
        return Refused(Reason.FORBIDDEN, "Only the host's bots name a seat. Send its token.")
    if token is None:
        return Caller(adapter)
    return Caller(adapter, key_of(token)) if _TOKEN.fullmatch(token) else _BAD_TOKEN


def cause_of(caller: Caller, command: Command) -> Cause:
    return commands.cause_of(command, caller.adapter, caller.key, caller.seat)
