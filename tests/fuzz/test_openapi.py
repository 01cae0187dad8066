"""Schemathesis makes requests from our OpenAPI, valid and not, and holds the answers to it."""

import asyncio
import os
import subprocess
import sys
from contextlib import closing
from pathlib import Path

from dixit_bus.jetstream.server import Server, connected
from dixit_cli.supervisor.adapter_register import Register
from dixit_client import Client
from dixit_club.calls import Clubs
from dixit_schemas import tournament_commands as t
from dixit_schemas.club_commands import CreateClub
from tests.fuzz.damage import TIMES
from tests.support.hosts import CORE, Stack
from tests.support.party import Party
from tests.support.waiting import PATIENCE

ROOT = Path(__file__).parents[2]
CHECKS = (
    "not_a_server_error,status_code_conformance,"
    "content_type_conformance,response_schema_conformance"
)


async def things_to_ask_about(url):
    """Made-up ids and tokens would get no further than a refusal."""
    async with connected(Server(url)) as nc:
        client = Client.on(nc, "fuzz", patience=PATIENCE)
        party = await Party.seat(client)
        view, token = await party.reach("clue"), party.owner
        cup = (await client.tournaments.create(t.CreateTournament("Cup"), token)).tournament
        await client.tournaments.enter(cup, [t.NewEntrant(name) for name in "ABCDEFGH"], token)
        club = (await Clubs(nc, "fuzz", PATIENCE).create(CreateClub("Club"), token)).club
        _, secret = await Register(nc).add("fuzz", all_games=False)
    return f"""
        headers = {{ Authorization = "Bearer {token}", Dixit-Adapter = "fuzz:{secret}" }}
        [parameters]
        "path.game" = "{party.game}"
        "path.tournament" = "{cup}"
        "path.club" = "{club}"
        "path.deck" = "{view.deck}"
        # It would wait for news.
        [[operations]]
        include-path = "/api/tournaments/{{tournament}}"
        parameters = {{ "query.after" = 0 }}
    """


def test_no_request_gets_an_error_of_the_hosts_or_an_answer_that_is_not_described(
    nats, tmp_path, capfd
):
    with closing(Stack(nats, tmp_path, (" ".join(CORE), "bots tournament club"))) as host:
        host.wait_until_ready()
        (tmp_path / "schemathesis.toml").write_text(asyncio.run(things_to_ask_about(nats.url)))
        phases = "fuzzing" if TIMES == 1 else "examples,coverage,fuzzing"
        options = f"--url {host.url} --checks {CHECKS} --phases {phases} --max-examples {5 * TIMES}"
        options += f" --seed 1 --no-shrink --suppress-health-check all --request-timeout {PATIENCE}"
        command = [sys.executable, "-m", "schemathesis.cli", "run", f"{host.url}/api/openapi.json"]
        hooks = os.environ | {"SCHEMATHESIS_HOOKS": "tests.fuzz.hooks", "PYTHONPATH": str(ROOT)}
        done = subprocess.run([*command, *options.split()], cwd=tmp_path, env=hooks, check=False)
    report, logs = capfd.readouterr()
    assert done.returncode == 0 and "passed" in report, report + logs
    assert "Traceback" not in logs
