"""How well bots find cards and give clues: python infra/bench/bots.py [--tuning]

It uses the model that DIXIT_BOT_MODEL names, and no bus. docs/benchmarks.md explains the tables.
"""

import sys
import tomllib
from functools import cache
from pathlib import Path
from random import Random
from statistics import fmean, stdev
from time import process_time

from rich.console import Console
from rich.table import Table as Figures

sys.path.insert(0, str(Path(__file__).parents[2]))

from dixit_bots import settings
from dixit_bots.choosing import rank
from dixit_bots.meaning import Meaning
from dixit_bots.model import Model
from dixit_bots.reading import Reading
from dixit_bots.words import Words, gist, phrases, stems
from tests.bots.tables import cards_by_name, play_out, seat_bots, share_split

TABLES_A_CLUE = 100
GAMES = 100
SEATINGS = [(3, "modern"), (4, "classic"), (5, "classic"), (6, "classic"), (8, "modern")]
SEATINGS += [(12, "odyssey")]


def oblique_clues(cards, part):
    """The clues that are not a card's own, those of them that share no word with it, the rest."""
    written = tomllib.loads(Path(__file__).with_name("oblique_clues.toml").read_text())
    apart, wordless, own = [], [], []
    for name, parts in written.items():
        card = cards[name]
        words = stems(" ".join([card.caption, *card.themes, *card.clues]))
        for clue in parts[part]:
            (own if gist(clue) in phrases(card) else apart).append((card.id, clue))
            if gist(clue) not in phrases(card) and words.isdisjoint(stems(clue)):
                wordless.append((card.id, clue))
    return {
        "Not a card's own": apart,
        "… and sharing no word with it": wordless,
        "Equal to a card's own": own,
    }


def found(reading, clues, hand):
    """The share of votes that are right, when each decoy is chosen from a hand of this size."""
    chance, shares = Random(1), []
    for card, clue in clues:
        fits = [reading.fit(clue, list(reading.cards), familiar) for familiar in (False, True)]
        others = [other for other in reading.cards if other != card]
        right = 0
        for table in range(TABLES_A_CLUE):
            fit, dealt = fits[table % 2], chance.sample(others, 4 * hand)
            decoys = [rank({c: fit[c] for c in dealt[seat::4]}, chance)[0] for seat in range(4)]
            right += rank({c: fit[c] for c in (card, *decoys)}, chance)[0] == card
        shares.append(right / TABLES_A_CLUE)
    return f"{fmean(shares):.0%} ± {196 * stdev(shares) / len(shares) ** 0.5:.0f}"


def rounds(reading, players, preset):
    chance, reveals = Random(1), []
    for seed in range(GAMES):
        reveals += play_out(seat_bots(reading, players, seed, preset=preset), reading, chance)
    return f"{share_split(reveals):.0%} of {len(reveals):,}"


def main():
    part = "tuning" if "--tuning" in sys.argv else "reported"
    named = cards_by_name()
    cards = sorted(named.values(), key=lambda card: card.id)
    readings = {"Words": Reading(cards, Words(cards))}
    console = Console()
    if source := settings.model_source():
        meaning = Meaning(cache(Model(*Model.fetch(source)).embed))
        began = process_time()
        for card in cards:
            meaning.study(card)
        console.print(f"{source} studied the deck in {process_time() - began:.1f} s of CPU time.")
        readings["Model"] = Reading(cards, meaning)

    finding = Figures("Clues", "Count", "Decoys", *readings, title=f"Found among five ({part})")
    for label, clues in oblique_clues(named, part).items():
        for decoys, hand in (("random", 1), ("chosen", 6)):
            shares = (found(reading, clues, hand) for reading in readings.values())
            finding.add_row(label, str(len(clues)), decoys, *shares)
    console.print(finding)

    telling = Figures("Bots", "Rules", *readings, title="Rounds in which some, not all, found it")
    for players, preset in SEATINGS:
        shares = (rounds(reading, players, preset) for reading in readings.values())
        telling.add_row(str(players), preset, *shares)
    console.print(telling)


if __name__ == "__main__":
    main()
