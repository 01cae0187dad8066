"""A deck as one value: its cards and their pictures, under an id made from them."""

import re
from collections.abc import Iterator, Mapping, Sequence
from importlib.resources import files
from importlib.resources.abc import Traversable

from msgspec import Struct, json

from dixit_deck.library.errors import DeckError
from dixit_schemas.decks import Card, Deck, DeckInfo
from dixit_schemas.ids import CardId, content_id

BUILT_IN = "built-in"
WOODCUTS = "built-in woodcuts"
BUILT_IN_FOLDERS = {BUILT_IN: "builtin", WOODCUTS: "woodcuts"}

# At four bytes a character, a page of the wordiest cards still fits NATS's 1 MB message.
CARDS_A_PAGE = 100
CAPTION_CHARACTERS = 500
MOST_THEMES, THEME_CHARACTERS = 12, 40
MOST_CLUES, CLUE_CHARACTERS = 16, 80
_CONTROL = re.compile("[\x00-\x1f]")


class Words(Struct, frozen=True):
    """What is written about one picture."""

    caption: str = ""
    themes: tuple[str, ...] = ()
    clues: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        for what, texts, most, longest in (
            ("caption", (self.caption,), 1, CAPTION_CHARACTERS),
            ("theme", self.themes, MOST_THEMES, THEME_CHARACTERS),
            ("clue", self.clues, MOST_CLUES, CLUE_CHARACTERS),
        ):
            if len(texts) > most:
                raise DeckError(f"A card has up to {most} {what}s, not {len(texts)}.")
            if (length := max(map(len, texts), default=0)) > longest:
                raise DeckError(f"A {what} has up to {longest} characters, not {length:,}.")
            if any(map(_CONTROL.search, texts)):
                raise DeckError(f"A {what} cannot hold control characters.")


class Pack(Struct, frozen=True):
    deck: Deck
    pictures: Mapping[CardId, bytes]


def pack(name: str, pictures: Mapping[bytes, Words]) -> Pack:
    """`pictures` are WebP."""
    by_id = {content_id(picture): picture for picture in pictures}
    return Pack(deck_of(name, {id: pictures[picture] for id, picture in by_id.items()}), by_id)


def built_in(name: str = BUILT_IN) -> Pack:
    folder = files("dixit_deck") / BUILT_IN_FOLDERS[name]
    written = json.decode((folder / "words.json").read_bytes(), type=dict[str, Words])
    paths, words = {}, {}
    for card in written:
        path = folder / f"{card}.webp"
        id = content_id(path.read_bytes())
        paths[id], words[id] = path, written[card]
    return Pack(deck_of(name, words), _Files(paths))


def built_ins() -> tuple[Pack, ...]:
    """The default comes first."""
    return tuple(map(built_in, BUILT_IN_FOLDERS))


def deck_of(name: str, written: Mapping[CardId, Words], owner: str = "") -> Deck:
    """The name is no part of the id, so renaming does not change it. An upload's `owner` is."""
    cards = tuple(
        Card(id, words.caption, words.themes, words.clues) for id, words in sorted(written.items())
    )
    id = content_id(owner.encode() + json.encode(cards))
    return Deck(DeckInfo(id, name, len(cards), is_captioned(cards), private=bool(owner)), cards)


def is_captioned(cards: Sequence[Card]) -> bool:
    return 2 * sum(bool(card.caption) for card in cards) > len(cards)


class _Files(Mapping[CardId, bytes]):
    """Pictures that are read when asked for, so that a host does not hold megabytes of them."""

    def __init__(self, paths: Mapping[CardId, Traversable]) -> None:
        self._paths = paths

    def __getitem__(self, card: CardId) -> bytes:
        return self._paths[card].read_bytes()

    def __iter__(self) -> Iterator[CardId]:
        return iter(self._paths)

    def __len__(self) -> int:
        return len(self._paths)
