"""Waiting on conditions. The limit is generous because it only decides when to give up."""

import asyncio
import inspect
import time

PATIENCE = 90


def until(condition, what="the condition"):
    give_up = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < give_up, f"gave up waiting for {what}"
        time.sleep(0.02)
    return result


async def eventually(condition, what="the condition"):
    give_up = time.monotonic() + PATIENCE
    while True:
        result = condition()
        if result := await result if inspect.isawaitable(result) else result:
            return result
        assert time.monotonic() < give_up, f"gave up waiting for {what}"
        await asyncio.sleep(0.02)
