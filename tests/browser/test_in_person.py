"""An evening with real boxes: the dashboard, the wall, the printouts and the phones."""

from contextlib import closing

import pytest
from playwright.async_api import expect

from tests.support.browsing import assert_accessible, insecure, scanned
from tests.support.hosts import Stack

NAMES = ["Ann", "<b>Bob</b>", "Chloé", "山田", "Eva", "Farid", "Grace", "Hal"]
ROSTER = "Name,Apart\n" + "".join(f"{name},{'Lee' * (n < 3)}\n" for n, name in enumerate(NAMES))


@pytest.fixture(scope="module")
def url(host, tmp_path_factory):
    with closing(Stack(host.nats, tmp_path_factory.mktemp("tournaments"), ("tournament",))):
        yield insecure(host.url)


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


async def type_lines(page, *lines):
    await page.keyboard.type("".join(f"{line}\n" for line in lines))


async def test_an_evening_is_seated_printed_reported_by_phones_and_typed(visit, url):
    organiser = await visit(f"{url}/t/new")
    await organiser.get_by_label("Tournament name").fill("Club night")
    file = {"name": "roster.csv", "mimeType": "text/csv", "buffer": ROSTER.encode()}
    await organiser.set_input_files("input[type=file]", file)
    await organiser.get_by_label("Play in a room").check()
    await organiser.get_by_label("Players at a table").select_option("4")
    await expect(organiser.locator(".plan")).to_contain_text("The nearest is 2 at a table")
    await button(organiser, "Create tournament").click()
    await button(organiser, "Seat round 1").click()
    home = organiser.url.removesuffix("/organise")

    people = organiser.locator(".swappable button")
    await expect(people).to_have_count(8)
    names = await people.all_inner_texts()
    await people.first.click(), await people.last.click()
    names[0], names[-1] = names[-1], names[0]
    wall = await visit(home)
    await expect(wall.locator(".wall bdi")).to_have_text(names)
    await assert_accessible(organiser), await assert_accessible(wall)

    paper = await organiser.context.new_page()
    await paper.goto(f"{home}/print")
    assert await scanned(paper.locator(".sign").last) == f"{home}/table/2"
    await button(paper, "Score slips").click()
    slip = await scanned(paper.locator(".slip").first)
    await button(paper, "Entrants\u2019 cards").click()
    card = await scanned(paper.locator(".badge-card", has_text=names[1]))
    await paper.close()
    by_card = await visit(card, phone=True)
    await expect(by_card.get_by_role("heading", level=2)).to_contain_text("at table 1")
    await button(organiser, "Start round 1").click()
    await expect(wall.get_by_role("timer")).to_contain_text("44:")

    by_slip = await visit(slip, phone=True)
    await button(by_slip, "Report the points").click()
    await button(by_slip, names[0]).click()
    await expect(by_slip.get_by_label(f"Points of {names[0]}")).to_be_focused()
    await assert_accessible(by_slip)
    await type_lines(by_slip, 24, 21, 19, 15)
    await button(by_card, "Give other points").click()
    await type_lines(by_card, 24, "٢٥", "", "")
    await expect(button(organiser, "Round 1, table 1: Disputed")).to_be_visible()
    await assert_accessible(by_card)
    await button(by_slip, "These are right").click()
    await expect(by_card.get_by_label("Your standing")).to_contain_text("25 game points")

    await button(organiser, "Links").click()
    await button(organiser, "Add a helper").click()
    await type_lines(organiser, "Sam")
    desk = await visit(await organiser.locator("dialog input[readonly]").input_value())
    await organiser.keyboard.press("Escape")
    await desk.get_by_role("button", name="Enter the points: Table 2").wait_for()
    await desk.get_by_label("Table number").focus()
    await type_lines(desk, 1)
    await desk.keyboard.press("Escape")
    await expect(desk.locator("dialog")).to_have_count(0)
    await type_lines(desk, 2, 52, 19, "-", 18)
    await expect(button(desk, "Round 1, table 2: Unlikely result")).to_be_visible()
    await expect(desk.get_by_label("Table number")).to_be_focused()
    await expect(desk.locator(".flagged")).to_contain_text("far from the others")
    await assert_accessible(desk)
    await type_lines(desk, 2, 25, "", "", "")
    await expect(organiser.locator(".flag")).to_have_count(0)
    await button(organiser, "History").click()
    latest = organiser.locator(".history tbody tr").first
    await expect(latest).to_contain_text("Sam scorekeeperResult corrected")
    await expect(wall.locator(".ranks .points")).to_have_count(8)

    for name in ("Settings", "Take the round back", "Take the round back", "Go on"):
        await button(organiser, name).last.click()
    await expect(wall.locator(".wall bdi")).to_have_text(names)
    await expect(by_card.get_by_label("Your standing")).to_have_count(0)
