"""What a person does at the table, in the words that they see."""

from playwright.async_api import expect

from tests.support.browsing import insecure

_SETTLE = """() => document.querySelectorAll("[data-settling]")
    .forEach(element => element.removeAttribute("data-settling"))"""


def button(page, name):
    return page.get_by_role("button", name=name, exact=isinstance(name, str))


def heading(page):
    return page.get_by_role("heading", level=1)


def hand(page):
    return page.get_by_role("list", name="Your hand").get_by_role("button")


def table(page):
    return page.get_by_role("list", name="Cards on the table").get_by_role("button")


def dialog(page):
    return page.get_by_role("dialog").last


def link(host, party, player=None):
    """A seat's private link, or the table's own."""
    secret = f"#token={party.tokens[player]}" if player else ""
    return f"{insecure(host.url)}/g/{party.game}{secret}"


async def press(control):
    """With a finger, on a phone. It skips the moment for which a new button ignores presses."""
    await control.evaluate(_SETTLE)
    touch = control.page.viewport_size["width"] < 500
    await (control.tap() if touch else control.click())


async def cards_in(buttons):
    await expect(buttons.first).to_be_visible()
    return await buttons.locator("img").evaluate_all("all => all.map(i => i.src.split('/').pop())")


async def from_menu(page, *names):
    await press(button(page, "Menu"))
    for name in names:
        await press(button(dialog(page), name))


async def tell(page, clue):
    """Returns the card."""
    await expect(heading(page)).to_have_text("You are the storyteller")
    card = (await cards_in(hand(page)))[0]
    await press(hand(page).first)
    await page.get_by_label("Your clue for this card").fill(clue)
    await press(button(page, "Give this clue"))
    return card


async def play_decoy(page, confirm="Play this card"):
    await expect(page).to_have_title("● Your move · Dixit")
    card = (await cards_in(hand(page)))[0]
    await press(hand(page).first)
    await press(button(page, confirm))
    return card


async def vote(page, card):
    await expect(heading(page)).to_contain_text("Which card is")
    place = (await cards_in(table(page))).index(card)
    await press(table(page).nth(place))
    await press(button(page, f"Vote for card {place + 1}"))
