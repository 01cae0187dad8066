"""A real Chromium. Ask for `visit`, and check pages with tests.support.browsing."""

import os
import shutil

import pytest
from playwright.async_api import async_playwright, expect

from tests.support.browsing import INSECURE_HOST, PHONE, WIDE
from tests.support.waiting import PATIENCE

expect.set_options(timeout=PATIENCE * 1000)


@pytest.fixture
async def browser():
    # The shell has the same engine, but draws no toolbar for every window that a test opens.
    installed = shutil.which("chromium-headless-shell") or shutil.which("chromium")
    path = os.environ.get("DIXIT_CHROMIUM") or installed
    assert path, "Install chromium, or name it in DIXIT_CHROMIUM."
    flags = [
        f"--host-resolver-rules=MAP {INSECURE_HOST} 127.0.0.1",
        "--no-proxy-server",
        "--disable-gpu",
    ]
    async with async_playwright() as playwright:
        chromium = await playwright.chromium.launch(executable_path=path, args=flags)
        yield chromium
        await chromium.close()


@pytest.fixture
async def visit(browser):
    """`await visit(url)` opens a page on a new device; `phone=True` makes it a 360 px touch phone.

    The test fails if any page throws or breaks its security policy, as by asking another host.
    """
    faults = []

    def on_console(message):
        if "Content Security Policy" in message.text:
            faults.append(message.text)

    async def open_page(url, phone=False, **options):
        device = (PHONE if phone else WIDE) | {"reduced_motion": "reduce"} | options
        context = await browser.new_context(**device)
        context.set_default_timeout(PATIENCE * 1000)
        context.on("weberror", lambda thrown: faults.append(thrown.error.stack or thrown.error))
        context.on("console", on_console)
        page = await context.new_page()
        await page.goto(url)
        return page

    yield open_page
    assert not faults
