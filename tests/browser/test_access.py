# ruff: noqa: RUF001  (the pages use typographic apostrophes)
import pytest
from playwright.async_api import expect

from dixit_client import new_token
from dixit_schemas import commands as c
from tests.browser.playing import button, dialog, hand, heading, link, press, table
from tests.support.browsing import assert_accessible, insecure
from tests.support.party import Party

# A radio button or a checkbox is pressed through its label.
_TOO_SMALL = """() => [...document.querySelectorAll("a, button, input, select, summary")]
    .filter(control => control.checkVisibility())
    .map(control => control.closest("label.check") ?? control)
    .filter(control => Math.min(control.offsetWidth, control.offsetHeight) < 44)
    .map(control => control.outerHTML)"""
_OVERFLOWING = """() => [...document.querySelectorAll("dialog .sheet-body")]
    .filter(body => body.scrollWidth > body.clientWidth).map(body => body.outerHTML)"""


@pytest.mark.parametrize("phone, text", [(True, 16), (True, 32), (False, 16)])
async def test_every_screen_is_accessible_with_the_longest_names_and_clue(
    host, client, visit, phone, text
):
    party = await Party.seat(client, players=3, start=False, vote_seconds=3000)
    party.tokens["p4"] = party.owner
    await client.send(party.game, c.JoinGame("W" * 40), party.owner)
    party.tokens["p5"] = new_token()
    await party.send("p5", c.JoinGame("ليلى 🌙"))
    page = await visit("about:blank", phone=phone)
    devtools = await page.context.new_cdp_session(page)
    await devtools.send("Page.setFontSizes", {"fontSizes": {"standard": text}})

    async def check(sign):
        await expect(sign).to_be_visible()
        await assert_accessible(page)
        assert await page.evaluate(_TOO_SMALL) == []
        assert await page.evaluate(_OVERFLOWING) == []

    async def check_dialog(opener):
        await press(opener)
        await check(dialog(page))
        await press(button(page, "Close"))

    await page.goto(insecure(host.url))
    await check(button(page, "Start a table"))
    assert await page.evaluate("getComputedStyle(document.documentElement).fontSize") == f"{text}px"
    await page.goto(link(host, party, "p4"))
    await check(button(page, "Copy link"))
    await check_dialog(button(page, "Rules"))

    await party.direct(c.StartGame())
    await party.reach("clue")
    card = (await party.view("p1")).hand[0]
    await party.send("p1", c.GiveClue(1, card, "Endless" * 285, "Because" * 285))
    await check(page.get_by_text("Which of your cards fits best?"))
    await expect(hand(page).first).not_to_have_accessible_name("A picture with no description")
    await check_dialog(button(page, "Menu"))

    await party.direct(c.CallLastRound())
    await party.play_until("vote")
    await expect(heading(page)).to_have_text("Which card is Dan’s?")
    await check_dialog(table(page).first)
    await party.finish()
    await check(button(page, "See the result"))
    await press(button(page, "See the result"))
    await check(button(page, "Play again"))
    await client.say(party.game, "Again" * 400, party.owner)
    await press(button(page, "Chat 1"))
    await check(page.get_by_role("log"))
