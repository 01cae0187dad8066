"""Cards as people meet them outside a browser: by number, by caption and by link."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from dixit_adapters.errors import MistakeError
from dixit_client import Client, moves_for
from dixit_schemas.commands import Move
from dixit_schemas.ids import CardId, DeckId
from dixit_schemas.views import View

Numbered = Mapping[int, CardId]


@dataclass(frozen=True)
class Gallery:
    """One deck at one gateway. No link holds a token or a game's id."""

    url: str
    deck: DeckId
    captions: Mapping[CardId, str]

    @classmethod
    async def of(cls, client: Client, url: str, deck: DeckId) -> "Gallery":
        return cls(url, deck, {card.id: card.caption for card in (await client.deck(deck)).cards})

    def picture(self, card: CardId) -> str:
        return f"{self.url}/api/decks/{self.deck}/cards/{card}"

    def sheet(self, cards: Numbered) -> str:
        link = f"{self.url}/api/decks/{self.deck}/sheet?cards={','.join(cards.values())}"
        in_order = list(cards) == list(range(1, len(cards) + 1))
        return link if in_order else f"{link}&numbers={','.join(map(str, cards))}"


def on_table(view: View) -> Numbered:
    return dict(enumerate(view.table, 1))


def pick(cards: Numbered, number: int, where: str) -> CardId:
    if number not in cards:
        there = ", ".join(map(str, cards))
        raise MistakeError(f"There is no card {number} {where}. Choose from {there}.")
    return cards[number]


def moves(
    view: View, hand: Numbered, numbers: Sequence[int], clue: str = "", why: str | None = None
) -> list[Move]:
    """The seat's task, done with these cards. All are checked, as no move can be taken back."""
    if len(set(numbers)) < len(numbers):
        raise MistakeError("Choose two different cards.")
    among, where = (on_table(view), "on the table") if view.table else (hand, "in the hand")
    chosen = [pick(among, number, where) for number in numbers]
    try:
        return moves_for(view, chosen, clue, why)
    except ValueError as error:
        raise MistakeError(str(error)) from None
