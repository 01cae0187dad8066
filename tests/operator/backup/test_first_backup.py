"""A backup made by the first release. Never remake it: every later release must restore it.

It was taken from a real host, and then the built-in deck's pictures were left out.
"""

from contextlib import closing
from datetime import timedelta
from pathlib import Path
from types import SimpleNamespace

import pytest

from dixit_bus.store.game_log import GameLog
from dixit_bus.store.policy import read_policy, write_policy
from dixit_client import Client
from dixit_operator.maintenance.janitor import sweep
from dixit_schemas.ids import content_id
from dixit_schemas.policy import Policy
from dixit_schemas.tournament_views import StandingsPage, TournamentView
from dixit_tournament import store as tournaments
from tests.operator.hosts import DAY, cli, cli_json, stored_games
from tests.support.hosts import Stack
from tests.support.party import Party
from tests.support.waiting import PATIENCE, eventually

FILE = Path(__file__).parents[2] / "fixtures" / "backups" / "version-1.gz"
ARCHIVED, FINISHED, PLAYING = "MQP32TBX2E55", "DMWH1WXMV189", "EQP05B0VN9X6"
ENDED_CUP, ITS_TABLE = "CNNBF9EAX6JM", "KJES10FRJS03"
RUNNING_CUP, FINISHED_TABLE, PLAYING_TABLE = "CWXJ67DAWHZ4", "14X2B1Q6B87J", "44JSC57NZE90"


@pytest.fixture
async def restored(on_store):
    return await cli_json("restore", FILE, *on_store)


async def rejoin(client, game):
    party = Party(client, game, None)
    party.tokens = {p.id: f"the-fixture's-token-for-{p.name}" for p in (await party.view()).players}
    return party


async def test_its_games_tournaments_deck_and_settings_all_come_back_and_play_on(
    restored, store, on_store, tmp_path
):
    counts = {
        "games": 6,
        "tournaments": 2,
        "clubs": 0,
        "decks": 1,
        "chat_messages": 1,
        "unreadable": {},
    }
    assert restored.items() >= counts.items()
    assert await read_policy(store) == Policy(max_live_games=50)
    assert await GameLog(store).is_archived(ARCHIVED)
    client, cups = (
        Client.on(store, "tests", patience=PATIENCE),
        Client.on(store, "tests", patience=PATIENCE).tournaments,
    )
    services = "game", "deck", "scoring", "tournament"

    async def the_cup_is_over():
        return (await cups.read(RUNNING_CUP, TournamentView)).phase == "ended"

    with closing(Stack(SimpleNamespace(url=on_store[1]), tmp_path, services)):
        assert [p.score for p in (await client.view(ARCHIVED)).players] == [3, 5, 0, 0]
        assert [p.score for p in (await client.view(FINISHED)).players] == [4, 3, 7, 4]
        assert [said.text for said in await client.chat(PLAYING)] == ["Back in a minute"]
        deck = await client.deck("Shades")
        card = deck.cards[0].id
        assert content_id((await client.picture(deck.info.id, card)).data) == card

        for game in PLAYING, PLAYING_TABLE:
            assert (await (await rejoin(client, game)).finish()).winners
        await eventually(the_cup_is_over)
        assert (await cups.read(RUNNING_CUP, StandingsPage)).total == 8
    assert (await cli("verify", PLAYING, *on_store)).exit_code == 0


async def test_retention_spares_a_table_for_as_long_as_its_tournament_needs_it(restored, store):
    await write_policy(store, Policy(keep_finished_seconds=86_400))
    cup_ended = await tournaments.ended_at(store, ENDED_CUP)
    await sweep(store, cup_ended + DAY - timedelta(microseconds=1))
    assert set(await stored_games(store)) == {PLAYING, ITS_TABLE, FINISHED_TABLE, PLAYING_TABLE}
    await sweep(store, cup_ended + 999 * DAY)
    assert set(await stored_games(store)) == {PLAYING, FINISHED_TABLE, PLAYING_TABLE}
    await tournaments.delete(store, RUNNING_CUP)
    await sweep(store, cup_ended + 999 * DAY)
    assert set(await stored_games(store)) == {PLAYING, PLAYING_TABLE}


async def test_deleting_a_table_of_a_running_tournament_takes_force(restored, store, on_store):
    refused = await cli("delete", PLAYING_TABLE, "--yes", *on_store)
    assert refused.exit_code == 1 and "unfinished tournament" in refused.stderr
    assert PLAYING_TABLE in await stored_games(store)
    await cli_json("delete", PLAYING_TABLE, "--yes", "--force", *on_store)
    assert PLAYING_TABLE not in await stored_games(store)


async def test_rebuild_finds_running_tournaments_again(restored, store, on_store):
    running = tournaments.Running(store)
    await running.set(RUNNING_CUP, False)
    await cli_json("rebuild", *on_store)
    assert await running.ids() == [RUNNING_CUP]
