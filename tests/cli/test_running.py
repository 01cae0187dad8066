import subprocess
import sys

from tests.support.waiting import PATIENCE

_PROGRAM = """
import asyncio, contextlib
from dixit_cli.running import run

async def reconnect():
    with contextlib.suppress(asyncio.CancelledError):
        await asyncio.Event().wait()
    await asyncio.Event().wait()

async def work():
    global task
    task = asyncio.create_task(reconnect())
    await asyncio.sleep(0)
    return "done"

print(run(work()))
"""


def test_a_command_ends_although_a_task_swallows_its_cancellation():
    said = subprocess.check_output([sys.executable, "-c", _PROGRAM], text=True, timeout=PATIENCE)
    assert said == "done\n"
