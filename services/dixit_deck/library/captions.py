"""A deck's captions file: a table of file names, captions, themes and clues."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from pathlib import PurePosixPath

from dixit_deck.library.errors import DeckError
from dixit_deck.library.packing import Words
from dixit_deck.library.sources import PICTURE_SUFFIXES, File
from dixit_schemas.names import name_key
from dixit_text.spreadsheet import Spreadsheet, heading_key, is_failed_formula, read_spreadsheet
from dixit_text.workbook import MOST_BYTES, SpreadsheetError

_HEADINGS = {
    "file": re.compile("(file|picture|image|photo)s?( ?name)?"),
    "caption": re.compile("(caption|description)s?|alt( ?text)?"),
    "themes": re.compile("(theme|tag|keyword)s?"),
    "clues": re.compile("clues?"),
}
_EXTENSION = re.compile(f"({'|'.join(map(re.escape, PICTURE_SUFFIXES))})$")
_CAPTIONS = re.compile(r"captions?(\.(csv|tsv|txt|xls[xmb]?|ods|numbers))+")


@dataclass
class Captions:
    """`strays` are the rows, by number, that name no picture of the deck."""

    words: dict[PurePosixPath, Words] = field(default_factory=dict)
    strays: dict[int, str] = field(default_factory=dict)


def captions_among(files: Iterable[File]) -> File | None:
    found = [f for f in files if _CAPTIONS.fullmatch(f.path.name.lower()) and not f.why_left_out]
    if len(found) > 1:
        names = " and ".join(str(file.path) for file in found[:2])
        cure = "Remove one, or choose with `deck add --captions`."
        raise DeckError(f"{names} both look like the captions. {cure}")
    return found[0] if found else None


def read_captions(file: File, pictures: Sequence[PurePosixPath]) -> Captions:
    """Raises `DeckError`, naming the file and the row or the cause."""
    try:
        with file.contents() as stream:
            sheet = read_spreadsheet(stream.read(MOST_BYTES + 1), _is_header)
        if sheet is None:
            raise DeckError(
                "No row has the headings 'file' and 'caption'. "
                "Put them above those columns ('themes' and 'clues' are optional)."
            )
        return _captions(sheet, pictures)
    except (DeckError, SpreadsheetError) as error:
        raise DeckError(f"{file.path}: {error}") from error


def _meaning(heading: str) -> str | None:
    word = heading_key(heading).rstrip("#0123456789 ")
    return next((name for name, form in _HEADINGS.items() if form.fullmatch(word)), None)


def _is_header(cells: Sequence[str]) -> bool:
    meanings = set(map(_meaning, cells)) - {None}
    return "file" in meanings and len(meanings) > 1


def _captions(sheet: Spreadsheet, pictures: Sequence[PurePosixPath]) -> Captions:
    top, header = sheet.header.number, list(map(_meaning, sheet.header.cells))
    for single in ("file", "caption"):
        if header.count(single) > 1:
            raise DeckError(f"Row {top}: more than one column could be the {single}. Rename one.")
    by_stem = defaultdict(list)
    for picture in pictures:
        by_stem[_parts(str(picture))[0]].append(picture)

    captions, first_rows = Captions(), dict[PurePosixPath, int]()
    for row in sheet.rows:
        try:
            name, words = _entry(header, row.cells)
            if words == Words():
                continue
            meant = _meant(name, by_stem[_parts(name)[0]])
            if meant is None:
                captions.strays[row.number] = name
            elif captions.words.setdefault(meant, words) != words:
                raise DeckError(f"Row {first_rows[meant]} describes {meant} too. Keep one.")
            else:
                first_rows.setdefault(meant, row.number)
        except DeckError as error:
            raise DeckError(f"Row {row.number}: {error}") from error
    return captions


def _entry(header: Sequence[str | None], row: Sequence[str]) -> tuple[str, Words]:
    def pieces(meaning: str, between: str = r"\Z") -> Iterator[str]:
        for cell in (cell for its, cell in zip(header, row, strict=True) if its == meaning):
            if is_failed_formula(cell):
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
