"""“My vote did not count”, and a fork that waits until its links are opened."""

import pytest

from dixit_bus.clock import now
from dixit_bus.store.incidents import Incidents, Outage
from dixit_client import RefusedError, new_token
from dixit_schemas import commands as c
from tests.support.party import Party
from tests.support.waiting import eventually


async def test_a_late_vote_and_an_outage_are_told_where_they_happened(operator, client, nc):
    incidents = Incidents(nc)
    await incidents.note_outage(Outage(now(), "Before the game."))
    party = await Party.seat(client)
    voting = await party.play_until("vote")
    late, other, *_ = voting.awaited
    card = (await party.view(late)).choices[0]
    await incidents.note_outage(Outage(now(), "The gateway service does not answer."))
    await party.direct(c.EndWait())
    after = (await party.reach("clue")).number
    for token in new_token(), party.tokens[late]:
        with pytest.raises(RefusedError) as refused:
            await client.send(party.game, c.CastVote(1, card), token)
    await eventually(lambda: incidents.refusals(party.game))

    outage, vote = (await operator.json("replay", party.game))["asides"]
    assert (outage["after"], outage["text"]) == (
        voting.number,
        "The gateway service does not answer.",
    )
    assert (vote["after"], vote["player"], vote["code"]) == (after, late, refused.value.code)
    name = next(player.name for player in voting.players if player.id == late)
    told = (await operator("replay", party.game)).stdout
    assert (
        f"{name} sent this for round 1, and was refused" in told
        and card[:8] not in told.split("After event")[0]
    )
    as_another = await operator.json("replay", party.game, "--as", other, "--secrets")
    assert as_another["asides"] == [outage]

    await operator("delete", party.game, "--yes")
    assert await incidents.refusals(party.game) == []


@pytest.mark.parametrize("at", ["lobby", "vote", "scoring"])
async def test_a_paused_fork_has_no_deadline_until_it_is_resumed(operator, client, at):
    party = await Party.seat(client, vote_seconds=600, clue_seconds=600)
    await party.play_until("clue", round=2)
    events = await client.history(party.game)
    last = {"lobby": "PlayerJoined", "vote": "CardsRevealed", "scoring": "VoteCast"}[at]
    number = max(event.number for event in events if type(event).__name__ == last) + (at == "vote")

    fork = await operator.json("fork", party.game, "--at", number, "--paused")
    copy = Party(client, fork["game"], fork["owner"]["token"])
    if at != "lobby":
        view = await copy.reach("vote", "clue", "dealing")
        assert (view.paused, view.deadline) == ("owner", None)
    await copy.direct(c.StartGame() if at == "lobby" else c.ResumeGame())
    assert (await copy.reach("vote", "clue")).deadline
    await operator("verify", fork["game"])
