"""What a newcomer waits for on a slow phone: `python -m infra.bench.pages`.

The profile is Lighthouse's: 150 ms a round trip, 1.6 Mbit/s, and a CPU four times slower.
"""

import asyncio
import json
import shutil
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from playwright.async_api import Browser, Page, async_playwright

from dixit_client import Client
from dixit_schemas import commands as c
from infra.bench.rig import dixit_host

_LINE = {"latency": 150, "downloadThroughput": 1.6e6 / 8, "uploadThroughput": 750e3 / 8}
_PHONE = {"viewport": {"width": 360, "height": 740}, "device_scale_factor": 3, "is_mobile": True}
_HAND_IS_SHOWN = """() => [...document.querySelectorAll("img.picture")]
    .filter(picture => picture.complete && picture.naturalWidth).length >= 6"""


async def slow_phone(browser: Browser) -> Page:
    page = await (await browser.new_context(**_PHONE, bypass_csp=True)).new_page()
    tools = await page.context.new_cdp_session(page)
    await tools.send("Network.enable")
    await tools.send("Network.emulateNetworkConditions", {"offline": False, **_LINE})
    await tools.send("Emulation.setCPUThrottlingRate", {"rate": 4})
    return page


async def waits(browser: Browser, url: str) -> tuple[float, float]:
    """Until an invitation asks for a name, and until a private link shows a whole hand."""
    async with Client.http(url) as client:
        table = await client.open_table()
        seat = await client.join(table.game, "Ann")
        for _ in range(3):
            await client.send(table.game, c.AddBot(), table.token)
        invited, returning = await slow_phone(browser), await slow_phone(browser)

        began = time.perf_counter()
        await invited.goto(f"{url}/g/{table.game}", wait_until="commit")
        await invited.wait_for_function("() => document.querySelector('main input')")
        first_screen = time.perf_counter() - began
        await invited.context.close()

        await client.send(table.game, c.StartGame(), table.token)
        began = time.perf_counter()
        await returning.goto(f"{url}/g/{table.game}#token={seat.token}", wait_until="commit")
        await returning.wait_for_function(_HAND_IS_SHOWN)
        hand = time.perf_counter() - began
        await returning.context.close()
        return first_screen, hand


async def measure() -> dict[str, float]:
    path = shutil.which("chromium-headless-shell") or shutil.which("chromium")
    with TemporaryDirectory() as folder, dixit_host(Path(folder), DIXIT_BOT_MODEL="off") as host:
        async with async_playwright() as playwright:
            browser = await playwright.chromium.launch(executable_path=path, args=["--disable-gpu"])
            runs = [await waits(browser, host.url) for _ in range(3)]
    first_screen, hand = map(median, zip(*runs, strict=True))
    return {"phone_first_screen_s": round(first_screen, 2), "phone_hand_s": round(hand, 2)}


if __name__ == "__main__":
    print(json.dumps(asyncio.run(measure())))
