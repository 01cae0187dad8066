from datetime import timedelta

from msgspec import json

from dixit_bus.store.game_log import GameLog
from dixit_operator.inspect.diagnosis import explain
from dixit_operator.inspect.history import from_messages
from dixit_schemas import commands as c
from dixit_schemas.listing import Health
from tests.operator.tables import Logged, eventful, history_of, voting
from tests.support.command import Command
from tests.support.party import Party
from tests.support.table import DAN, GAME, NOON, OWNER, RUBY
from tests.support.waiting import eventually

CORE = [f"--service={name}" for name in ("game", "deck", "scoring", "gateway")]


def roll(down=(), ready=True):
    names = {"game", "deck", "scoring", "bots", "gateway"} - set(down)
    return {name: [Health(name, "1", ready, 0, 0)] for name in names}


def explained(table, down=(), after=1, ready=True):
    return explain(history_of(table), roll(down, ready), True, table.now + timedelta(seconds=after))


def test_a_wait_for_people_began_with_its_phase_and_is_no_fault():
    table = Logged(4)
    table.wait(10)
    table.tell()
    table.wait(20)
    table.submit(RUBY)
    found = explained(table, down=["scoring", "bots"], after=9999)
    assert found.summary == "It is waiting for Chris and Kevin to play a card."
    assert (found.since, found.stuck) == (NOON + timedelta(seconds=10), False)


def test_each_service_is_named_when_its_commit_is_the_next():
    table = voting()
    for place, commit in enumerate(table.commits):
        if place and not commit.cause and "DeadlineSet" not in repr(commit.events[0]):
            so_far = from_messages(GAME, (("", json.encode(x)) for x in table.commits[:place]))
            found = explain(so_far, roll(down=[commit.service]), True, NOON)
            assert [(x.name, x.alive) for x in found.awaited] == [(commit.service, False)]
            assert not explain(so_far, roll(), True, NOON).stuck
            late = explain(so_far, roll(), True, NOON + timedelta(minutes=5))
            assert f"The {commit.service} service is alive, but has not acted" in late.problems[0]


def test_the_bots_are_named_when_they_hold_an_awaited_seat():
    table = Logged(4)
    table.do(DAN, c.LeaveGame())
    found = explained(table, down=["bots"])
    assert found.summary == "It is waiting for the bots service to give a clue for Dan."
    assert found.problems == ("The bots service does not answer.",)


def test_no_game_moves_without_a_game_service_that_follows_the_log():
    assert explained(voting(), down=["game"]).problems == ("The game service does not answer.",)
    assert "stopped following" in explained(voting(), ready=False).problems[0]
    assert "deadline has passed" in explained(Logged(4, clue_seconds=5), after=600).problems[0]
    assert not explained(eventful(), down=["game"]).stuck


def test_a_paused_game_waits_for_its_owner():
    table = voting()
    table.do(OWNER, c.PauseGame())
    assert explained(table).summary == "It is waiting for the owner to resume the game."


async def test_with_scoring_stopped_explain_and_status_name_it(own_host, own_client):
    operator = Command(**own_host.variables)
    party = await Party.seat(own_client)
    await party.play_until("vote")
    own_host.kill("scoring")
    for player in (await party.view()).awaited:
        await party.move(player)

    said = (await operator("explain", party.game, code=1)).stdout
    assert "waiting for the scoring service to score round 1" in said
    assert "The scoring service does not answer." in said
    status = await operator.json("status", *CORE, code=1)
    assert [one["service"] for one in status["services"] if not one["alive"]] == ["scoring"]
    assert status["unfinished_games"] == 1
    assert status["stored_bytes"] > 0

    own_host.start("scoring")
    own_host.start("scoring", "second")
    await party.reach("clue")

    async def all_is_well():
        status = await operator.json("status", *CORE, code=None)
        instances = [one for service in status["services"] for one in service["instances"]]
        return len(instances) == 5 and status["healthy"] and not any(x["lag"] for x in instances)

    await eventually(all_is_well)
    assert "Every service is ready" in (await operator("status", *CORE)).stdout
    assert (await operator.json("explain", party.game))["awaited"][0]["name"] == "Ruby"


async def test_an_unreadable_message_is_named_and_stops_only_its_game(client, nc, operator):
    broken, other = await Party.seat(client), await Party.seat(client)
    number = (await broken.reach("clue")).number
    log = GameLog(nc)
    sequence = await log.stream.append(log.subject(broken.game), b"nonsense")

    found = await operator.json("explain", broken.game, code=1)
    assert found["state"] == "unreadable"
    assert found["problems"][0].startswith(f"Message {sequence} cannot be read")
    assert (await operator.json("verify", broken.game, code=1))["fault"]["number"] == number + 1
    assert len((await operator.json("replay", broken.game, code=1))["events"]) == number
    assert b"unreadable_base64" in (await operator("export", broken.game, code=1)).stdout_bytes
    assert (await other.play_until("clue", 2)).round == 2
    await operator("explain", other.game)
    await log.stream.delete(sequence)
