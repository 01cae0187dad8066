"""`make sim`, briefly."""

import json
import subprocess
import sys

import pytest

from infra.sim import run
from infra.sim.planted import PLANTED


def sim(*arguments):
    command = [sys.executable, "-m", "infra.sim", *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def test_a_short_run_breaks_no_invariant():
    done = sim("--seeds", "6", "--no-plants")
    summary = json.loads(done.stdout.splitlines()[-1])
    assert (done.returncode, summary["violations"]) == (0, 0), done.stdout
    assert summary["faults"] > 500


def test_a_seed_repeats_exactly_and_a_failure_names_it():
    first, again = (sim("--seed", "3", "--plant", "no receipts") for _ in "12")
    assert first.returncode == 1
    assert first.stdout == again.stdout
    *steps, verdict = first.stdout.splitlines()
    assert verdict.startswith("Seed 3 ")
    assert any("FAULT" in step for step in steps)


@pytest.mark.parametrize(
    ("plant", "finding"),
    [
        ("no guard on appends", "log:"),
        ("no receipts", "retry:"),
        ("no receipt when nothing changes", "lost:"),
        ("one card is dealt to two", "in two places"),
        ("a clue's event shows its card", "secret:"),
    ],
)
def test_a_planted_fault_is_caught(plant, finding):
    with PLANTED[plant]():
        found = (run.simulate(seed).violation or "" for seed in range(20))
        assert any(finding in violation for violation in found)
