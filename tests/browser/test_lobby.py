# ruff: noqa: RUF001  (the pages use typographic apostrophes)
import re

import pytest
from PIL import Image
from playwright.async_api import expect

from dixit_client import new_token
from dixit_schemas import commands as c
from tests.browser.playing import button, dialog, heading, link, press
from tests.support.browsing import assert_accessible, insecure, scanned
from tests.support.hosts import Up
from tests.support.party import Party
from tests.support.waiting import eventually


async def test_the_owner_chooses_rules_and_deadlines_and_fills_the_table_with_bots(
    host, client, visit
):
    page = await visit(insecure(host.url), phone=True)
    await page.get_by_label("Your name").fill("Ruby")
    await assert_accessible(page)
    await press(button(page, "Start a table"))
    await expect(button(page, "Start the game")).to_be_disabled()
    game = page.url.rpartition("/")[2]

    await page.get_by_role("radio", name="Odyssey").check()
    await page.get_by_label("Length of the game").select_option(label="2 turns each")
    await page.get_by_label("Time limits").select_option(label="A day for each move")
    await page.get_by_text("More choices").click()
    await page.get_by_label("Time to give a clue").select_option(label="2 weeks")
    await page.get_by_label("Time to vote").select_option(label="15 seconds")
    for players in range(2, 9):
        await press(button(page, "Add a bot"))
        await expect(page.get_by_text(f"Players · {players} of 12")).to_be_visible()
    await press(button(page, "Remove Moth"))

    await page.get_by_role("radio", name="Classic").click()
    await expect(page.get_by_role("alert")).to_contain_text("too few seats for everyone here")
    await expect(page.get_by_role("radio", name="Odyssey")).to_be_checked()
    await assert_accessible(page)

    await press(button(page, "Start the game"))
    await expect(page.get_by_role("timer")).to_have_text("2 weeks left")
    await expect(page.get_by_text("up to 13 more")).to_be_visible()
    rules = (await client.view(game)).rules
    assert (rules.preset, rules.turns_each, rules.target_score) == ("odyssey", 2, None)
    assert (rules.clue_seconds, rules.submit_seconds, rules.vote_seconds) == (1209600, 86400, 15)

    await page.get_by_role("link", name="Dixit").click()
    await page.get_by_role("link", name=re.compile("Ruby, Thimble.*Your move")).click()
    await expect(heading(page)).to_have_text("You are the storyteller")


async def test_a_guest_joins_by_a_code_as_it_was_heard_and_is_told_what_is_wrong(
    host, client, visit
):
    party = await Party.seat(client, players=1, start=False)
    page = await visit(host.url)
    code = page.get_by_label("join with a table code")
    await code.fill("0000 0000 0000")
    await code.press("Enter")
    await expect(page.get_by_role("alert")).to_contain_text("no table with that code")
    await code.fill(f" {party.game[:6]} - {party.game[6:]} ".lower().replace("0", "o"))
    await code.press("Enter")
    await expect(heading(page)).to_have_text("Come and play Dixit")

    name = page.get_by_label("Your name")
    await name.fill("dan")
    await name.press("Enter")
    await expect(page.get_by_role("alert")).to_contain_text("Someone at this table has that name")
    await client.send(party.game, c.JoinGame("Eva"), new_token())
    await expect(page.get_by_text("Players · 2 of 6")).to_be_visible()
    await page.keyboard.type("iel\n")
    await expect(heading(page)).to_have_text("You have a seat")
    assert [p.name for p in (await party.view()).players] == ["Dan", "Eva", "daniel"]

    await page.goto(f"{host.url}/g/nonsense")
    await expect(heading(page)).to_have_text("We can’t open this table")
    await assert_accessible(page)


async def test_the_invitation_is_a_qr_code_unless_only_this_machine_is_served(host, client, visit):
    party = await Party.seat(client, players=1, start=False)
    invitation = link(host, party)
    page = await visit(invitation)
    assert await scanned(page) == invitation

    assert await page.evaluate("navigator.clipboard") is None
    await press(button(page, "Copy link"))
    await press(button(page, "Chat"))
    await page.get_by_label("Message").press("ControlOrMeta+v")
    await expect(page.get_by_label("Message")).to_have_value(invitation)

    await page.goto(f"{invitation}/screen")
    assert await scanned(page) == invitation
    await assert_accessible(page)

    await page.goto(f"{host.url}/g/{party.game}")
    await expect(page.get_by_text("dixit-host up --host")).to_be_visible()
    await expect(page.get_by_role("img", name="QR code")).to_have_count(0)


@pytest.fixture
def private(tmp_path):
    proxied = ("--public-url", "https://dixit.example")
    with Up(tmp_path / "data", *proxied, DIXIT_BOT_MODEL="off") as host:
        yield host


async def test_a_private_host_asks_for_its_key_and_links_to_its_public_address(
    private, visit, tmp_path
):
    pictures = tmp_path / "pictures"
    pictures.mkdir()
    for number in range(30):
        Image.new("RGB", (200, 300), (8 * number, 90, 160)).save(pictures / f"{number}.png")
    assert private.run("deck", "add", pictures, "--name", "Holiday").returncode == 0
    key = private.run("policy", "--new-key").stdout.split()[-1]

    page = await visit(private.url)

    async def refused():
        reply = await page.request.post(f"{private.url}/api/games", data={"type": "CreateGame"})
        return reply.status == 403

    await eventually(refused, "the policy")
    await page.get_by_label("Your name").fill("Ruby")
    await press(button(page, "Start a table"))
    await expect(page.get_by_label("The host’s key")).to_be_focused()
    await page.keyboard.type("guess\n")
    await expect(page.get_by_role("alert")).to_contain_text("not this host’s key")
    await page.get_by_label("The host’s key").fill(key)
    await press(button(page, "Start a table"))

    public = re.compile("^https://dixit.example/g/[0-9A-Z]{12}")
    await expect(page.get_by_label("Link", exact=True)).to_have_value(public)
    await expect(page.get_by_text("play at random")).to_have_count(0)
    await page.get_by_role("combobox", name="Deck").select_option(label="Holiday (30 cards)")
    await expect(page.get_by_text("play at random")).to_be_visible()
    await expect(page.get_by_text("With 4 players this deck lasts 2 rounds")).to_be_visible()
    assert private.run("deck", "remove", "Holiday").returncode == 0
    await expect(page.get_by_role("option", name="Holiday (no longer offered)")).to_be_attached()
    await press(button(page, "Menu"))
    await press(button(page, "Play on another device"))
    await expect(dialog(page).get_by_label("Link", exact=True)).to_have_value(public)
