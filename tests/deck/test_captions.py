from io import BytesIO
from pathlib import PurePosixPath

import pytest
from openpyxl import Workbook

from dixit_deck.library.captions import captions_among, read_captions
from dixit_deck.library.errors import DeckError
from dixit_deck.library.packing import Words
from dixit_deck.library.sources import File

PICTURES = ["Moon.JPG", "day 1/sea.png", "day 2/sea.png", "cafe\u0301.jpg"]
CLEAN = """file,caption,themes,clues
Moon.JPG,"A moon, rising","night, sky","Up, up; Alone"
day 2/sea.png,Waves,,
"""
WORDS = {
    "Moon.JPG": Words("A moon, rising", ("night", "sky"), ("Up, up", "Alone")),
    "day 2/sea.png": Words("Waves"),
}


def file(content, name="captions.csv"):
    data = content.encode() if isinstance(content, str) else content
    return File(PurePosixPath(name), lambda: BytesIO(data))


def read(content, name="captions.csv"):
    return read_captions(file(content, name), [PurePosixPath(path) for path in PICTURES])


def words(content, name="captions.csv"):
    return {str(path): found for path, found in read(content, name).words.items()}


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        "Our deck,,,\n\n" + CLEAN + ",,,\n\n",
        CLEAN + CLEAN,
        CLEAN.replace("Moon.JPG", "moon").replace("day 2/", "C:\\Users\\Ann\\Day 2\\"),
        'sep=;\nFile Name ; Description:;Tags;Clue 1;Clue 2\nMoon.JPG;A moon, rising;"night;sky";'
        "Up, up;Alone\nday 2/sea.png;Waves\n",
        "clues\tcaption\tfile\tthemes\tby\n"
        '"Up, up\nAlone"\tA  moon, rising\tMoon.JPG\tnight|sky\tAnn\n'
        "\tWaves\tday 2/sea.png\n\t\tday 1/sea.png\n",
    ],
    ids=["clean", "windows", "title", "pasted twice", "paths", "semicolons", "tabs"],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(saved):
    assert words(saved) == WORDS


def test_a_workbook_reads_like_a_csv():
    book = Workbook()
    book.active.append(["Notes only"])
    sheet = book.create_sheet()
    sheet.append(["File", "Caption", "Themes", "Clues"])
    sheet.append(["Moon.JPG", "A moon, rising", "night, sky", "Up, up\nAlone"])
    sheet.append(["day 2/sea.png", "Waves"])
    book.save(saved := BytesIO())
    assert words(saved.getvalue(), "captions.xlsx") == WORDS


def test_an_accent_matches_however_the_file_system_spells_it():
    assert words("file,caption\ncafé.jpg,Cups\n") == {"cafe\u0301.jpg": Words("Cups")}


def test_a_row_for_no_picture_is_reported():
    assert read(CLEAN + "gone.jpg,Nothing\n").strays == {4: "gone.jpg"}


@pytest.mark.parametrize(
    ("saved", "cause"),
    [
        ("Moon.JPG,A moon\n", "headings 'file' and 'caption'"),
        ("file,caption\nMoon.JPG,Café\n".encode("cp1252"), "not UTF-8"),
        ("file,caption\nMoon.JPG,A moon, rising\n", "Row 2 has more cells"),
        ('file,caption\nMoon.JPG,"A moon\nsea.png,Waves\n', "Row 2: a quotation mark"),
        ("file,caption\nsea.png,Waves\n", "Row 2: sea.png could be day 1/sea.png or day 2/sea.png"),
        ("file,caption\nMoon.JPG,One\nmoon,Two\n", "Row 3: Row 2 describes Moon.JPG too"),
        ("file,caption,description\n", "more than one column"),
        (f"file,caption\nMoon.JPG,{'x' * 501}\n", "Row 2: A caption has up to 500 characters"),
        (f"file,clues\nMoon.JPG,{';'.join('abcdefghijklmnopq')}\n", "up to 16 clues, not 17"),
        ("file,caption\nMoon.JPG,\x1b[2J\n", "control characters"),
        (b"PK\x03\x04broken", "damaged"),
    ],
    ids=lambda value: value[:24] if isinstance(value, str) else "bytes",
)
def test_a_doubtful_file_is_refused_with_its_cause(saved, cause):
    with pytest.raises(DeckError, match=f"captions.csv: .*{cause}"):
        read(saved)


def test_two_captions_files_need_a_choice():
    found = file("", "Trip/Captions.CSV")
    assert captions_among([file("", "notes.csv"), found]) is found
    with pytest.raises(DeckError, match="--captions"):
        captions_among([found, file("", "captions.xlsx")])
