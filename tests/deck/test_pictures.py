import base64
import os
import random
import struct
import subprocess
import sys
import zlib
from io import BytesIO
from pathlib import Path, PurePosixPath
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import pytest
from inflate64 import Deflater
from PIL import Image, ImageCms, ImageStat, PngImagePlugin

from dixit_deck.library import decoding, pictures
from dixit_deck.library.captions import captions_among, read_captions
from dixit_deck.library.errors import DeckError
from dixit_deck.library.gathering import gather
from dixit_deck.library.packing import Words
from dixit_deck.library.pictures import SIZE
from dixit_deck.library.sources import files_in
from tests.deck.making import fill, plain_colour, saved

RED, BLUE = (200, 30, 30), (30, 30, 200)


def as_card(original, **options):
    return pictures.as_card(BytesIO(original), **options)[0]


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


def noise():
    return Image.frombytes("RGB", (64, 96), random.Random(1).randbytes(3 * 64 * 96))


def gathered(source):
    heard = []
    with files_in(source) as files:
        cards = gather(files, {}, False, lambda file, message: heard.append(message))
    return len(cards), [message for message in heard if message]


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
        (saved(noise(), "JPEG")[:-200], "damaged"),
        (saved(noise())[:-200], "damaged"),
        (saved(Image.new("RGB", (20, 30)), "EPS"), "not the picture that its name says"),
        (saved(Image.new("1", (10_000, 6_500))), "64 for other formats"),
    ],
    ids=["empty", "cut short", "nearly whole", "cut png", "postscript", "huge"],
)
def test_a_picture_that_cannot_be_used_says_why(original, cause):
    with pytest.raises(DeckError, match=cause):
        as_card(original)


@pytest.mark.parametrize("zipped", [False, True])
def test_litter_is_ignored_and_every_other_file_left_out_is_named(tmp_path, zipped, monkeypatch):
    monkeypatch.setattr("dixit_deck.library.sources.MOST_MEGABYTES", 1)
    contents = {
        "ONE.PNG": plain_colour(1),
        "day 2/two.jpeg": plain_colour(2),
        "day 2/again.png": plain_colour(1),
        "bad.jpg": b"no",
        "large.png": bytes(2**20 + 1),
        "scan.pdf": b"no",
        "pages.tif": saved(noise(), "TIFF", save_all=True, append_images=[noise()]),
        **dict.fromkeys((".trash/x.png", ".trash/y.png", ".private.png"), plain_colour(3)),
        **dict.fromkeys((".DS_Store", "Thumbs.db", "__MACOSX/._ONE.PNG"), b"no"),
    }
    with ZipFile(tmp_path / "deck.zip", "w", ZIP_DEFLATED) as archive:
        for name, content in contents.items():
            (tmp_path / "deck" / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / "deck" / name).write_bytes(content)
            archive.writestr(name, content)
    heard, words = {}, {PurePosixPath("day 2/again.png"): Words("A caption")}
    with files_in(tmp_path / ("deck.zip" if zipped else "deck")) as files:
        cards = gather(files, words, False, lambda file, why: heard.update({str(file.path): why}))
    assert list(cards.values()) == [Words("A caption"), Words(), Words()]
    assert {path: message and message.split(". ")[0] for path, message in heard.items()} == {
        "ONE.PNG": None,
        "day 2/two.jpeg": None,
        "day 2/again.png": "Skipped day 2/again.png: It is the same picture as ONE.PNG.",
        "bad.jpg": "Skipped bad.jpg: It is damaged, or is not the picture that its name says.",
        "large.png": "Skipped large.png: It is over the limit of 200 MB.",
        "scan.pdf": "Skipped scan.pdf: Its name is not that of a JPEG, HEIC, PNG, WebP, AVIF, "
        "TIFF, GIF or BMP picture",
        "pages.tif": "Skipped all but one of the 2 pages of pages.tif",
        ".trash": "Skipped .trash: It is hidden",
        ".private.png": "Skipped .private.png: It is hidden",
    }


def test_links_and_pipes_in_a_folder_are_named(tmp_path):
    folder = fill(tmp_path / "deck", [1])
    (folder / "again").symlink_to(folder)
    (folder / "gone.png").symlink_to(tmp_path / "gone")
    os.mkfifo(folder / "pipe.png")
    cards, (again, gone, pipe) = gathered(folder)
    assert cards == 1
    assert "again: It is a link to a folder" in again
    assert "gone.png: It cannot be read (No such file" in gone
    assert "pipe.png: It is a pipe" in pipe


def test_a_zip_from_macos_keeps_its_accents_and_its_captions(tmp_path):
    with ZipFile(file := BytesIO(), "w") as archive:
        archive.writestr("cafe__.png", plain_colour(1))
        archive.writestr("captions.csv", "file,caption\ncafé.png,Cups\n")
    (tmp_path / "mac.zip").write_bytes(file.getvalue().replace(b"e__", "e\u0301".encode()))
    with files_in(tmp_path / "mac.zip") as files:
        read = read_captions(captions_among(files), [f.path for f in files if f.is_picture])
    assert read.words == {PurePosixPath("cafe\u0301.png"): Words("Cups")}


def test_a_zip_from_windows_is_read_and_one_with_a_password_is_named(tmp_path):
    picture, deflater = saved(noise(), "BMP"), Deflater()
    packed = deflater.deflate(picture) + deflater.flush()
    with ZipFile(tmp_path / "windows.zip", "w") as archive:
        for name, flags, size in (("a.bmp", 0, len(picture)), ("b.bmp", 1, 9), ("c.bmp", 0, 9)):
            archive.writestr(member := ZipInfo(name), packed)
            member.compress_type, member.CRC = 9, zlib.crc32(picture)
            member.flag_bits, member.file_size = flags, size
    cards, (locked, understated) = gathered(tmp_path / "windows.zip")
    assert cards == 1
    assert "b.bmp: It is behind a password. Unpack" in locked
    assert "c.bmp: It cannot be read (the ZIP file is damaged)" in understated


def turned(format):
    exif = Image.Exif()
    exif[0x0112] = 6
    return saved(red_then_blue((400, 300)), format, exif=exif)


ODD_EXIF = b"Exif\0\0II*\0" + struct.pack(
    "<IHHHIIHHIIIii", 8, 2, 274, 3, 1, 6, 282, 10, 1, 38, 0, -1, 0
)


@pytest.mark.parametrize(
    "make",
    [
        *(lambda format=format: turned(format) for format in ("AVIF", "TIFF", "PNG", "WEBP")),
        lambda: Path(__file__).with_name("turned.heic").read_bytes(),
        lambda: saved(red_then_blue((400, 300)), "JPEG", exif=ODD_EXIF),
        lambda: saved(red_then_blue((4400, 3300)), exif=ODD_EXIF, compress_level=1),
        *(
            lambda format=format: saved(red_then_blue((400, 300)).rotate(-90, expand=True), format)
            for format in ("GIF", "BMP", "JPEG2000", "PPM")
        ),
    ],
    ids=["avif", "tiff", "png", "webp", "heic", "odd exif", "large", "gif", "bmp", "jp2", "ppm"],
)
def test_every_format_gives_an_upright_card(make):
    picture = card(make())
    assert colour_at(picture, 0.5, 0.03) == near(RED)
    assert colour_at(picture, 0.03, 0.5) == near(BLUE)


def test_what_a_browser_shows_whole_is_a_picture():
    for progressive in (False, True):
        jpeg = saved(noise(), "JPEG", progressive=progressive)
        assert as_card(jpeg[:-2]) == as_card(jpeg)
    png, wordy = saved(noise(), dpi=(72, 72)), PngImagePlugin.PngInfo()
    wordy.add_itxt("XML:com.adobe.xmp", "history " * 300_000, zip=True)
    assert as_card(saved(noise(), pnginfo=wordy)) == as_card(png)
    assert as_card(png.replace(b"pHYs\0", b"pHYs\1")) == as_card(png)


@pytest.mark.parametrize("format", ["WEBP", "GIF", "PNG"])
def test_an_animation_gives_its_first_frame_unless_that_is_blank(format):
    def corner(first, *others):
        return colour_at(card(saved(first, format, save_all=True, append_images=others)), 0.03, 0.5)

    white, picture = Image.new("RGB", (80, 120), "white"), red_then_blue((80, 120))
    assert corner(white, picture, white) == near(RED)
    assert corner(picture, picture.rotate(180)) == near(RED)


def test_a_camera_that_only_names_adobe_rgb_keeps_its_colours():
    exif = Image.Exif()
    exif[0x8769] = {0xA001: 0xFFFF, 0xA005: {1: "R03"}}
    original = saved(Image.new("RGB", (20, 30), (200, 60, 60)), "JPEG", exif=exif)
    assert ImageStat.Stat(card(original)).mean == pytest.approx((232, 57, 57), abs=3)


PEAK = """
import pathlib, re, sys
from dixit_deck.library import gathering, sources
gathering.os.cpu_count = lambda: 8
with sources.files_in(pathlib.Path(sys.argv[1])) as files:
    print(len(gathering.gather(files, {}, False, lambda *heard: None)))
print(re.search(r"VmHWM:\\s*(\\d+)", pathlib.Path("/proc/self/status").read_text())[1])
"""


def test_the_largest_pictures_of_phones_are_read_in_bounded_memory(tmp_path):
    Image.new("L", (16_320, 12_240), 200).save(tmp_path / "200 megapixels.jpg")
    for number in range(4):
        large = Image.new("RGB", (8160, 6144), (50 * number, 0, 0))
        large.save(tmp_path / f"{number}.png", compress_level=1)
    large.save(tmp_path / "large.webp", method=0, quality=0)
    printed = subprocess.check_output([sys.executable, "-c", PEAK, tmp_path])
    cards, kilobytes = map(int, printed.split())
    assert cards == 6
    assert kilobytes < 450_000


@pytest.mark.parametrize("lossless", [False, True])
def test_a_large_webp_gives_the_same_card_as_a_small_one(monkeypatch, lossless):
    exif = Image.Exif()
    exif[274] = 3
    picture = red_then_blue((80, 120)).convert("RGBA")
    picture.paste((0, 0, 0, 0), (0, 0, 80, 20))
    original = saved(picture, "WEBP", exif=exif, lossless=lossless)
    as_small = as_card(original)
    monkeypatch.setattr(decoding, "_REDUCED_FROM", 0)
    assert as_card(original) == as_small


def test_what_a_phone_or_scanner_makes_never_needs_too_much_memory():
    largest = dict.fromkeys(("HEIF", "TIFF", "PNG"), 9_280 * 6_944) | {"AVIF": 8_192 * 6_144}
    for format, pixels in largest.items():
        assert pixels * decoding._BYTES_A_PIXEL[format] <= decoding._MOST_FOR_ONE, format


def test_a_picture_that_needs_too_much_memory_is_named_with_the_cure():
    small = saved(Image.new("RGB", (16, 16)), "JPEG", progressive=True, subsampling=0)
    huge = small.replace(b"\x08\0\x10\0\x10", b"\x08" + struct.pack(">HH", 12_000, 16_000))
    with pytest.raises(DeckError, match="plain JPEG"):
        as_card(huge)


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
