"""From a photograph or a scan to a card: upright, two by three, sRGB, and with no metadata."""

from io import BytesIO
from typing import IO

from PIL import Image, ImageEnhance, ImageFilter, ImageOps

from dixit_deck.library.decoding import decode

SIZE = (640, 960)

# A phone's upright three by four loses a ninth of its width, which nobody misses.
_LEAST_KEPT = 0.84


def as_card(original: IO[bytes], crop: bool = False) -> tuple[bytes, int]:
    """WebP, and how many pages the file has, of which this is one.

    A picture of another shape is shown whole, unless `crop` makes it fill the card.
    """
    picture, pages = decode(original, max(SIZE))
    return card_from(picture, crop), pages


def card_from(picture: Image.Image, crop: bool = False) -> bytes:
    return _encoded(_framed(picture, crop), quality=80, method=3)


def source_from(picture: Image.Image) -> bytes:
    """The whole picture, just large enough to make a card whichever way it is turned."""
    small = picture.copy()
    small.thumbnail((max(SIZE), max(SIZE)), Image.Resampling.LANCZOS)
    return _encoded(small, quality=88, method=0)


def _encoded(picture: Image.Image, quality: int, method: int) -> bytes:
    picture.info.clear()
    packed = BytesIO()
    picture.save(packed, "WEBP", quality=quality, method=method)
    return packed.getvalue()


def _framed(picture: Image.Image, crop: bool) -> Image.Image:
    across, down = SIZE[0] / picture.width, SIZE[1] / picture.height
    scale = min(across, down)
    if crop or scale / max(across, down) >= _LEAST_KEPT:
        return ImageOps.fit(picture, SIZE, Image.Resampling.LANCZOS)
    size = max(round(picture.width * scale), 1), max(round(picture.height * scale), 1)
    whole = picture.resize(size, Image.Resampling.LANCZOS)
    haze = ImageOps.fit(whole, (SIZE[0] // 8, SIZE[1] // 8)).filter(ImageFilter.GaussianBlur(6))
    card = ImageEnhance.Brightness(haze).enhance(0.55).resize(SIZE, Image.Resampling.BILINEAR)
    card.paste(whole, ((SIZE[0] - whole.width) // 2, (SIZE[1] - whole.height) // 2))
    return card
