"""Makes the studies that ship with the built-in decks, working out only what has changed."""

import numpy as np

from dixit_bots import loading, settings
from dixit_bots.meaning import texts_of
from dixit_bots.phrasebook import phrasebook
from dixit_bots.studies import SHIPPED, as_bytes, key_of
from dixit_deck.library.packing import built_ins


def read(student, texts):
    return {key_of(texts): student.read(texts)}


def ship(student, studied):
    studied |= read(student, list(phrasebook("en")))
    path = SHIPPED / f"{student.studies.model}.npz"
    np.savez_compressed(path, **{key: as_bytes(studied[key]) for key in sorted(studied)})
    print(f"{path.name}: {len(studied)} studies")
    return path


def words():
    student, studied = loading.reader(settings.DEFAULT_MODEL), {}
    for pack in built_ins():
        for card in pack.deck.cards:
            studied |= read(student, list(texts_of(card).values()))
    return ship(student, studied)


def pictures():
    student, studied = loading.seer(settings.DEFAULT_VISION_MODEL), {}
    for pack in built_ins():
        for card, webp in pack.pictures.items():
            known = student.studies.get(card)
            studied[card] = student.model.look(webp) if known is None else known
    return ship(student, studied)


if __name__ == "__main__":
    for outdated in {*SHIPPED.glob("*.npz")} - {words(), pictures()}:
        outdated.unlink()
