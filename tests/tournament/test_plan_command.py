import json

import pytest
from click.testing import CliRunner
from rich.cells import cell_len

from dixit_cli.commands.tournament import tournament
from dixit_rules.presets import PRESETS, SOLO_PRESETS

NAMES = ["Ann", "[bold]Bob[/]", ":smile:", "=1+1", "山田太郎", "Zoë", "W" * 40]


@pytest.fixture
def plan(tmp_path):
    def run(*options, names=NAMES):
        roster = tmp_path / "roster.csv"
        roster.write_text("\n".join(["name", *names]), encoding="utf-8")
        return CliRunner().invoke(tournament, ["plan", str(roster), *options])

    return run


def test_the_plan_is_printed_as_json(plan):
    document = json.loads(
        plan("--table-size", "4", "--rounds", "2", "--seed", "7", "--json").stdout
    )
    assert list(document) == ["rounds"]
    assert [list(round_) for round_ in document["rounds"]] == [["tables", "byes"]] * 2
    for round_ in document["rounds"]:
        assert sorted(round_["tables"][0] + round_["byes"]) == sorted(NAMES)


def test_a_roster_saved_again_with_other_accents_and_case_keeps_its_plan(plan):
    again = [name.replace("Zoë", "ZOE\u0308") for name in reversed(NAMES)]
    assert plan("--json", names=again).stdout.replace("ZOE\u0308", "Zoë") == plan("--json").stdout


def test_the_sheet_fits_a_page_and_shows_each_name_as_typed(plan):
    sheet = plan("--rounds", "9").stdout
    assert all(sheet.count(name) >= 10 for name in NAMES)
    assert max(map(cell_len, sheet.splitlines())) <= 80
    assert "Estimated length: 18 min a round, 4 h 02 min with breaks." in sheet


@pytest.mark.parametrize("preset", SOLO_PRESETS)
def test_a_preset_allows_its_largest_table(plan, preset):
    largest = PRESETS[preset].max_players
    names = [f"Player {number}" for number in range(largest)]
    sheet = plan("--preset", preset, "--table-size", str(largest), names=names).stdout
    assert f"1 table of {largest}:" in sheet


@pytest.mark.parametrize(
    ("options", "names", "message"),
    [
        (["--table-size", "8"], NAMES, "Use --preset modern"),
        (["--rounds", "0"], NAMES, "1 to 30 rounds"),
        ([], NAMES[:3], "at least 4 entrants"),
        ([], [*NAMES, "ANN"], "Row 9: 'ANN' is the same name as 'Ann' in row 2"),
    ],
)
def test_a_mistake_gets_a_message_and_no_plan(plan, options, names, message):
    result = plan(*options, names=names)
    assert (result.exit_code, result.stdout) == (1, "")
    assert message in result.stderr


def test_party_needs_no_table_size(plan):
    names = [f"Player {number}" for number in range(12)]
    assert "2 tables of 6" in plan("--preset", "party", names=names).stdout
