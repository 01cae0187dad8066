import pytest
from msgspec import json

from dixit_client import fold
from dixit_schemas import subjects
from dixit_schemas.chat import ChatMessage
from dixit_schemas.public import UnknownEvent
from dixit_schemas.socket import Update
from tests.support.party import Party
from tests.support.waiting import eventually


def reached(view):
    return lambda items: items and items[-1].number >= view.number


async def test_an_adapter_cut_off_for_rounds_rebuilds_the_hosts_state(adapter, direct, wire, read):
    party = await Party.seat(direct, turns_each=2)
    player, token = next(iter(party.tokens.items()))
    events, views = read(adapter.events(party.game)), read(adapter.views(party.game, token))
    before = await party.play_until("vote", round=1)
    await events.until(reached(before))

    wire.cut()
    missed = await party.play_until("submit", round=5)
    assert events.items[-1].number == before.number
    wire.mend()

    await events.until(reached(missed))
    await views.until(reached(missed))
    assert fold(events.items) == missed
    assert views.items[-1] == await party.view(player)

    end = await party.finish()
    assert await events.task == await direct.history(party.game)
    assert fold(events.items) == end
    assert (await views.task)[-1] == await party.view(player)


async def test_a_game_that_ends_in_an_outage_ends_its_readers(adapter, direct, wire, read):
    party = await Party.seat(direct, turns_each=1)
    events = read(adapter.events(party.game))
    await events.until(len)
    wire.cut()
    end = await party.finish()
    wire.mend()
    assert fold(await events.task) == end


@pytest.mark.parametrize("way", ["nats"])
async def test_a_gap_in_the_feed_is_filled_from_history(adapter, direct, wire, name, read):
    party = await Party.seat(direct, turns_each=1)
    events = read(adapter.events(party.game))
    await events.until(len)

    # The client skips kinds of news that it does not know, so these messages are lost.
    wire.rewrites = {f"feed.{name}.events".encode(): f"feed.{name}.gossip".encode()}
    await party.play_until("clue", round=4)
    await eventually(lambda: wire.rewritten >= 5)
    wire.rewrites = {}

    await party.finish()
    assert await events.task == await direct.history(party.game)


async def test_repeated_and_unreadable_news_changes_nothing(adapter, direct, nc, name, read):
    party = await Party.seat(direct, turns_each=1)
    events = read(adapter.events(party.game))
    for round in (1, 2):
        await events.until(reached(await party.play_until("vote", round)))
        again = json.encode(await direct.page(party.game, 3))
        for data in (again, b"{nonsense", again):
            for feed in (name, subjects.ALL):
                await nc.publish(subjects.feed(feed, party.game), data)

    await party.finish()
    assert await events.task == await direct.history(party.game)


async def test_events_and_fields_of_a_later_release_are_read(adapter, direct, wire, read):
    party = await Party.seat(direct, turns_each=1)
    wire.rewrites = {b'"RoundScored"': b'"RoundJudged"', b'"seat_refs"': b'"seat_hats"'}
    events, views = read(adapter.events(party.game)), read(adapter.views(party.game))
    await views.until(len)
    end = await party.finish()

    assert [event.number for event in await events.task] == list(range(1, end.number + 1))
    assert {e.type for e in events.items if isinstance(e, UnknownEvent)} == {"RoundJudged"}
    # The scores came in events that it could not read, so it has asked the host.
    assert (await views.task)[-1] == end


async def test_an_adapter_can_watch_a_game_that_it_has_no_part_in(
    adapter, client, read, monkeypatch
):
    monkeypatch.setattr("dixit_client.missed_news._SILENCE_SECONDS", 10_000)
    party = await Party.seat(client, turns_each=1)
    views = read(adapter.views(party.game))
    await views.until(len)
    end = await party.finish()
    assert (await views.task)[-1] == end


@pytest.mark.parametrize("way", ["http"])
async def test_over_http_events_come_by_socket_and_not_by_asking(adapter, direct, wire, read):
    party = await Party.seat(direct, turns_each=1)
    # Changing these to themselves counts them.
    wire.rewrites = {b'"EventPage"': b'"EventPage"'}
    events = read(adapter.events(party.game))
    for round in range(1, 5):
        await events.until(reached(await party.play_until("submit", round)))
        await events.until(reached(await party.play_until("vote", round)))
    assert 1 <= wire.rewritten <= 3


async def test_chat_comes_once_and_in_order_across_an_outage(adapter, direct, wire, read):
    game = (await direct.open_table()).game
    said = [await direct.say(game, "before", name="Eva")]
    updates = read(adapter.updates(game, chat_after=0))

    def heard(items):
        return [item for item in items if isinstance(item, ChatMessage)] == said

    await updates.until(heard)
    wire.cut()
    said.append(await direct.say(game, "meanwhile", name="Eva"))
    wire.mend()
    await updates.until(heard)
    said.append(await direct.say(game, "after", name="Eva"))
    await updates.until(heard)
    assert sum(isinstance(item, Update) for item in updates.items) == 1
