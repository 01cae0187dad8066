"""What NATS itself keeps from an adapter, on the embedded server and on infra/nats/."""

import secrets
from contextlib import AsyncExitStack

import nats
import pytest

from dixit_bus.jetstream.server import connected
from dixit_bus.jetstream.stream import Stream
from dixit_bus.store import layout
from dixit_client import Client, RefusedError, fold
from dixit_schemas import subjects
from dixit_schemas.commands import AddBot, StartGame
from tests.support.party import Party
from tests.support.waiting import PATIENCE, eventually


class Connection:
    """A plain NATS connection that keeps all that it hears, and the server's complaints."""

    def __init__(self):
        self.heard, self.errors = [], []

    async def open(self, url):
        self.nc = await nats.connect(url, error_cb=self._complaint)
        await self.nc.subscribe(">", cb=self._hear)
        # nats-py may send the first flush's ping ahead of the subscription.
        await self.nc.flush(PATIENCE)
        await self.nc.flush(PATIENCE)

    async def _complaint(self, error):
        self.errors.append(str(error))

    async def _hear(self, message):
        self.heard.append(message)

    async def is_forbidden(self, subject, data=b"{}"):
        await self.nc.publish(subject, data, reply=self.nc.new_inbox())
        complaint = f'publish to "{subject}"'.lower()
        return await eventually(lambda: any(complaint in e for e in self.errors), complaint)

    async def hears(self, subject):
        await eventually(lambda: subject in self.subjects, subject)

    @property
    def subjects(self):
        return {message.subject for message in self.heard}


@pytest.fixture
async def join(guarded):
    urls = {name: adapter.url for name, adapter in guarded.adapters.items()}
    urls |= {"bots": guarded.bots, "host": guarded.server.url}
    async with AsyncExitStack() as stack:

        async def join(name):
            connection = Connection()
            await connection.open(urls[name])
            stack.push_async_callback(connection.nc.close)
            connection.client = Client.on(connection.nc, name, patience=PATIENCE)
            return connection

        yield join


async def test_an_adapter_plays_a_whole_game_and_follows_it_live(guarded, join):
    ours = await join("ours")
    async with Client.nats(guarded.adapters["ours"].url, patience=PATIENCE) as client:
        party = await Party.seat(client, turns_each=1)
        end = await party.finish()
        assert fold(await client.history(party.game)) == end
    await eventually(lambda: any(b'"GameEnded"' in message.data for message in ours.heard))


@pytest.mark.parametrize("name", ["ours", "wall", "bots"])
async def test_the_log_and_the_server_are_out_of_reach(join, name):
    adapter = await join(name)
    for subject in (
        "$JS.API.INFO",
        f"$JS.API.STREAM.MSG.GET.{layout.GAMES}",
        f"$JS.API.CONSUMER.CREATE.{layout.GAMES}",
        f"$JS.API.STREAM.PURGE.{layout.GAMES}",
        f"$JS.API.DIRECT.GET.{layout.SETTINGS}",
        "$SYS.REQ.ACCOUNT.PING.CONNZ",
        "dixit.log.game.0.000000000000",
        "dixit.settings.adapter.mine",
        "dixit.ops.wake.000000000000",
    ):
        assert await adapter.is_forbidden(subject)


@pytest.mark.parametrize("name", ["ours", "wall", "bots"])
async def test_no_other_name_can_be_used_and_no_feed_written(join, name):
    adapter = await join(name)
    for other in {"theirs", "*", *subjects.RESERVED} - {name}:
        assert await adapter.is_forbidden(subjects.ask_host(other, "create"))
    for feed in (name, "theirs", subjects.ALL):
        assert await adapter.is_forbidden(subjects.feed(feed, "0" * 12))


async def test_a_reply_subject_reaches_neither_the_log_nor_another_feed(guarded, join):
    ours, theirs, host = await join("ours"), await join("theirs"), await join("host")
    game = "0" * 12
    aims = [
        f"dixit.log.game.0.{game}",
        "dixit.settings.adapter.mine",
        subjects.feed("theirs", game),
        subjects.feed(subjects.ALL, game),
        subjects.ask_host(subjects.OPERATOR, "create"),
        f"_INBOX.{secrets.token_hex()}",
    ]
    for aim in aims:
        await ours.nc.publish(subjects.ask_host("ours", "decks"), b"{}", reply=aim)
        # The answer exists, but only in the asker's own account.
        await ours.hears(aim)

    # Whatever had leaked would have come before this.
    later = await theirs.client.open_table()
    await theirs.hears(subjects.feed("theirs", later.game))
    await host.hears(subjects.feed("theirs", later.game))
    assert not (theirs.subjects | host.subjects) & set(aims)
    async with connected(guarded.server) as nc:
        assert await Stream(nc, layout.GAMES).last(aims[0]) is None
        assert await Stream(nc, layout.SETTINGS).last(aims[1]) is None


async def test_nobody_is_overheard(join):
    ours, theirs, wall, bots = [await join(name) for name in ("ours", "theirs", "wall", "bots")]
    party = await Party.seat(theirs.client)
    await party.play_until("vote")
    await theirs.client.say(party.game, "Hello", name="Eva")

    last = await ours.client.open_table()
    await ours.hears(subjects.feed("ours", last.game))
    await wall.hears(subjects.feed(subjects.ALL, last.game))
    await bots.client.decks()

    def about_it(connection):
        return {m.subject for m in connection.heard if party.game in f"{m.subject} {m.data}"}

    assert about_it(ours) == about_it(bots) == set()
    assert about_it(wall) == {f"dixit.feed.all.{kind}.{party.game}" for kind in ("events", "chat")}
    assert subjects.ask_game("theirs", "command", party.game) in about_it(theirs)
    assert not any(
        party.owner.encode() in m.data for each in (ours, wall, bots) for m in each.heard
    )


async def test_only_the_grant_lists_everyones_games(guarded, join):
    ours, theirs = await join("ours"), await join("theirs")
    game = (await theirs.client.open_table()).game

    async with Client.nats(guarded.adapters["wall"].url, all_games=True, patience=PATIENCE) as wall:
        assert game in [summary.game async for summary in wall.games()]
    assert game not in [summary.game async for summary in ours.client.games()]
    assert await ours.is_forbidden(subjects.ask_host(subjects.ALL, "games"))


async def test_the_bots_account_can_answer_the_host(join):
    host, bots = await join("host"), await join("bots")
    for subject in (subjects.health(subjects.OPERATOR, "bots"), "dixit.ops.report.some.bots"):
        inbox = host.nc.new_inbox()
        await host.nc.publish(subject, b"{}", reply=inbox)
        await bots.hears(subject)
        await next(m for m in reversed(bots.heard) if m.subject == subject).respond(b"well")
        await host.hears(inbox)


async def test_the_hosts_bots_play_from_their_narrow_account(up):
    async with Client.http(up.url, patience=PATIENCE) as client:
        party = await Party.seat(client, players=1, start=False)
        for command in (AddBot(), AddBot(), AddBot(), StartGame()):
            await party.direct(command)
        await party.move((await party.reach("clue")).storyteller)
        scored = await anext(view async for view in client.views(party.game) if view.reveal)
        assert sum(len(card.voters) for card in scored.reveal.cards) == 3


@pytest.mark.parametrize(
    ("secret", "options", "code", "says"),
    [
        ("wrong", {}, "bad_credentials", "wrong or revoked"),
        (None, {"adapter": "theirs"}, "forbidden", "not those of `theirs`"),
        (None, {"all_games": True}, "forbidden", "--all-games"),
    ],
)
async def test_the_client_names_wrong_credentials_on_connecting(up, secret, options, code, says):
    ours = up.adapters["ours"]
    with pytest.raises(RefusedError, match=says) as caught:
        async with Client.nats(ours.url.replace(ours.secret, secret or ours.secret), **options):
            pass
    assert caught.value.code == code
