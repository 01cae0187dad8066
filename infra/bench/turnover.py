"""Does memory stay flat while games pass through? The last line is JSON.

They are whole games with five sockets each, 200 at a time. 20,000 take a quarter of an hour.
"""

import argparse
import json
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from infra.bench.rig import dixit_host, drive

_AT_ONCE = 200
_STAGES = 5


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=20_000)
    waves = max(1, parser.parse_args().games // _STAGES // _AT_ONCE)
    stages = []
    with TemporaryDirectory() as folder, dixit_host(Path(folder)) as host:
        for stage in range(1, _STAGES + 1):
            runs = [drive(host, "rush", _AT_ONCE, 120) for _ in range(waves)]
            assert all(run["whole"] for run in runs), "some games did not end"
            megabytes = runs[-1]["mb"]
            figures = {
                "games": stage * waves * _AT_ONCE,
                "nats_mb": megabytes.pop("nats"),
                "our_mb": sum(megabytes.values()),
                "moves_per_s": median(run["rate"] for run in runs),
            }
            stages.append({name: round(figure) for name, figure in figures.items()})
            print(stages[-1], flush=True)
    print(json.dumps({"after": stages}))


if __name__ == "__main__":
    main()
