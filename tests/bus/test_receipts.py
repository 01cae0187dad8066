"""A command that had nothing to change is still carried out only once."""

from dixit_bus.store.game_log import GameLog
from dixit_operator.verify.check import verify
from dixit_schemas import commands as c
from tests.support.party import Party


async def test_a_second_join_that_is_sent_again_after_leaving_seats_nobody(client, nc):
    party = await Party.seat(client, start=False)
    again = c.JoinGame("Dan", id="second device")
    first = await party.send("p1", again)
    await party.send("p1", c.LeaveGame())
    assert (await party.send("p1", again), first.player) == (first, "p1")
    assert "Dan" not in [player.name for player in (await party.view()).players]
    log = GameLog(nc)
    assert verify(party.game, map(log.decode, await log.read(party.game))) is None


async def test_a_needless_join_that_is_sent_again_ends_no_later_absence(client):
    party = await Party.seat(client)
    back = c.JoinGame("Ruby", id="needless")
    first = await party.send("p2", back)
    await party.send("p2", c.LeaveGame())
    assert await party.send("p2", back) == first
    assert (await party.view()).players[1].away == "left"
