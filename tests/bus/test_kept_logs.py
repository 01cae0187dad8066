"""Logs that were written by a release. Every later release must replay them: never edit one.

Beside each is the view that its second seat then had. A later view may have more fields.
"""

from pathlib import Path

import pytest
from msgspec import json

from dixit_bus.store.game_log import GAME_COMMITS, GameLog
from dixit_client import Client, RefusedError, fold
from dixit_operator.verify.check import verify
from dixit_schemas.events import GameEvent
from tests.support.party import Party
from tests.support.waiting import PATIENCE

LOGS = sorted((Path(__file__).parents[1] / "fixtures" / "logs").glob("*.jsonl"))


def holds(now, then):
    if isinstance(then, dict):
        return all(holds(now[name], value) for name, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(holds, now, then))
    return now == then


@pytest.mark.parametrize("path", LOGS, ids=lambda path: path.stem)
async def test_a_kept_log_gives_the_same_view_and_a_half_played_one_plays_on(path, nc):
    then = json.decode(path.with_suffix(".view.json").read_bytes())
    game, lines, log = then["game"], path.read_bytes().splitlines(), GameLog(nc)
    assert verify(game, [GAME_COMMITS.decode(line) for line in lines]) is None

    sequence = 0
    for line in lines:
        # Marked as a copy under way, so that the services do not play on from the middle.
        marked = line if line is lines[-1] else line[:-1] + b',"incomplete":true}'
        sequence = await log.stream.append(log.subject(game), marked, sequence)
    party = Party(Client.on(nc, "fixtures", patience=PATIENCE), game, None)
    party.tokens = {seat["id"]: f"not-a-secret-token-of-{seat['id']}" for seat in then["players"]}
    assert holds(json.decode(json.encode(await party.view("p2"))), then)

    end = await party.finish()
    assert end.winners
    assert fold(await party.client.history(game)).players == end.players


def test_the_kept_logs_hold_every_kind_of_event_that_play_can_write():
    lines = [line for path in LOGS for line in path.read_bytes().splitlines()]
    kinds = {type(event) for line in lines for event in GAME_COMMITS.decode(line).events}
    assert {kind.__name__ for kind in set(GameEvent.__args__) - kinds} == {"GameForked"}


async def test_a_game_with_a_later_releases_rules_stops_alone_and_says_to_upgrade(nc):
    log, game = GameLog(nc), "1ATERRE1EASE"
    first = LOGS[0].read_bytes().splitlines()[0]
    later = first.replace(b'"shuffle_version":1', b'"shuffle_version":1,"version":99')
    await log.stream.append(log.subject(game), later, 0)
    client = Client.on(nc, "fixtures", patience=PATIENCE)
    with pytest.raises(RefusedError, match="upgrade the host") as refusal:
        await client.view(game)
    assert (refusal.value.code, refusal.value.refused.detail) == ("unreadable", "needs_upgrade")
    await (await Party.seat(client)).reach("clue")
