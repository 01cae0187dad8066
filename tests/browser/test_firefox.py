"""Playwright cannot drive a stock Firefox, so this uses Marionette, Firefox's own protocol."""

import shutil
from functools import partial

import pytest
from marionette_driver import By
from marionette_driver.marionette import Marionette

from dixit_cli.supervisor.ports import free_port
from dixit_schemas import commands as c
from tests.support.party import Party
from tests.support.waiting import PATIENCE, eventually, until

_READY = "[not(ancestor-or-self::*[@data-settling])]"


@pytest.fixture
def firefox(tmp_path):
    path = shutil.which("firefox-esr") or shutil.which("firefox")
    assert path, "Install firefox-esr."
    browser = Marionette(
        bin=path,
        headless=True,
        port=free_port(),
        startup_timeout=PATIENCE,
        gecko_log=str(tmp_path / "firefox.log"),
        # With no proxy and no names, Firefox's own services reach nobody.
        prefs={"ui.prefersReducedMotion": 1, "network.proxy.type": 0, "network.dns.disabled": True},
    )
    try:
        browser.start_session()
        yield browser
    finally:
        browser.cleanup()


async def test_a_whole_game_is_played_in_firefox(host, client, firefox):
    def find(path):
        return until(lambda: firefox.find_elements(By.XPATH, path), path)[0]

    def press(words):
        find(f"//button[contains(., '{words}')]{_READY}").click()

    def enlarge_a_card():
        row = "//section[contains(@class, 'yours')]/following::ul[contains(@class, 'spread')][1]"
        find(f"{row}//button[not(contains(@class, 'barred'))]{_READY}").click()

    async def has_moved(phase):
        now = await party.view()
        return now.phase != phase or "p4" not in now.awaited

    party = await Party.seat(client, players=3, start=False)
    firefox.navigate(host.url)
    find("//input[@name='name']").send_keys("🇧🇷 Ana")
    find("//input[@name='code']").send_keys(f"{host.url}/g/{party.game} come!")
    press("Join")
    press("Take a seat")
    find("//h1[.='You have a seat']")
    find("//span[@class='avatar'][.='🇧🇷']")
    await party.direct(c.StartGame())

    while not (view := await party.reach("clue", "submit", "vote", "ended")).ending:
        for player in set(view.awaited) - {"p4"}:
            await party.move(player)
        if "p4" not in view.awaited:
            continue
        if view.phase == "clue":
            await party.direct(c.CallLastRound())
        if view.round > 1 and view.phase != "vote":
            press("Next round")
        enlarge_a_card()
        if view.phase == "clue":
            find("//input[@name='clue']").send_keys("A fox on fire")
        press({"clue": "Give this", "submit": "Play this", "vote": "Vote for"}[view.phase])
        await eventually(partial(has_moved, view.phase), "the move")

    assert (view.round, view.reveal.clue) == (4, "A fox on fire")
    press("See the result")
    find("//ol[@aria-label='Final scores']//bdi[.='🇧🇷 Ana']")
