"""Cards laid out on a table, each with its number."""

import cmath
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
_NIGHT, _DUSK, _PAPER, _GOLD, _RED = "#171226", "#342a52", "#f7efdd", "#d9a845", "#e0453a"
_FRAME = 12
_COUNTER = 52
# Pillow draws shapes with hard edges, so they are drawn large and then reduced.
_FINE = 3


def draw_sheet(
    cards: Sequence[tuple[int, bytes]],
    votes: Sequence[int] = (),
    told: int | None = None,
    red: int | None = None,
) -> bytes:
    """JPEG, which every forum and chat shows. `told` and `red` are the numbers of marked cards."""
    counters = dict(zip((number for number, _ in cards), votes, strict=False))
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
            mark = _RED if number == red else _GOLD if number == told else None
            _lay(sheet, left, top, number, picture, mark)
            _count(sheet, left, top, counters.get(number, 0))
            left += across
        cards, top = cards[count:], top + down
    packed = BytesIO()
    sheet.save(packed, "JPEG", quality=86)
    return packed.getvalue()


def _lay(
    sheet: Image.Image, left: int, top: int, number: int, picture: bytes, mark: str | None
) -> None:
    face = ImageOps.fit(Image.open(BytesIO(picture), formats=("WEBP",)).convert("RGB"), _CARD)
    sheet.paste("black", (left - _GAP, top - _GAP + 8), _shadow())
    edge = _FRAME if mark else 4
    frame = _rounded(_CARD[0] + 2 * edge, _CARD[1] + 2 * edge, 18 + edge)
    sheet.paste(mark or _PAPER, (left - edge, top - edge), frame)
    sheet.paste(face, (left, top), _rounded(*_CARD, 18))
    if mark:
        seal = _seal(mark)
        sheet.paste(seal, (left + _CARD[0] - _DISC + _FRAME, top - _FRAME), seal)
    disc = _disc(number)
    sheet.paste(disc, (left + (_CARD[0] - _DISC) // 2, top + _CARD[1] + _OVERHANG - _DISC), disc)


def _count(sheet: Image.Image, left: int, top: int, votes: int) -> None:
    """A counter for each vote, in rows of six from the card's foot."""
    counter, step = _counter(), _COUNTER + 4
    for vote in range(votes):
        row, place = divmod(vote, 6)
        start = left + (_CARD[0] - min(votes - 6 * row, 6) * step + 4) // 2
        sheet.paste(counter, (start + place * step, top + _CARD[1] - 84 - row * step), counter)


@cache
def _counter() -> Image.Image:
    """A little figure, since each stands for a voter."""
    side = _COUNTER * _FINE
    counter = Image.new("RGBA", (side, side))
    pen = ImageDraw.Draw(counter)
    pen.ellipse((0, 0, side - 1, side - 1), _NIGHT, _PAPER, 3 * _FINE)
    pen.ellipse([side * part for part in (0.37, 0.2, 0.63, 0.46)], _PAPER)
    pen.pieslice([side * part for part in (0.26, 0.5, 0.74, 1.02)], 180, 360, _PAPER)
    return counter.reduce(_FINE)


@cache
def _seal(colour: str) -> Image.Image:
    """A star or a cross, for those who cannot tell gold from red."""
    side = _DISC * _FINE
    seal = Image.new("RGBA", (side, side))
    pen = ImageDraw.Draw(seal)
    pen.ellipse((0, 0, side - 1, side - 1), colour)
    if colour == _RED:
        for line in ((0.3, 0.3, 0.7, 0.7), (0.3, 0.7, 0.7, 0.3)):
            pen.line([side * part for part in line], _PAPER, 9 * _FINE)
    else:
        rays = (cmath.rect(side * (0.36, 0.15)[n % 2], (n / 5 - 0.5) * cmath.pi) for n in range(10))
        pen.polygon([(side / 2 + ray.real, side / 2 + ray.imag) for ray in rays], _NIGHT)
    return seal.reduce(_FINE)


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
