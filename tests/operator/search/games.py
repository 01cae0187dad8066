"""Games with chosen names, clues and times, stored with no service running."""

from msgspec import json
from msgspec.structs import replace

from dixit_bus.store.game_log import GameLog
from dixit_schemas import commands as c
from dixit_schemas.ids import derived_id
from tests.support.table import NOON, OWNER, Table


def table_of(*names, **rules):
    """Those people, and others to make four."""
    table = Table(0, start=False, **{"target_score": 5} | rules)
    for seat, name in enumerate([*names, "Ruby", "Chris", "Kevin", "Eva"][:4], 1):
        table.do(f"p{seat}", c.JoinGame(name))
    table.do(OWNER, c.StartGame())
    return table


def finished(table):
    while table.game.phase != "ended":
        table.play_round()
    return table


async def put(nc, name, table, at=NOON, skip=0, archived=False, **created):
    """The game begins `at`. Its first `skip` commits have been stored already."""
    id, log = derived_id(name), GameLog(nc)
    first, *rest = table.commits
    first = replace(first, events=(replace(first.events[0], **created), *first.events[1:]))
    for commit in [first, *rest][skip:]:
        moved = replace(commit, time=commit.time + (at - NOON))
        await log.stream.append(log.subject(id), json.encode(moved))
    assert not archived or await log.move_to_archive(id)
    return id
