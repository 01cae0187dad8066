"""Render the built-in deck from its sources: `make cards`.

Each card is `cards/NAME.svg`, the scene, and `cards/NAME.toml`, its words.
`render.py NAME...` renders only those cards.
`render.py --preview SHEET.png NAME...` draws some cards side by side and changes nothing.
"""

import argparse
import io
import json
import os
import subprocess
import tomllib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from PIL import Image

HERE = Path(__file__).resolve().parent
SOURCES = HERE / "cards"
DECK = HERE.parents[1] / "services" / "dixit_deck" / "builtin"
CONTACT_SHEET = HERE.parents[1] / "docs" / "images" / "deck.webp"
SIZE = (480, 720)
MOST_BYTES = 44_000

# Laid over every scene, so that the deck looks printed on one paper.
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


def paint(name: str) -> Image.Image:
    scene, _, _ = (SOURCES / f"{name}.svg").read_text(encoding="utf-8").rpartition("</svg>")
    png = subprocess.run(
        ["rsvg-convert", "--width", str(SIZE[0]), "--height", str(SIZE[1])],
        input=f"{scene}{FINISH}</svg>".encode(),
        stdout=subprocess.PIPE,
        check=True,
    ).stdout
    return Image.open(io.BytesIO(png)).convert("RGB")


def as_webp(picture: Image.Image) -> bytes:
    for quality in range(88, 30, -4):
        packed = io.BytesIO()
        picture.save(packed, "WEBP", quality=quality, method=6)
        if packed.tell() <= MOST_BYTES:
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


def build(redraw: list[str]) -> None:
    def render(name: str) -> None:
        (DECK / f"{name}.webp").write_bytes(as_webp(paint(name)))

    names = sorted(source.stem for source in SOURCES.glob("*.svg"))
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(render, redraw or names))
    for old in DECK.glob("*.webp"):
        if old.stem not in names:
            old.unlink()
    pictures: list[Image.Image] = [Image.open(DECK / f"{name}.webp") for name in names]
    words = {n: tomllib.loads((SOURCES / f"{n}.toml").read_text(encoding="utf-8")) for n in names}
    text = json.dumps(words, indent=1, ensure_ascii=False)
    (DECK / "words.json").write_text(text + "\n", encoding="utf-8")
    CONTACT_SHEET.parent.mkdir(parents=True, exist_ok=True)
    sheet(pictures, columns=12, width=160).save(CONTACT_SHEET, quality=82)
    print(f"Rendered {len(redraw or names)} of {len(names)} cards.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--preview", type=Path, metavar="SHEET.png")
    parser.add_argument("names", nargs="*")
    asked = parser.parse_args()
    if asked.preview:
        pictures = [paint(name) for name in asked.names]
        width = SIZE[0] if len(pictures) <= 3 else 280
        sheet(pictures, min(len(pictures), 5), width).save(asked.preview)
    else:
        build(asked.names)


if __name__ == "__main__":
    main()
