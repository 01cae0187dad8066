# ruff: noqa: RUF001  (the pages use typographic apostrophes)
import re

from playwright.async_api import expect

from dixit_schemas import commands as c
from tests.browser.playing import (
    button,
    cards_in,
    dialog,
    hand,
    heading,
    link,
    play_decoy,
    press,
    table,
)
from tests.support.browsing import assert_accessible
from tests.support.party import Party


async def test_with_three_players_each_plays_two_decoys_and_may_vote_for_neither(
    host, client, visit
):
    party = await Party.seat(client, players=3, preset="modern")
    await party.play_until("submit")
    page = await visit(link(host, party, "p2"), phone=True)
    await expect(heading(page)).to_have_text("Which two of your cards fit best?")
    first = await play_decoy(page, "Play this card (1 of 2)")
    await expect(heading(page)).to_have_text("Now choose one more card")
    second = await play_decoy(page, "Play this card (2 of 2)")
    await expect(page.get_by_text("Waiting for Chris")).to_be_visible()

    await party.play_until("vote")
    await expect(heading(page)).to_have_text("Which card is Dan’s?")
    own = table(page).filter(has_text="Your card")
    assert set(await cards_in(own)) == {first, second}
    await press(own.first)
    await expect(dialog(page)).to_contain_text("you can’t vote for it")
    await expect(button(page, re.compile("^Vote"))).to_have_count(0)


async def test_at_a_table_of_twelve_a_phone_casts_two_votes(host, client, visit):
    party = await Party.seat(client, players=12, preset="odyssey")
    view = await party.play_until("vote")
    [own] = (await party.view("p2")).played
    first, second = [place for place, card in enumerate(view.table) if card != own][-2:]
    page = await visit(link(host, party, "p2"), phone=True)
    await press(table(page).nth(first))
    await press(button(page, "Vote for this and one more"))
    await expect(heading(page)).to_have_text("Now tap your second card")
    await expect(table(page).nth(first)).to_contain_text("Not sent yet")
    await assert_accessible(page)
    await press(table(page).nth(second))
    await press(button(page, f"Vote for cards {first + 1} and {second + 1}"))
    await expect(heading(page)).to_have_text("Your vote is in")
    assert (await party.view("p2")).voted == (view.table[first], view.table[second])


async def test_a_round_can_be_played_with_the_keyboard_alone(host, client, visit):
    party = await Party.seat(client)
    await party.reach("clue")
    held = (await party.view("p1")).hand
    page = await visit(link(host, party, "p1"))
    await expect(hand(page)).to_have_count(6)

    async def tab_to(control):
        for _ in range(12):
            await page.keyboard.press("Tab")
            if await control.evaluate("control => control === document.activeElement"):
                return
        raise AssertionError(f"Tab never reached {control}")

    await tab_to(hand(page).first)
    for key in ("ArrowRight", "Enter", "Escape"):
        await page.keyboard.press(key)
    await expect(hand(page).nth(1)).to_be_focused()
    for key in ("Enter", "ArrowRight"):
        await page.keyboard.press(key)
    await tab_to(page.get_by_label("Your clue for this card"))
    await page.keyboard.type("By heart\n")
    await expect(heading(page)).to_have_text("The others are choosing their cards")
    await expect(heading(page)).to_be_focused()
    assert (await party.view("p1")).played == (held[2],)


async def test_news_disturbs_no_text_selection_scroll_or_picture(host, client, visit):
    party = await Party.seat(client, clue_seconds=3000)
    await party.reach("clue")
    page = await visit(link(host, party, "p1"), phone=True)
    await press(hand(page).last)
    clue = page.get_by_label("Your clue for this card")
    await clue.fill("half a thought")
    await clue.evaluate("input => input.setSelectionRange(5, 6)")
    pictures = await page.evaluate_handle("[...document.images]")
    scrolled = await page.evaluate("scrollY")
    assert scrolled > 0

    await party.send("p3", c.LeaveGame())
    await expect(page.get_by_text("Chris left. A bot plays the seat.")).to_be_visible()
    await client.say(party.game, "<b>hurry</b>", party.tokens["p2"])
    await expect(page.get_by_text("Ruby: <b>hurry</b>")).to_be_visible()
    await page.keyboard.type("the")
    await expect(clue).to_have_value("half the thought")
    assert await page.evaluate("scrollY") == scrolled
    assert await pictures.evaluate("all => all.every(picture => picture.isConnected)")

    await page.reload()
    await press(hand(page).last)
    await expect(clue).to_have_value("half the thought")


async def test_the_countdown_follows_the_hosts_clock_and_a_move_is_announced(host, client, visit):
    party = await Party.seat(client, submit_seconds=3600)
    await party.reach("clue")
    page = await visit("about:blank", phone=True)
    await page.add_init_script("""
        const now = Date.now;
        Date.now = () => now() + 5 * 3600 * 1000;
        window.buzzes = 0;
        navigator.vibrate = () => buzzes++;""")
    await page.goto(link(host, party, "p2"))
    await press(button(page, "Menu"))
    await page.get_by_label("Play a sound").check()
    await page.get_by_label("Vibrate").check()
    await press(button(page, "Close"))
    await expect(page).to_have_title("Dixit")
    before = await page.evaluate("buzzes")

    await party.move("p1")
    await expect(page).to_have_title("● Your move · Dixit")
    await expect(page.get_by_role("timer")).to_have_text(re.compile(r"^5\d:\d\d left"))
    assert await page.evaluate("buzzes") == before + 1


async def test_spectators_and_the_big_screen_see_the_table_but_no_hand(host, client, visit):
    party = await Party.seat(client)
    view = await party.play_until("vote")
    player = await visit(link(host, party, "p2"))
    await expect(table(player).filter(has_text="Your card")).to_have_count(1)
    # In the very browser that holds a seat.
    screen = await player.context.new_page()
    await screen.goto(f"{link(host, party)}/screen")
    spectator = await visit(link(host, party), phone=True)
    for page in (screen, spectator):
        assert await cards_in(table(page)) == list(view.table)
        await expect(page.locator("img")).to_have_count(4)
        await expect(page.get_by_text("Your card")).to_have_count(0)

    await press(button(spectator, "Have a seat here?"))
    await expect(dialog(spectator)).to_contain_text("Play on another device")
    await press(button(spectator, "Close"))
    await press(button(spectator, "Chat"))
    await spectator.get_by_label("Your name").fill("Gran")
    await spectator.get_by_label("Message").fill("<i>the second</i>")
    await press(button(spectator, "Send"))
    await press(button(player, "Chat 1"))
    await expect(player.get_by_role("log")).to_have_text("Gran (watching)<i>the second</i>")

    await party.play_until("clue")
    await expect(heading(screen)).to_contain_text("found Dan’s card")
    await assert_accessible(screen)
    assert await screen.evaluate("document.documentElement.scrollHeight <= innerHeight")
