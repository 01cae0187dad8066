"""Cards as people meet them outside a browser: by number, by caption and in one picture."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from dixit_client._calls import Calls
from dixit_client.kit._marks import bold, one_line, theirs
from dixit_client.kit._message import Bullets, Picture
from dixit_schemas.ids import CardId, DeckId
from dixit_schemas.views import View

Numbered = Mapping[int, CardId]


def on_table(view: View) -> Numbered:
    return dict(enumerate(view.table, 1))


def in_hand(view: View) -> Numbered:
    """Numbers hold for the whole round, also when the first of two decoys is gone."""
    dealt = sorted({*view.hand, *view.played})
    return {number: card for number, card in enumerate(dealt, 1) if card in view.hand}


def described(lines: Iterable[str]) -> str:
    """Some chats look for mentions even in alt text."""
    return "\n".join(lines).replace("@", "\N{FULLWIDTH COMMERCIAL AT}")


@dataclass(frozen=True)
class Gallery:
    """One deck at one gateway. No link holds a token or a game's id."""

    url: str
    deck: DeckId
    captions: Mapping[CardId, str]

    @classmethod
    async def of(cls, client: Calls, url: str, deck: DeckId, language: str = "en") -> "Gallery":
        cards = (await client.deck(deck, language=language)).cards
        return cls(url, deck, {card.id: one_line(card.caption) for card in cards})

    def picture(self, card: CardId) -> str:
        return f"{self.url}/api/decks/{self.deck}/cards/{card}"

    def sheet(self, cards: Numbered) -> str:
        link = f"{self.url}/api/decks/{self.deck}/sheet?cards={','.join(cards.values())}"
        in_order = list(cards) == list(range(1, len(cards) + 1))
        return link if in_order else f"{link}&numbers={','.join(map(str, cards))}"

    def shown(self, cards: Numbered, title: str) -> Picture:
        said = {n: self.captions[card] for n, card in cards.items() if self.captions.get(card)}
        description = described([title, *(f"{n}. {text}" for n, text in said.items())])
        listed = Bullets(tuple(f"{bold(str(n))} {theirs(text)}" for n, text in said.items()))
        return Picture(self.sheet(cards), title, description, listed)
