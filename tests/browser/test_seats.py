# ruff: noqa: RUF001  (the pages use typographic apostrophes)
from playwright.async_api import expect

from dixit_client import Client, new_token
from dixit_schemas import commands as c
from dixit_schemas.ids import key_of
from dixit_schemas.subjects import TOURNAMENT
from tests.browser.playing import button, cards_in, dialog, from_menu, hand, heading, link, press
from tests.support.browsing import assert_accessible, scanned
from tests.support.party import Party
from tests.support.waiting import PATIENCE


async def test_the_owner_pauses_resumes_ends_a_wait_and_abandons(host, client, visit):
    party = await Party.seat(client)
    page = await visit(f"{link(host, party)}#token={party.owner}", phone=True)
    await expect(heading(page)).to_have_text("Dan is thinking of a clue")
    await from_menu(page, "Pause the game")
    await expect(heading(page)).to_have_text("The game is paused")
    await press(button(page, "Resume the game"))

    await press(button(page, "Stop waiting"))
    await expect(dialog(page)).to_contain_text("The turn passes from Dan")
    await press(button(dialog(page), "Stop waiting"))
    await expect(heading(page)).to_have_text("Ruby is thinking of a clue")

    await from_menu(page, "Make this the last round", "Make this the last round")
    await expect(page.get_by_text("the last one")).to_be_visible()
    await from_menu(page, "Abandon the game", "Cancel", "Abandon the game", "Abandon the game")
    await expect(page.get_by_text("It was ended early, with no winner.")).to_be_visible()

    # As the host answers a rematch over an hour after the end.
    over = {"type": "Refused", "code": "game_over", "message": "This game is over."}
    await page.route("**/commands", lambda route: route.fulfill(status=409, json=over), times=1)
    await press(button(page, "Play again"))
    await expect(heading(page)).to_have_text("Your table is ready")

    await page.route("**/commands", lambda route: route.abort())
    for _ in range(3):
        await button(page, "Add a bot").dispatch_event("click")
    await page.unroute_all()
    # Commands leave in order, so by the time that this one shows, every bot has come.
    await page.get_by_role("radio", name="Odyssey").check()
    await expect(page.get_by_text("Players · 1 of 12")).to_be_visible()


async def test_a_seat_is_left_taken_back_removed_and_offered_again(host, client, visit):
    party = await Party.seat(client)
    owner = await visit(f"{link(host, party)}#token={party.owner}")
    ruby = await visit(link(host, party, "p2"), phone=True)
    held = await cards_in(hand(ruby))
    await from_menu(ruby, "Leave the game", "Leave the game")
    await press(button(ruby, "Take my seat back"))
    await expect(owner.get_by_text("Ruby is back.")).to_be_visible()

    await from_menu(owner, "Manage seats")
    await assert_accessible(owner)
    seat = owner.get_by_role("group", name="Ruby")
    await button(seat, "Let a bot play").click()
    await expect(ruby.get_by_text("A bot is playing for you.")).to_be_visible()
    await button(seat, "Remove").click()
    await button(owner.get_by_role("dialog", name="Remove Ruby?"), "Remove").click()
    await expect(ruby.get_by_text("You no longer have a seat")).to_be_visible()
    await expect(hand(ruby)).to_have_count(0)

    await expect(dialog(owner).get_by_text("removed", exact=True)).to_be_visible()
    await press(button(seat, "Offer seat"))
    withdrawn = await owner.get_by_label("Link", exact=True).input_value()
    await owner.keyboard.press("Escape")
    await press(button(seat, "Show the offer"))
    await expect(owner.get_by_label("Link", exact=True)).to_have_value(withdrawn)
    await owner.keyboard.press("Escape")
    await press(button(seat, "Withdraw the offer"))
    await ruby.goto(withdrawn)
    await expect(heading(ruby)).to_contain_text("used or withdrawn")

    await press(button(seat, "Offer seat"))
    offer = await owner.get_by_label("Link", exact=True).input_value()
    assert await scanned(dialog(owner)) == offer
    await ruby.goto(offer)
    await expect(heading(ruby)).to_have_text("Ruby’s seat is waiting for you")
    await assert_accessible(ruby)
    await press(button(ruby, "Take the seat"))
    assert await cards_in(hand(ruby)) == held

    # The link in the message is how many people find their way back.
    again = await ruby.context.new_page()
    await again.goto(offer)
    assert await cards_in(hand(again)) == held
    late = await visit(offer)
    await expect(heading(late)).to_contain_text("has been used")
    await expect(button(late, "Take the seat")).to_have_count(0)


async def test_a_private_link_opens_the_seat_and_never_costs_a_browser_its_own(host, client, visit):
    party = await Party.seat(client)
    await party.reach("clue")
    hands = {player: list((await party.view(player)).hand) for player in party.tokens}
    page = await visit("about:blank")
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.on("websocket", lambda socket: asked.append(socket.url))
    await page.goto(link(host, party, "p2"))
    assert await cards_in(hand(page)) == hands["p2"]
    assert page.url == link(host, party)
    await from_menu(page, "Play on another device")
    await expect(page.get_by_label("Link", exact=True)).to_have_value(link(host, party, "p2"))
    assert await scanned(dialog(page)) == link(host, party, "p2")
    assert not [url for url in asked if party.tokens["p2"] in url.partition("#")[0]]

    for secret, player in (
        (f"#token={party.tokens['p3']}", "p3"),
        (f"#token={new_token()}", "p2"),
        ("#token=cut-sho", "p2"),
    ):
        tab = await page.context.new_page()
        await tab.goto(link(host, party) + secret)
        assert await cards_in(hand(tab)) == hands[player]
        await expect(tab.get_by_role("alert")).to_have_count(0 if player == "p3" else 1)
        await tab.close()


async def test_a_tournament_table_leads_back_to_the_tournament(host, nc, visit):
    director = Client.on(nc, TOURNAMENT, patience=PATIENCE)
    token = new_token()
    seats = (c.AssignedSeat("Ruby", key_of(token)), *map(c.AssignedSeat, "ABC"))
    game = (await director.create(c.CreateTable("SPR1NGCHAMPS", seats, id=new_token()))).game
    page = await visit(f"{host.url}/g/{game}#token={token}")
    await expect(heading(page)).to_have_text("You are the storyteller")
    await director.send(game, c.AbandonGame(), None)
    back = page.get_by_role("link", name="Back to the tournament")
    await expect(back).to_have_attribute("href", f"/t/SPR1NGCHAMPS/me#token={token}")
    await expect(button(page, "Play again")).to_have_count(0)


async def test_an_owner_who_resumes_a_deserted_table_plays_on_from_their_seat(host, client, visit):
    party = await Party.seat(client)
    await party.direct(c.LeaveGame())
    for player in reversed(party.tokens):
        await party.send(player, c.LeaveGame())
    page = await visit(link(host, party, "p1"))
    await press(button(page, "Resume the game"))
    await expect(heading(page)).to_have_text("You are the storyteller")
    assert (await party.view()).players[0].away is None


async def test_an_owner_with_no_seat_is_asked_first_and_told_what_will_happen(host, client, visit):
    party = await Party.seat(client, players=5, start=False)
    removed = await visit(link(host, party, "p5"), phone=True)
    await expect(heading(removed)).to_have_text("You have a seat")
    await removed.goto("about:blank")
    await party.direct(c.RemovePlayer("p5"))
    await removed.goto(link(host, party))
    await expect(heading(removed)).to_have_text("The owner removed you from this table")
    await expect(button(removed, "Take a seat")).to_have_count(0)

    page = await visit(f"{link(host, party)}#token={party.owner}", phone=True)
    await press(button(page, "Start the game"))
    await expect(dialog(page)).to_contain_text("Start without you?")
    await press(button(page, "Start without me"))
    await party.reach("clue")
    await party.direct(c.CallLastRound())
    await expect(page.get_by_text("Round 1 is the last.")).to_be_visible()
    await press(button(page, "Stop waiting"))
    await expect(dialog(page)).to_contain_text("the game ends now")
    await press(button(page, "Cancel"))
    await from_menu(page, "Manage seats")
    await press(button(page.get_by_role("group", name="Ruby"), "Make owner"))
    await press(button(dialog(page), "Make owner"))
    await expect(page.get_by_role("listitem").filter(has_text="Ruby")).to_contain_text("owner")
    await assert_accessible(page)


async def test_two_who_share_a_browser_keep_their_own_seats_in_a_rematch(host, client, visit):
    party = await Party.seat(client)
    await party.reach("clue")
    dan = await visit(link(host, party, "p1"))
    await expect(hand(dan)).to_have_count(6)
    await dan.goto("about:blank")
    ruby = await dan.context.new_page()
    await ruby.goto(link(host, party, "p2"))
    await party.direct(c.MarkAway("p4"))
    await party.direct(c.AbandonGame())
    rematch = (await party.direct(c.Rematch())).rematch
    await expect(ruby.get_by_text("is set for")).to_have_text(
        "A new table is set for Dan, Ruby, and Chris. Kevin was away, and can take a seat there."
    )
    await dan.goto(link(host, party))
    await expect(button(dan, "Join the rematch")).to_be_visible()
    for page, name, absent in ((dan, "Dan", ["Ruby", "Chris"]), (ruby, "Ruby", ["Chris"])):
        await page.goto(link(host, party).replace(party.game, rematch))
        await expect(page.get_by_role("listitem").filter(has_text="you")).to_contain_text(name)
        expected = dan.get_by_role("listitem").filter(has_text="not here yet")
        await expect(expected).to_contain_text(absent)
        await expect(expected).to_have_count(len(absent))
