"""A game is played and verified by the version of the rules that it recorded."""

import hashlib
import re
from dataclasses import replace as changed
from importlib.resources import files
from pathlib import Path

import pytest
from msgspec import json
from msgspec.structs import replace

from dixit_bus.errors import FromLaterRelease
from dixit_bus.store.game_log import GAME_COMMITS
from dixit_client import moves_for
from dixit_game.rules import lobby
from dixit_game.rules.state import Caller
from dixit_operator.inspect.history import History
from dixit_operator.verify.check import verify
from dixit_rules.presets import PRESETS
from dixit_rules.shuffle import SORT_KEYS
from dixit_rules.versions import VERSIONS
from dixit_schemas import commands as c
from dixit_schemas import events as e
from dixit_schemas import limits
from dixit_schemas.commit import FORMAT, Commit
from dixit_schemas.rules import Preset
from dixit_scoring.scorers import SCORERS
from tests.operator.tables import Logged
from tests.support.table import CHRIS, DAN, EVA, GAME, KEVIN, NOON, OWNER, RUBY, Table, person

FOLDER = Path(__file__).parents[1] / "fixtures" / "logs"
LATEST = VERSIONS[max(VERSIONS)]
NEXT = max(VERSIONS) + 1


def stored(name):
    lines = (FOLDER / f"{name}.jsonl").read_bytes().splitlines()
    return [GAME_COMMITS.decode(line) for line in lines]


def id_of(name):
    return json.decode((FOLDER / f"{name}.view.json").read_bytes())["game"]


def relabelled(commits, **versions):
    def event(x):
        names_rules = isinstance(x, e.GameCreated | e.RulesChanged)
        return replace(x, rules=replace(x.rules, **versions)) if names_rules else x

    return [replace(commit, events=tuple(map(event, commit.events))) for commit in commits]


@pytest.fixture
def tuned(monkeypatch):
    """A next release, with every constant, the points, the shuffle and the presets changed."""
    version = changed(
        LATEST,
        scoring=NEXT,
        shuffle=NEXT,
        misses_before_a_bot=1,
        misses_before_a_pause=2,
        longest_grace_seconds=5,
        afterword_seconds=0,
        text_characters=6,
        name_characters=5,
    )
    monkeypatch.setitem(VERSIONS, NEXT, version)
    monkeypatch.setitem(SCORERS, ("classic", NEXT), changed(SCORERS["classic", 1], all_or_none=7))
    monkeypatch.setitem(
        SORT_KEYS, NEXT, lambda seed, x: hashlib.sha3_256(seed + x.encode()).digest()
    )
    for name, preset in PRESETS.items():
        monkeypatch.setitem(PRESETS, name, replace(preset, hand_size=5))


@pytest.mark.parametrize("name", sorted(path.stem for path in FOLDER.glob("*.jsonl")))
def test_after_tuning_the_stored_logs_still_verify(name, tuned):
    assert verify(id_of(name), stored(name)) is None


@pytest.mark.parametrize("field", ["version", "scoring_version", "shuffle_version"])
def test_a_stored_log_would_fail_by_the_tuned_version(field, tuned):
    name = "odyssey-eventful"
    assert verify(id_of(name), relabelled(stored(name), **{field: NEXT})) is not None


def test_after_tuning_a_half_played_game_goes_on_by_version_1(tuned):
    table = Table.replaying(stored("classic-two-votes-in"))
    while not table.game.ending:
        player = table.game.awaited[0]
        caller = person(f"not-a-secret-token-of-{player}")
        view = table.view(caller)
        table.do(caller, *moves_for(view, view.choices[:1], "longer than the new limit"))
    awards = [award for scored in table.all(e.RoundScored) for award in scored.awards]
    assert {a.points for a in awards if a.reason in ("nobody_found", "everyone_found")} == {2}
    assert (table.game.rules.version, table.game.rules.hand_size) == (1, 6)
    assert verify(GAME, table.commits) is None

    rules = lobby.create_rematch(table.game, caller, "00")[0].rules
    assert (rules.version, rules.scoring_version, rules.shuffle_version) == (NEXT, NEXT, NEXT)


def test_after_tuning_a_new_game_is_played_by_the_new_version(tuned):
    table = Table()
    assert (table.game.rules.version, len(table.hand(DAN))) == (NEXT, 5)
    table.play_round()
    assert table.scores == {DAN: 0, RUBY: 7, CHRIS: 7, KEVIN: 7, EVA: 7}
    table.do(OWNER, c.EndWait())
    assert table.game.seats[RUBY].away == "absent"
    assert verify(GAME, table.commits) is None
    assert verify(GAME, relabelled(table.commits, scoring_version=1)).type == "RoundScored"


def test_what_only_version_1_allowed_verifies_in_its_logs_alone(monkeypatch):
    with monkeypatch.context() as release:
        for later in VERSIONS.keys() - {1}:
            release.delitem(VERSIONS, later)
        offered, resumed = Logged(4), Logged(4)
        offered.do(OWNER, c.OfferSeat(DAN, "ticket"))
        for player in resumed.scores:
            resumed.do(player, c.LeaveGame())
        resumed.do(Caller("operator"), c.ResumeGame())
    for table, event in ((offered, "SeatOffered"), (resumed, "GameResumed")):
        assert verify(GAME, table.commits) is None
        assert verify(GAME, relabelled(table.commits, version=2)).type == event


def test_names_that_version_1_took_are_seated_at_a_rematch_or_a_tournaments_table():
    seats = tuple(map(c.AssignedSeat, ("Ann", "\u0410nn", "Ben", "Cy")))
    deck = Table().game.deck
    events = lobby.create_table(GAME, c.CreateTable("T00RNAMENT00", seats), deck, "00", NOON)
    opened = Commit(FORMAT, 1, NOON, "game", tuple(events))
    again = lobby.create_rematch(Table.replaying([opened]).game, OWNER, "00")
    assert [event.name for event in again[1:]] == [seat.name for seat in seats]
    assert verify(GAME, [opened]) is None
    assert verify(GAME, [replace(opened, events=tuple(again))]) is None


def test_resuming_by_taking_ones_seat_back_verifies():
    table = Logged(4, owner=person(KEVIN))
    for player in table.scores:
        table.do(player, c.LeaveGame())
    table.do(KEVIN, c.ResumeGame())
    assert verify(GAME, table.commits) is None


@pytest.mark.parametrize(
    "later", [{"version": 99}, {"scoring_version": 99}, {"shuffle_version": 99}, {"preset": "new"}]
)
def test_the_tools_say_to_upgrade_for_the_rules_of_a_later_release(later):
    commits = relabelled(stored("classic-finished"), **later)
    assert "upgrade dixit-host" in verify(GAME, commits).problem
    with pytest.raises(FromLaterRelease, match="upgrade dixit-host"):
        History(GAME, [], commits).state()


def test_every_version_has_the_scoring_and_the_shuffle_that_it_names():
    for version in VERSIONS.values():
        assert version.shuffle in SORT_KEYS
        assert {(way.scoring, version.scoring) for way in version.ways.values()} <= SCORERS.keys()


def test_the_latest_version_has_every_preset_and_the_stated_limits():
    assert set(LATEST.ways) == set(PRESETS) == set(Preset.__args__)
    assert (LATEST.text_characters, LATEST.name_characters, LATEST.afterword_seconds) == (
        limits.TEXT_CHARACTERS,
        limits.NAME_CHARACTERS,
        limits.AFTERWORD_SECONDS,
    )


def test_the_pages_offer_each_preset_with_its_true_seats():
    source = (files("dixit_gateway") / "web" / "presets.js").read_text()
    offered = {
        name: json.decode(seats) for name, seats in re.findall(r"(\w+): { seats: (\[.*?\])", source)
    }
    assert offered == {name: list(rules.table_sizes) for name, rules in PRESETS.items()}
