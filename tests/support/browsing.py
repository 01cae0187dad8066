"""Devices, and checks that any page must pass."""

from io import BytesIO
from pathlib import Path

import zxingcpp
from PIL import Image

# Browsers trust loopback, so a home network's plain HTTP needs another name for it.
INSECURE_HOST = "table.lan"
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
WIDE = {"viewport": {"width": 1440, "height": 900}}

_AXE = Path(__file__).parents[2] / "infra/web/node_modules/axe-core/axe.min.js"
_SERIOUS = """async () => (await axe.run({resultTypes: ["violations"]})).violations
    .filter(found => ["serious", "critical"].includes(found.impact))
    .flatMap(found => found.nodes.map(node => `${found.id}: ${node.html}`))"""


def insecure(url):
    return url.replace("127.0.0.1", INSECURE_HOST)


async def scanned(part):
    """What a camera reads from the QR code in that page, or part of one."""
    code = part.get_by_role("img", name="QR code")
    await code.locator("path").wait_for()
    [found] = zxingcpp.read_barcodes(Image.open(BytesIO(await code.screenshot())))
    return found.text


async def assert_accessible(page):
    """No serious axe-core finding, and no sideways scrolling."""
    if not await page.evaluate("'axe' in window"):
        assert _AXE.exists(), "Run `npm ci` in infra/web."
        await page.evaluate(_AXE.read_text())
    assert await page.evaluate(_SERIOUS) == []
    width = await page.evaluate("document.documentElement.scrollWidth")
    assert width <= page.viewport_size["width"]
