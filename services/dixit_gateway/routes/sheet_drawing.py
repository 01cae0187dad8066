"""Cards laid out on a table, each with its number."""

from collections.abc import Sequence
from functools import cache
from io import BytesIO

from PIL import Image, ImageDraw, ImageFilter, ImageFont, ImageOps

_CARD = (360, 540)
_GAP = 32
_MARGIN = 40
_DISC = 76
# The disc hangs under its card, so that it hides next to nothing of the picture.
_OVERHANG = 56
_NIGHT, _DUSK, _PAPER, _GOLD = "#171226", "#342a52", "#f7efdd", "#d9a845"
# Pillow draws shapes with hard edges, so they are drawn large and then reduced.
_FINE = 3


def draw_sheet(cards: Sequence[tuple[int, bytes]]) -> bytes:
    """JPEG, which every forum and chat shows."""
    rows = 1 if len(cards) <= 3 else 2 if len(cards) <= 8 else 3
    columns = -(-len(cards) // rows)
    across, down = _CARD[0] + _GAP, _CARD[1] + _OVERHANG + _GAP
    size = (columns * across - _GAP + 2 * _MARGIN, rows * down - _GAP + 2 * _MARGIN)
    glow = ImageOps.colorize(Image.radial_gradient("L"), _DUSK, _NIGHT)
    sheet = glow.resize(size, Image.Resampling.BILINEAR)
    top = _MARGIN
    for row in range(rows):
        # Rounding up puts the longer rows first, and leaves no card alone in the last.
        count = -(-len(cards) // (rows - row))
        left = _MARGIN + (columns - count) * across // 2
        for number, picture in cards[:count]:
            _lay(sheet, left, top, number, picture)
            left += across
        cards, top = cards[count:], top + down
    packed = BytesIO()
    sheet.save(packed, "JPEG", quality=86)
    return packed.getvalue()


def _lay(sheet: Image.Image, left: int, top: int, number: int, picture: bytes) -> None:
    face = ImageOps.fit(Image.open(BytesIO(picture), formats=("WEBP",)).convert("RGB"), _CARD)
    sheet.paste("black", (left - _GAP, top - _GAP + 8), _shadow())
    sheet.paste(_PAPER, (left - 4, top - 4), _rounded(_CARD[0] + 8, _CARD[1] + 8, 22))
    sheet.paste(face, (left, top), _rounded(*_CARD, 18))
    disc = _disc(number)
    sheet.paste(disc, (left + (_CARD[0] - _DISC) // 2, top + _CARD[1] + _OVERHANG - _DISC), disc)


@cache
def _rounded(width: int, height: int, radius: int) -> Image.Image:
    mask = Image.new("L", (width * _FINE, height * _FINE))
    ImageDraw.Draw(mask).rounded_rectangle((0, 0, *mask.size), radius * _FINE, fill=255)
    return mask.reduce(_FINE)


@cache
def _shadow() -> Image.Image:
    shape = _rounded(*_CARD, 18).point(lambda level: level * 0.7)
    return ImageOps.expand(shape, _GAP).filter(ImageFilter.GaussianBlur(11))


def _disc(number: int) -> Image.Image:
    side = _DISC * _FINE
    disc = Image.new("RGBA", (side, side))
    pen = ImageDraw.Draw(disc)
    pen.ellipse((0, 0, side - 1, side - 1), _PAPER, _GOLD, 4 * _FINE)
    font = ImageFont.load_default(side * min(0.56, 1.2 / len(str(number))))
    pen.text((side / 2, side / 2), str(number), _NIGHT, font, "mm", stroke_width=_FINE)
    return disc.reduce(_FINE)
