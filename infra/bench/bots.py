"""How well bots find cards and give clues: python infra/bench/bots.py [--tuning]

It uses the bots' own models, and no bus. The columns that see need `make vision`.
docs/benchmarks.md explains the tables.
"""

import sys
import tomllib
from functools import cache
from pathlib import Path
from random import Random
from statistics import fmean, stdev

from rich.console import Console
from rich.table import Table as Figures

sys.path.insert(0, str(Path(__file__).parents[2]))

from dixit_bots import loading, settings
from dixit_bots.choosing import rank, voting_care
from dixit_bots.phrasebook import in_english
from dixit_bots.reading import Reading
from dixit_bots.sight import Sight
from dixit_bots.words import gist, phrases, stems
from dixit_deck.library.packing import built_in
from dixit_schemas.decks import Card
from tests.bots.tables import by_words, cards_by_name, play_out, seat_bots, senses_of, share_split

TABLES_A_CLUE = 100
GAMES = 20
SEATINGS = [(3, "modern", "en"), (5, "classic", "en"), (8, "modern", "en"), (5, "classic", "fr")]
TRANSLATED = {"fr": "French", "de": "German", "es": "Spanish"}


def read(name):
    return tomllib.loads(Path(__file__).with_name(name).read_text())


def oblique_clues(cards, part):
    """Sets of clues that are not a card's own, each under its label and language."""
    apart, wordless = [], []
    for name, parts in read("oblique_clues.toml").items():
        card = cards[name]
        words = stems(" ".join([card.caption, *card.themes, *card.clues]))
        own = [(card.id, clue) for clue in parts[part] if gist(clue) not in phrases(card)]
        apart += own
        wordless += [pair for pair in own if words.isdisjoint(stems(pair[1]))]
    sets = {("English", "en"): apart, ("… sharing no word", "en"): wordless}
    if part == "reported":
        translated = read("oblique_clues_translated.toml")
        for place, (tag, label) in enumerate(TRANSLATED.items()):
            sets[label, tag] = [(card, translated[clue][place]) for card, clue in apart]
    return sets


def found(reading, clues, language, loose=False):
    """The share of votes that are right, among decoys chosen from four hands of six."""
    chance, shares = Random(1), []
    for card, clue in clues:
        heard = in_english(clue, language)
        care = 1 if loose else voting_care(heard)
        fits = [reading.fit(heard, list(reading.cards), familiar) for familiar in (False, True)]
        others = [other for other in reading.cards if other != card]
        right = 0
        for table in range(TABLES_A_CLUE):
            fit, dealt = fits[table % 2], chance.sample(others, 4 * 6)
            decoys = [rank({c: fit[c] for c in dealt[seat::4]}, chance)[0] for seat in range(4)]
            right += rank({c: fit[c] for c in (card, *decoys)}, chance, care)[0] == card
        shares.append(right / TABLES_A_CLUE)
    return f"{fmean(shares):.1%} ± {196 * stdev(shares) / len(shares) ** 0.5:.0f}"


def rounds(reading, players, preset, language):
    chance, reveals = Random(1), []
    for seed in range(GAMES):
        table = seat_bots(reading, players, seed, preset=preset)
        reveals += play_out(table, reading, chance, language)
    return f"{share_split(reveals):.0%} of {len(reveals):,}"


def remembering(student):
    """So that a second run need not work the clues out again."""
    student.hear = cache(lambda clue: student.read([clue])[0])
    return student


def sight_of(student, cards):
    sight, pictures = Sight(student), built_in().pictures
    for card in cards:
        if not sight.recall(card):
            sight.look(card, pictures[card.id])
    return sight


def readings_of(cards):
    readings = {"No model": by_words(cards)}
    if source := settings.model_source():
        senses = senses_of(remembering(loading.reader(source)), cards)
        readings["Words"] = Reading(cards, *senses)
        if source := settings.vision_source():
            seer, bare = remembering(loading.seer(source)), [Card(card.id) for card in cards]
            readings["Both"] = Reading(cards, *senses, sight=sight_of(seer, cards))
            readings["Pictures alone"] = Reading(bare, sight=sight_of(seer, bare))
    return readings


def main():
    part = "tuning" if "--tuning" in sys.argv else "reported"
    named, console = cards_by_name(), Console()
    readings = readings_of(sorted(named.values(), key=lambda card: card.id))

    finding = Figures("Clues", "Count", *readings, title=f"Found among five ({part})")
    sets = oblique_clues(named, part)
    for (label, language), clues in sets.items():
        shares = (found(reading, clues, language) for reading in readings.values())
        finding.add_row(label, str(len(clues)), *shares)
    english = sets["English", "en"]
    loose = (found(reading, english, "en", loose=True) for reading in readings.values())
    finding.add_row("English, loose votes", str(len(english)), *loose)
    console.print(finding)

    # Its picture model would have to hear every written clue.
    readings.pop("Both", None)
    telling = Figures("Table", *readings, title="Rounds in which some, not all, found it")
    for seating in SEATINGS:
        shares = (rounds(reading, *seating) for reading in readings.values())
        telling.add_row(", ".join(map(str, seating)), *shares)
    console.print(telling)


if __name__ == "__main__":
    main()
