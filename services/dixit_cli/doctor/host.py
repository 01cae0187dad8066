"""The host itself: its server, its services and its backups."""

from collections.abc import AsyncIterator, Iterator
from datetime import datetime, timedelta

from nats.aio.client import Client as Nats

from dixit_bus.clock import now
from dixit_bus.cluster.nodes import HEALTH, ask_nodes
from dixit_bus.errors import SetupError
from dixit_bus.jetstream.server import SYNCS_EVERYTHING, dotted, version_of
from dixit_bus.store import layout
from dixit_cli.doctor.finding import Finding
from dixit_cli.options import Target
from dixit_cli.supervisor import embedded
from dixit_cli.supervisor.own_server import check_syncing
from dixit_cli.supervisor.stream_copy import ask
from dixit_operator.inspect.timeline import listed, span
from dixit_operator.monitoring.status import Status

_CLOCKS_MAY_DIFFER = timedelta(seconds=2)
_OLD_BACKUP = timedelta(days=2)


async def server(nc: Nats, target: Target) -> AsyncIterator[Finding]:
    name = f"nats-server {dotted(version_of(nc))}"
    good = Finding("Server", "good", f"{name} syncs every move.")
    if target.given:
        try:
            doubt = await check_syncing(nc, target.given)
            yield Finding("Server", "warning", doubt) if doubt else good
        except SetupError as error:
            yield Finding("Server", "fault", str(error))
    elif not embedded.syncs(target.folder):
        found = "Moves are not synced: a power cut can take the last two minutes."
        yield Finding("Server", "fault", found, "Start the host without --no-fsync or DIXIT_FSYNC.")
    elif version_of(nc) < SYNCS_EVERYTHING:
        advice = f"Unset DIXIT_NATS_SERVER, to get {dotted(SYNCS_EVERYTHING)} or later."
        yield Finding("Server", "warning", f"{name} does not sync all that it rewrites.", advice)
    else:
        yield good

    before, info, after = now(), await ask(nc, f"STREAM.INFO.{layout.GAMES}", {}), now()
    theirs, latest = map(datetime.fromisoformat, (info["ts"], info["state"]["last_ts"]))
    if not before - _CLOCKS_MAY_DIFFER <= theirs <= after + _CLOCKS_MAY_DIFFER:
        found = f"NATS's clock is {span(abs(theirs - after).total_seconds())} from this machine's."
        yield Finding("Clock", "warning", found, "Have NTP keep every machine's time.")
    elif latest > after + _CLOCKS_MAY_DIFFER:
        found = f"The last move is {span((latest - after).total_seconds())} in the future."
        yield Finding("Clock", "warning", found, "The clock was set back. Check that it is right.")


async def cluster(nc: Nats) -> AsyncIterator[Finding]:
    games = await ask(nc, f"STREAM.INFO.{layout.GAMES}", {})
    if (copies := games["config"]["num_replicas"]) == 1:
        return
    group = games["cluster"]
    names = [group.get("leader"), *(one["name"] for one in group.get("replicas", ()))]
    troubles = await ask_nodes(nc, filter(None, names))
    if troubles is None:
        advice = f"Import {HEALTH} from the system account, as node.conf does."
        yield Finding("Cluster", "unknown", "The nodes do not say how they are.", advice)
    elif not troubles:
        yield Finding("Cluster", "good", f"All {copies} nodes have caught up.")
    for name, trouble in (troubles or {}).items():
        advice = "Stop no other node until it has caught up. If it does not, read its log."
        yield Finding("Cluster", "fault", f"{name}: {trouble}.", advice)


def services(status: Status) -> Iterator[Finding]:
    if down := [service.service for service in status.services if not service.alive]:
        advice = "See `dixit-host status`, and the host's log."
        yield Finding("Services", "fault", f"Not ready: {listed(down)}.", advice)
    else:
        yield Finding("Services", "good", "Every service is ready.")
    if status.stuck_games:
        found = f"Stuck games: {status.stuck_games:,}."
        yield Finding("Services", "fault", found, "See `dixit-host games --stuck`.")
    for loss in status.losses[-1:]:
        yield Finding("Disk", "warning", str(loss), "Check that the disk honours fsync.")


def backups(made: datetime | None) -> Finding:
    advice = "Start the host with --backup-to FOLDER. Only a backup survives a lost disk."
    if made is None:
        return Finding("Backups", "warning", "There has been none.", advice)
    found = f"The last was {span((now() - made).total_seconds())} ago."
    if now() - made > _OLD_BACKUP:
        return Finding("Backups", "warning", found, advice)
    return Finding("Backups", "good", found)
