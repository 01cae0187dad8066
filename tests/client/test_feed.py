from contextlib import aclosing
from datetime import UTC, datetime, timedelta

from msgspec import json

from dixit_client import Bookmark, Client, fold
from dixit_schemas import subjects
from dixit_schemas.adapters import CaughtUp
from dixit_schemas.commands import AbandonGame
from dixit_schemas.public import EventPage
from tests.support.party import Party
from tests.support.waiting import eventually


def events_by_game(news):
    games = {}
    for page in news:
        if isinstance(page, EventPage):
            games.setdefault(page.game, []).extend(page.events)
    return games


def caught_up(news):
    return any(isinstance(item, CaughtUp) for item in news)


def stored(bookmark):
    return json.decode(json.encode(bookmark), type=Bookmark)


async def histories(client, *parties):
    return {party.game: await client.history(party.game) for party in parties}


async def test_an_adapter_that_was_down_gets_all_that_it_missed(connect, direct, client, read):
    bookmark = Bookmark()
    begun = await Party.seat(direct, turns_each=1)
    await begun.play_until("vote")
    async with connect() as adapter:
        first = read(adapter.marked_feed(bookmark))
        await first.until(caught_up)
        await first.stop()

    end = await begun.finish()
    whole, lobby = await Party.seat(direct, turns_each=1), await Party.seat(direct, start=False)
    await whole.finish()
    await Party.seat(client, start=False)

    async with connect() as adapter:
        second = read(adapter.marked_feed(stored(bookmark)))
        await second.until(caught_up)
    got = events_by_game(first.items + second.items)
    assert got == await histories(direct, begun, whole, lobby)
    assert fold(got[begun.game]) == end


async def test_a_whole_game_played_in_an_outage_comes_afterwards(adapter, direct, wire, read):
    before = await Party.seat(direct, start=False)
    feed = read(adapter.feed())
    await feed.until(len)
    wire.cut()
    meanwhile = await Party.seat(direct, turns_each=1)
    await meanwhile.finish()
    wire.mend()
    after = await Party.seat(direct, start=False)

    expected = await histories(direct, before, meanwhile, after)
    await feed.until(lambda pages: events_by_game(pages) == expected)


async def test_stopping_halfway_through_catching_up_loses_nothing(adapter, direct):
    parties = [await Party.seat(direct, start=False) for _ in range(3)]
    yesterday = datetime.now(UTC) - timedelta(days=1)
    bookmark = Bookmark(since=yesterday)
    async with aclosing(adapter.feed(bookmark)) as feed:
        handled = [await anext(feed)]
        await anext(feed)
    assert bookmark.since == yesterday

    async with aclosing(adapter.feed(stored(bookmark))) as feed:
        handled += [await anext(feed), await anext(feed)]
    assert events_by_game(handled) == await histories(direct, *parties)


async def test_catching_up_leaves_idle_games_alone(adapter, direct, nc, name, read):
    table = await direct.open_table()
    ended = await table.send(AbandonGame())

    async def idle():
        return [s.latest async for s in direct.games(datetime.fromtimestamp(0, UTC))] == [
            ended.number
        ]

    await eventually(idle)
    asked = await nc.subscribe(subjects.ask_game(name, "events", "*"))
    await direct.ready()
    await read(adapter.marked_feed(Bookmark({table.game: ended.number}))).until(caught_up)
    await direct.ready()
    assert asked.pending_msgs == 0


async def test_a_bookmark_forgets_a_game_that_is_gone(adapter, read):
    bookmark = Bookmark({"0" * 12: 40})
    await read(adapter.marked_feed(bookmark)).until(caught_up)
    assert bookmark.seen == {}


async def test_pages_carry_the_adapters_own_references(adapter, read):
    feed = read(adapter.marked_feed(Bookmark()))
    await feed.until(caught_up)
    table = await adapter.open_table(ref="#lounge")
    seat = await adapter.join(table.game, "Eva", ref="user 7")
    refs = "#lounge", {(await seat.view()).you: "user 7"}
    await feed.until(
        lambda news: refs in [(p.ref, p.seat_refs) for p in news if not caught_up([p])]
    )


async def test_with_the_grant_the_feed_holds_everyones_games(connect, nc, read):
    other = Client.on(nc, "someone-else")
    earlier = await other.open_table()
    async with connect(all_games=True) as adapter:
        feed = read(adapter.marked_feed(Bookmark()))
        await feed.until(caught_up)
        assert earlier.game in events_by_game(feed.items)
        later = await other.open_table()
        await feed.until(lambda news: later.game in events_by_game(news))
