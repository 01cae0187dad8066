"""A host on a disk whose every sync takes 5 ms: strace holds back each of nats-server's."""

import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from dixit_cli.supervisor.nats_program import find_program
from infra.bench.rig import Running, dixit_host

_DELAY = "-f -qq --seccomp-bpf -o /dev/null -e trace=fsync -e inject=fsync:delay_exit=5ms"


@contextmanager
def on_a_slow_disk(folder: Path) -> Iterator[Running]:
    program = folder / "slow-nats-server"
    program.write_text(f'#!/bin/sh\nexec strace {_DELAY} {shlex.quote(find_program().path)} "$@"\n')
    program.chmod(0o755)
    with dixit_host(folder / "data", DIXIT_NATS_SERVER=str(program)) as host:
        yield host
