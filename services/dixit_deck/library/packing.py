"""A deck as one value: its cards and their pictures, under an id made from them."""

from collections.abc import Mapping
from importlib.resources import files

from msgspec import Struct, json

from dixit_deck.library.errors import DeckError
from dixit_schemas.decks import Card, Deck, DeckInfo
from dixit_schemas.ids import CardId, content_id

BUILT_IN = "built-in"

# At four bytes a character, a page of the wordiest cards still fits NATS's 1 MB message.
CARDS_A_PAGE = 100
CAPTION_CHARACTERS = 500
MOST_THEMES, THEME_CHARACTERS = 12, 40
MOST_CLUES, CLUE_CHARACTERS = 16, 80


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
            if any(character < " " for text in texts for character in text):
                raise DeckError(f"A {what} cannot hold control characters.")


class Pack(Struct, frozen=True):
    deck: Deck
    pictures: dict[CardId, bytes]


def pack(name: str, pictures: Mapping[bytes, Words]) -> Pack:
    """`pictures` are WebP. The name is no part of the id: renaming a deck does not change it."""
    by_id = {content_id(picture): picture for picture in pictures}
    cards = tuple(
        Card(id, words.caption, words.themes, words.clues)
        for id, words in sorted((id, pictures[picture]) for id, picture in by_id.items())
    )
    captioned = 2 * sum(bool(card.caption) for card in cards) > len(cards)
    info = DeckInfo(content_id(json.encode(cards)), name, len(cards), captioned)
    return Pack(Deck(info, cards), by_id)


def built_in() -> Pack:
    folder = files("dixit_deck") / "builtin"
    words = json.decode((folder / "words.json").read_bytes(), type=dict[str, Words])
    return pack(BUILT_IN, {(folder / f"{name}.webp").read_bytes(): words[name] for name in words})
