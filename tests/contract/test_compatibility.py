"""Each case changes the real documents as a later release might."""

import copy
from typing import Annotated, Literal

import pytest
from click.testing import CliRunner
from msgspec import Meta, defstruct

from dixit_gateway.specs.shapes import Shapes
from infra.contract import files, stored
from infra.contract.__main__ import main
from infra.contract.compatibility import breaks
from tests.contract.documents import definitions

TODAY = files.generate()
NO_DEFAULT = object()


class Release:
    def __init__(self):
        self.documents = copy.deepcopy(TODAY)
        self.http, self.nats = self.documents["openapi.json"], self.documents["asyncapi.json"]
        self.logs = [self.documents[name] for name in stored.DOCUMENTS]

    def shapes(self, name):
        documents = self.logs if name.startswith("stored ") else [self.http, self.nats]
        name = name.removeprefix("stored ")
        return [definitions(d)[name] for d in documents if name in definitions(d)]

    def field(self, name, field, kind, default=NO_DEFAULT):
        """Add or replace a field, with the schema that the generator gives it."""
        spec = (field, kind) if default is NO_DEFAULT else (field, kind, default)
        made = Shapes("")
        made.taken(defstruct("New", [spec]))
        new = made.definitions["New"]
        for shape in self.shapes(name):
            shape["properties"] |= new["properties"]
            others = [other for other in shape.get("required", ()) if other != field]
            shape["required"] = others + new.get("required", [])

    def drop_field(self, name, field):
        self.field(name, field, str, "")
        for shape in self.shapes(name):
            del shape["properties"][field]

    def add_member(self, union, tag):
        for shape in self.shapes(union):
            shape["oneOf"].append(tagged(tag))

    def drop_member(self, union, name):
        for shape in self.shapes(union):
            shape["oneOf"] = [m for m in shape["oneOf"] if not m["$ref"].endswith(f"/{name}")]

    def set(self, name, **keywords):
        for shape in self.shapes(name):
            shape |= keywords

    def route(self, method, path):
        return self.http["paths"][path][method]

    def add_query(self, required):
        parameter = {"name": "limit", "in": "query", "required": required}
        events = self.route("get", "/api/games/{game}/events")
        events["parameters"].append(parameter | {"schema": {"type": "integer"}})

    def add_message(self, channel, operation=None):
        self.nats["channels"][channel]["messages"]["New"] = {"payload": tagged("New")}
        if operation:
            ref = {"$ref": f"#/channels/{channel}/messages/New"}
            self.nats["operations"][operation]["messages"].append(ref)


def tagged(tag):
    return {"type": "object", "properties": {"type": {"type": "string", "const": tag}}}


def short(most):
    return Annotated[str, Meta(max_length=most)]


PHASES = tuple(definitions(TODAY["openapi.json"])["View"]["properties"]["phase"]["enum"])
PRESETS = Literal["classic", "modern", "odyssey"]

BREAKS = {
    "View.hand: is gone": lambda r: r.drop_field("View", "hand"),
    "View.round: may now be missing": lambda r: r.field("View", "round", int, 0),
    "View.round: can now be null": lambda r: r.field("View", "round", int | None),
    "View.round: can now be number": lambda r: r.field("View", "round", float),
    "Player.score: can now be string": lambda r: r.field("Player", "score", str),
    "View.hand[]: can now be integer": lambda r: r.field("View", "hand", tuple[int, ...]),
    "RoundScored.totals.*: can now be string": lambda r: r.field(
        "RoundScored", "totals", dict[str, str]
    ),
    "View.phase: can now be draft": lambda r: r.field("View", "phase", Literal[*PHASES, "draft"]),
    "DeadlineSet.at: format changed from date-time to None": lambda r: r.field(
        "DeadlineSet", "at", str
    ),
    "Accepted.player: is gone": lambda r: r.drop_field("Accepted", "player"),
    "Player: no longer allows unknown fields": lambda r: r.set(
        "Player", additionalProperties=False
    ),
    "EventPage.events[]: can no longer be type VoteCast": lambda r: r.drop_member(
        "KnownEvent", "VoteCast"
    ),
    "EventPage.events[]: can no longer be an unknown type": lambda r: r.drop_member(
        "Event", "UnknownEvent"
    ),
    "JoinGame.colour: is now required": lambda r: r.field("JoinGame", "colour", str),
    "JoinGame.ref: is now required": lambda r: r.field("JoinGame", "ref", str | None),
    "JoinGame.ref: is gone": lambda r: r.drop_field("JoinGame", "ref"),
    "JoinGame.ref: can no longer be null": lambda r: r.field("JoinGame", "ref", short(200), ""),
    "JoinGame.name: maxLength changed from 40 to 20": lambda r: r.field(
        "JoinGame", "name", short(20)
    ),
    "CastVote.round: minimum changed from None to 1": lambda r: r.field(
        "CastVote", "round", Annotated[int, Meta(ge=1)]
    ),
    "CastVote.card: pattern changed from None to ^a": lambda r: r.field(
        "CastVote", "card", Annotated[str, Meta(pattern="^a")]
    ),
    "CastVote.card: can no longer be any other value": lambda r: r.field(
        "CastVote", "card", Literal["a"]
    ),
    "RuleChoices.preset: can no longer be odyssey": lambda r: r.field(
        "RuleChoices", "preset", Literal["classic", "modern"], "classic"
    ),
    "RuleChoices.preset: the default changed to modern": lambda r: r.field(
        "RuleChoices", "preset", PRESETS, "modern"
    ),
    "CommandRequest.command: can no longer be type AddBot": lambda r: r.drop_member(
        "GameCommand", "AddBot"
    ),
    "refusal own_card: is gone": lambda r: r.http["x-refusal-statuses"].pop("own_card"),
    "refusal own_card: changed from 409 to 400": lambda r: r.http["x-refusal-statuses"].update(
        own_card=400
    ),
    "GET /api/decks request: is gone": lambda r: r.http["paths"].pop("/api/decks"),
    "GET /api/decks with no credentials: is gone": lambda r: r.route("get", "/api/decks").update(
        security=[{"adapter": []}]
    ),
    "GET /api/games/{game}/events request.limit: is now required": lambda r: r.add_query(True),
    "GET /api/games/{game}/events request.after: is gone": lambda r: r.route(
        "get", "/api/games/{game}/events"
    )["parameters"].pop(),
    "GET /api/decks/{deck}/sheet 200 image/jpeg: is gone": lambda r: r.route(
        "get", "/api/decks/{deck}/sheet"
    )["responses"]["200"].update(content={"image/png": {}}),
    "credentials adapter: changed": lambda r: r.http["components"]["securitySchemes"][
        "adapter"
    ].update(name="X-Adapter"),
    "dixit.api.{adapter}.view.{game} request: is gone": lambda r: r.nats["channels"]["view"].update(
        address="dixit.api.{adapter}.{game}.view"
    ),
    "dixit.api.{adapter}.view.{game} reply: can now be type New": lambda r: r.add_message(
        "viewReply"
    ),
    "/api/games/{game}/socket request: can no longer be type Ping": lambda r: r.nats["operations"][
        "gameSocketIn"
    ]["messages"].pop(),
    "stored Rules.jokers: is now required": lambda r: r.field("stored Rules", "jokers", int),
    "stored VoteCast.cards: is gone": lambda r: r.drop_field("stored VoteCast", "cards"),
    "stored VoteCast.cards: can no longer be array": lambda r: r.field(
        "stored VoteCast", "cards", str
    ),
    "stored VoteCast.by_bot: the default changed to True": lambda r: r.field(
        "stored VoteCast", "by_bot", bool, True
    ),
    "stored GamePaused.reason: can no longer be deserted": lambda r: r.field(
        "stored GamePaused", "reason", Literal["owner"]
    ),
    "stored Commit.events[]: can no longer be type CardDrawn": lambda r: r.drop_member(
        "stored GameEvent", "CardDrawn"
    ),
    "stored Commit.shard: is now required": lambda r: r.field("stored Commit", "shard", int),
    "stored TableOpened.game: is gone": lambda r: r.drop_field("stored TableOpened", "game"),
    "stored Policy.cap: is now required": lambda r: r.field("stored Policy", "cap", int),
}

ADDITIONS = {
    "a field in a view": lambda r: r.field("View", "theme", str),
    "a field in an event": lambda r: r.field("VoteCast", "late", bool),
    "an event": lambda r: r.add_member("KnownEvent", "CardSwapped"),
    "a field that is never null again": lambda r: r.field("View", "clue", str),
    "a command": lambda r: r.add_member("GameCommand", "SwapCard"),
    "an optional field in a command": lambda r: r.field("JoinGame", "colour", str, ""),
    "a command's field made optional": lambda r: r.field("CastVote", "round", int | None, None),
    "a higher limit": lambda r: r.field("JoinGame", "name", short(80)),
    "a preset": lambda r: r.field("RuleChoices", "preset", Literal[PRESETS, "party"], "classic"),
    "a refusal": lambda r: r.http["x-refusal-statuses"].update(too_early=409),
    "a route": lambda r: r.http["paths"].update({"/api/new": r.http["paths"]["/api/decks"]}),
    "an optional parameter": lambda r: r.add_query(False),
    "a message to a socket": lambda r: r.add_message("gameSocket", "gameSocketIn"),
    "a message from a socket": lambda r: r.add_message("gameSocket", "gameSocketOut"),
    "a description": lambda r: r.set("View", description="In other words."),
    "a stored event": lambda r: r.add_member("stored GameEvent", "CardSwapped"),
    "a stored field with a default": lambda r: r.field("stored Rules", "jokers", int, 0),
    "a stored reason": lambda r: r.field(
        "stored GamePaused", "reason", Literal["owner", "deserted", "fire"]
    ),
}


def test_todays_code_breaks_nothing_that_was_released():
    assert breaks(files.released(), TODAY) == []


@pytest.mark.parametrize("expected", BREAKS)
def test_a_break_is_caught_and_named(expected):
    release = Release()
    BREAKS[expected](release)
    found = breaks(TODAY, release.documents)
    assert any(line.startswith(expected) for line in found), found


@pytest.mark.parametrize("addition", ADDITIONS)
def test_an_addition_is_allowed(addition):
    release = Release()
    ADDITIONS[addition](release)
    assert release.documents != TODAY
    assert breaks(TODAY, release.documents) == []


def test_a_baseline_is_not_taken_over_a_break_unless_that_is_meant(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "PUBLISHED", tmp_path)
    monkeypatch.setattr(files, "RELEASED", tmp_path / "released")
    monkeypatch.setattr(files, "generate", lambda: TODAY)
    earlier = Release()
    earlier.field("View", "theme", str)
    files.release(earlier.documents)

    def run(*arguments):
        result = CliRunner().invoke(main, arguments)
        return result.exit_code, result.output

    assert "openapi.json is stale" in run("check")[1]
    assert run("write")[0] == 0
    for command in ("check", "baseline"):
        assert run(command) == (1, "Error: \nView.theme: is gone\n")
    assert run("baseline", "--breaking")[0] == 0
    assert run("check")[0] == 0
