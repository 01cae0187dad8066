"""A page as someone who reads another language meets it."""

import os
import re
from pathlib import Path

from infra.languages.checks import beside, catalogues, read

# Each line of text, against the screen and against every box that clips it or is its button.
# The inspector's slider shortens its caption on purpose: the timeline has the whole of it.
_CUT_OFF = """() => {
    const top = [...document.querySelectorAll("dialog[open]")].at(-1) ?? document.body;
    const texts = document.createTreeWalker(top, NodeFilter.SHOW_TEXT);
    const found = [];
    for (let text; (text = texts.nextNode()); ) {
        const parent = text.parentElement;
        if (!parent.checkVisibility() || parent.closest(".unseen, option, .now span")) continue;
        const range = new Range();
        range.selectNode(text);
        const line = range.getBoundingClientRect();
        if (!line.width) continue;
        const spills = (box) => line.left < box.left - 2 || line.right > box.right + 2;
        let cut = spills({left: 0, right: document.documentElement.clientWidth});
        for (let box = parent; box !== document.body; box = box.parentElement) {
            const {overflowX} = getComputedStyle(box);
            if (overflowX === "auto") { cut = false; break; }
            if (overflowX === "visible" && !box.matches("button:not(.card), .button")) continue;
            const edges = box.getBoundingClientRect();
            const leeway = parseFloat(getComputedStyle(parent).fontSize) / 2;
            if (spills(edges) || line.bottom > edges.bottom + leeway) { cut = true; break; }
        }
        if (cut) found.push(text.data);
    }
    const ruler = document.createElement("canvas").getContext("2d");
    for (const select of top.querySelectorAll("select")) {
        const style = getComputedStyle(select);
        const padding = parseFloat(style.paddingLeft) + parseFloat(style.paddingRight);
        const tooLong = (text) => ruler.measureText(text).width + padding > select.clientWidth + 2;
        ruler.font = style.font;
        const options = Array.from(select.options, ({text}) => text);
        if (select.checkVisibility()) found.push(...options.filter(tooLong));
    }
    return found;
}"""


def words(language, catalogue="table"):
    return read(beside(catalogues()[catalogue], language))


async def misfits(page, name):
    """Text that is cut off, or that still has a placeholder. DIXIT_SCREENSHOTS names a folder."""
    await page.evaluate("document.fonts.ready")
    if folder := os.environ.get("DIXIT_SCREENSHOTS"):
        language = await page.evaluate("document.documentElement.lang")
        whole = not await page.locator("dialog").count()
        await page.screenshot(path=Path(folder) / f"{name}.{language}.png", full_page=whole)
    unfilled = re.findall(r"\{\w+\}", await page.locator("body").inner_text())
    return [f"{name}: {text}" for text in [*await page.evaluate(_CUT_OFF), *unfilled]]
