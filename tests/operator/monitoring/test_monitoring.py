import pytest
from msgspec import json

from dixit_client import RefusedError
from dixit_operator.monitoring import health
from dixit_schemas import commands as c
from dixit_schemas.ids import key_of
from dixit_scoring.service import Scorer
from tests.operator.hosts import put_game, scrape, stored_games
from tests.support.party import Party
from tests.support.waiting import eventually


async def test_metrics_count_commands_refusals_and_games_but_name_no_game(
    kept, kept_nc, kept_client
):
    url = kept.metrics["game"]
    party = await Party.seat(kept_client, start=False)
    before = scrape(url)
    with pytest.raises(RefusedError):
        await party.send("p2", c.StartGame())
    after = scrape(url)

    for series in (
        'dixit_refusals_total{code="not_owner",service="game"}',
        'dixit_request_seconds_count{kind="command",service="game"}',
    ):
        assert after[series] == before.get(series, 0) + 1
    assert after["dixit_live_games"] >= 1 and after["dixit_stored_bytes"] > 0
    assert 'dixit_lag_messages{service="game"}' in after
    assert 'dixit_append_conflicts_total{service="game"}' in after
    assert party.game not in " ".join(after)


async def test_health_fails_when_a_connected_service_hears_nothing_more(store, monkeypatch):
    scorer = Scorer(store)
    async with scorer.running():
        await eventually(lambda: scorer.following)
        await put_game(store, "heard")
        assert (await health.report("scoring", store, scorer)).problem is None

    monkeypatch.setattr(health, "STALL_SECONDS", 0.1)
    assert (await health.report("scoring", store, scorer)).problem == "is not following the log"
    # As when a consumer is wedged, and the service has not noticed.
    monkeypatch.setattr(type(scorer.follower), "following", True)
    await put_game(store, "not heard")
    stalled = await health.report("scoring", store, scorer)
    assert stalled.problem == "has stopped consuming the log" and stalled.lag > 0

    await scorer.log.stream.purge(">")
    assert (await health.report("scoring", store, scorer)).problem is None


async def test_logs_are_json_with_game_and_command_ids_and_no_secret(kept, kept_nc, kept_client):
    party = await Party.seat(kept_client, target_score=4)
    view = await party.reach("clue")
    card = (await party.view(view.storyteller)).hand[0]
    await party.send(view.storyteller, c.GiveClue(1, card, "a clue", "the reason", id="told-1"))
    with pytest.raises(RefusedError):
        await party.send(view.storyteller, c.SubmitCard(1, card, id="refused-1"))
    await party.finish()

    text = "".join(log.read_text() for log in kept.folder.glob("*.log"))
    lines = [json.decode(line) for line in text.splitlines()]
    ours = {line.get("command_id"): line for line in lines if line.get("game") == party.game}
    assert ours["told-1"].items() >= {"event": "GiveClue", "outcome": "accepted"}.items()
    assert ours["refused-1"]["outcome"] == "is_storyteller"

    seed = json.decode((await stored_games(kept_nc))[party.game][0])["events"][0]["seed"]
    tokens = [party.owner, *party.tokens.values()]
    cards = [card.id for card in (await kept_client.deck()).cards]
    for secret in seed, "the reason", *tokens, *map(key_of, tokens), *cards:
        assert secret not in text
