# ruff: noqa: RUF001  (the pages use typographic apostrophes)
import json
import re

from playwright.async_api import expect

from dixit_schemas import commands as c
from tests.browser.playing import button, from_menu, heading, link, play_decoy, press, tell
from tests.support.browsing import insecure
from tests.support.going_back import go_back
from tests.support.party import Party
from tests.support.waiting import eventually


async def test_a_move_whose_answer_is_lost_counts_once_even_across_a_refresh(host, client, visit):
    """With three players a doubled decoy would be refused aloud, or be taken as the second."""
    party = await Party.seat(client, players=3, preset="modern")
    await party.play_until("submit")
    page = await visit(link(host, party, "p2"), phone=True)
    sent = []

    async def lose_the_answer(route):
        await route.fetch(url=route.request.url.replace("table.lan", "127.0.0.1"))
        await route.abort()
        sent.append(route.request.post_data_json["id"])

    await page.route("**/commands", lose_the_answer)
    card = await play_decoy(page, "Play this card (1 of 2)")
    await eventually(lambda: len(sent) > 1, "a retry")
    await page.route("**/commands", lambda route: route.abort())
    await page.reload()
    await expect(heading(page)).to_have_text("Sending your move…")
    await page.unroute_all(behavior="ignoreErrors")

    await expect(heading(page)).to_have_text("Now choose one more card")
    await expect(page.get_by_role("alert")).to_have_count(0)
    assert len(set(sent)) == 1
    assert (await party.view("p2")).played == (card,)


async def test_a_socket_that_died_in_a_phones_sleep_resumes_from_the_last_event(
    host, client, visit
):
    party = await Party.seat(client)
    view = await party.reach("clue")
    hellos, asleep = [], []

    def relay(socket):
        server = socket.connect_to_server()
        nth = len(hellos)

        def from_page(message):
            if "Hello" in message:
                hellos.append(json.loads(message))
            server.send(message)

        socket.on_message(from_page)
        server.on_message(lambda message: nth in asleep or socket.send(message))

    page = await visit("about:blank")
    await page.clock.install()
    await page.route_web_socket("**/socket", relay)
    await page.goto(link(host, party, "p2"))
    await expect(heading(page)).to_have_text("Dan is thinking of a clue")
    asleep.append(len(hellos) - 1)
    await party.play_until("clue", round=3)
    await page.clock.run_for(30_000)

    await expect(page.locator("main q")).to_have_text("clue 2")
    assert hellos[asleep[0] + 1]["after"] == view.number
    await press(button(page, "Rounds"))
    await expect(page.get_by_role("dialog").locator("q")).to_have_text(["clue 2", "clue 1"])
    await press(button(page, "Close"))
    await press(button(page, "Next round"))

    # It is put away again, and woken once the round has begun. No timer runs meanwhile.
    await page.clock.pause_at(await page.evaluate("Date.now() / 1000 + 5"))
    asleep.append(len(hellos) - 1)
    await party.play_until("submit", round=3)
    await page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    await page.clock.run_for(9000)
    await expect(heading(page)).to_have_text("Which of your cards fits best?")
    await expect(page.locator("main q")).to_have_text("clue 3")


async def test_what_a_later_host_may_add_does_not_break_the_page(host, client, visit):
    party = await Party.seat(client)
    await party.reach("clue")

    def relay(socket):
        def embellish(text):
            socket.send('{"type": "Weather"}')
            message = json.loads(text.replace("decoy_votes", "flair"))
            for event in message.get("events", ()):
                event["type"] = event["type"].replace("CardsDealt", "CardsJuggled")
            socket.send(json.dumps(message | {"mood": "fine"}))

        socket.connect_to_server().on_message(embellish)

    page = await visit("about:blank")
    await page.route_web_socket("**/socket", relay)
    refusal = {"type": "Refused", "code": "no_rhymes", "message": "Clues must not <b>rhyme</b>."}
    await page.route("**/commands", lambda route: route.fulfill(status=409, json=refusal))
    await page.goto(link(host, party, "p1"))
    await tell(page, "Moon in June")
    await expect(page.get_by_role("alert")).to_have_text(refusal["message"])
    await party.play_until("clue", round=2)
    await expect(heading(page)).to_contain_text("found Dan’s card")
    await expect(page.get_by_role("list", name="Points won").get_by_role("listitem")).to_have_count(
        4
    )


async def test_a_page_says_that_the_game_went_back_whether_it_was_open_or_closed(
    host, client, nc, visit
):
    party = await Party.seat(client)
    backup = await party.reach("clue")
    page = await visit(link(host, party, "p1"), phone=True)
    await tell(page, "Lost")
    await party.play_until("clue", round=2)
    await expect(page.locator("main q")).to_have_text("Lost")

    await go_back(nc, party, backup)
    await expect(page.get_by_role("alert")).to_contain_text("goes on from an earlier point")
    await tell(page, "Lost again")
    await party.play_until("clue", round=2)
    await press(button(page, "Next round"))

    await page.goto("about:blank")
    await go_back(nc, party, backup)
    await party.play_until("clue", round=2)
    await page.goto(link(host, party))
    await expect(page.get_by_role("alert")).to_contain_text("goes on from an earlier point")
    await page.reload()
    await expect(page.locator("main q")).to_have_text("clue 1")
    await expect(page.get_by_role("alert")).to_have_count(0)


async def test_a_seat_and_unsent_chat_outlast_what_browsers_do(host, client, visit):
    party = await Party.seat(client)
    await party.reach("clue")
    page = await visit("about:blank")
    await page.route("**/strings/table", lambda route: route.abort(), times=1)
    async with page.expect_response(lambda r: r.url.endswith("/seat") and r.request.post_data):
        await page.goto(link(host, party, "p1"))

    # As Safari does after a week.
    await page.evaluate("localStorage.clear()")
    await page.reload()
    await expect(heading(page)).to_have_text("You are the storyteller")

    await page.route(re.compile("/(chat|site|qr)$"), lambda route: route.abort())
    await from_menu(page, "Play on another device")
    await expect(page.get_by_label("Link", exact=True)).to_have_value(link(host, party, "p1"))
    await page.reload()
    await press(button(page, "Chat"))
    await page.get_by_label("Message").focus()
    await page.keyboard.insert_text("🎈" * 2000)
    await press(button(page, "Send"))
    await page.reload()
    await page.unroute_all()
    await press(button(page, re.compile("^Chat")))
    await expect(page.get_by_role("log")).to_have_text("Dan" + "🎈" * 2000)

    await party.direct(c.AbandonGame())
    await page.goto(insecure(host.url))
    await expect(page.get_by_text("Finished", exact=True)).to_be_visible()


async def test_a_browser_that_stores_nothing_plays_and_says_what_a_reload_needs(
    host, client, visit
):
    party = await Party.seat(client)
    page = await visit("about:blank")
    await page.add_init_script("""for (const name of ["localStorage", "sessionStorage"])
        Object.defineProperty(window, name, { get() { throw new DOMException("Blocked") } })""")
    await page.route("**/seat", lambda route: route.fulfill(json={"token": None}))
    await page.goto(link(host, party, "p1"))
    await expect(page.get_by_role("alert")).to_contain_text("you will need your private link")
    await tell(page, "From memory")
    await expect(page.locator("main q")).to_have_text("From memory")
