import json
import subprocess
import sys
import urllib.request
import zipfile
from functools import reduce
from pathlib import Path
from typing import get_args

import pytest
from jsonschema import Draft202012Validator
from openapi_spec_validator import OpenAPIV31SpecValidator

from dixit_cli.supervisor.ports import free_port
from dixit_gateway import app
from dixit_gateway.routes.contracts import DOCUMENTS
from dixit_gateway.settings import Settings
from dixit_gateway.specs.shapes import Shapes
from dixit_schemas import events, public
from dixit_schemas.views import Phase
from infra.contract import files, stored
from tests.contract import npm
from tests.contract.documents import ROOT, definitions, load, nodes, validator
from tests.support.hosts import environment, is_ready
from tests.support.waiting import until

# Routes under /api that serve only the host's own pages. So far they keep theirs elsewhere.
UNPUBLISHED = set()

NOON = "2030-01-01T12:00:00Z"
PUBLIC = ("openapi.json", "asyncapi.json", "messages.schema.json")


def accepts(name, definition, message):
    document = load(name)
    return validator(document, definitions(document)[definition]).is_valid(message)


def page(*events):
    return {"type": "EventPage", "game": "G", "events": list(events), "latest": 9}


def sent_nodes():
    """Every part of every schema of what the host sends."""
    http, channels = load("openapi.json"), load("asyncapi.json")
    sent = [(http, node["responses"]) for node in nodes(http["paths"]) if "responses" in node]
    for operation in channels["operations"].values():
        if operation["action"] == "send":
            sent.append((channels, operation["messages"]))
        sent.append((channels, operation.get("reply")))
    reached, waiting = set(), sent
    while waiting:
        document, schema = waiting.pop()
        for node in nodes(schema):
            yield node
            if "$ref" in node and (id(document), node["$ref"]) not in reached:
                reached.add((id(document), node["$ref"]))
                target = reduce(dict.get, node["$ref"].split("/")[1:], document)
                waiting.append((document, target))
    assert "#/components/schemas/TableCard" in {ref for _, ref in reached}


def test_the_committed_documents_are_not_stale():
    assert list(files.stale()) == [], "Run: make schemas"


def test_the_openapi_document_is_valid():
    OpenAPIV31SpecValidator(load("openapi.json")).validate()


def test_the_asyncapi_parser_accepts_the_document_and_would_refuse_a_broken_one(tmp_path):
    broken = {"asyncapi": "3.0.0", "info": {"title": "No version"}}
    (tmp_path / "broken.json").write_text(json.dumps(broken))
    project = ROOT / "tests/contract/asyncapi"
    with npm.installed(project):
        both = ROOT / "schemas/asyncapi.json", tmp_path / "broken.json"
        ours, theirs = json.loads(npm.run(project, "node", "check.js", *both))
    assert ours == []
    assert any("version" in fault for fault in theirs)


@pytest.mark.parametrize("name", ["messages.schema.json", *stored.DOCUMENTS])
def test_the_json_schemas_are_valid(name):
    Draft202012Validator.check_schema(load(name))


def test_every_api_route_is_described_or_belongs_to_the_pages():
    served = {
        f"{route.method} {route.resource.canonical}"
        for route in app.build(None, Settings()).router.routes()
        if route.method != "HEAD" and route.resource.canonical.startswith(("/api/", "/readyz"))
    }
    paths, channels = load("openapi.json")["paths"], load("asyncapi.json")["channels"]
    described = {f"{method.upper()} {path}" for path in paths for method in paths[path]}
    described |= {f"GET {c['address']}" for c in channels.values() if "/" in (c["address"] or "")}
    assert served - UNPUBLISHED == described, "Add it to dixit_gateway/specs/routes.py."
    assert served >= UNPUBLISHED


@pytest.mark.parametrize("name", PUBLIC)
def test_a_reader_accepts_a_later_releases_field_event_and_refusal(name):
    paused = {"type": "GamePaused", "number": 8, "time": NOON, "reason": "fire", "minutes": 5}
    novel = {"type": "CardSwapped", "number": 9, "time": NOON, "player": "p1"}
    assert accepts(name, "EventPage", page(paused, novel) | {"more": True})
    assert accepts(name, "Refused", {"type": "Refused", "code": "new", "message": "", "hint": ""})


def test_the_only_closed_list_of_values_that_a_reader_meets_is_the_phases():
    lists = {tuple(node["enum"]) for node in sent_nodes() if node.keys() >= {"type", "enum"}}
    assert lists == {tuple(sorted(get_args(Phase)))}


def test_a_reader_accepts_a_later_releases_socket_messages():
    assert accepts("messages.schema.json", "SocketMessage", {"type": "Typing"})
    assert accepts("messages.schema.json", "FeedMessage", {"type": "Typing"})


@pytest.mark.parametrize("name", PUBLIC)
def test_a_damaged_event_does_not_pass_for_an_unknown_one(name):
    assert not accepts(name, "EventPage", page({"type": "GamePaused", "number": 8, "time": NOON}))
    assert not accepts(name, "EventPage", page({"type": "CardSwapped", "time": NOON}))


def test_nothing_that_the_host_sends_forbids_unknown_fields():
    assert not [node for node in sent_nodes() if node.get("additionalProperties") is False]


@pytest.mark.parametrize("name", PUBLIC)
def test_adapters_are_told_of_the_public_twin_and_operators_of_the_stored_event(name):
    published, logged = definitions(load(name)), definitions(load("log.schema.json"))
    public = ["type", "number", "time", "round", "voter", "tasks"]
    assert list(published["VoteCast"]["properties"]) == public
    assert "cards" in logged["VoteCast"]["properties"]
    assert not {"Commit", "Cause", "CreateTable", "AssignSeat"} & published.keys()


def test_two_types_cannot_be_published_under_one_name():
    shapes = Shapes("#/$defs/")
    shapes.sent(public.VoteCast)
    with pytest.raises(ValueError, match="VoteCast"):
        shapes.sent(events.VoteCast)


@pytest.mark.parametrize(
    "project",
    [
        "docs/examples/typescript",
        "infra/web",
        "services/typescript_client",
        "tests/contract/asyncapi",
    ],
)
def test_lock_files_pin_content_and_name_no_registry(project):
    packages = json.loads((ROOT / project / "package-lock.json").read_text())["packages"]
    fetched = [p for name, p in packages.items() if "node_modules" in name and not p.get("link")]
    assert fetched
    assert all("integrity" in p and "resolved" not in p for p in fetched)


def test_an_installed_wheel_serves_the_committed_documents(up, tmp_path):
    npm.run(ROOT, sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    # Without `site`, the .pth file that points to the checkout is never read.
    search = f"{tmp_path / 'site'}:{Path(pytest.__file__).parents[1]}"
    port = free_port()
    gateway = subprocess.Popen(
        [sys.executable, "-S", "-m", "dixit_cli", "serve", "gateway", "--port", str(port)],
        cwd=tmp_path,
        env=environment(PYTHONPATH=search, **up.variables),
    )
    try:
        until(lambda: gateway.poll() is not None or is_ready(f"http://127.0.0.1:{port}"))
        for name in DOCUMENTS:
            with urllib.request.urlopen(f"http://127.0.0.1:{port}/api/{name}") as response:
                assert response.headers["Content-Type"] == "application/json"
                assert json.load(response) == load(name)
    finally:
        gateway.kill()
        gateway.wait()
