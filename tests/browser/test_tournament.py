import csv
import re
from contextlib import asynccontextmanager, closing

import pytest
from openpyxl import load_workbook
from playwright.async_api import expect

from dixit_client import Client, new_token
from dixit_schemas import commands as game
from dixit_schemas import tournament_commands as c
from dixit_schemas.tournament_setup import Setup
from dixit_schemas.tournament_views import TournamentView
from dixit_tournament.store import TournamentLog
from tests.support.browsing import INSECURE_HOST, assert_accessible, insecure, scanned
from tests.support.going_back import lose_events
from tests.support.hosts import Stack
from tests.support.party import Party
from tests.support.tournaments import Event
from tests.support.waiting import PATIENCE, eventually

NAMES = ["Ann", "=Bob", "<b>Chloé</b>", "山田", "Eva", "Farid", "Grace"]
ROSTER = "Spring Open\n\nNAME;Mail\n" + "".join(
    f"{n};{i}@example.org\n" for i, n in enumerate(NAMES)
)


@pytest.fixture(scope="module")
def url(host, tmp_path_factory):
    with closing(Stack(host.nats, tmp_path_factory.mktemp("tournaments"), ("tournament",))):
        yield insecure(host.url)


@pytest.fixture
def event(url, nc):
    return Event(Client.on(nc, "web", patience=PATIENCE).tournaments)


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


@asynccontextmanager
async def asleep(page):
    """As a phone in a pocket: no scripts run, and there is no network."""
    devtools = await page.context.new_cdp_session(page)
    await page.context.set_offline(True)
    await devtools.send("Page.setWebLifecycleState", {"state": "frozen"})
    yield
    await devtools.send("Page.setWebLifecycleState", {"state": "active"})
    await page.context.set_offline(False)


async def own_token(page):
    await button(page, "My link").click()
    link = await page.locator("dialog input").input_value()
    assert await scanned(page.locator("dialog")) == link
    await page.keyboard.press("Escape")
    return link.rpartition("=")[2]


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
    tokens["Ann"] = await own_token(ann)
    hal = await visit(f"{home}/join", phone=True)
    await hal.get_by_label("Your name").fill("Hal")
    await button(hal, "Sign up").click()
    await button(hal, "Check in").click()
    tokens["Hal"] = await own_token(hal)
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
        assert await scanned(dialog) == link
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
    await expect(dialog.get_by_label("No-show")).not_to_be_checked()
    await dialog.get_by_label("Reason").fill("Replayed on paper")
    await organiser.keyboard.press("Enter")
    await press("Options for Ann", "Give a penalty")
    await dialog.get_by_label("Placement points").fill("33.33")
    await dialog.get_by_label("Reason").fill("Late")
    await organiser.keyboard.press("Enter")
    await press("Standings")
    await expect(organiser.locator(".ranks tbody tr").first).to_contain_text(
        re.compile("Ann.*66.67")
    )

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
    await expect(organiser.locator("dialog")).to_contain_text("Row 3 was not taken: “Dev” may be")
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


async def test_an_entrant_is_led_to_their_table_and_sees_who_else_opens_their_link(
    visit, url, event
):
    await event.create(rounds=2, round_seconds=1_800)
    home, links = f"{url}/t/{event.id}", await event.tokens()
    link = f"{home}/me#token={links['Dan']}"
    dan = await visit(link, phone=True)
    await expect(dan.get_by_text("You\u2019re in, Dan")).to_be_visible()
    assert await own_token(dan) != links["Dan"]
    await dan.get_by_role("link", name="Standings").click()
    await expect(dan.get_by_role("link", name="My page")).to_be_visible()
    async with asleep(dan):
        await event.send(c.StartRound())
        await event.tables()
    await expect(dan).to_have_url(re.compile("/g/"))
    await dan.go_back()
    await expect(dan.get_by_role("rowheader", name="Dan")).to_be_visible()
    await assert_accessible(dan)
    await dan.get_by_role("link", name="Go to your table").click()

    about = dan.get_by_role("region", name="The tournament")
    await expect(about).to_contain_text(re.compile(r"Open.*Round 1 · Table 1.*\d\d:\d\d left"))
    await expect(dan.locator("header")).to_contain_text("Turn 1")
    for command in (c.Announce("Pizza at eight"), c.Announce("No pineapple"), c.PauseTournament()):
        await event.send(command)
    await expect(dan.get_by_text("until the organiser resumes it")).to_be_visible()
    await dan.reload()
    await expect(about).to_contain_text(re.compile("No pineapple.*Pizza at eight"))
    await assert_accessible(dan)
    await button(about, "Dismiss").first.click()
    await event.send(c.ResumeTournament())
    await dan.reload()
    await expect(about.locator(".announcements bdi")).to_have_text(["Pizza at eight"])
    await event.send(c.Announce("Bring your plates back. " * 80))
    await expect(about).to_contain_text("Bring your plates")
    await expect(dan.locator("h1")).to_be_in_viewport()

    other = await visit(link, phone=True)
    await expect(other.get_by_text("Your link is open on another device, Dan")).to_be_visible()
    await assert_accessible(other)
    await button(other, "Play on this device").click()
    await expect(other).to_have_url(re.compile("/g/"))
    await other.close()
    await expect(about.get_by_role("alert")).to_contain_text("opened on another device")
    await assert_accessible(dan)
    await dan.get_by_role("link", name="Get it back").click()
    await button(dan, "Play on this device").click()
    await expect(dan).to_have_url(re.compile("/g/"))
    await dan.goto(link)
    await expect(dan.get_by_text("Your link was opened 3 times")).to_be_visible()
    await expect(dan.get_by_text("Dan, you\u2019re at table 1")).to_be_visible()
    await assert_accessible(dan)


async def test_someone_with_a_bye_is_led_on_from_a_replay_and_sees_the_bye(visit, url, event):
    await event.create(7, rounds=2)
    await event.send(c.StartRound())
    (table,), links = await event.tables(), await event.tokens()
    (name,) = links.keys() - {seat.name for seat in table.seats}
    own = f"{url}/t/{event.id}/me"
    page = await visit(f"{own}#token={links[name]}", phone=True)
    await expect(page.get_by_label("Your standing")).to_contain_text("Round 1: bye")
    await assert_accessible(page)
    await page.goto(f"{url}/g/{table.game}")
    await event.send(c.DirectTable(1, 1, game.AbandonGame()))
    await expect(page.get_by_text("so it has no result")).to_be_visible()
    await assert_accessible(page)
    await page.get_by_role("link", name="Watch the replay").click()
    await expect(page).to_have_url(re.compile("/inspect/"))
    await event.send(c.StartRound())
    await expect(page.get_by_text("Round 2 · Table 1")).to_be_visible()


async def test_the_final_table_shows_the_result_that_the_tournament_counts(
    visit, url, event, client
):
    await event.create(finish="final")
    await event.send(c.StartRound())
    await (await event.party(client, *await event.tables())).finish()
    await event.tables(lambda table: table.state == "finished")
    organiser = await visit(f"{url}/t/{event.id}/organise#token={event.token}")
    await button(organiser, "Settings").click()
    await organiser.get_by_label("Then").select_option("none")
    await expect(organiser.get_by_text("That would end the tournament for good")).to_be_visible()
    await assert_accessible(organiser)
    await button(organiser, "Cancel").click()
    await expect(organiser.get_by_label("Then")).to_have_value("final")
    await organiser.keyboard.press("Escape")

    await event.send(c.StartRound(2))
    (final,) = await event.tables()
    last = await (await event.party(client, final)).finish()
    await event.ended()
    leader, second, *_ = sorted(last.players, key=lambda player: -player.score)
    await event.send(c.CorrectResult(leader.name, 2, 0, "A friend played", no_show=True))
    await event.send(c.CorrectResult(second.name, 2, 40, "Recount"))
    token = (await event.tokens())[leader.name]
    page = await visit(f"{url}/g/{final.game}#token={token}", phone=True)
    await expect(page.locator("h1")).to_have_text(f"{second.name} is the champion")
    rows = page.get_by_role("list", name="Result").get_by_role("listitem")
    await expect(rows.last).to_contain_text(re.compile(f"{leader.name}.*no-show"))
    await assert_accessible(page)
    await page.get_by_role("link", name="Back to the tournament").click()
    await expect(page.get_by_text(f"Final: {leader.name} counts as a no-show")).to_be_visible()
    await assert_accessible(page)

    await organiser.get_by_role("link", name="Dixit").click()
    await organiser.get_by_role("link", name="Open", exact=True).click()
    await button(organiser, "Entrants").click()
    for name in (f"Options for {second.name}", "Disqualify"):
        await button(organiser, name).click()
    await organiser.get_by_label("Reason").fill("Signalled")
    await assert_accessible(organiser)
    await organiser.keyboard.press("Enter")
    await expect(organiser.locator(".champion h2")).not_to_have_text(second.name)
    await button(organiser, "Tables").click()
    await expect(organiser.locator(".table")).to_contain_text(re.compile("disqualified.*40"))
    await assert_accessible(organiser)
    await organiser.get_by_label("Round", exact=True).select_option("Round 1")
    await expect(organiser.locator(".table")).not_to_contain_text("corrected")


async def test_people_sign_up_on_one_phone_and_the_organiser_mends_the_list(visit, url, event):
    await event.create(1, sign_up=True)
    home = f"{url}/t/{event.id}"
    projector = await visit(home, viewport={"width": 1280, "height": 720})
    phone = await visit(await scanned(projector), phone=True)
    assert phone.url == f"{home}/join"
    await assert_accessible(projector)
    await projector.close()

    async def sign_up(name):
        await phone.get_by_label("Your name").fill(name)
        await button(phone, "Sign up").click()

    await sign_up("dan")
    await expect(phone.get_by_role("alert")).to_contain_text("open the link that the organiser")
    # The host takes the sign-up, and the page hears nothing more.
    await phone.route("**/api/**", lambda route: route.abort())
    async with phone.expect_request("**/commands") as lost:
        await sign_up("Zoe")
    token = (await lost.value).headers["authorization"].removeprefix("Bearer ")
    await event.service.send(event.id, c.SignUp("Zoe"), token)
    await phone.goto("about:blank")
    await phone.unroute("**/api/**")
    await phone.goto(f"{home}/join")
    await expect(phone.get_by_text("You\u2019re in, Zoe")).to_be_visible()
    for name in ("Émlie", "Spam", "More spam"):
        await button(phone, "Not you?").click()
        await sign_up(name)
        await expect(phone.get_by_text(f"You\u2019re in, {name}")).to_be_visible()
    await assert_accessible(phone)
    await button(phone, "Not you?").click()
    await expect(phone.get_by_label("Your name")).to_be_empty()
    await assert_accessible(phone)
    await button(phone, "Go on as Zoe").click()
    await expect(phone.get_by_text("You\u2019re in, Zoe")).to_be_visible()

    local = home.replace(INSECURE_HOST, "127.0.0.1")
    organiser = await visit(f"{local}/organise#token={event.token}", phone=True)
    await button(organiser, "Options for Spam").click()
    await assert_accessible(organiser)
    for _ in range(2):
        await button(organiser, "Clear sign-ups from this address").last.click()
    for name in ("Options for Émlie", "Change name or details"):
        await button(organiser, name).click()
    await organiser.get_by_label("Name", exact=True).fill("Émile")
    await organiser.keyboard.press("Enter")
    await expect(organiser.locator(".people bdi")).to_have_text(["Dan", "Émile", "Zoe"])
    await button(organiser, "Links").click()
    await expect(organiser.get_by_text("dixit-host up --host")).to_be_visible()
    await assert_accessible(organiser)


async def test_a_projector_shows_every_row_in_turn_and_cuts_none(visit, url, event):
    await event.create(0)
    names = {f"Wolfeschlegelsteinhausen Bergerdorff {n}" for n in range(24)}
    await event.service.enter(event.id, map(c.NewEntrant, names), event.token)
    for command in (c.Announce("Pizza at eight. " * 120), c.StartRound()):
        await event.send(command)
    await event.tables()
    page = await visit("about:blank", viewport={"width": 1280, "height": 720})
    await page.clock.install()
    await page.goto(f"{url}/t/{event.id}")
    in_sight = """all => all.every(x => x.getBoundingClientRect().bottom <= innerHeight)
        && all.map(x => x.textContent)"""

    async def turns_through(cells):
        seen = set()

        async def has_shown_all():
            shown = await eventually(lambda: cells.evaluate_all(in_sight))
            seen.update(shown)
            await page.clock.fast_forward(61_000)
            await expect(cells.first).not_to_have_text(shown[0])
            return seen == names

        await eventually(has_shown_all)
        await assert_accessible(page)

    said = page.locator(".announcements p")
    await expect(said).to_be_visible()

    async def has_turned_to_its_end():
        await page.clock.fast_forward(10_000)
        return await said.evaluate("p => p.scrollTop > p.scrollHeight - p.clientHeight - 2")

    await eventually(has_turned_to_its_end)
    await turns_through(page.locator(".ranks bdi"))
    await button(page, "Tables").click()
    await turns_through(page.locator(".seats bdi"))


async def test_a_double_click_on_the_dashboard_is_one_action(visit, url, event):
    await event.create(round_seconds=600)
    page = await visit(f"{url}/t/{event.id}/organise#token={event.token}")

    is_idle = "() => !document.querySelector('[aria-busy=true]')"

    async def click_twice(name):
        """As slowly as a person, so that the page has changed under the second click."""
        await button(page, name).click()
        await page.wait_for_timeout(150)
        await page.mouse.down()
        await page.mouse.up()
        await eventually(lambda: page.evaluate(is_idle))
        return await event.service.read(event.id, TournamentView)

    begun = await click_twice("Start round 1")
    assert (begun.round, begun.paused_at) == (1, None)
    longer = await click_twice("Add 5 minutes")
    assert (longer.round_ends_at - begun.round_ends_at).total_seconds() == 300
    await click_twice("Stop waiting")
    await event.tables(lambda table: table.turns_done)
    assert (await click_twice("Pause all")).paused_at
    (table,) = await event.tables(lambda table: table.state == "paused")
    assert table.turns_done == 1
