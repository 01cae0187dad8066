"""A storyteller's card and clue."""

from collections.abc import Container, Iterator, Sequence
from itertools import chain, count, product
from random import Random

from dixit_bots.reading import Reading
from dixit_bots.words import gist, keywords, stems
from dixit_schemas.commands import GiveClue, GiveTheme, Move
from dixit_schemas.decks import Card
from dixit_schemas.limits import TEXT_CHARACTERS
from dixit_schemas.scores import Reveal, Why
from dixit_schemas.views import View

_IDEAS_WEIGHED = 6
_MOODS = ("A quiet", "The last", "A borrowed", "An unlikely", "The first", "A forgotten", "My own")
_MATTERS = ("journey", "secret", "promise", "morning", "mistake", "victory", "wish", "goodbye")


def tell(view: View, reading: Reading, told: Container[str], chance: Random) -> Move:
    """`told` holds the gist of every clue given in this game."""
    if not view.choices:
        return _theme(view, reading, told, chance)
    ideas = _ideas([reading.cards[card] for card in view.choices], told)
    if ideas:
        # The fewer the voters, the sooner all of them find the card.
        aim = min(0.4, 0.1 * (len(view.players) - 2))
        card, clue = min(
            chance.sample(ideas, min(len(ideas), _IDEAS_WEIGHED)),
            key=lambda idea: abs(reading.clarity(idea[0].id, idea[1]) - aim),
        )
        return GiveClue(view.round, card.id, clue, card.caption[:TEXT_CHARACTERS] or None)
    clue = next(clue for clue in _vague_clues(chance) if gist(clue) not in told)
    return GiveClue(view.round, chance.choice(view.choices), clue)


def _theme(view: View, reading: Reading, told: Container[str], chance: Random) -> GiveTheme:
    """A clue for no card in particular: a theme that some card of the deck has."""
    cards = chance.sample(list(reading.cards.values()), _IDEAS_WEIGHED)
    themes = [theme for card in cards for theme in card.themes if _can_be_said(theme)]
    chance.shuffle(themes)
    fresh = (clue for clue in chain(themes, _vague_clues(chance)) if gist(clue) not in told)
    return GiveTheme(view.round, next(fresh))


def split_the_table(reveal: Reveal) -> bool:
    """Whether some found the storyteller's card, but not all."""
    return any(award.reason == Why.GOOD_CLUE for award in reveal.awards)


def _ideas(hand: Sequence[Card], told: Container[str]) -> list[tuple[Card, str]]:
    """The best kind of clue that this hand has left."""
    for kind in (_oblique, _written, _captioned):
        if ideas := [
            (card, clue)
            for card in hand
            for clue in kind(card)
            if _can_be_said(clue) and gist(clue) not in told
        ]:
            return ideas
    return []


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


def _vague_clues(chance: Random) -> Iterator[str]:
    clues = [" ".join(words) for words in product(_MOODS, _MATTERS)]
    chance.shuffle(clues)
    yield from clues
    for part in count(2):
        yield from (f"{clue}, part {part}" for clue in clues)
