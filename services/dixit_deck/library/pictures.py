"""From a photograph or a scan to a card: upright, two by three, sRGB, and with no metadata."""

from contextlib import suppress
from io import BytesIO

from PIL import Image, ImageCms, ImageEnhance, ImageFilter, ImageOps

from dixit_deck.library.errors import DeckError

SIZE = (640, 960)
MOST_MEGAPIXELS = 50

_TOO_MANY_PIXELS = f"It is over the limit of {MOST_MEGAPIXELS} megapixels."
# A phone's upright three by four loses a ninth of its width, which nobody misses.
_LEAST_KEPT = 0.84


def as_card(original: bytes, crop: bool = False) -> bytes:
    """WebP. A picture of another shape is shown whole, unless `crop` makes it fill the card."""
    try:
        picture = _open(original)
    except DeckError:
        raise
    except Image.DecompressionBombError as error:
        raise DeckError(_TOO_MANY_PIXELS) from error
    # Pillow has no one error for a damaged file: it fails wherever the damage is.
    except Exception as error:
        raise DeckError("It is damaged, or is not a JPEG, PNG or WebP picture.") from error
    card = _framed(picture, crop)
    card.info.clear()
    packed = BytesIO()
    card.save(packed, "WEBP", quality=80, method=3)
    return packed.getvalue()


def _open(original: bytes) -> Image.Image:
    picture = Image.open(BytesIO(original), formats=("JPEG", "PNG", "WEBP"))
    if picture.width * picture.height > MOST_MEGAPIXELS * 10**6:
        raise DeckError(_TOO_MANY_PIXELS)
    picture.draft(None, (max(SIZE), max(SIZE)))
    picture.load()
    ImageOps.exif_transpose(picture, in_place=True)
    return _in_srgb(picture)


def _in_srgb(picture: Image.Image) -> Image.Image:
    profile = picture.info.get("icc_profile")
    if picture.mode.startswith("I"):
        # Converting a scanner's 16-bit grey would clip it to white.
        picture = picture.point(lambda level: level / 257).convert("L")
    if picture.has_transparency_data:
        paper = Image.new("RGBA", picture.size, "white")
        picture = Image.alpha_composite(paper, picture.convert("RGBA")).convert("RGB")
    if profile:
        # A profile that does not suit its picture is no reason to lose the picture.
        with suppress(ImageCms.PyCMSError):
            srgb = ImageCms.createProfile("sRGB")
            picture = (
                ImageCms.profileToProfile(picture, BytesIO(profile), srgb, outputMode="RGB")
                or picture
            )
    return picture.convert("RGB")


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
