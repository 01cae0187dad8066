import re
import subprocess
import sys

from tests.support.hosts import environment
from tests.support.waiting import PATIENCE


def test_one_game_on_a_temporary_host_is_told_round_by_round_with_no_model(tmp_path):
    # A forked command would have imported much already.
    done = subprocess.run(
        [sys.executable, "-m", "dixit_cli", "simulate", "--players", "3"],
        env=environment(DIXIT_DATA=tmp_path, COLUMNS=200, PYTHONPROFILEIMPORTTIME=1),
        capture_output=True,
        text=True,
        timeout=2 * PATIENCE,
        check=False,
    )
    assert done.returncode == 0, done.stderr[-2000:]
    assert "dixit_bots.choosing" in done.stderr
    assert not re.search("torch|huggingface|numpy", done.stderr)
    clues = re.findall(r"Round \d+\. \w+ tells: “(.*)”", done.stdout)
    assert len(set(clues)) == len(clues) > 3
    assert "1 of 3 players, modern rules" in done.stdout
    good = done.stdout.count("+3 some found the card, but not all")
    assert (f" {good / len(clues):.0%} of rounds" in done.stdout) == (good > 0)


def test_many_games_on_a_running_host_give_only_a_summary(host):
    done = host.run("simulate", "--games", 6, "--players", 9)
    assert "6 of 9 players, odyssey rules" in done.stdout, done.stderr
    assert "tells" not in done.stdout
    assert int(re.search(r"(\d+)% of rounds", done.stdout)[1]) >= 50


def test_a_preset_that_cannot_seat_the_players_is_refused_in_one_line(host):
    done = host.run("simulate", "--players", 7, "--preset", "classic")
    assert done.returncode != 0
    (line,) = done.stderr.splitlines()
    assert "6" in line
