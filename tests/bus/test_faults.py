"""kill -9 of each service and of NATS, in the middle of a round."""

import asyncio
import time
from contextlib import aclosing
from datetime import UTC, datetime

import pytest
from msgspec import json
from msgspec.structs import replace

from dixit_bus.store.game_log import GameLog
from dixit_bus.store.index import Index
from dixit_client import Client, RefusedError, fold
from dixit_schemas import commands as c
from dixit_schemas import events as e
from dixit_schemas import public as p
from dixit_schemas.commit import Commit
from tests.support.party import Party
from tests.support.waiting import eventually


async def events_of(client, game, kind):
    return [event for event in await client.history(game) if isinstance(event, kind)]


async def watch(client, game):
    async with aclosing(client.events(game)) as events:
        return [event async for event in events]


def kill(host, victim):
    return host.nats.kill() if victim == "nats" else host.kill(victim)


def start(host, victim):
    return host.nats.start() if victim == "nats" else host.start(victim)


@pytest.mark.parametrize("victim", ["game", "nats"])
async def test_after_two_of_four_votes_both_are_kept_and_callers_are_told_to_retry(
    own_host, own_nc, own_client, victim
):
    party = await Party.seat(own_client, 5, target_score=8)
    watcher = asyncio.create_task(watch(own_client, party.game))
    view = await party.play_until("vote")
    first, second, third, _ = view.awaited
    await party.move(first)
    mine = (await party.view(second)).played
    vote = c.CastVote(1, next(card for card in view.table if card not in mine), id="kept")
    answer = await party.send(second, vote)
    hand = (await party.view(third)).hand

    kill(own_host, victim)
    with pytest.raises(RefusedError) as refused:
        await Client.on(own_nc, "tests", patience=0).view(party.game)
    assert (refused.value.code, refused.value.retryable) == ("unavailable", True)
    start(own_host, victim)

    assert await party.send(second, vote) == answer
    assert (await party.view(third)).hand == hand
    assert (await party.view()).awaited == view.awaited[2:]
    end = await party.finish()
    assert fold(await watcher) == end


async def test_the_deck_and_scoring_services_do_what_fell_due_while_they_were_dead(
    own_host, own_nc, own_client
):
    party = await Party.seat(own_client)
    for victim, phase, stuck in (("deck", "submit", "revealing"), ("scoring", "vote", "scoring")):
        view = await party.play_until(phase)
        own_host.kill(victim)
        await asyncio.gather(*map(party.move, view.awaited))
        assert (await party.view()).phase == stuck
        assert not await own_client.ready()
        own_host.start(victim)
    await party.play_until("clue", round=2)
    for kind in (p.CardsRevealed, p.RoundScored):
        assert len(await events_of(own_client, party.game, kind)) == 1

    own_host.kill("deck")
    with pytest.raises(RefusedError) as refused:
        await Client.on(own_nc, "tests", patience=0).create(c.CreateGame(), None)
    assert refused.value.retryable


async def test_an_event_committed_just_before_a_crash_still_reaches_the_feed(
    own_host, own_nc, own_client
):
    party = await Party.seat(own_client)
    view = await party.reach("clue")
    own_host.kill("game")
    feed = await own_nc.subscribe(f"dixit.feed.tests.events.{party.game}")
    log = GameLog(own_nc)
    unpublished = Commit(1, view.number + 1, datetime.now(UTC), "game", (e.GamePaused("owner"),))
    await log.append(party.game, unpublished, (await log.last(party.game)).sequence)
    own_host.start("game")
    page = json.decode((await feed.next_msg(90)).data)
    assert page["events"][-1]["type"] == "GamePaused"


async def test_a_deadline_that_fell_while_the_host_was_down_gets_grace_and_fires_once(
    own_host, own_client
):
    party = await Party.seat(own_client, vote_seconds=2)
    await party.play_until("submit")
    own_host.kill("scoring")
    await asyncio.gather(*map(party.move, (await party.view()).awaited))
    (deadline,) = (await eventually(lambda: deadlines(own_client, party.game, "vote")))[:1]
    own_host.kill("game")
    killed = time.time()
    await eventually(lambda: datetime.now(UTC) > deadline.at)
    for name, label in (("game", None), ("game", "second game"), ("scoring", None)):
        own_host.start(name, label)

    await eventually(lambda: events_of(own_client, party.game, p.RoundScored))
    (passed,) = await events_of(own_client, party.game, p.DeadlinePassed)
    graces = [event for event in await deadlines(own_client, party.game, "vote") if event.grace]
    # On a very slow machine the deadline can fall before the kill, and needs no grace.
    assert passed.time.timestamp() < killed or (graces and passed.time >= graces[-1].at)


async def deadlines(client, game, phase):
    return [event for event in await events_of(client, game, p.DeadlineSet) if event.phase == phase]


async def test_with_two_of_every_service_nothing_is_dealt_or_scored_twice(
    own_host, own_nc, own_client
):
    for name in ("game", "deck", "scoring"):
        own_host.start(name, f"second {name}")

    async def instances(name):
        inbox = await own_nc.subscribe(own_nc.new_inbox())
        seen = set()
        while len(seen) < 2:
            await own_nc.publish(f"dixit.api.tests.health.{name}", reply=inbox.subject)
            seen.add(json.decode((await inbox.next_msg(90)).data)["instance"])

    await asyncio.gather(*map(instances, ("game", "deck", "scoring")))
    parties = [await Party.seat(own_client, 6, target_score=500) for _ in range(6)]
    for party, end in zip(
        parties, await asyncio.gather(*(each.finish() for each in parties)), strict=True
    ):
        assert fold(await own_client.history(party.game)) == end
        assert len(await events_of(own_client, party.game, p.RoundScored)) == 8
        assert len(await events_of(own_client, party.game, p.CardsDealt)) == 9


async def test_a_game_plays_on_when_its_index_entry_is_wrong_or_lost(own_host, own_nc, own_client):
    wrong, lost = [await Party.seat(own_client, target_score=4) for _ in range(2)]
    for party in (wrong, lost):
        await party.play_until("vote")
    own_host.kill("game")
    index = Index(own_nc)
    entry = await index.get(wrong.game)
    await index.put(replace(entry, first_sequence=entry.first_sequence + 3))
    await index.remove(lost.game, "live")
    own_host.start("game")
    assert [(await party.finish()).ending for party in (wrong, lost)] == ["target_score"] * 2


async def test_an_unreadable_message_stops_only_its_own_game(client, nc):
    damaged, healthy = [await Party.seat(client, target_score=2) for _ in range(2)]
    await damaged.reach("clue")
    log = GameLog(nc)
    await log.stream.append(log.subject(damaged.game), b"\xff not a commit")
    with pytest.raises(RefusedError) as refused:
        await damaged.view()
    assert refused.value.code == "unreadable"
    assert (await healthy.finish()).ending == "target_score"
    await log.delete(damaged.game)
    await Index(nc).remove(damaged.game, "live")
