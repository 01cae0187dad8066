"""Entrants can be made up, so a round's tables count against whoever started it."""

import asyncio
from types import SimpleNamespace

from msgspec.structs import replace

from dixit_bus.runtime.rate_limits import Rates
from dixit_client import RefusedError
from dixit_schemas import tournament_commands as c
from dixit_schemas.replies import Reason, Refused
from dixit_tournament.round_runner import RoundRunner, SharedByTables
from tests.support.waiting import eventually
from tests.tournament.events import ORGANISER, Event


def at(address):
    return replace(ORGANISER, origin=c.Origin(address, limited=True))


async def test_one_address_opens_only_its_share_of_tables_in_all_its_tournaments(monkeypatch):
    monkeypatch.setattr("dixit_bus.runtime.rate_limits.clock", SimpleNamespace(elapsed=lambda: 1))

    async def create(*_):
        raise RefusedError(Refused(Reason.HOST_FULL, "reached the game service"))

    shared = SharedByTables(SimpleNamespace(create=create), Rates(enabled=True))

    async def let_through(tables, caller):
        event = Event(4 * tables, rounds=1)
        event.do(c.StartRound(), caller)
        runners = RoundRunner(shared, event.t, lambda: None, 0).tables.values()
        running = asyncio.gather(*(runner.run() for runner in runners))
        await eventually(lambda: all(runner.trouble for runner in runners))
        running.cancel()
        await asyncio.wait([running])
        return sum("waits its turn" not in runner.trouble.message for runner in runners)

    assert await let_through(260, at("203.0.113.7")) == 250
    assert await let_through(2, at("203.0.113.7")) == 0
    assert await let_through(2, at("203.0.113.8")) == 2
    assert await let_through(260, replace(ORGANISER, adapter="operator")) == 260


def test_a_round_that_starts_by_itself_counts_against_whoever_started_the_last():
    event = Event(auto_start=True, break_seconds=0)
    event.do(c.StartRound(), at("203.0.113.7"))
    event.finish_round()
    first, second = event.t.rounds
    assert first.starter is not None and second.starter == first.starter
    assert not any(b"203.0.113.7" in commit for commit in event.stored)
