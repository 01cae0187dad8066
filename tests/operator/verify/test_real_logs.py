"""A real host joins what falls due to the commit that caused it, which a bare table does not."""

from dixit_client import Client, new_token
from dixit_schemas import commands as c
from dixit_schemas.ids import key_of
from dixit_schemas.rules import RuleChoices
from tests.support.party import NAMES, Party
from tests.support.waiting import PATIENCE, eventually


async def assert_true(operator, game):
    await operator("verify", game)
    record = (await operator("export", game, "--public")).stdout_bytes
    await operator("verify", "-", input=record)


async def test_a_game_with_missed_deadlines_and_its_rematch_verify(client, operator):
    party = await Party.seat(client, 3, preset="modern", submit_seconds=1, vote_seconds=1)
    await party.reach("clue")
    await party.move("p1")

    async def scored():
        return (await party.view()).reveal

    await eventually(scored)
    await party.direct(c.AbandonGame())
    rematch = (await party.send("p2", c.Rematch())).rematch
    await client.send(rematch, c.AbandonGame(), party.owner)
    await assert_true(operator, party.game)
    await assert_true(operator, rematch)


async def test_a_tournaments_table_verifies(nc, operator):
    tournament = Client.on(nc, "tournament", patience=PATIENCE)
    seats = [c.AssignedSeat(name, key_of(new_token())) for name in NAMES[:3]]
    rules = RuleChoices(random_first_storyteller=True)
    command = c.CreateTable("T00RNAMENT00", (*seats, c.AssignedSeat("A bot")), rules)
    game = (await tournament.create(command, None)).game
    await tournament.send(game, c.AbandonGame(), None)
    await assert_true(operator, game)
