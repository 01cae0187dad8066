"""Decks and their cards."""

from msgspec import Struct

from dixit_schemas.ids import CardId, DeckId


class Card(Struct, frozen=True):
    """A picture. Its caption is its alt text; only the host's bots are sent themes and clues."""

    id: CardId
    caption: str = ""
    themes: tuple[str, ...] = ()
    clues: tuple[str, ...] = ()


class DeckInfo(Struct, frozen=True):
    """A deck without its cards. The id is made from the content, so it never changes meaning."""

    id: DeckId
    name: str
    size: int
    captioned: bool


class Decks(Struct, frozen=True, tag=True):
    """The decks that a new game may use, the default first."""

    decks: tuple[DeckInfo, ...]


class Deck(Struct, frozen=True, tag=True):
    """A deck and its cards. Over NATS, ask again from an offset until there are `info.size`."""

    info: DeckInfo
    cards: tuple[Card, ...]


class Picture(Struct, frozen=True, tag=True):
    """A card's picture, which never changes."""

    media_type: str
    data: bytes
