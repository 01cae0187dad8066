from datetime import timedelta
from zoneinfo import ZoneInfo

import pytest
from playwright.async_api import expect

from dixit_bus.clock import now
from dixit_client import new_token
from dixit_operator import operator_token
from dixit_operator.inspect import game_file
from dixit_operator.verify.check import verify
from dixit_schemas import commands as c
from tests.support.browsing import assert_accessible
from tests.support.party import Party

CLUE = "<img src=x onerror=alert(1)> & the sea"


async def cards_in(part):
    sources = await part.locator("img").evaluate_all("all => all.map(img => img.src)")
    return tuple(source.rpartition("/")[2] for source in sources)


@pytest.mark.parametrize("phone", [False, True], ids=["wide", "phone"])
async def test_anyone_slides_through_a_finished_game_as_any_seat_saw_it(host, client, visit, phone):
    party = await Party.seat(client)
    await party.reach("clue")
    await party.send("p1", c.GiveClue(1, (await party.view("p1")).hand[0], CLUE))
    await party.play_until("vote")
    await party.move("p3")
    ruby = await party.view("p2")
    await party.direct(c.CallLastRound())
    await party.finish()

    page = await visit(f"{host.url}/inspect/{party.game}", phone=phone)
    table = page.get_by_role("region", name="The table")
    await expect(table).to_contain_text("Game over")
    await page.goto(f"{host.url}/inspect/{party.game}#at={ruby.number + 1}")
    await expect(page.get_by_role("slider")).to_have_value(str(ruby.number + 1))
    await page.keyboard.press("ArrowLeft")
    await expect(page.get_by_role("slider")).to_have_value(str(ruby.number))
    await page.get_by_role("slider").fill(str(ruby.number - 1))
    await page.keyboard.press("ArrowRight")
    await expect(table).to_contain_text(CLUE)
    await expect(table).to_contain_text("Vote: Chris")
    present = page.locator("[aria-current=step]")
    await expect(present).to_contain_text("Chris votes.")
    await expect(present).to_contain_text("gameCastVote")
    await assert_accessible(page)

    await page.get_by_label("As seen by").select_option(label="Ruby")
    await expect(table).not_to_contain_text("Vote: Chris")
    assert await cards_in(table) == ruby.table
    assert await cards_in(page.locator(".hands")) == ruby.hand
    await page.get_by_role("button", name="Next score").click()
    await expect(present).to_contain_text("Round 1 is scored")
    await expect(table.locator(".votes").filter(has_text="Chris")).to_be_visible()

    async with page.expect_download() as download:
        await page.get_by_role("link", name="Download record").click()
    record = game_file.read((await (await download.value).path()).read_bytes())
    assert verify(party.game, record.commits, seed_hash=ruby.seed_hash, public=True) is None


async def test_a_running_games_hands_and_the_list_need_the_operators_token(host, nc, client, visit):
    token = new_token()
    await operator_token.replace_with(nc, token)
    party = await Party.seat(client)
    await party.reach("clue")

    page = await visit(f"{host.url}/inspect")
    await page.get_by_label("token").fill("wrong")
    await page.get_by_role("button", name="Unlock").click()
    await expect(page.get_by_role("alert")).to_contain_text("rotated")
    await assert_accessible(page)
    await page.get_by_label("Game id or link").fill(f"{host.url}/g/{party.game}/screen")
    await page.get_by_role("button", name="Open").click()
    await expect(page.get_by_text("still secret")).to_be_visible()
    assert await cards_in(page) == ()

    page = await visit(f"{host.url}/inspect#token={token}")
    link = page.get_by_role("link", name=party.game)
    await expect(link).to_contain_text("Dan, Ruby, Chris, Kevin")
    assert token not in page.url
    await assert_accessible(page)
    await link.click()
    hand = page.get_by_role("region", name="Dan")
    await expect(hand).to_be_visible()
    assert await cards_in(hand) == (await party.view("p1")).hand
    await party.move("p1")
    await expect(page.locator("[aria-current=step]")).to_contain_text("Dan gives the clue")
    await page.get_by_role("button", name="Lock").click()
    await expect(page.get_by_text("still secret")).to_be_visible()


async def test_the_operator_searches_and_sees_statistics(host, nc, client, visit):
    await operator_token.replace_with(nc, token := new_token())
    party, other = await Party.seat(client), await Party.seat(client)
    await party.reach("clue")
    await party.send("p1", c.GiveClue(1, (await party.view("p1")).hand[0], f"Été {CLUE}"))
    await party.play_until("clue", 2)
    await party.direct(c.AbandonGame())

    page = await visit(f"{host.url}/inspect#token={token}", timezone_id="Asia/Tokyo")
    games = page.locator(".games a")
    await expect(games.filter(has_text=other.game)).to_be_visible()
    await page.get_by_label("Clue").fill("ETE <img")
    await expect(games).to_have_count(1)
    await expect(games).to_contain_text(f"Été {CLUE}")
    there = now().astimezone(ZoneInfo("Asia/Tokyo"))
    await page.get_by_label("Day").fill(f"{there:%Y-%m-%d}")
    await page.get_by_label("Around").fill(f"{there - timedelta(hours=9):%H:%M}")
    await expect(page.get_by_role("status")).to_have_text("No games match.")
    await page.get_by_label("Around").fill(f"{there:%H:%M}")
    await expect(games).to_contain_text(party.game)
    await page.reload()
    await expect(games).to_have_count(1)
    await assert_accessible(page)

    await page.set_viewport_size({"width": 360, "height": 740})
    await page.get_by_role("link", name="Statistics").click()
    await expect(page.get_by_role("img", name="Games a day")).to_be_visible()
    await expect(page.locator(".legend")).to_contain_text("Abandoned1")
    await expect(page.get_by_role("img", name="Abandonment. Round 2: 1")).to_be_visible()
    await expect(page.get_by_role("region", name="Waiting for services")).to_contain_text("scoring")
    await assert_accessible(page)
    await page.get_by_label("Adapter").fill("discord")
    await expect(page.get_by_role("status")).to_have_text("No games match.")
