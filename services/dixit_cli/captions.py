"""A deck's captions file: a table of file names, captions, themes and clues."""

import csv
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from io import StringIO
from itertools import takewhile
from pathlib import PurePosixPath

from dixit_deck.library.errors import DeckError
from dixit_deck.library.packing import Words
from dixit_deck.library.sources import File
from dixit_tournament.errors import RosterError
from dixit_tournament.files.workbook import FailedFormula, read_sheets
from dixit_tournament.rules.names import name_key

Rows = list[list[str]]

_SAVE_AS = "Save it as CSV UTF-8 or XLSX."
_HEADER_WITHIN = 100
_HEADINGS = {
    "file": re.compile("(file|picture|image|photo)s?( ?name)?"),
    "caption": re.compile("(caption|description)s?|alt( ?text)?"),
    "themes": re.compile("(theme|tag|keyword)s?"),
    "clues": re.compile("clues?"),
}
_EXTENSION = re.compile(r"\.(jpe?g|jpe|jfif|png|webp|heic)$")


@dataclass
class Captions:
    """`strays` are the rows, by number, that name no picture of the deck."""

    words: dict[PurePosixPath, Words] = field(default_factory=dict)
    strays: dict[int, str] = field(default_factory=dict)


def captions_among(files: Iterable[File]) -> File | None:
    found = [
        file
        for file in files
        if re.fullmatch(r"captions?(\.(csv|tsv|txt|xlsx|xls|ods|numbers))+", file.path.name.lower())
    ]
    if len(found) > 1:
        names = " and ".join(str(file.path) for file in found[:2])
        raise DeckError(f"{names} both look like the captions. Choose one with --captions.")
    return found[0] if found else None


def read_captions(file: File, pictures: Sequence[PurePosixPath]) -> Captions:
    """Raises `DeckError`, naming the file and the row or the cause."""
    try:
        return _captions(_table(file), pictures)
    except DeckError as error:
        raise DeckError(f"{file.path}: {error}") from error


def _table(file: File) -> Rows:
    if file.path.suffix.lower() in (".xls", ".ods", ".numbers"):
        raise DeckError(f"This kind of file cannot be read. {_SAVE_AS}")
    data = file.read()
    if not data.startswith(b"PK\x03\x04"):
        return _csv(data)
    try:
        sheets = {title: rows for title, rows in read_sheets(data).items() if _header(rows)}
    except RosterError as error:
        raise DeckError(f"The workbook is damaged or far too large. {_SAVE_AS}") from error
    if len(sheets) > 1:
        raise DeckError(f"The sheets {' and '.join(sheets)} each hold captions. Keep one.")
    return next(iter(sheets.values()), [])


def _csv(data: bytes) -> Rows:
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise DeckError(f"The file is not UTF-8. {_SAVE_AS}") from error
    for separator in ",;\t|":
        lines, rows = StringIO(text, newline=""), []
        try:
            # Unless it is strict, a quotation mark left open swallows every row after it.
            for row in csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True):
                rows.append(row)
        except csv.Error as error:
            if _header(rows):
                raise DeckError(
                    f"Row {len(rows) + 1}: a quotation mark is misplaced or never closed."
                ) from error
        if top := _header(rows):
            _check_widths(rows, top, separator)
            return rows
    return []


def _check_widths(rows: Rows, top: int, separator: str) -> None:
    """An unquoted separator would cut a caption short, or turn its end into a theme."""
    width = max(place for place, cell in enumerate(rows[top - 1], 1) if cell.strip())
    for number, row in enumerate(rows[top:], top + 1):
        if any(cell.strip() for cell in row[width:]):
            raise DeckError(
                f"Row {number} has more cells than the header. Give every column a heading, "
                f"and put quotation marks around text that contains {separator!r}."
            )


def _meaning(heading: str) -> str | None:
    word = name_key(heading[:100].replace("_", " ").replace("-", " ")).rstrip(":*#0123456789 ")
    return next((name for name, form in _HEADINGS.items() if form.fullmatch(word)), None)


def _header(rows: Rows) -> int | None:
    for number, row in enumerate(rows[:_HEADER_WITHIN], 1):
        meanings = set(map(_meaning, row)) - {None}
        if "file" in meanings and len(meanings) > 1:
            return number
    return None


def _captions(rows: Rows, pictures: Sequence[PurePosixPath]) -> Captions:
    top = _header(rows)
    if top is None:
        raise DeckError(
            "No row has the headings 'file' and 'caption'. "
            f"Put them above those columns ('themes' and 'clues' are optional). {_SAVE_AS}"
        )
    header = list(map(_meaning, rows[top - 1]))
    for single in ("file", "caption"):
        if header.count(single) > 1:
            raise DeckError(f"Row {top}: more than one column could be the {single}. Rename one.")
    by_stem = defaultdict(list)
    for picture in pictures:
        by_stem[_parts(str(picture))[0]].append(picture)

    captions, first_rows = Captions(), dict[PurePosixPath, int]()
    for number, row in enumerate(rows[top:], top + 1):
        if list(map(_meaning, row[: len(header)])) == header:
            continue
        try:
            name, words = _entry(header, row)
            if words == Words():
                continue
            meant = _meant(name, by_stem[_parts(name)[0]])
            if meant is None:
                captions.strays[number] = name
            elif captions.words.setdefault(meant, words) != words:
                raise DeckError(f"Row {first_rows[meant]} describes {meant} too. Keep one.")
            else:
                first_rows.setdefault(meant, number)
        except DeckError as error:
            raise DeckError(f"Row {number}: {error}") from error
    return captions


def _entry(header: Sequence[str | None], row: Sequence[str]) -> tuple[str, Words]:
    def pieces(meaning: str, between: str = r"\Z") -> Iterator[str]:
        for cell in (cell for its, cell in zip(header, row, strict=False) if its == meaning):
            if isinstance(cell, FailedFormula):
                raise DeckError("A formula has no result. Type the text in its place.")
            yield from filter(None, (" ".join(p.split()) for p in re.split(between, cell)))

    themes = tuple(dict.fromkeys(pieces("themes", r"[,;|\r\n]")))
    clues = tuple(dict.fromkeys(pieces("clues", r"[;|\r\n]")))
    return "".join(pieces("file")), Words("".join(pieces("caption")), themes, clues)


def _parts(path: str) -> list[str]:
    """The stem, then each folder outwards."""
    return re.split(r"[/\\]", _EXTENSION.sub("", name_key(path)))[::-1]


def _meant(name: str, namesakes: Sequence[PurePosixPath]) -> PurePosixPath | None:
    """Of the pictures with this stem, the one that agrees with the most of the name."""

    def likeness(picture: PurePosixPath) -> tuple[int, bool, bool]:
        typed, real = _parts(name), _parts(str(picture))
        agreed = takewhile(lambda pair: pair[0] == pair[1], zip(typed, real, strict=False))
        return len([*agreed]), name_key(name).endswith(picture.suffix.lower()), typed == real

    best = sorted(namesakes, key=likeness, reverse=True)[:2]
    if len(best) == 2 and likeness(best[0]) == likeness(best[1]):
        raise DeckError(f"{name} could be {best[0]} or {best[1]}. Write the one that you mean.")
    return best[0] if best else None
