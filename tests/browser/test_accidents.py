"""No press by accident. The page's clock stands still, so that a slow machine changes nothing."""

import time

from playwright.async_api import expect

from dixit_schemas import commands as c
from tests.browser.playing import button, dialog, hand, heading, link, press
from tests.support.party import Party


async def stop_the_clock(page):
    await page.clock.install()
    await page.clock.pause_at(time.time() + 5)


def commands_of(page):
    sent = []
    page.on("request", lambda r: r.url.endswith("/commands") and sent.append(r.post_data_json))
    return sent


async def middle(control):
    box = await control.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


async def test_a_double_tap_is_one_action(host, client, visit):
    party = await Party.seat(client, players=1, start=False)
    for _ in range(3):
        await party.direct(c.AddBot())
    page = await visit(f"{link(host, party)}#token={party.owner}", phone=True)
    sent = commands_of(page)
    await expect(button(page, "Copy link")).to_be_visible()
    await stop_the_clock(page)

    for name, players in (("Remove Moth", 3), ("Add a bot", 4)):
        await page.clock.run_for(1000)
        await button(page, name).scroll_into_view_if_needed()
        place = await middle(button(page, name))
        await page.touchscreen.tap(*place)
        await expect(page.get_by_text(f"Players · {players} of 6")).to_be_visible()
        await page.clock.run_for(400)
        await page.touchscreen.tap(*place)
    await press(button(page, "Menu"))
    await expect(dialog(page)).to_be_visible()
    assert [command["type"] for command in sent] == ["RemovePlayer", "AddBot"]


async def test_a_button_that_has_just_appeared_plays_no_card(host, client, visit):
    party = await Party.seat(client)
    await party.reach("clue")
    page = await visit(link(host, party, "p2"))
    sent = commands_of(page)
    await press(hand(page).first)
    await stop_the_clock(page)
    await party.move("p1")
    place = await middle(button(page, "Play this card"))
    await page.clock.run_for(400)
    await page.mouse.click(*place)
    await expect(dialog(page)).to_be_visible()
    assert sent == []

    await page.clock.run_for(400)
    await page.mouse.click(*place)
    await expect(heading(page)).to_have_text("Your card is in")


async def test_words_stay_with_their_card_and_none_is_sent_unseen(host, client, visit):
    party = await Party.seat(client)
    await party.reach("clue")
    page = await visit(link(host, party, "p1"), phone=True)
    sent = commands_of(page)
    clue, why = page.get_by_label("Your clue for this card"), page.get_by_label("Shown only after")
    await press(hand(page).first)
    await clue.fill("For the first")
    await press(page.get_by_text("Add an explanation"))
    await why.fill("Private")
    await press(button(page, "Close"))
    await press(hand(page).first)
    await expect(why).to_be_visible()

    await press(button(page, "Next card"))
    await expect(clue).to_have_value("")
    await clue.fill("   ")
    await press(button(page, "Give this clue"))
    await clue.fill("For the second")
    await press(button(page, "Give this clue"))
    await expect(heading(page)).to_have_text("The others are choosing their cards")
    assert [(move["clue"], move.get("explanation")) for move in sent] == [("For the second", None)]


async def test_a_translated_page_shows_each_text_once_and_current(host, client, visit):
    party = await Party.seat(client, clue_seconds=3000)
    await party.reach("clue")
    page = await visit(link(host, party, "p2"))
    timer = page.get_by_role("timer")
    await expect(timer).to_be_visible()
    await page.evaluate("""() => {
        for (const text of document.querySelectorAll("main h1, [role=timer]")) {
            const font = document.createElement("font");
            font.textContent = "Übersetzt";
            text.lastChild.replaceWith(font);
        }
    }""")
    await expect(timer).to_contain_text("left")
    await expect(timer).not_to_contain_text("Übersetzt")
    await expect(heading(page)).to_have_text("Übersetzt")
    await party.move("p1")
    await expect(heading(page)).to_have_text("Which of your cards fits best?")
