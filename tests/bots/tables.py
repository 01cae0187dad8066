"""Bots at a table with no bus."""

from importlib.resources import files

from msgspec.structs import replace

from dixit_bots.choosing import choose
from dixit_bots.meaning import Meaning, texts_of
from dixit_bots.reading import Reading
from dixit_bots.telling import split_the_table
from dixit_bots.words import Words, gist
from dixit_deck.library.packing import built_in
from dixit_schemas import commands as c
from dixit_schemas import events, public
from dixit_schemas.ids import content_id
from tests.support.table import OWNER, Table, bot


def cards_by_name():
    cards = {card.id: card for card in built_in().deck.cards}
    pictures = (files("dixit_deck") / "builtin").glob("*.webp")
    return {path.stem: cards[content_id(path.read_bytes())] for path in sorted(pictures)}


def by_words(cards):
    return Reading(cards, Words(cards))


def senses_of(student, cards):
    texts = {card: list(texts_of(card).values()) for card in cards}
    studied = {card: student.read(texts[card]) for card in cards if texts[card]}
    return Words(cards, beside_a_model=True), Meaning(student.hear, studied)


def seat_bots(reading, players, seed=1, **rules):
    table = Table(0, start=False, deck_size=len(reading.cards), seed=seed, **rules)
    table.deck = list(reading.cards)
    for _ in range(players):
        table.do(OWNER, c.AddBot())
    table.do(OWNER, c.StartGame())
    return table


def play_out(table, reading, chance, language="en"):
    """Every round's reveal. A move that the rules refuse fails an assertion."""
    while not table.game.ending:
        told = {gist(event.clue) for event in table.all(events.ClueGiven)}
        for seat in map(bot, table.game.awaited):
            view = replace(table.view(seat), language=language)
            for move in choose(view, reading, told, chance):
                table.do(seat, move)
    return [event.reveal for event in table.public if isinstance(event, public.RoundScored)]


def share_split(reveals):
    return sum(map(split_the_table, reveals)) / len(reveals)
