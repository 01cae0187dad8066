"""Data folders that release 0.1.0 wrote on nats-server 2.9.10, with tiny pictures for its cards.

Each was filled by `restore`, and games were then played, archived and deleted in it. One host was
stopped, and the other killed. Beside each is what that server read from it just before.
"""

import hashlib
import json
import shutil
from contextlib import asynccontextmanager
from pathlib import Path

from dixit_bus.jetstream.server import connected
from dixit_cli.options import Target
from dixit_cli.supervisor.folder import Folder
from dixit_cli.supervisor.hosting import nats_of
from dixit_cli.supervisor.stream_copy import ask

FOLDERS = Path(__file__).parents[1] / "fixtures" / "folders"


def unpack(name, folder):
    """Returns what it held."""
    shutil.unpack_archive(FOLDERS / f"0.1.0-{name}.tar.gz", folder)
    # Its port may be anyone's by now.
    (folder / "embedded.json").write_text("")
    held = json.loads((FOLDERS / f"0.1.0-{name}.json").read_text())
    # Its messages expire.
    del held["streams"]["DIXIT_CHAT"]
    return held


def newest_block(folder, stream="DIXIT_GAMES"):
    blocks = (folder / "jetstream" / "HOST" / "streams" / stream / "msgs").glob("*.blk")
    return max(blocks, key=lambda block: int(block.stem))


def overwrite(block, start, content):
    """A negative `start` counts from the end."""
    whole = bytearray(block.read_bytes())
    start %= len(whole)
    whole[start : start + len(content)] = content
    block.write_bytes(whole)


@asynccontextmanager
async def opened(folder, crash=False):
    """A connection to the folder's server, which is killed at the end with `crash`."""
    async with nats_of(Target(Folder(folder), None)) as host, connected(host.server) as nc:
        yield nc
        if crash:
            host.children[0].signal(9)


async def messages_in(nc, stream):
    """Each with its subject, sequence, time, headers and data."""
    state = (await ask(nc, f"STREAM.INFO.{stream}", {}))["state"]
    found = []
    for _ in range(state["messages"]):
        wanted = {"seq": found[-1]["seq"] + 1 if found else 1, "next_by_subj": ">"}
        found.append((await ask(nc, f"STREAM.MSG.GET.{stream}", wanted))["message"])
    return found, state["last_seq"]


async def streams_in(nc, names):
    """As the fixtures list them."""
    listed = {}
    for name in names:
        messages, last = await messages_in(nc, name)
        digest = hashlib.sha256(json.dumps(messages, sort_keys=True).encode()).hexdigest()
        listed[name] = {"messages": len(messages), "last_seq": last, "sha256": digest}
    return listed
