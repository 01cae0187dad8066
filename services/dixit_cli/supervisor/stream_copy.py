"""Copying a stream from one server to another, with its sequences and times.

From nats-server 2.15 a snapshot lists the messages that the stream holds. Before, it was the
stream's files, with all that had been purged from them.
"""

import hashlib
from contextlib import aclosing
from typing import Any

import nats.errors
from msgspec import json
from nats.aio.client import Client as Nats

from dixit_bus.errors import Unavailable
from dixit_bus.jetstream.requests import Settles, any_answer, request
from dixit_bus.jetstream.stream import Stream

_SECONDS = 120


async def ask(nc: Nats, call: str, body: dict[str, Any]) -> dict[str, Any]:
    reads = call.startswith(("STREAM.INFO", "STREAM.LIST"))
    return await _request(nc, f"$JS.API.{call}", json.encode(body), any_answer if reads else None)


async def stored_streams(nc: Nats) -> dict[str, dict[str, Any]]:
    """What the server says of each stream that is on the disk, by name."""
    listed = (await ask(nc, "STREAM.LIST", {}))["streams"] or []
    return {info["config"]["name"]: info for info in listed if info["config"]["storage"] == "file"}


async def copy(source: Nats, target: Nats, name: str) -> None:
    chunks = await source.subscribe(source.new_inbox())
    # The server gives up on a chunk after five seconds, so it must not run far ahead.
    wanted = {"deliver_subject": chunks.subject, "no_consumers": True, "window_size": 2**19}
    begun = await ask(source, f"STREAM.SNAPSHOT.{name}", wanted)
    told = {"config": begun["config"], "state": begun["state"]}
    inlet = (await ask(target, f"STREAM.RESTORE.{name}", told))["deliver_subject"]
    while (chunk := await chunks.next_msg(_SECONDS)).data:
        await _request(target, inlet, chunk.data)
        if chunk.reply:
            await source.publish(chunk.reply)
    await _request(target, inlet, b"")


async def are_alike(source: Nats, target: Nats, name: str) -> bool:
    """Whether both can read the same messages under the same sequences, and go on alike."""
    original, copied = [await _summary(Stream(nc, name)) for nc in (source, target)]
    return original == copied and original[0] == (await Stream(source, name).state()).messages


async def _summary(stream: Stream) -> tuple[int, bytes, int]:
    count, digest = 0, hashlib.sha256()
    async with aclosing(stream.scan(">")) as messages:
        async for stored in messages:
            count += 1
            digest.update(f"{stored.sequence} {stored.subject} {len(stored.data)} ".encode())
            digest.update(stored.data)
    return count, digest.digest(), await stream.last_sequence()


async def _request(
    nc: Nats, subject: str, data: bytes, repeat_until: Settles | None = None
) -> dict[str, Any]:
    if not nc.is_connected:
        raise Unavailable("NATS is not connected")
    try:
        reply = await request(nc, subject, data, _SECONDS, None, repeat_until)
    except nats.errors.Error as error:
        raise Unavailable(f"JetStream did not answer ({error})") from error
    answer: dict[str, Any] = json.decode(reply or b"{}")
    if "error" in answer:
        raise Unavailable(f"JetStream refused ({answer['error'].get('description')})")
    return answer
