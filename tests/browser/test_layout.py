# ruff: noqa: RUF001  (the pages use typographic apostrophes)
"""What must be in sight is in sight, and says what is true."""

from playwright.async_api import expect

from dixit_schemas import commands as c
from tests.browser.playing import button, dialog, hand, heading, link, press, table
from tests.support.browsing import assert_accessible
from tests.support.party import Party

LONG = "A clue that goes on and on, like a letter from an aunt. " * 7
_CUT_OFF = """() => [...document.querySelectorAll("main :is(p, h1, bdi, li, img)")]
    .filter(part => part.checkVisibility())
    .filter(part => {
        const box = part.getBoundingClientRect();
        const hidden = part.matches("bdi, .clue")
            && Math.max(part.scrollHeight - part.clientHeight, part.scrollWidth - part.clientWidth);
        return box.bottom > innerHeight + 1 || box.right > innerWidth + 1 || hidden > 6;
    }).map(part => part.outerHTML.slice(0, 90))"""


def screen_of(width, height):
    return {"viewport": {"width": width, "height": height}}


async def test_the_big_screen_fits_any_table_and_keeps_up(host, client, visit):
    screen = await visit("about:blank", **screen_of(1280, 720))
    for players in (6, 12):
        party = await Party.seat(client, players=players, preset="odyssey")
        await party.reach("clue")
        await party.send("p1", c.GiveClue(1, (await party.view("p1")).hand[0], LONG, LONG))
        await party.play_until("vote")
        await screen.goto(f"{link(host, party)}/screen")
        await expect(table(screen)).to_have_count(players)
        await assert_accessible(screen)
        assert await screen.evaluate(_CUT_OFF) == []
        await party.play_until("clue")
        await expect(screen.get_by_text("Dan explains")).to_be_visible()
        await assert_accessible(screen)
        assert await screen.evaluate(_CUT_OFF) == []

    await client.say(party.game, "Go on!", None, name="ليلى")
    await expect(screen.get_by_role("banner")).to_contain_text("\u2068ليلى\u2069 (watching)")
    await party.move("p2")
    await expect(screen.locator("main q")).to_have_text("clue 2")


async def test_a_reveal_for_eight_fits_a_laptop_and_explains_each_point(host, client, visit):
    party = await Party.seat(client, players=8, preset="odyssey")
    await party.play_until("vote")
    page = await visit(f"{link(host, party)}#token={party.owner}", **screen_of(1280, 800))
    await press(table(page).first)
    [told], [decoy] = [(await party.view(player)).played for player in ("p1", "p2")]
    await party.send("p2", c.CastVote(1, told))
    for player in ("p3", "p4", "p5", "p6", "p7"):
        await party.send(player, c.CastVote(1, told, decoy))
    await party.direct(c.EndWait())

    await expect(heading(page)).to_have_text("Everyone who voted found Dan’s card")
    await expect(dialog(page)).to_have_count(0)
    points = page.get_by_role("list", name="Points won")
    await expect(points).to_contain_text("+3 the most, for 5 votes")
    await expect(points).to_contain_text("HalDid not vote")
    await assert_accessible(page)
    listed, onward = await points.bounding_box(), await button(page, "Next round").bounding_box()
    assert listed["y"] + listed["height"] <= onward["y"] <= 800 - onward["height"]

    await party.direct(c.PauseGame())
    await expect(page.get_by_text("The game is paused")).to_be_visible()
    await press(button(page, "Resume the game"))
    await party.send("p1", c.OfferSeat("p1", "a ticket for a substitute"))
    await client.send(party.game, c.TakeSeat("a ticket for a substitute", "Zoe"), "z" * 32)
    await expect(page.get_by_text("Zoe has taken a seat")).to_be_visible()
    await expect(heading(page)).to_contain_text("Dan’s card")


async def test_a_phone_keeps_the_clue_in_view_and_back_closes_a_card(host, client, visit):
    party = await Party.seat(client)
    await party.reach("clue")
    page = await visit(link(host, party, "p2"), phone=True)
    await hand(page).last.scroll_into_view_if_needed()
    await party.move("p1")
    await expect(page.locator(".cue")).to_have_text("clue 1Which of your cards fits best?")
    await expect(page.locator(".cue")).to_be_in_viewport(ratio=1)
    await assert_accessible(page)

    await press(hand(page).last)
    await page.evaluate("history.back()")
    await expect(dialog(page)).to_have_count(0)
    assert page.url == link(host, party)

    await party.play_until("vote")
    await expect(heading(page)).to_have_text("Which card is Dan’s?")
    await page.evaluate("scrollTo(0, 0)")
    await client.say(party.game, "Hurry up, everyone" + "\u0301" * 60, party.tokens["p3"])
    await expect(page.get_by_role("banner")).to_contain_text("Chris: Hurry up")
    await assert_accessible(page)
    await press(table(page).filter(has_text="Your card"))
    await page.keyboard.press("ArrowLeft")
    await dialog(page).get_by_role("button", name="Vote for").focus()
    await page.keyboard.press("ArrowRight")
    await expect(dialog(page)).to_contain_text("you can’t vote for it")
    await page.keyboard.press("ArrowRight")
    await expect(dialog(page)).to_contain_text("Vote for card")


async def test_a_pile_of_marks_stays_in_its_box_and_a_name_reorders_no_notice(host, client, visit):
    party = await Party.seat(client, start=False)
    await client.send(party.game, c.JoinGame("ليلى 12"), "z" * 32)
    await party.direct(c.StartGame())
    await party.reach("clue")
    card = (await party.view("p1")).hand[0]
    await party.send("p1", c.GiveClue(1, card, "Deep" + "\u0301\u0302\u0316\u0317" * 15))
    page = await visit(link(host, party, "p2"), phone=True)
    await expect(page.locator("main q")).to_contain_text("Deep")
    await page.evaluate("document.fonts.ready")

    async def advice_with(style):
        await page.locator("main .clue").evaluate("(clue, style) => { clue.style = style }", style)
        return await page.get_by_text("Tap a card that the others").screenshot()

    clean = await advice_with("visibility: hidden")
    assert await advice_with("") == clean != await advice_with("overflow: visible")

    await party.direct(c.MarkAway("p5"))
    await expect(page.locator(".notice")).to_have_text("A bot is playing for \u2068ليلى 12\u2069.")
