"""Decks and their cards."""

from msgspec import Struct

from dixit_schemas.ids import CardId, DeckId, Key


class Card(Struct, frozen=True):
    """A picture. Its caption is its alt text; only the host's bots are sent themes and clues."""

    id: CardId
    caption: str = ""
    themes: tuple[str, ...] = ()
    clues: tuple[str, ...] = ()


class DeckInfo(Struct, frozen=True, omit_defaults=True):
    """A deck without its cards. The id is made from the content, so it never changes meaning.

    A `private` deck was uploaded. A mixture has `parts`. One that is `taken_down` has no pictures.
    """

    id: DeckId
    name: str
    size: int
    captioned: bool
    private: bool = False
    parts: tuple[DeckId, ...] = ()
    taken_down: bool = False


class Choice(Struct, frozen=True):
    """The game service's question: may a table have these decks, and what do they make?

    `keys` are their owners'. A table may keep those that it has `held`, and a tournament that has
    `begun` may keep any.
    """

    decks: tuple[str, ...]
    keys: tuple[Key, ...] = ()
    held: tuple[DeckId, ...] = ()
    begun: bool = False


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
