"""The recap, being told of one's move, and the home page's list."""

from io import BytesIO

from PIL import Image
from playwright.async_api import expect

from dixit_schemas import commands as c
from tests.browser.playing import button, heading, press
from tests.support.browsing import assert_accessible
from tests.support.party import Party

_IN_A_HIDDEN_TAB = """
    Object.defineProperty(document, "hidden", {value: true});
    Object.defineProperty(Notification, "permission", {value: "granted"});
    window.told = [];
    OscillatorNode.prototype.start = () => told.push("tone");
    OscillatorNode.prototype.stop = () => {};
    ServiceWorkerRegistration.prototype.showNotification = (title, {body}) => told.push(body);"""


async def play_round(party, votes):
    """`votes` gives each voter the player whose card they choose. Returns everyone's card."""
    view = await party.play_until("vote")
    cards = {player: (await party.view(player)).played[0] for player in party.tokens}
    for voter, owner in votes.items():
        await party.send(voter, c.CastVote(view.round, cards[owner]))
    return cards


async def test_the_recap_names_the_best_clue_the_best_decoy_and_who_understood(host, client, visit):
    party = await Party.seat(client, turns_each=1)
    page = await visit(f"{host.url}/g/{party.game}/recap", phone=True)
    await expect(heading(page)).to_have_text("The recap comes when the game is over.")
    await play_round(party, {"p2": "p1", "p3": "p1", "p4": "p1"})
    subtle = await play_round(party, {"p1": "p2", "p3": "p1", "p4": "p3"})
    fooling = await play_round(party, {"p1": "p4", "p2": "p4", "p4": "p1"})
    await play_round(party, {"p1": "p4", "p2": "p4", "p3": "p1"})
    await party.reach("ended")

    await page.reload()
    clue, decoy = page.locator(".award").first, page.locator(".award").last
    await expect(clue).to_have_text("Best clueclue 2RubyFound by 1 of 3")
    await expect(decoy).to_have_text("Best decoyclue 3KevinFooled 2 players")
    assert (await clue.locator("img").get_attribute("src")).endswith(subtle["p2"])
    assert (await decoy.locator("img").get_attribute("src")).endswith(fooling["p4"])
    await expect(page.locator(".closest li").first).to_have_text("Ruby understood Dan1 of 1")
    await assert_accessible(page)
    async with page.expect_download() as download:
        await press(button(page, "Save the picture"))
    picture = Image.open(BytesIO((await (await download.value).path()).read_bytes()))
    assert picture.size == (1080, 1620)
    assert len(set(picture.crop((150, 450, 430, 900)).tobytes())) > 200


async def test_a_hidden_tab_is_told_once_and_the_home_page_puts_it_first(host, client, visit):
    waiting, other = await Party.seat(client), await Party.seat(client, players=5)
    await waiting.reach("clue")
    page = await visit("about:blank")
    await page.add_init_script(_IN_A_HIDDEN_TAB)
    await page.goto(f"{host.url}/g/{waiting.game}#token={waiting.tokens['p2']}")
    await heading(page).click()
    await waiting.move("p1")
    await expect(page).to_have_title("● Your move · Dixit")
    await page.wait_for_function("() => told.length === 3")
    assert await page.evaluate("told") == ["tone", "tone", "Choose a card for “clue 1”."]

    await press(button(page, "Menu"))
    await page.get_by_label("Play a sound").uncheck()
    await waiting.play_until("vote")
    await page.wait_for_function("() => told.length > 3")
    assert await page.evaluate("told.slice(3)") == ["Vote on “clue 1”."]

    await page.goto(f"{host.url}/g/{other.game}#token={other.tokens['p2']}")
    await expect(heading(page)).to_have_text("Dan is thinking of a clue")
    await page.goto(host.url)
    await expect(page).to_have_title("● Your move · Dixit")
    first, second = (page.locator(".recent a").nth(place) for place in (0, 1))
    await expect(first).to_have_attribute("href", f"/g/{waiting.game}")
    await expect(first).to_contain_text("Your move")
    await expect(second).to_contain_text("In play")
    assert await page.evaluate("told") == []

    devtools = await page.context.new_cdp_session(page)
    manifest = await devtools.send("Page.getAppManifest")
    assert (manifest["errors"], manifest["manifest"]["name"]) == ([], "Dixit")
    for icon in manifest["manifest"]["icons"]:
        drawn = Image.open(BytesIO(await (await page.request.get(icon["url"])).body()))
        assert icon["sizes"] == "{}x{}".format(*drawn.size)
