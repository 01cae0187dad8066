"""What the tests of backups, the janitor and repairs share."""

import asyncio
import urllib.request
from contextlib import asynccontextmanager, closing, contextmanager
from datetime import timedelta
from functools import cache

from click.testing import CliRunner
from msgspec import json
from msgspec.structs import replace
from prometheus_client.parser import text_string_to_metric_families

from dixit_bus.jetstream.server import Server, connected
from dixit_bus.store import layout
from dixit_bus.store.game_log import GameLog
from dixit_bus.store.index import Index
from dixit_cli.main import main
from dixit_cli.supervisor.ports import free_port
from dixit_operator.maintenance.rebuild import rebuild
from dixit_schemas import commands as c
from dixit_schemas.ids import derived_id
from tests.support.forking import Forked
from tests.support.hosts import Stack, environment
from tests.support.nats import start_nats
from tests.support.table import NOON, OWNER, Table
from tests.support.waiting import PATIENCE

DAY = timedelta(days=1)


class WatchedStack(Stack):
    """Each service has a metrics port, and writes its log to a file."""

    def __init__(self, nats, folder, **variables):
        self.folder, self.metrics = folder, {}
        super().__init__(nats, folder, DIXIT_LOG="json", DIXIT_LOG_LEVEL="info", **variables)

    def start(self, name, label=None):
        port = free_port()
        self.metrics[name] = f"http://127.0.0.1:{port}"
        arguments = ["serve", name, f"--port={self.port}", f"--metrics-port={port}"]
        with (self.folder / f"{name}.log").open("a") as log:
            variables = environment(**self.variables)
            self.processes[label or name] = Forked(arguments, variables, log.fileno())


@asynccontextmanager
async def empty_store(folder):
    """A connection to a NATS with the streams and no services, and the options that name it."""
    with closing(start_nats(folder)) as nats:
        async with connected(Server(nats.url)) as nc:
            await layout.prepare(nc)
            yield nc, ("--nats", nats.url, "--data", folder)


async def cli(*arguments, input=None):
    """A command in this process, which saves starting an interpreter."""
    elsewhere = {"DIXIT_NATS": None, "DIXIT_DATA": None}
    arguments = list(map(str, arguments))
    return await asyncio.to_thread(
        CliRunner().invoke, main, arguments, input, elsewhere, catch_exceptions=False
    )


async def cli_json(*arguments):
    result = await cli(*arguments, "--json")
    assert result.exit_code == 0, result.output
    return json.decode(result.stdout)


@cache
def commits_of(state):
    """A game whose every commit is at NOON."""
    table = Table(players=4, target_score=5, clue_seconds=60 if state == "timed" else None)
    if state == "lobby":
        return tuple(table.commits[:1])
    table.play_round()
    if state == "deserted":
        for player in table.game.seats:
            table.do(player, c.LeaveGame())
        assert table.game.paused == "deserted"
    elif state == "paused":
        table.do(OWNER, c.PauseGame())
    elif state == "voted":
        table.play_round()
        scored = max(n for n, commit in enumerate(table.commits) if commit.service == "scoring")
        del table.commits[scored:]
    while state == "ended" and table.game.phase != "ended":
        table.play_round()
    return tuple(table.commits)


async def put_game(nc, name, state="ended", at=NOON, tournament=None):
    id, log = derived_id(name), GameLog(nc)
    first, *rest = commits_of(state)
    created = replace(first.events[0], tournament=tournament)
    commits = [replace(first, events=(created, *first.events[1:])), *rest]
    for commit in commits:
        await log.stream.append(log.subject(id), json.encode(replace(commit, time=at)))
    return id


async def put_games(nc, count, state="ended", **more):
    games = [await put_game(nc, f"{state} {more} {n}", state, **more) for n in range(count)]
    await rebuild(nc)
    return games


async def stored_games(nc):
    log = GameLog(nc)
    subjects = [*await log.stream.subjects(">"), *await log.archive.subjects(">")]
    ids = {subject.rpartition(".")[2] for subject in subjects}
    return {id: [stored.data for stored in await log.read(id)] for id in ids}


async def indexed_games(nc):
    index = Index(nc)
    return {e.game: e for shelf in ("over", "live") async for _, e in index.scan(shelf)}


async def marks(nc):
    """Differs after any write or removal in any stream."""
    streams = await nc.jetstream().streams_info()
    return {s.config.name: (s.state.last_seq, s.state.messages) for s in streams}


class Crash(BaseException):
    pass


def _is_write(subject):
    return not subject.startswith("$JS.API") or "PURGE" in subject or "MSG.DELETE" in subject


@contextmanager
def crashing(nc, after, at=None):
    """The server gets that many writes from this connection, and then nothing more.

    With `at`, the crash comes at the first subject that holds that text.
    """
    sent = []

    def guarded(real):
        async def send(subject, *arguments, **options):
            if sum(map(_is_write, sent)) >= after or (at and at in subject):
                raise Crash
            sent.append(subject)
            return await real(subject, *arguments, **options)

        return send

    nc.request, nc.publish = guarded(nc.request), guarded(nc.publish)
    try:
        yield sent
    finally:
        del nc.request, nc.publish


def scrape(url):
    """Each series of a metrics port with its value, as Prometheus's own parser reads them."""
    with urllib.request.urlopen(f"{url}/metrics", timeout=PATIENCE) as response:
        families = list(text_string_to_metric_families(response.read().decode()))
    found = {}
    for sample in (sample for family in families for sample in family.samples):
        labels = ",".join(f'{name}="{value}"' for name, value in sorted(sample.labels.items()))
        found[f"{sample.name}{{{labels}}}" if labels else sample.name] = sample.value
    return found
