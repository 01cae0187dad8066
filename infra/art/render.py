"""Render the built-in decks from their sources: `make cards`.

A card is a drawing and `NAME.toml`, its words: `cards/NAME.svg` in the first deck, and
`woodcuts/NAME.cut` in the second.
`python -m infra.art.render NAME...` renders only those cards.
With `--preview SHEET.png`, it draws them side by side and changes nothing.
"""

import argparse
import io
import json
import os
import subprocess
import tomllib
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from PIL import Image

from infra.art.press.printing import woodcut

HERE = Path(__file__).resolve().parent
PACKAGE = HERE.parents[1] / "services" / "dixit_deck"
IMAGES = HERE.parents[1] / "docs" / "images"
SIZE = (480, 720)

# Laid over every scene, so that the first deck looks printed on one paper.
FINISH = """
<filter id="finish-tooth" x="0" y="0" width="1" height="1" color-interpolation-filters="sRGB">
  <feTurbulence type="fractalNoise" baseFrequency=".6" numOctaves="2" seed="4"/>
  <feColorMatrix values="2 0 0 0 -.5  2 0 0 0 -.5  2 0 0 0 -.5  0 0 0 0 1"/>
</filter>
<filter id="finish-mottle" x="0" y="0" width="1" height="1" color-interpolation-filters="sRGB">
  <feTurbulence type="fractalNoise" baseFrequency=".012 .02" numOctaves="4" seed="11"/>
  <feColorMatrix values="1.8 0 0 0 -.4  1.8 0 0 0 -.4  1.8 0 0 0 -.4  0 0 0 0 1"/>
</filter>
<radialGradient id="finish-edge" r=".78">
  <stop offset=".62" stop-color="#1a1426" stop-opacity="0"/>
  <stop offset="1" stop-color="#1a1426" stop-opacity=".34"/>
</radialGradient>
<rect width="400" height="600" filter="url(#finish-mottle)" opacity=".3"
      style="mix-blend-mode:soft-light"/>
<rect width="400" height="600" filter="url(#finish-tooth)" opacity=".24"
      style="mix-blend-mode:soft-light"/>
<rect width="400" height="600" fill="url(#finish-edge)"/>
"""


def finished(name: str, drawing: str) -> str:
    scene, _, _ = drawing.rpartition("</svg>")
    return f"{scene}{FINISH}</svg>"


@dataclass(frozen=True)
class Deck:
    sources: Path
    suffix: str
    as_svg: Callable[[str, str], str]
    most_bytes: int
    folder: Path
    contact_sheet: Path

    def names(self) -> list[str]:
        return sorted(source.stem for source in self.sources.glob(f"*{self.suffix}"))

    def read(self, name: str, suffix: str) -> str:
        return (self.sources / f"{name}{suffix}").read_text(encoding="utf-8")


DECKS = (
    Deck(HERE / "cards", ".svg", finished, 44_000, PACKAGE / "builtin", IMAGES / "deck.webp"),
    Deck(
        HERE / "woodcuts", ".cut", woodcut, 80_000, PACKAGE / "woodcuts", IMAGES / "woodcuts.webp"
    ),
)


def paint(deck: Deck, name: str) -> Image.Image:
    png = subprocess.run(
        ["rsvg-convert", "--width", str(SIZE[0]), "--height", str(SIZE[1])],
        input=deck.as_svg(name, deck.read(name, deck.suffix)).encode(),
        stdout=subprocess.PIPE,
        check=True,
    ).stdout
    return Image.open(io.BytesIO(png)).convert("RGB")


def as_webp(picture: Image.Image, most_bytes: int) -> bytes:
    for quality in range(88, 30, -4):
        packed = io.BytesIO()
        picture.save(packed, "WEBP", quality=quality, method=6)
        if packed.tell() <= most_bytes:
            break
    return packed.getvalue()


def sheet(pictures: list[Image.Image], columns: int, width: int) -> Image.Image:
    gap, height = 8, width * 3 // 2
    rows = -(-len(pictures) // columns)
    page = Image.new("RGB", (columns * (width + gap) + gap, rows * (height + gap) + gap), "#1a1426")
    for place, picture in enumerate(pictures):
        row, column = divmod(place, columns)
        corner = (gap + column * (width + gap), gap + row * (height + gap))
        page.paste(picture.resize((width, height), Image.Resampling.LANCZOS), corner)
    return page


def build(deck: Deck, redraw: list[str]) -> None:
    def render(name: str) -> None:
        (deck.folder / f"{name}.webp").write_bytes(as_webp(paint(deck, name), deck.most_bytes))

    names = deck.names()
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(render, redraw))
    for old in deck.folder.glob("*.webp"):
        if old.stem not in names:
            old.unlink()
    pictures: list[Image.Image] = [Image.open(deck.folder / f"{name}.webp") for name in names]
    words = {name: tomllib.loads(deck.read(name, ".toml")) for name in names}
    text = json.dumps(words, indent=1, ensure_ascii=False)
    (deck.folder / "words.json").write_text(text + "\n", encoding="utf-8")
    sheet(pictures, columns=12, width=160).save(deck.contact_sheet, quality=82)
    print(f"Rendered {len(redraw)} of {len(names)} cards in {deck.sources.name}/.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--preview", type=Path, metavar="SHEET.png")
    parser.add_argument("names", nargs="*")
    asked = parser.parse_args()
    deck_of = {name: deck for deck in DECKS for name in deck.names()}
    if unknown := [name for name in asked.names if name not in deck_of]:
        parser.error(f"no card is called {', '.join(unknown)}")
    names = asked.names or list(deck_of)
    if asked.preview:
        pictures = [paint(deck_of[name], name) for name in names]
        width = SIZE[0] if len(pictures) <= 3 else 280
        sheet(pictures, min(len(pictures), 5), width).save(asked.preview)
        return
    for deck in DECKS:
        if redraw := [name for name in names if deck_of[name] is deck]:
            build(deck, redraw)


if __name__ == "__main__":
    main()
