"""A storyteller's card and clue."""

from collections.abc import Container, Iterator, Sequence
from heapq import nlargest
from itertools import chain, count
from random import Random
from typing import NamedTuple, TypeVar

from dixit_bots.phrasebook import phrasebook
from dixit_bots.reading import Reading
from dixit_bots.words import gist, keywords, stems
from dixit_schemas.commands import GiveClue, GiveTheme, Move
from dixit_schemas.decks import Card
from dixit_schemas.ids import CardId
from dixit_schemas.limits import TEXT_CHARACTERS
from dixit_schemas.scores import Reveal, Why
from dixit_schemas.views import View

T = TypeVar("T")

_IDEAS_WEIGHED = 6
_STOCK_CLUES_A_CARD = 2
# Among five cards, chance is 0.2.
_LEAST_CLARITY = 0.3


class _Idea(NamedTuple):
    card: CardId
    clue: str
    clarity: float


def tell(view: View, reading: Reading, told: Container[str], chance: Random) -> Move:
    """`told` holds the gist of every clue given in this game."""
    if not view.choices:
        return _theme(view, reading, told, chance)
    # What is written on cards is taken to be English.
    ideas = _own_ideas(view, reading, told, chance) if view.language == "en" else []
    if ideas := ideas or _stock_ideas(view, reading, told, chance):
        # The fewer the voters, the sooner all of them find the card.
        aim = min(0.4, 0.1 * (len(view.players) - 2))
        card, clue, _ = min(ideas, key=lambda idea: abs(idea.clarity - aim))
        explanation = reading.cards[card].caption[:TEXT_CHARACTERS]
        return GiveClue(view.round, card, clue, explanation or None)
    clue = next(clue for clue in _any_clues(view.language, chance) if gist(clue) not in told)
    return GiveClue(view.round, chance.choice(view.choices), clue)


def _theme(view: View, reading: Reading, told: Container[str], chance: Random) -> GiveTheme:
    """A clue for no card in particular: in English, a theme that some card of the deck has."""
    cards = _some(list(reading.cards.values()), chance) if view.language == "en" else []
    themes = [theme for card in cards for theme in card.themes if _can_be_said(theme)]
    chance.shuffle(themes)
    clues = chain(themes, _any_clues(view.language, chance))
    return GiveTheme(view.round, next(clue for clue in clues if gist(clue) not in told))


def split_the_table(reveal: Reveal) -> bool:
    """Whether some found the storyteller's card, but not all."""
    return any(award.reason == Why.GOOD_CLUE for award in reveal.awards)


def _own_ideas(view: View, reading: Reading, told: Container[str], chance: Random) -> list[_Idea]:
    """Some of the best kind of written clue that this hand has left."""
    for kind in (_oblique, _written, _captioned):
        if clues := [
            (card, clue)
            for card in view.choices
            for clue in kind(reading.cards[card])
            if _can_be_said(clue) and gist(clue) not in told
        ]:
            return [_Idea(*pair, reading.clarity(*pair)) for pair in _some(clues, chance)]
    return []


def _stock_ideas(view: View, reading: Reading, told: Container[str], chance: Random) -> list[_Idea]:
    """Some of the phrasebook's clues that best suit a card of this hand."""
    suits = {
        own: reading.suits(english, view.choices)
        for english, own in phrasebook(view.language).items()
        if gist(own) not in told
    }
    ideas = []
    for card in view.choices:
        best = nlargest(_STOCK_CLUES_A_CARD, ((suits[clue][card], clue) for clue in suits))
        ideas += [_Idea(card, clue, clarity) for clarity, clue in best if clarity >= _LEAST_CLARITY]
    return _some(ideas, chance)


def _some(ideas: Sequence[T], chance: Random) -> list[T]:
    return chance.sample(ideas, min(len(ideas), _IDEAS_WEIGHED))


def _can_be_said(clue: str) -> bool:
    return len(clue) <= TEXT_CHARACTERS and any(c.isprintable() and c != " " for c in clue)


def _oblique(card: Card) -> Sequence[str]:
    """People, who see the picture, would all find a card whose clue names what is in it."""
    shown = stems(card.caption)
    return [clue for clue in card.clues if shown.isdisjoint(stems(clue))]


def _written(card: Card) -> Sequence[str]:
    return (*card.clues, *card.themes)


def _captioned(card: Card) -> Sequence[str]:
    return [word.capitalize() for word in keywords(card.caption)]


def _any_clues(language: str, chance: Random) -> Iterator[str]:
    clues = list(phrasebook(language).values())
    chance.shuffle(clues)
    yield from clues
    for part in count(2):
        yield from (f"{clue} ({part})" for clue in clues)
