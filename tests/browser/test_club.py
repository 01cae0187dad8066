"""A club of thirty, from its founding to the end of its third evening."""

import csv
import random
import re
from contextlib import closing
from fractions import Fraction
from statistics import mean

import pytest
from playwright.async_api import expect

from dixit_client import Client
from dixit_schemas import tournament_commands as c
from dixit_schemas.commands import CallLastRound
from dixit_schemas.tournament_setup import Needs
from tests.browser.playing import button, dialog, press
from tests.support.browsing import assert_accessible, insecure
from tests.support.hosts import Stack
from tests.support.tournaments import Event
from tests.support.waiting import PATIENCE, eventually

FIRST = "Ana", "Bruno", "Chloé", "Dmitri", "Esther", "Farid"
LAST = "Silva", "Okri", "Lindqvist", "Tanaka", "Moreau"
NAMES = [f"{first} {last}" for last in LAST for first in FIRST]
NAMES[20:22] = "<b>Gus</b>", "山田 花子"
ROSTER = "Name;E-mail\n" + "".join(f"{name};m{n}@example.org\n" for n, name in enumerate(NAMES))
ONLINE = NAMES[:5]
BEST, ROUNDS = 2, 2


@pytest.fixture(scope="module")
def url(host, tmp_path_factory):
    with closing(Stack(host.nats, tmp_path_factory.mktemp("club"), ("tournament", "club"))):
        yield insecure(host.url)


def link(page, name):
    return page.get_by_role("link", name=name).first


async def import_roster(page, text):
    file = {"name": "roster.csv", "mimeType": "text/csv", "buffer": text.encode()}
    await page.set_input_files("input[type=file]", file)


async def open_evening(page, client, name, absent=()):
    await press(button(page, "New evening"))
    await dialog(page).get_by_label("Name", exact=True).fill(name)
    await dialog(page).get_by_label("Qualifying rounds").select_option(str(ROUNDS))
    await expect(dialog(page).get_by_label(NAMES[0])).to_be_visible()
    for label in ("All of these", *absent):
        await press(dialog(page).get_by_label(label))
    await press(button(page, "Open the evening"))
    await expect(page.get_by_role("heading", level=1)).to_have_text(name)
    event = Event(client.tournaments)
    event.id = page.url.split("/")[4]
    event.token = await page.evaluate(f"localStorage['dixit.tournament.{event.id}.organiser']")
    return event


async def type_result(page, table, points):
    """As at the dashboard's desk: the table's number, and then each player's points."""
    await page.get_by_label("Table number").focus()
    await page.keyboard.type(f"{table}\n")
    await expect(dialog(page).locator(".figure").first).to_be_focused()
    await page.keyboard.type("".join(f"{each}\n" for each in points.values()))
    await expect(page.get_by_role("dialog")).to_have_count(0)


async def play(page, event, client, chance):
    """Every table, as each player's points. Each round's first is typed in the browser."""
    played = []
    for round in range(1, ROUNDS + 1):
        await event.send(c.StartRound(round))
        for table in await event.tables(lambda table: table.in_person or table.phase):
            points = {seat.name: chance.randint(12, 30) for seat in table.seats}
            if not table.in_person:
                party = await event.party(client, table)
                await party.play_until("clue")
                await event.send(c.DirectTable(round, table.table, CallLastRound()))
                points = {x.name: x.score for x in (await party.finish()).players}
            elif table.table == 1:
                await expect(page.locator(".situation")).to_contain_text(f"Round {round} ·")
                await expect(button(page, "Enter the points: Table 1")).to_be_visible()
                await type_result(page, 1, points)
            else:
                await event.send(c.EnterResult(round, table.table, points))
            played.append(points)
        await event.tables(lambda table: table.state == "finished")
    await event.ended()
    return played


def places(tables):
    """By the tournament's rules: placement points, then share of the points, then opponents."""
    earned, shares, met = {}, {}, {}
    for table in tables:
        for name, points in table.items():
            beaten = sum(other < points for other in table.values())
            tied = sum(other == points for other in table.values()) - 1
            earned.setdefault(name, []).append(Fraction(2 * beaten + tied, len(table) - 1))
            shares.setdefault(name, []).append(Fraction(points * len(table), sum(table.values())))
            met.setdefault(name, []).append([other for other in table if other != name])
    merit = {
        name: (
            sum(earned[name]),
            mean(shares[name]),
            mean(mean(mean(earned[other]) for other in others) for others in met[name]),
        )
        for name in earned
    }
    return {name: 1 + sum(other > own for other in merit.values()) for name, own in merit.items()}


def season(evenings):
    results = {}
    for placed in map(places, evenings):
        for name, place in placed.items():
            earned = Fraction(100 * (len(placed) - place + 1), len(placed))
            results.setdefault(name, []).append(earned)
    totals = {name: sum(sorted(earned)[-BEST:]) for name, earned in results.items()}
    return {
        name: (1 + sum(other > total for other in totals.values()), round(float(total), 2))
        for name, total in totals.items()
    }


async def season_on(page):
    cells = """rows => rows.map(row =>
        [...row.cells].map(cell => (cell.querySelector("bdi") ?? cell).textContent))"""
    rows = await page.locator("tbody tr").evaluate_all(cells)
    return {name: (int(rank), float(points)) for rank, name, *_, points in rows}


async def test_a_club_of_thirty_plays_three_evenings_and_puts_a_score_right(url, visit, nc):
    client, chance = Client.on(nc, "web", patience=PATIENCE), random.Random(1)
    page = await visit(f"{url}/c/new")
    await page.get_by_label("Name of the club").fill("Tuesday Dixit")
    await page.get_by_label("How many of a member").fill(str(BEST))
    await press(button(page, "Found the club"))
    await import_roster(page, ROSTER)
    await expect(page.get_by_text("30 members · 0 evenings")).to_be_visible()
    await import_roster(page, "Name\nChloe Okri\nAna Silva\n")
    await expect(link(page, "Chloe Okri")).to_be_visible()
    await assert_accessible(page)
    await press(button(page, re.compile("Same as Chloé Okri")))
    await expect(page.get_by_text("30 members · 0 evenings")).to_be_visible()
    organise = page.url

    evenings, events = [], []
    for name, absent in ("January", ()), ("February", NAMES[-3:]), ("March", ()):
        await page.goto(organise)
        events.append(event := await open_evening(page, client, name, absent))
        for remote in ONLINE if name == "March" else ():
            await event.send(c.EditEntrant(remote, needs=Needs(in_person=False)))
        evenings.append(await play(page, event, client, chance))

    await press(link(page, "Tuesday Dixit"))
    await press(button(page, "Share"))
    phone = await visit(await dialog(page).locator("input").input_value(), phone=True)
    await expect(phone.locator("tbody tr")).to_have_count(30)
    await eventually(lambda: shows(phone, season(evenings)), "the season")
    await expect(link(phone, "Organise")).to_have_count(0)
    await page.keyboard.press("Escape")
    await assert_accessible(page)
    await assert_accessible(phone)

    wrong = season(evenings)
    table = evenings[0][-6]
    table[min(table, key=table.get)] = 31
    await page.goto(f"{url}/t/{events[0].id}/organise")
    await press(button(page, "Tables"))
    await button(page, "Correct: Table 1").wait_for()
    await type_result(page, 1, table)
    right = season(evenings)
    assert right != wrong
    await phone.reload()
    await eventually(lambda: shows(phone, right), "the corrected season")
    async with phone.expect_download() as download:
        await press(button(phone, "Download CSV"))
    file = await download.value
    assert file.suggested_filename == "season.csv"
    rows = csv.DictReader((await file.path()).read_text("utf-8-sig").splitlines())
    assert {x["name"]: (int(x["rank"]), float(x["points"])) for x in rows} == right

    await press(link(phone, "Ratings"))
    await expect(phone.get_by_role("row", name=re.compile(r"\d+ ± \d+"))).to_have_count(30)
    await press(link(phone, ONLINE[1]))
    await expect(phone.get_by_role("img", name="The rating after each game")).to_be_visible()
    await expect(phone.locator(".tables > li")).to_have_count(3 * ROUNDS)
    await expect(phone.locator(".rapport").last).to_contain_text("Cards found")
    await assert_accessible(phone)
    assert "example.org" not in await phone.content()

    stranger = await visit(phone.url)
    await expect(stranger.get_by_text("only through its current link")).to_be_visible()


async def shows(page, expected):
    return await season_on(page) == expected
