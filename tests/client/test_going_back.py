"""Readers of a host that has lost events, as in a restore."""

from contextlib import aclosing
from datetime import UTC, datetime, timedelta

import pytest
from msgspec import json

from dixit_bus.store.index import Index
from dixit_bus.store.last_restore import note_restore
from dixit_client import Bookmark, Place, RefusedError, Seat, fold, missed_news
from dixit_game.feed import stamp
from dixit_schemas import commands as c
from dixit_schemas.adapters import CaughtUp
from dixit_schemas.public import EventPage
from tests.support.going_back import go_back, lose_events
from tests.support.party import Party
from tests.support.waiting import eventually


def pages_in(news):
    return [page for page in news if isinstance(page, EventPage)]


def events_in(news):
    return [event for page in pages_in(news) for event in page.events]


def caught_up(news):
    return [item for item in news if isinstance(item, CaughtUp)]


async def add_bots(party, *names):
    for name in names:
        await party.direct(c.AddBot(name))
    return await party.view()


@pytest.fixture
async def party(direct):
    return await Party.seat(direct, 1, start=False)


@pytest.fixture
def catch_up(adapter):
    """What an adapter gets that starts with a stored bookmark, and the bookmark that it stores."""

    async def catch_up(stored=b"{}"):
        bookmark, news = json.decode(stored, type=Bookmark), []
        async with aclosing(adapter.marked_feed(bookmark)) as feed:
            while not caught_up(news):
                news.append(await anext(feed))
        return news, json.encode(bookmark)

    return catch_up


def as_released(stored, **changes):
    bookmark = json.decode(stored)
    return json.encode({"seen": bookmark["seen"], "since": bookmark["since"]} | changes)


@pytest.mark.parametrize("offline", [False, True])
@pytest.mark.parametrize("again", ["", "XY", "XYZ"], ids=["behind", "level", "past"])
async def test_every_reader_ends_up_with_the_hosts_history(
    adapter, direct, party, nc, wire, read, offline, again
):
    backup, token = await party.view(), party.tokens["p1"]
    events, views = read(adapter.events(party.game)), read(adapter.views(party.game, token))
    updates, feed = read(adapter.updates(party.game)), read(adapter.feed())
    seat = read(Seat(adapter, party.game, token).views())

    async def all_show_the_game():
        public, own = await party.view(), await party.view("p1")
        await events.until(lambda items: items and fold(items) == public)
        await feed.until(lambda pages: pages and fold(events_in(pages)) == public)
        await updates.until(lambda items: items and items[-1].view == public)
        await updates.until(lambda items: fold(e for u in items for e in u.events) == public)
        for reading in (views, seat):
            await reading.until(lambda items: items[-1:] == [own])

    await add_bots(party, "A", "B")
    await all_show_the_game()
    if offline:
        wire.cut()
    await go_back(nc, party, backup)
    await add_bots(party, *again)
    wire.mend()
    await all_show_the_game()
    await add_bots(party, "Last")
    await all_show_the_game()

    history = await direct.history(party.game)
    assert events.items[-len(history) :] == events_in(feed.items)[-len(history) :] == history
    for reading in (feed, updates):
        assert {item.events[0].number for item in reading.items if item.went_back} == {1}


@pytest.mark.parametrize("has_stamps", [True, False])
async def test_a_stored_bookmark_delivers_what_was_played_again(
    catch_up, direct, party, nc, has_stamps
):
    backup = await party.view()
    await add_bots(party, "A", "B")
    _, stored = await catch_up()
    await go_back(nc, party, backup)
    if not has_stamps:
        stored = as_released(stored)
        await note_restore(nc)
    await add_bots(party, "X", "Y", "Z")

    news, stored = await catch_up(stored)
    assert pages_in(news)[0].went_back
    assert events_in(news) == await direct.history(party.game)
    assert pages_in((await catch_up(stored))[0]) == []


async def test_an_idle_game_that_ended_anew_at_the_same_number_is_read_again(
    catch_up, direct, party, nc
):
    async def at_rest():
        last = Place.after(await direct.page(party.game))
        listed = direct.games(datetime.fromtimestamp(0, UTC))
        return [(summary.latest, summary.stamp) async for summary in listed] == [last]

    backup, (_, stored) = await party.view(), await catch_up()
    await party.direct(c.AbandonGame())
    await eventually(at_rest)
    _, stored = await catch_up(stored)
    await go_back(nc, party, backup)
    await party.direct(c.AbandonGame())
    await eventually(at_rest)
    assert events_in((await catch_up(stored))[0]) == await direct.history(party.game)


async def test_a_game_that_was_over_runs_again(adapter, party, nc, read):
    backup = await party.view()
    feed, updates = read(adapter.feed()), read(adapter.updates(party.game))
    await feed.until(len)
    await party.direct(c.AbandonGame())
    await feed.until(lambda pages: fold(events_in(pages)).ending)
    await updates.until(lambda items: items and items[-1].view.ending)
    await go_back(nc, party, backup)
    await feed.until(lambda pages: fold(events_in(pages)) == backup)
    await updates.until(lambda items: items[-1].view == backup)


async def test_readers_of_a_game_that_is_gone_are_told(adapter, party, nc, wire, read):
    bookmark = Bookmark()
    feed, updates = read(adapter.marked_feed(bookmark)), read(adapter.updates(party.game))
    await feed.until(caught_up)
    await updates.until(len)
    wire.cut()
    await Index(nc).remove(party.game, "live")
    await lose_events(nc, party.game, after=0)
    wire.mend()
    await feed.until(lambda news: caught_up(news)[-1].gone == (party.game,))
    assert (bookmark.seen, bookmark.stamps) == ({}, {})
    with pytest.raises(RefusedError) as refused:
        await updates.task
    assert refused.value.code == "no_such_game"


async def test_a_bookmark_without_stamps_goes_on_where_it_was_and_gains_them(
    catch_up, direct, party
):
    quiet = await Party.seat(direct, 1, start=False)
    _, stored = await catch_up()
    added = await add_bots(party, "A")
    news, stored = await catch_up(as_released(stored))
    assert [event.number for event in events_in(news)] == [added.number]
    assert json.decode(stored)["stamps"] == {
        game: (await direct.page(game)).stamp for game in (party.game, quiet.game)
    }


async def test_a_place_without_a_stamp_is_mistrusted_if_past_the_end_or_too_new(
    adapter, catch_up, direct, party
):
    _, stored = await catch_up()
    history = await direct.history(party.game)
    last_night = datetime.now(UTC) - timedelta(hours=12)
    for changes in ({"seen": {party.game: len(history) + 1}}, {"since": last_night}):
        news, _ = await catch_up(as_released(stored, **changes))
        assert (pages_in(news)[0].went_back, events_in(news)) == (True, history)
    async with aclosing(adapter.feed({party.game: 99})) as feed:
        assert list((await anext(feed)).events) == history
    async with aclosing(adapter.events(party.game, after=99)) as events:
        assert await anext(events) == history[0]


async def test_a_seat_is_asked_again_for_a_move_that_was_lost_before_it_saw_it(
    adapter, direct, nc, wire, monkeypatch
):
    monkeypatch.setattr(missed_news, "_SILENCE_SECONDS", 0.2)
    party = await Party.seat(direct)
    backup = await party.reach("clue")
    seat = Seat(adapter, party.game, party.tokens[backup.storyteller])
    async with aclosing(seat.turns()) as turns:
        asked = await anext(turns)
        wire.rewrites = {b".events.": b".gossip.", b'"Update"': b'"Gossip"'}
        await seat.give_clue(asked.hand[0], "Lost")
        await go_back(nc, party, backup)
        assert await anext(turns) == asked


@pytest.mark.parametrize("way", ["nats"])
async def test_a_view_that_was_ahead_of_the_events_is_taken_back(
    adapter, party, nc, read, monkeypatch
):
    monkeypatch.setattr(missed_news, "_SILENCE_SECONDS", 0.2)
    backup, view = await party.view(), adapter.view

    async def view_of_a_move_that_is_then_lost(*arguments, **options):
        monkeypatch.setattr(adapter, "view", view)
        ahead = await add_bots(party, "A")
        await go_back(nc, party, backup)
        return ahead

    monkeypatch.setattr(adapter, "view", view_of_a_move_that_is_then_lost)
    monkeypatch.setattr("dixit_client._nats._Readers.put", lambda *_: None)
    updates = read(adapter.updates(party.game))
    await updates.until(lambda items: len(items) == 2)
    assert [update.view.number for update in updates.items] == [backup.number + 1, backup.number]


def test_a_stamp_that_was_stored_stays_valid():
    assert stamp(18, datetime(2030, 1, 1, 12, tzinfo=UTC)) == "b1f9cc174663"
