"""Run the simulation: `make sim`. The last line is JSON, and the exit status is 1 on a failure."""

import argparse
import json
import os
import sys
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from contextlib import nullcontext

from infra.sim.planted import PLANTED
from infra.sim.run import Outcome, simulate

_SEEDS_FOR_A_PLANT = 200


def catch(plant: str) -> Outcome | None:
    """The first run in which a planted fault shows."""
    with PLANTED[plant]():
        runs = map(simulate, range(_SEEDS_FOR_A_PLANT))
        return next((outcome for outcome in runs if outcome.violation), None)


def show(outcome: Outcome) -> None:
    print(*outcome.steps, sep="\n")
    print(f"Seed {outcome.seed} (digest {outcome.digest}): {outcome.violation or 'all holds'}")


def main() -> int:
    parser = argparse.ArgumentParser(prog="make sim", description=__doc__)
    parser.add_argument("--seeds", type=int, default=50, help="how many runs")
    parser.add_argument("--first", type=int, default=0, help="the first run's seed")
    parser.add_argument("--seed", type=int, help="repeat this run alone, and print every step")
    parser.add_argument("--plant", choices=PLANTED, help="with --seed: plant this fault in it")
    parser.add_argument("--no-plants", action="store_true", help="plant no faults")
    asked = parser.parse_args()
    if asked.seed is not None:
        with PLANTED[asked.plant]() if asked.plant else nullcontext():
            show(outcome := simulate(asked.seed, steps_kept=None))
        return bool(outcome.violation)

    began, plants = time.monotonic(), [] if asked.no_plants else list(PLANTED)
    faults, runs, caught = Counter[str](), [], 0
    with ProcessPoolExecutor() as pool:
        for plant, found in zip(plants, pool.map(catch, plants), strict=True):
            caught += found is not None
            how = f"seed {found.seed}, {found.violation:.100}" if found else "NOT CAUGHT"
            print(f"Planted: {plant}: {how}", flush=True)
        for outcome in pool.map(simulate, range(asked.first, asked.first + asked.seeds)):
            if outcome.violation:
                show(outcome)
                print(f'Repeat it with: make sim ARGS="--seed {outcome.seed}"', flush=True)
            faults += outcome.faults
            runs.append(outcome)
    for fault, count in faults.most_common():
        print(f"{count:8,} {fault}")
    summary = {
        "seeds": len(runs),
        "games": sum(outcome.games for outcome in runs),
        "commits": sum(outcome.commits for outcome in runs),
        "faults": faults.total(),
        "violations": sum(bool(outcome.violation) for outcome in runs),
        "planted": len(plants),
        "caught": caught,
        "seconds": round(time.monotonic() - began),
    }
    print(json.dumps(summary))
    return bool(summary["violations"] or caught < len(plants))


if __name__ == "__main__":
    # The order in which a set of strings is read must follow from the seed too.
    if os.environ.get("PYTHONHASHSEED") != "0":
        os.execve(sys.executable, sys.orig_argv, os.environ | {"PYTHONHASHSEED": "0"})
    sys.exit(main())
