"""Three people at one table, on phones, in German, Japanese and Arabic."""

import asyncio

from playwright.async_api import expect

from dixit_schemas import commands as c
from tests.browser.playing import button, dialog, heading, link, press
from tests.browser.reading import misfits, words
from tests.support.browsing import assert_accessible
from tests.support.party import Party

SEATS = {"de": "p1", "ja": "p2", "ar": "p3"}


async def test_each_reads_their_own_language_and_nothing_is_cut_off(host, client, visit):
    party = await Party.seat(client, start=False, clue_seconds=3600)
    await party.direct(c.HandOver("p1"))
    party.owner = party.tokens["p1"]
    pages = {tag: await visit(host.url, phone=True, locale=tag) for tag in SEATS}
    found = []

    async def look(name, shows, *presses, go=None):
        """On every phone: go there, press those buttons, and wait for that part of the page."""

        async def one(language, page):
            if go:
                await page.goto(go(language))
            for key in presses:
                await press(button(page, words(language)[key]).last)
            await expect(page.locator(shows).last).to_be_visible()
            found.extend(await misfits(page, name))
            if await page.locator("dialog").count():
                await page.keyboard.press("Escape")

        await asyncio.gather(*(one(*each) for each in pages.items()))

    await look("home", ".hero")
    await look("lobby", ".code", go=lambda language: link(host, party, SEATS[language]))
    await look("rules", ".scoring", "help")
    await party.direct(c.StartGame())
    await look("clue", ".spread img")
    await look("menu", ".fairness", "menu")
    await party.play_until("submit")
    await look("submit", ".clue")
    await party.play_until("vote")
    await look("vote", ".card-number")
    await party.direct(c.CallLastRound())
    await party.finish()
    await look("reveal", ".at-reveal")
    await look("end", ".finale", "reveal.to_end")
    await look("recap", ".award", go=lambda _: f"{link(host, party)}/recap")
    await look("replay", ".timeline", go=lambda _: link(host, party).replace("/g/", "/inspect/"))
    assert found == []
    await assert_accessible(pages["ar"])
    await pages["de"].locator("h1").evaluate("title => title.style.height = 0")
    assert "squashed: Spiel" in await misfits(pages["de"], "squashed")


async def test_a_choice_of_language_holds_for_pages_cards_and_refusals(host, client, visit):
    page = await visit(host.url, locale="de-AT")
    await page.get_by_label("Dein Name").fill("x" * 41)
    await press(button(page, "Tisch eröffnen"))
    await expect(page.get_by_role("alert")).to_have_text(
        "Das ist zu lang. Zeichen: 41; erlaubt: 40."
    )
    await page.get_by_label("Dein Name").fill("Eva")
    await press(button(page, "Tisch eröffnen"))
    await expect(heading(page)).to_have_text("Dein Tisch ist bereit")
    assert (await client.view(page.url.rpartition("/")[2])).language == "de"

    await page.get_by_label("Sprache", exact=True).select_option(label="العربية")
    await expect(page.locator("html")).to_have_attribute("dir", "rtl")
    party = await Party.seat(client)
    await party.reach("clue")
    await page.goto(f"{host.url}/g/{party.game}#token={party.tokens['p1']}")
    first, second = (page.locator(".spread button").nth(place) for place in (0, 1))
    await first.press("ArrowLeft")
    await expect(second).to_be_focused()
    assert (await second.bounding_box())["x"] < (await first.bounding_box())["x"]
    await press(first)
    card = (await party.view("p1")).hand[0]
    deck = await client.deck(language="ar")
    [caption] = [each.caption for each in deck.cards if each.id == card]
    assert caption in words("ar", "cards").values()
    await expect(dialog(page).locator("img")).to_have_attribute("alt", caption)


async def test_a_rosters_fault_is_told_in_the_organisers_language(host, visit):
    page = await visit(f"{host.url}/t/new", locale="pl")
    file = {"name": "lista.csv", "mimeType": "text/csv", "buffer": "Imię\nAda\nada".encode()}
    await page.set_input_files("input[type=file]", file)
    polish = words("pl", "tournament")
    fault = polish["refused.like_row"].format(name="ada", other="Ada", earlier=2)
    await expect(page.get_by_role("alert")).to_have_text(polish["in_row"].format(row=3, text=fault))
