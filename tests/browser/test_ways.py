# ruff: noqa: RUF001  (the pages use typographic apostrophes)
"""Party, Team and joining late, each on a phone."""

from playwright.async_api import expect

from dixit_client import new_token
from dixit_schemas import commands as c
from tests.browser.playing import (
    button,
    dialog,
    hand,
    heading,
    link,
    play_decoy,
    press,
    table,
    vote,
)
from tests.support.browsing import assert_accessible
from tests.support.party import Party


def points(page):
    return page.get_by_role("list", name="Points won").get_by_role("listitem")


async def test_a_partys_storyteller_tells_blind_and_springs_the_red_card(host, client, visit):
    party = await Party.seat(client, players=7, preset="party")
    page = await visit(link(host, party, "p1"), phone=True)
    await press(button(page, "Rules"))
    await expect(dialog(page)).to_contain_text("Vote like the others")
    await press(button(page, "Got it"))
    await expect(heading(page)).to_have_text("You are the storyteller")
    await expect(hand(page)).to_have_count(0)
    await page.get_by_label("Your clue").fill("Monday morning")
    await press(button(page, "Give this clue"))
    await play_decoy(page)
    await expect(heading(page)).to_have_text("Your card is in")

    cards = (await party.play_until("vote")).table
    await press(table(page).nth(0))
    await press(button(page, "Vote for card 1"))
    await expect(heading(page)).to_have_text("Now choose the red card")
    await press(table(page).nth(1))
    await press(button(page, "Mark card 2 red"))
    await expect(heading(page)).to_have_text("Your vote is in")
    await expect(table(page).nth(1)).to_contain_text("Red card")
    for seat, place in enumerate((0, 0, 1, 1, 2, 3), 2):
        await party.send(f"p{seat}", c.CastVote(1, cards[place]))

    await expect(heading(page)).to_have_text("Dan’s red card caught Kevin and Eva")
    reasons = ["+3 for card 1, with 3 votes"] * 3 + ["Voted for the red card"] * 2
    await expect(points(page)).to_contain_text(
        [*reasons, "Voted alone, for card 3", "Voted alone, for card 4"]
    )
    await assert_accessible(page)


async def test_an_owner_makes_teams_and_votes_for_a_partners_card(host, client, visit):
    party = await Party.seat(client, players=5, start=False)
    await party.direct(c.HandOver("p2"))
    page = await visit(link(host, party, "p2"), phone=True)
    await press(page.get_by_role("radio", name="Team"))
    await expect(page.get_by_text("For 5 players, choose Classic, Modern, or")).to_be_visible()
    party.tokens["p6"] = new_token()
    await party.send("p6", c.JoinGame("Fay"))
    await expect(page.get_by_role("list", name="Team 3")).to_contain_text("Fay")
    await press(button(page, "Change Eva’s place"))
    await press(button(page, "Change Fay’s place"))
    await expect(page.get_by_role("list", name="Team 2")).to_contain_text("Fay")
    await assert_accessible(page)
    await press(button(page, "Start the game"))

    assert (await party.play_until("submit")).rules.turns_each == 1
    await expect(heading(page)).to_have_text("Play a card, or leave it to Fay")
    await party.move("p6")
    await expect(heading(page)).to_have_text("Fay played your team’s card")
    await party.play_until("vote")
    [told], [partners] = (await party.view("p1")).played, (await party.view("p6")).played
    await vote(page, partners)
    await party.send("p3", c.CastVote(1, told))

    await expect(heading(page)).to_have_text("Chris found Dan’s card")
    await expect(points(page)).to_have_count(3)
    ours = points(page).filter(has_text="Ruby")
    await expect(ours).to_contain_text("Voted for another card")
    await expect(ours).to_contain_text("Fay+1 own card drew a vote")
    await expect(page.get_by_text("Your team won 1 point")).to_be_visible()
    await assert_accessible(page)


async def test_a_friend_who_opens_the_link_in_mid_game_plays_the_next_round(host, client, visit):
    party = await Party.seat(client, preset="modern", turns_each=2, late_join=True)
    await party.play_until("submit", round=2)
    page = await visit(link(host, party), phone=True)
    await expect(page.get_by_text("up to 6 more")).to_be_visible()
    await page.get_by_label("Your name").fill("Eva")
    await press(button(page, "Take a seat"))
    await expect(heading(page)).to_have_text("You will be dealt in next round")
    await expect(page.get_by_text("up to 8 more")).to_be_visible()
    await party.play_until("submit", round=3)
    await expect(points(page)).to_have_count(4)
    await press(button(page, "Next round"))
    await expect(hand(page)).to_have_count(6)
    await play_decoy(page)
    await expect(heading(page)).to_have_text("Your card is in")
