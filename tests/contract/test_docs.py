"""The two pages say what the source does."""

import json
import re
import subprocess
from typing import get_args

from dixit_schemas import limits, subjects, tournament_commands
from dixit_schemas.replies import Reason
from dixit_schemas.scores import Why
from tests.contract.documents import ROOT, closed, definitions, load, validator
from tests.support.hosts import environment
from tests.support.waiting import PATIENCE

CONTRACT = (ROOT / "docs/contract.md").read_text()
HTTP = (ROOT / "docs/http.md").read_text()
SHAPES = definitions(load("messages.schema.json"))


def rows(page, heading):
    """Rows of the tables whose first column has this heading, by their first cell."""
    tables = re.findall(rf"^\| {heading} \|.*\n\|-.*\n((?:\|.*\n)+)", page, re.MULTILINE)
    lines = "".join(tables).splitlines()
    cells = [[cell.strip() for cell in line.split("|")[1:-1]] for line in lines]
    return [(first.strip("`"), rest) for first, *rest in cells]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page, re.MULTILINE | re.DOTALL)


def name_in(schema):
    return schema["$ref"].rpartition("/")[2]


def fields(name, but=()):
    shape = SHAPES[name]
    return ", ".join(
        f"`{field}`" if field in shape.get("required", ()) else f"`{field}?`"
        for field in shape["properties"]
        if field not in ("type", *but)
    )


def test_every_refusal_code_is_listed_with_its_status():
    listed = {code: int(status) for code, (status, _) in rows(CONTRACT, "Code")}
    assert listed == load("openapi.json")["x-refusal-statuses"]
    assert set(Reason) <= listed.keys()


def test_every_subject_is_listed_with_its_request_and_reply():
    adapter, game = "{adapter}", "{game}"
    listed = dict(rows(CONTRACT, "Subject"))
    assert listed.keys() == {
        *(subjects.ask_host(adapter, what) for what in get_args(subjects.AboutHost)),
        *(subjects.ask_game(adapter, what, game) for what in get_args(subjects.AboutGame)),
        subjects.health(adapter, "{service}"),
        subjects.feed(adapter, game),
        subjects.chat_feed(adapter, game),
        subjects.deletion_feed(adapter, game),
    }
    channels = load("asyncapi.json")["channels"]
    named = {channel["address"]: name for name, channel in channels.items()}
    tournaments = {tournament_commands.create_subject(adapter)} | {
        tournament_commands.subject(adapter, what, "{tournament}")
        for what in get_args(tournament_commands.AboutTournament)
    }
    assert {
        a for a in named if a and a.startswith("dixit.") and ".club." not in a
    } == listed.keys() | tournaments
    for subject, cells in listed.items():
        [message] = channels[named[subject]]["messages"]
        if subject.startswith("dixit.api."):
            assert cells[0] == fields(message)
            message, _ = channels[f"{named[subject]}Reply"]["messages"]
        assert cells[-1].startswith(f"`{message}`")


def test_every_command_is_listed_with_its_fields():
    commands = ["CreateGame", *map(name_in, SHAPES["GameCommand"]["oneOf"])]
    listed = {
        command: cells[0] for command, cells in rows(CONTRACT, "Command") if command.isalpha()
    }
    assert listed == {command: fields(command, but=["id"]) for command in commands}


def test_every_event_and_every_reason_for_points_is_explained():
    events = set(map(name_in, SHAPES["KnownEvent"]["oneOf"]))
    assert dict(rows(CONTRACT, "Event")).keys() == events
    assert all(f"`{why}`" in CONTRACT for why in Why)


def test_the_limits_are_those_of_the_source():
    stated = [re.findall(r"\d[\d,]*", limit) for _, [limit] in rows(CONTRACT, "What")]
    assert [int(figure.replace(",", "")) for figures in stated for figure in figures] == [
        limits.TEXT_CHARACTERS,
        limits.NAME_CHARACTERS,
        limits.REF_CHARACTERS,
        limits.COMMAND_ID_CHARACTERS,
        limits.SHORTEST_TOKEN,
        limits.LONGEST_TOKEN,
        limits.COMMAND_BYTES // 1024,
        limits.EVENTS_PER_GAME,
        limits.CHAT_MESSAGES,
        limits.CHAT_MESSAGES_FOR_SPECTATORS,
    ]


def test_the_sample_messages_are_valid():
    document = closed(load("messages.schema.json"))
    samples = [json.loads(line) for line in "".join(blocks(CONTRACT, "json")).splitlines()]
    assert samples
    for sample in samples:
        validator(document, document["$defs"][sample.get("type", "CommandRequest")]).validate(
            sample
        )


def test_every_route_is_listed():
    paths = load("openapi.json")["paths"]
    described = {f"{method.upper()} {path}" for path in paths for method in paths[path]}
    elsewhere = {route for route in described if "/tournaments" in route or "/clubs" in route}
    assert dict(rows(HTTP, "Route")).keys() == described - elsewhere


def test_every_socket_message_is_listed_with_its_fields():
    channels = load("asyncapi.json")["channels"]
    sections = dict(
        re.findall(r"\n\n`(/api/\S+)` (.*?)(?=^## |\Z)", HTTP, re.MULTILINE | re.DOTALL)
    )
    sockets = [channel for channel in channels.values() if "/" in (channel["address"] or "")]
    assert sections.keys() == {socket["address"] for socket in sockets}
    for socket in sockets:
        listed = rows(sections[socket["address"]], "You (?:send|get)")
        known = [name for name in socket["messages"] if not name.startswith("Unknown")]
        assert {name: cells[0] for name, cells in listed} == {name: fields(name) for name in known}


def test_the_curl_walk_through_prints_what_the_page_shows(up, tmp_path):
    walked = subprocess.run(
        ["bash", "-e", "-c", "".join(blocks(HTTP, "sh"))],
        cwd=tmp_path,
        env=environment(HOST=up.url),
        capture_output=True,
        text=True,
        timeout=PATIENCE,
        check=True,
    )
    printed = re.sub('"game":"[0-9A-Z]{12}"', '"game":"7KQ2M9XW4TBD"', walked.stdout)
    assert printed == "".join(blocks(HTTP, "text"))
    assert (tmp_path / "card.webp").read_bytes()[8:12] == b"WEBP"
