"""Making a deck over HTTP."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from dixit_schemas import limits
from dixit_schemas.decks import Card, DeckInfo
from dixit_schemas.ids import CardId, DeckId

FileName = Annotated[str, Meta(max_length=1000)]


class Skipped(Struct, frozen=True):
    """A file, or a part of one, that is not in the deck. `detail` names the reason for programs."""

    file: str
    detail: str
    message: str


class DeckMade(Struct, frozen=True, tag=True):
    """The deck is stored, and is the token's own."""

    deck: DeckId
    info: DeckInfo
    skipped: tuple[Skipped, ...] = ()


class Allowance(Struct, frozen=True, tag=True):
    """Whether the host takes uploads, and of which files. `draft` is in its pictures' addresses."""

    open: bool
    draft: str
    suffixes: tuple[str, ...]


class DraftCard(Struct, frozen=True):
    """A card that is in no deck yet. `source` is the whole picture, from which it can be turned."""

    file: str
    card: CardId
    source: str


class Uploaded(Struct, frozen=True, tag=True):
    """What became of a picture, or of each file in a ZIP."""

    cards: tuple[DraftCard, ...]
    skipped: tuple[Skipped, ...]


class TurnPicture(Struct, frozen=True, forbid_unknown_fields=True):
    """Make a card of an uploaded picture, turned clockwise."""

    source: str
    degrees: Literal[90, 180, 270]


class CaptionsFile(Struct, frozen=True, forbid_unknown_fields=True):
    """A captions file, or a ZIP with one, and the files of the pictures that it may name."""

    file: FileName
    data: bytes
    pictures: Annotated[tuple[FileName, ...], Meta(max_length=limits.DECK_CARDS)]


class CaptionsRead(Struct, frozen=True, tag=True):
    """Each card's `id` is the name of its picture's file."""

    cards: tuple[Card, ...]
    skipped: tuple[Skipped, ...]


class NewCard(Struct, frozen=True, forbid_unknown_fields=True):
    """An uploaded card, with its words."""

    id: CardId
    caption: str = ""
    themes: tuple[str, ...] = ()
    clues: tuple[str, ...] = ()


class MakeDeck(Struct, frozen=True, forbid_unknown_fields=True):
    """Make a deck of uploaded cards. The token's other uploaded cards are dropped."""

    name: str
    cards: Annotated[tuple[NewCard, ...], Meta(min_length=1, max_length=limits.DECK_CARDS)]
