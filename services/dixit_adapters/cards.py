"""Cards as people meet them outside a browser: by number, by caption and by link."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from dixit_adapters.errors import MistakeError
from dixit_client import Client
from dixit_schemas.commands import CastVote, SubmitCard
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


def decoys_owed(view: View) -> int:
    return view.rules.decoys_for(len(view.players)) - len(view.played)


def decoys(view: View, hand: Numbered, numbers: Sequence[int]) -> list[SubmitCard]:
    """All are checked before any is sent, because a move cannot be taken back."""
    owed = decoys_owed(view)
    if len(set(numbers)) < len(numbers):
        raise MistakeError("Choose two different cards.")
    if 0 < owed < len(numbers):
        raise MistakeError(
            f"Choose {'one card' if owed == 1 else 'two cards'}, not {len(numbers)}."
        )
    return [SubmitCard(view.round, pick(hand, number, "in the hand")) for number in numbers]


def vote(view: View, numbers: Sequence[int]) -> CastVote:
    if len(numbers) > 2:
        raise MistakeError(f"Nobody has {len(numbers)} votes.")
    first, *second = (pick(on_table(view), number, "on the table") for number in numbers)
    return CastVote(view.round, first, second[0] if second else None)
