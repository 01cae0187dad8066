import csv
import re
from contextlib import closing

import pytest
from openpyxl import load_workbook
from playwright.async_api import expect

from dixit_client import Client, new_token
from dixit_schemas import tournament_commands as c
from dixit_schemas.tournament_setup import Setup
from dixit_tournament.store import TournamentLog
from tests.support.browsing import assert_accessible, insecure
from tests.support.going_back import lose_events
from tests.support.hosts import Stack
from tests.support.party import Party
from tests.support.waiting import PATIENCE

NAMES = ["Ann", "=Bob", "<b>Chloé</b>", "山田", "Eva", "Farid", "Grace"]
ROSTER = "Spring Open\n\nNAME;Mail\n" + "".join(
    f"{n};{i}@example.org\n" for i, n in enumerate(NAMES)
)


@pytest.fixture(scope="module")
def url(host, tmp_path_factory):
    with closing(Stack(host.nats, tmp_path_factory.mktemp("tournaments"), ("tournament",))):
        yield insecure(host.url)


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


async def choose_roster(page, text):
    file = {"name": "roster.csv", "mimeType": "text/csv", "buffer": text.encode("utf-8-sig")}
    await page.set_input_files("input[type=file]", file)


async def downloaded(page, name, path):
    async with page.expect_download() as download:
        await button(page, name).click()
    await (await download.value).save_as(path)
    return path


async def play_tables(dashboard, client, tokens, count):
    """Everyone plays under the token of their link. Returns each table's last view."""
    links = dashboard.locator(".table h2 a")
    await expect(links).to_have_count(count)
    parties = []
    for href in await links.evaluate_all("all => all.map(a => a.pathname)"):
        parties.append(party := Party(client, href.rpartition("/")[2], None))
        party.tokens = {p.id: tokens[p.name] for p in (await party.view()).players}
    return [await party.finish() for party in parties]


async def test_a_tournament_is_run_from_roster_to_export(visit, url, client, tmp_path):
    organiser = await visit(f"{url}/t/new")
    await organiser.get_by_label("Tournament name").fill("Spring Open")
    await choose_roster(organiser, ROSTER + "ann;again@example.org\n")
    await expect(organiser.get_by_role("alert")).to_contain_text("Row 11")
    await choose_roster(organiser, ROSTER)
    await organiser.get_by_label("Let people sign up").check()
    await organiser.get_by_label("Seat only those who check in").check()
    await organiser.get_by_label("Qualifying rounds").select_option("1")
    await organiser.get_by_label("Players at a table").select_option("4")
    await organiser.get_by_text("Rules, deadlines and scoring").click()
    await organiser.get_by_label("Clues from each player").select_option("1")
    await expect(organiser.locator(".plan")).to_contain_text("1 table of 6 (6 turns) and 1 bye")
    await assert_accessible(organiser)
    await button(organiser, "Create tournament").click()
    await expect(organiser.get_by_text("Not begun · 7 entrants")).to_be_visible()
    await expect(button(organiser, "Start round 1")).to_be_disabled()
    await expect(organiser).to_have_url(re.compile("/organise$"))
    home = organiser.url.removesuffix("/organise")

    await button(organiser, "Links").click()
    mailing = await downloaded(organiser, "Links as CSV", tmp_path / "links.csv")
    rows = list(csv.DictReader(mailing.read_text("utf-8-sig").splitlines()))
    assert [row["Mail"] for row in rows] == [f"{i}@example.org" for i in range(7)]
    tokens = {n: row["link"].rpartition("=")[2] for n, row in zip(NAMES, rows, strict=True)}

    ann = await visit(rows[0]["link"], phone=True)
    await button(ann, "Check in").click()
    await expect(ann.get_by_text("You\u2019re in, Ann")).to_be_visible()
    hal = await visit(f"{home}/join", phone=True)
    await hal.get_by_label("Your name").fill("Hal")
    await button(hal, "Sign up").click()
    await button(hal, "Check in").click()
    await button(hal, "My link").click()
    tokens["Hal"] = (await hal.locator("dialog input").input_value()).rpartition("=")[2]
    await hal.close()
    await button(organiser, "Entrants").click()
    for name in NAMES[1:]:
        await button(organiser, f"Options for {name}").click()
        await button(organiser, "Check in").click()
    await expect(organiser.get_by_text("8 of 8 have checked in.")).to_be_visible()

    await button(organiser, "Start round 1").click()
    await expect(ann).to_have_url(re.compile("/g/"))
    await expect(organiser.get_by_text("Waiting for a clue")).to_have_count(2)
    await assert_accessible(organiser)
    await button(organiser, "Announce").click()
    await organiser.get_by_label("A message for every entrant").fill("Pizza at eight")
    await organiser.keyboard.press("Enter")
    await expect(ann.get_by_text("Pizza at eight")).to_be_visible()
    await play_tables(organiser, client, tokens, 2)

    await expect(button(organiser, "Start the final")).to_be_visible()
    await ann.goto(f"{home}/me")
    await expect(ann.get_by_label("Your standing")).to_contain_text("Round 1:")
    await assert_accessible(ann)
    await ann.close()
    await button(organiser, "Start the final").click()
    (final,) = await play_tables(organiser, client, tokens, 1)
    winners = [player.name for player in final.players if player.id in final.winners]

    projector = await visit(home)
    champion = await projector.locator(".champion h2").inner_text()
    assert champion in winners
    await expect(projector.get_by_role("rowheader", name="<b>Chloé</b>")).to_be_visible()
    await assert_accessible(projector)
    await expect(organiser.get_by_text("The tournament is over")).to_be_visible()
    export = await downloaded(organiser, "Standings as XLSX", tmp_path / "standings.xlsx")
    names = [row[1] for row in load_workbook(export).active.iter_rows(min_row=2)]
    assert names[0].value == champion
    assert {(cell.value, cell.data_type) for cell in names} == {(name, "s") for name in tokens}


async def test_an_organiser_directs_a_table_rules_on_it_and_replaces_links(visit, url, nc):
    service, token = Client.on(nc, "web", patience=PATIENCE).tournaments, new_token()
    setup = Setup(table_size=4, clue_seconds=None)
    id = (await service.create(c.CreateTournament("Open", setup), token)).tournament
    await service.enter(id, map(c.NewEntrant, NAMES[1:4]), token)
    organiser = await visit(f"{url}/t/{id}/organise#token={token}", phone=True)
    dialog = organiser.locator("dialog").last

    async def press(*names):
        for name in names:
            await button(organiser, name).last.click()

    async def shown_link():
        link = await dialog.locator("input[readonly]").input_value()
        await organiser.keyboard.press("Escape")
        return link

    await press("Add an entrant")
    await dialog.get_by_label("Name").fill("Ann")
    await organiser.keyboard.press("Enter")
    ann = await visit(first_link := await shown_link())
    await press("Start round 1")
    await expect(ann).to_have_url(re.compile("/g/"))
    first_table = ann.url.partition("#")[0]

    await press("Stop waiting")
    await expect(organiser.get_by_text("Turn 2 of 12")).to_be_visible()
    await press("Pause all")
    await expect(organiser.locator(".table")).to_contain_text("Paused")
    await assert_accessible(organiser)
    await press("Resume", "Options for Table 1", "Stop the game", "Stop the game")
    await expect(button(organiser, "Start round 2")).to_be_visible()

    await press("Entrants")
    await expect(organiser.locator(".people li")).to_have_count(4)
    await expect(organiser.locator(".people .badge")).to_have_count(0)
    await press("Options for Ann", "Correct result: Round 1")
    await dialog.get_by_label("Game points").fill("12")
    await dialog.get_by_label("No-show").uncheck()
    await dialog.get_by_label("Reason").fill("Replayed on paper")
    await organiser.keyboard.press("Enter")
    await press("Options for Ann", "Give a penalty")
    await dialog.get_by_label("Placement points").fill("5")
    await dialog.get_by_label("Reason").fill("Late")
    await organiser.keyboard.press("Enter")
    await press("Standings")
    await expect(organiser.locator(".ranks tbody tr").first).to_contain_text(re.compile("Ann.*95"))

    # Ann is still looking at the old table, and is sent on from there.
    await press("Start round 2")
    await expect(ann).to_have_url(re.compile(f"^(?!{re.escape(first_table)}).*/g/"))

    await expect(organiser.locator(".table")).to_be_visible()
    await press("Entrants", "Options for Ann", "Replace their link", "Replace their link")
    assert await shown_link() != first_link
    await ann.goto(first_link)
    await expect(ann.get_by_text("It may have been replaced")).to_be_visible()
    await press("Links", "Replace the link", "Replace the link")
    assert token not in await shown_link()
    await ann.goto(f"{url}/t/{id}/organise#token={token}")
    await expect(ann.get_by_text("needs the organisers")).to_be_visible()
    await organiser.reload()
    await expect(button(organiser, "Pause all")).to_be_visible()


async def test_an_organiser_sees_how_a_roster_differs_from_those_entered(visit, url, nc):
    service, token = Client.on(nc, "web", patience=PATIENCE).tournaments, new_token()
    id = (await service.create(c.CreateTournament("Open"), token)).tournament
    await service.enter(id, map(c.NewEntrant, ["Ann", "Dve"]), token)
    organiser = await visit(f"{url}/t/{id}/organise#token={token}", phone=True)
    await button(organiser, "Entrants").click()
    await choose_roster(organiser, "name\nAnn\nDev\nCy\n")
    await expect(organiser.locator("dialog")).to_contain_text("Row 3 was not taken: 'Dev' may be")
    await expect(organiser.get_by_text("Not begun · 3 entrants")).to_be_visible()


async def test_a_page_says_that_the_tournament_went_back(visit, url, nc):
    service, token = Client.on(nc, "web", patience=PATIENCE).tournaments, new_token()
    id = (await service.create(c.CreateTournament("Open", Setup()), token)).tournament
    backup = await service.enter(id, map(c.NewEntrant, NAMES[:1]), token)
    await service.enter(id, map(c.NewEntrant, NAMES[1:4]), token)
    organiser = await visit(f"{url}/t/{id}/organise#token={token}")
    await expect(organiser.locator(".people li")).to_have_count(4)
    await lose_events(nc, id, backup.number, TournamentLog(nc))
    await expect(organiser.get_by_role("alert")).to_contain_text("from an earlier point")
    await expect(organiser.locator(".people li")).to_have_count(1)
