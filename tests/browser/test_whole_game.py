# ruff: noqa: RUF001  (the pages use typographic apostrophes)
import asyncio
import re
import signal

import pytest
from playwright.async_api import expect

from tests.browser.playing import (
    button,
    cards_in,
    dialog,
    from_menu,
    hand,
    heading,
    play_decoy,
    press,
    table,
    tell,
    vote,
)
from tests.support.browsing import insecure
from tests.support.hosts import Up

NAMES = ("Ruby", "Dan", "<i>Eva</i>", "Gus")
MARKUP = """<img src=x onerror=alert(1)><b>bold</b> & "{name}" </q><script>alert(2)</script>"""


@pytest.fixture
def up(tmp_path):
    with Up(tmp_path, DIXIT_BOT_MODEL="off", DIXIT_BOT_PACE=0) as host:
        yield host


async def finish_round(pages, teller, told, finders):
    """The finders vote for the storyteller's card, and the others for the first finder's."""
    others = [page for page in pages if page is not teller]
    decoys = dict(zip(others, await asyncio.gather(*map(play_decoy, others)), strict=True))
    await asyncio.gather(*(vote(p, told if p in finders else decoys[finders[0]]) for p in others))


@pytest.mark.timeout(600)
async def test_four_friends_play_a_game_through_a_refresh_and_a_restart_of_the_host(up, visit):
    ruby = await visit(up.url)
    await ruby.get_by_label("Your name").fill("Ruby")
    await press(button(ruby, "Start a table"))
    await ruby.get_by_label("Length of the game").select_option(label="First to 10 points")
    invitation = await ruby.get_by_label("Link", exact=True).input_value()
    assert ruby.url == invitation

    dan, eva, gus = await asyncio.gather(
        visit(insecure(invitation), phone=True), visit(invitation), visit(invitation)
    )
    assert await dan.evaluate("[isSecureContext, 'randomUUID' in crypto]") == [False, False]
    pages = [ruby, dan, eva, gus]
    for page, name in zip(pages[1:], NAMES[1:], strict=True):
        await page.get_by_label("Your name").fill(name)
        await press(button(page, "Take a seat"))
        await expect(heading(page)).to_have_text("You have a seat")
    await press(button(ruby, "Start the game"))

    told = await tell(ruby, MARKUP)
    held = await cards_in(hand(dan))
    await dan.reload()
    assert await cards_in(hand(dan)) == held
    await finish_round(pages, ruby, told, finders=[dan])
    for page in pages:
        await expect(heading(page)).to_have_text("Dan found Ruby’s card")
        await expect(page.locator("main q")).to_have_text(MARKUP)
        assert await page.locator("main b, main i, main script, img[src=x]").count() == 0
    points = dan.get_by_role("list", name="Points won").get_by_role("listitem")
    await expect(points.first).to_have_text(
        re.compile(r"Dan\+3 found the card\+2 own card drew votes\+55 in all")
    )
    await ruby.get_by_label("Tell them what you meant").fill("<u>tags</u>")
    await press(button(ruby, "Explain"))
    await expect(gus.get_by_text("Ruby explains: <u>tags</u>")).to_be_visible()
    await asyncio.gather(*(press(button(page, "Next round")) for page in (ruby, dan, eva)))

    held = await cards_in(hand(eva))
    await asyncio.to_thread(up.stop, signal.SIGTERM)
    await expect(dan.get_by_text("No connection")).to_be_visible()
    told = await tell(dan, "Told to nobody")
    await expect(heading(dan)).to_have_text("Your move is saved")
    await asyncio.to_thread(up.start)
    await expect(eva.locator("main q")).to_have_text("Told to nobody")
    assert await cards_in(hand(eva)) == held
    # Gus has not looked away from the first round, so it is still there.
    await expect(gus.get_by_text("Your move is next")).to_be_visible()
    await expect(table(gus)).to_have_count(4)
    await press(button(gus, "Next round"))
    await finish_round(pages, dan, told, finders=[gus, ruby])
    await asyncio.gather(*(press(button(page, "Next round")) for page in pages))

    await finish_round(pages, eva, await tell(eva, "The end"), finders=[dan])
    await asyncio.gather(*(press(button(page, "See the result")) for page in pages))
    await expect(heading(dan)).to_have_text("You win!")
    await expect(heading(eva)).to_have_text("Dan wins!")
    scores = eva.get_by_role("list", name="Final scores").get_by_role("listitem")
    await expect(scores).to_have_text(["1DDan13", "2RRuby6", "3GGus4", "4<<i>Eva</i>3"])
    async with ruby.expect_download() as download:
        await ruby.get_by_role("link", name="Download its record").click()
    assert "Told to nobody" in (await (await download.value).path()).read_text()
    await from_menu(dan, "Earlier rounds", re.compile("Round 1"))
    await expect(dialog(dan)).to_contain_text("Ruby explains: <u>tags</u>")

    await press(button(gus, "Play again"))
    await expect(heading(gus)).to_have_text("You have a seat")
    await press(button(eva, "Join the rematch"))
    await expect(heading(eva)).to_have_text("You have a seat")
    await ruby.goto(gus.url)
    await expect(heading(ruby)).to_have_text("Your table is ready")
