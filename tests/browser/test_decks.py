from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

from PIL import Image
from playwright.async_api import expect

from tests.browser.playing import button, dialog, press
from tests.deck.making import plain_colour, saved
from tests.support.browsing import assert_accessible, insecure


def holiday(tmp_path):
    sideways = Image.new("RGB", (90, 60), "blue")
    sideways.paste("red", (0, 0, 45, 60))
    with ZipFile(path := tmp_path / "Holiday.zip", "w", ZIP_DEFLATED) as archive:
        archive.writestr("trip/captions.csv", "file,caption\n1,Dark\n")
        archive.writestr("trip/côte.png", saved(sideways))
        for number in range(3):
            archive.writestr(f"trip/{number}.png", plain_colour(number))
        archive.writestr("trip/copy.png", plain_colour(0))
        archive.writestr("trip/torn.jpg", b"\xff\xd8")
        archive.writestr("trip/film.mov", b"film")
        archive.writestr("trip/.DS_Store", b"")
    return path


async def start_a_table(page, url):
    await page.goto(url)
    await page.get_by_label("Your name").fill("Ruby")
    await press(button(page, "Start a table"))
    await expect(button(page, "Start the game")).to_be_visible()
    return page.url.rpartition("/")[2]


async def test_an_owner_makes_a_deck_on_a_phone_and_has_it_at_the_next_table(
    host, client, visit, tmp_path
):
    page = await visit("about:blank", phone=True)
    game, pictures, sent = await start_a_table(page, insecure(host.url)), holiday(tmp_path), []

    async def fails_after_two(route):
        sent.append(route.request)
        await (route.abort() if len(sent) > 2 else route.continue_())

    await page.route("**/api/uploads?*", fails_after_two)
    await press(button(page, "Make your own deck"))
    await page.get_by_label("Add pictures or a ZIP").set_input_files(pictures)
    await expect(dialog(page)).to_contain_text("will go on by itself")
    await expect(dialog(page)).to_contain_text("Uploaded: 2 of 9")
    await page.reload()
    await page.unroute("**/api/uploads?*")
    await press(button(page, "Finish your deck"))
    await expect(dialog(page)).to_contain_text("files left: 7")
    await page.get_by_label("Add pictures or a ZIP").set_input_files(pictures)
    await expect(page.get_by_label("Caption for trip/1.png")).to_have_value("Dark")
    await expect(page.locator(".skipped li")).to_have_text(
        [
            "trip/copy.png The deck has this picture already.",
            "trip/torn.jpg It is damaged, or is not what its name says.",
            "trip/film.mov It is not a picture that can be used. Try JPEG or PNG.",
        ]
    )

    await press(button(page, "Remove trip/2.png"))
    await page.get_by_label("Caption for trip/côte.png").fill("Red above")
    await press(button(page, "Rotate trip/côte.png"))
    await assert_accessible(page)
    await press(button(page, "Use 3 cards"))
    await expect(page.get_by_text("built-in + Holiday (87 cards)")).to_be_visible()
    deck = await client.deck((await client.view(game)).deck)
    [turned] = [card.id for card in deck.cards if card.caption == "Red above"]
    card = Image.open(BytesIO((await client.picture(deck.info.id, turned)).data))
    assert card.getpixel((600, 20))[0] > 200 < card.getpixel((20, 940))[2]

    await start_a_table(page, insecure(host.url))
    await page.get_by_text("Mix with other decks").click()
    await page.get_by_label("Holiday (3 cards)", exact=True).check()
    await expect(page.get_by_text("built-in + Holiday (87 cards)")).to_be_visible()
    await page.get_by_text("Your decks").click()
    await press(button(page, "Delete Holiday"))
    await press(button(dialog(page), "Delete"))
    await expect(page.get_by_text("Your decks")).to_have_count(0)
