import asyncio
import json
import signal

import nats
import pytest

from dixit_bus.errors import SetupError
from dixit_bus.jetstream.server import Server, connected
from dixit_bus.store import layout
from dixit_cli.options import Target
from dixit_cli.supervisor import embedded
from dixit_cli.supervisor.adapter_register import Register, check_name
from dixit_cli.supervisor.folder import Folder
from dixit_cli.supervisor.hosting import nats_of
from dixit_client import Client, RefusedError
from dixit_schemas import subjects
from tests.client.wire import Wire
from tests.support.command import Command
from tests.support.party import Party
from tests.support.waiting import PATIENCE, eventually


async def drain(stream):
    async for _ in stream:
        pass


async def test_revoking_cuts_live_connections_and_a_new_secret_finds_the_old_games(up):
    old = await asyncio.to_thread(up.add, "leaky")
    async with (
        Client.nats(old.url, patience=PATIENCE) as over_nats,
        Client.http(old.http, old.credentials, patience=PATIENCE) as over_http,
    ):
        game = (await over_nats.open_table()).game
        streams = [s for c in (over_nats, over_http) for s in (c.updates(game), c.feed())]
        for stream in streams:
            await anext(stream)
        readers = asyncio.gather(*map(drain, streams), return_exceptions=True)

        assert (await asyncio.to_thread(up.run, "adapter", "revoke", "leaky")).returncode == 0
        assert [error.code for error in await readers] == ["bad_credentials"] * 4

    new = await asyncio.to_thread(up.add, "leaky")
    for stale in (Client.nats(old.url), Client.http(up.url, old.credentials)):
        with pytest.raises(RefusedError, match="wrong or revoked"):
            await stale.__aenter__()
    for fresh in (Client.nats(new.url), Client.http(up.url, new.credentials)):
        async with fresh as client:
            assert [summary.game async for summary in client.games()] == [game]


async def test_an_adapter_revoked_during_an_outage_stops_trying(up):
    folder, port = Folder(up.folder), int(up.server.shown.rpartition(":")[2])
    async with connected(up.server) as host, Wire("127.0.0.1", port) as wire:
        _, secret = await Register(host).add("away", all_games=False)
        await embedded.admit_adapters(folder, host)
        async with Client.nats(f"nats://away:{secret}@127.0.0.1:{wire.port}") as client:
            wire.cut()
            await Register(host).revoke("away")
            await embedded.admit_adapters(folder, host)
            wire.mend()
            with pytest.raises(RefusedError, match="wrong or revoked"):
                await drain(client.feed())


async def test_a_new_account_works_at_once_and_the_others_play_on(up):
    heard = []

    async def hear(message):
        heard.append(message.data)

    async with connected(up.server) as host, await nats.connect(up.adapters["ours"].url) as nc:
        party = await Party.seat(Client.on(nc, "ours", patience=PATIENCE), turns_each=1)
        await nc.subscribe(subjects.feed("ours", party.game), cb=hear)
        for round in (1, 2, 3):
            await party.play_until("vote", round)
            _, secret = await Register(host).add(f"new-{round}", all_games=False)
            await embedded.admit_adapters(Folder(up.folder), host)
            async with Client.nats(f"nats://new-{round}:{secret}@{up.server.shown}") as new:
                assert await new.decks()
        await party.finish()
        await eventually(lambda: any(b'"GameEnded"' in data for data in heard))
        assert nc.stats["reconnects"] == 0
    assert sum(b'"GameEnded"' in data for data in heard) == 1


def test_the_list_shows_rights_and_no_file_holds_a_secret(up):
    listed = up.run("adapter", "list", "--json").stdout
    rights = {each["name"]: each["all_games"] for each in json.loads(listed)}
    assert rights.items() >= {"ours": False, "wall": True}.items()

    kept = b"".join(path.read_bytes() for path in up.folder.rglob("*") if path.is_file())
    assert b"adapter.wall" in kept
    for adapter in up.adapters.values():
        assert adapter.secret.encode() not in kept + listed.encode()


async def test_a_name_is_given_out_once_and_must_exist_to_be_revoked(nc):
    register = Register(nc)
    outcomes = await asyncio.gather(
        *(register.add("twice", False) for _ in range(2)), return_exceptions=True
    )
    assert sorted(type(each).__name__ for each in outcomes) == ["SetupError", "tuple"]
    with pytest.raises(SetupError, match="revoke twice"):
        await register.add("twice", True)
    with pytest.raises(SetupError, match="No adapter is called nobody"):
        await register.revoke("nobody")


@pytest.mark.parametrize(
    "name", [*sorted(subjects.RESERVED), "", "Forum", "a.b", "*", "a\n", "a" * 33, "dixit_host"]
)
def test_reserved_and_unsafe_names_are_refused(name):
    with pytest.raises(ValueError, match=r"host itself|lower-case"):
        check_name(name)


async def test_the_accounts_are_remade_from_the_settings_as_after_a_restore(tmp_path):
    folder = Folder(tmp_path)
    async with nats_of(Target(folder, None)) as host, connected(host.server) as nc:
        await layout.prepare(nc)
        _, secret = await Register(nc).add("restored", all_games=False)
        url = f"nats://restored:{secret}@{host.server.shown}"
        with pytest.raises(RefusedError):
            await Client.nats(url).__aenter__()
        await embedded.admit_adapters(folder, nc)
        async with Client.nats(url):
            pass


async def test_a_restored_adapter_gets_in_as_soon_as_the_server_listens(tmp_path):
    first, second = Command(DIXIT_DATA=tmp_path / "first"), Command(DIXIT_DATA=tmp_path / "second")
    credentials = (await first.json("adapter", "add", "early"))["credentials"]
    await first("backup", tmp_path / "copy.gz")
    await second("restore", tmp_path / "copy.gz")
    async with nats_of(Target(Folder(tmp_path / "second"), None)) as host:
        assert await embedded.lets_in(Server(f"nats://{credentials}@{host.server.shown}"))


async def test_a_command_can_start_while_the_server_reloads_its_accounts(tmp_path):
    async with nats_of(Target(Folder(tmp_path), None)) as host, connected(host.server) as nc:
        for _ in range(30):
            host.children[0].signal(signal.SIGHUP)
            await layout.prepare(nc)
        assert await Register(nc).all() == []
