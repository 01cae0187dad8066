import base64
import random
from io import BytesIO
from pathlib import PurePosixPath
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from PIL import Image, ImageCms, ImageStat

from dixit_deck.library.errors import DeckError
from dixit_deck.library.gathering import gather
from dixit_deck.library.packing import Words
from dixit_deck.library.pictures import SIZE, as_card
from dixit_deck.library.sources import files_in
from tests.deck.making import fill, plain_colour, saved

RED, BLUE = (200, 30, 30), (30, 30, 200)


def card(original, **options):
    return Image.open(BytesIO(as_card(original, **options)))


def colour_at(picture, across, down):
    return picture.convert("RGB").getpixel((int(across * SIZE[0]), int(down * SIZE[1])))


def near(colour):
    return pytest.approx(colour, abs=12)


def red_then_blue(size):
    picture = Image.new("RGB", size, BLUE)
    picture.paste(RED, (0, 0, size[0] // 8, size[1]))
    return picture


def test_a_phone_held_upright_gives_an_upright_card_with_no_metadata():
    exif = Image.Exif()
    exif[0x0112], exif[0x010F] = 6, "Secret maker"
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    made = as_card(saved(red_then_blue((400, 300)), "JPEG", exif=exif, icc_profile=profile))
    picture = Image.open(BytesIO(made))
    assert (picture.format, picture.size) == ("WEBP", SIZE)
    assert colour_at(picture, 0.5, 0.03) == near(RED)
    assert colour_at(picture, 0.5, 0.97) == near(BLUE)
    assert b"Secret" not in made
    assert not {"exif", "icc_profile", "xmp"} & picture.info.keys()


def test_a_landscape_is_shown_whole_unless_it_is_cropped():
    landscape = saved(red_then_blue((400, 300)))
    assert colour_at(card(landscape), 0.03, 0.5) == near(RED)
    assert colour_at(card(landscape, crop=True), 0.03, 0.5) == near(BLUE)


@pytest.mark.parametrize(
    ("original", "expected"),
    [
        (saved(Image.new("RGB", (20, 30), RED).convert("CMYK"), "JPEG"), RED),
        (saved(Image.new("I;16", (20, 30), 0x8000)), (128, 128, 128)),
        (saved(Image.new("RGBA", (20, 30), (0, 0, 0, 0))), (255, 255, 255)),
        (saved(Image.new("P", (20, 30), RED)), RED),
        (saved(Image.new("1", (20, 30), 1)), (255, 255, 255)),
        (saved(Image.new("RGB", (20, 30), RED), "WEBP"), RED),
        (saved(Image.new("RGB", (20, 30), RED), "JPEG", icc_profile=b"nonsense"), RED),
        (saved(Image.new("RGB", (20, 30), RED), "JPEG", exif=b"Exif\0\0nonsense"), RED),
    ],
    ids=["cmyk", "16 bits", "clear", "palette", "1 bit", "webp", "bad profile", "bad exif"],
)
def test_colours_survive_however_they_were_stored(original, expected):
    assert ImageStat.Stat(card(original)).mean == near(expected)


def test_a_sliver_still_makes_a_card():
    assert card(saved(Image.new("RGB", (5000, 1)))).size == SIZE


def test_even_pure_noise_fits_one_message():
    chance = random.Random(1)
    noise = Image.frombytes("RGB", SIZE, chance.randbytes(3 * SIZE[0] * SIZE[1]))
    harshest = noise.point(lambda level: 255 * (level > 127))
    assert len(base64.b64encode(as_card(saved(harshest, compress_level=0)))) < 990_000


@pytest.mark.parametrize(
    ("original", "cause"),
    [
        (b"", "damaged"),
        (saved(red_then_blue((400, 300)), "JPEG")[:1500], "damaged"),
        (saved(Image.new("RGB", (20, 30)), "GIF"), "not a JPEG, PNG or WebP"),
        (saved(Image.new("1", (10_000, 5_001))), "50 megapixels"),
    ],
    ids=["empty", "cut short", "gif", "huge"],
)
def test_a_picture_that_cannot_be_used_says_why(original, cause):
    with pytest.raises(DeckError, match=cause):
        as_card(original)


@pytest.mark.parametrize("zipped", [False, True])
def test_litter_is_ignored_and_every_other_file_left_out_is_named(tmp_path, zipped):
    contents = {
        "ONE.PNG": plain_colour(1),
        "day 2/two.jpeg": plain_colour(2),
        "day 2/again.png": plain_colour(1),
        "broken.jpg": b"no",
        "large.png": bytes(26 * 2**20),
        "phone.HEIC": b"no",
        **dict.fromkeys((".DS_Store", "Thumbs.db", "__MACOSX/._ONE.PNG", ".trash/x.png"), b"no"),
    }
    with ZipFile(tmp_path / "deck.zip", "w", ZIP_DEFLATED) as archive:
        for name, content in contents.items():
            (tmp_path / "deck" / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / "deck" / name).write_bytes(content)
            archive.writestr(name, content)
    heard, words = {}, {PurePosixPath("day 2/again.png"): Words("A caption")}
    with files_in(tmp_path / ("deck.zip" if zipped else "deck")) as files:
        cards = gather(files, words, False, lambda file, why: heard.update({str(file.path): why}))
    assert list(cards.values()) == [Words("A caption"), Words()]
    assert heard == {
        "ONE.PNG": None,
        "day 2/two.jpeg": None,
        "day 2/again.png": "It is the same picture as ONE.PNG.",
        "broken.jpg": "It is damaged, or is not a JPEG, PNG or WebP picture.",
        "large.png": "It is over the limit of 25 MB.",
        "phone.HEIC": "Only JPEG, PNG and WebP pictures are read.",
    }


def test_too_many_pictures_are_refused_before_any_is_read(tmp_path):
    with ZipFile(tmp_path / "many.zip", "w") as archive:
        for number in range(2_001):
            archive.writestr(f"{number}.jpg", b"")
    with pytest.raises(DeckError, match="up to 2,000 pictures"), files_in(tmp_path / "many.zip"):
        pass


def test_a_single_picture_is_no_deck(tmp_path):
    picture = fill(tmp_path, [1]) / "1.png"
    with pytest.raises(DeckError, match="neither a folder nor"), files_in(picture):
        pass
