"""A picture file as a small, upright sRGB image, in bounded memory."""

import math
import threading
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from io import BytesIO
from typing import IO

from pi_heif import register_heif_opener
from PIL import ExifTags, Image, ImageStat, PngImagePlugin
from PIL.JpegImagePlugin import JpegImageFile

from dixit_deck.library import large_webp
from dixit_deck.library.colours import colour_space_of, flattened, in_srgb
from dixit_deck.library.errors import DeckError

# The largest of the sizes that phones call 200 and 64 megapixels.
_MOST_IN_JPEG, _MOST_IN_OTHERS = 16_384 * 12_288, 9_280 * 6_944
_TOO_MANY_PIXELS = "It is over the limit of 200 megapixels for JPEG, or 64 for other formats."
# What each format's decoder holds at its peak. MPO is a phone's JPEG with a second picture in it.
_BYTES_A_PIXEL = {
    **dict.fromkeys(("JPEG", "MPO", "PNG", "GIF", "BMP", "PPM"), 5),
    **dict.fromkeys(("TIFF", "HEIF"), 8),
    "AVIF": 10,
    **dict.fromkeys(("WEBP", "JPEG2000"), 20),
}
_FORMATS = [format for format in _BYTES_A_PIXEL if format != "MPO"]
_MEMORY, _MOST_FOR_ONE = 300 * 2**20, 500 * 2**20
_REDUCED_FROM, _REDUCED_TO = 13_000_000, 4_000_000
_MOST_FRAMES, _MOST_FRAME_PIXELS = 200, 200_000_000
_TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}

register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)
Image.MAX_IMAGE_PIXELS = _MOST_IN_JPEG
# malloc would keep Pillow's usual 16 MB blocks for the thread that freed them.
Image.core.set_block_size(256 * 2**20)  # type: ignore[attr-defined]
# An editor's history or a scanner's profile can pass Pillow's 1 MB.
PngImagePlugin.MAX_TEXT_CHUNK = PngImagePlugin.MAX_TEXT_MEMORY


class _Memory:
    """Threads wait until their pictures fit. One that never would is decoded alone."""

    def __init__(self) -> None:
        self._free = _MEMORY
        self._freed = threading.Condition()

    @contextmanager
    def taken(self, size: int) -> Iterator[None]:
        size = min(size, _MEMORY)
        with self._freed:
            self._freed.wait_for(lambda: self._free >= size)
            self._free -= size
        try:
            yield
        finally:
            with self._freed:
                self._free += size
                self._freed.notify_all()


_memory = _Memory()


def decode(file: IO[bytes], least: int) -> tuple[Image.Image, int]:
    """The picture, of which a JPEG's sides keep at least so many pixels, and its file's pages."""
    try:
        try:
            return _decode(file, least)
        except (OSError, SyntaxError, ValueError):
            return _decode_as_browsers_do(file, least)
    except DeckError:
        raise
    except Image.DecompressionBombError as error:
        raise DeckError(_TOO_MANY_PIXELS, "too_large") from error
    # Pillow has no one error for a damaged file: it fails wherever the damage is.
    except Exception as error:
        raise DeckError("It is damaged, or is not the picture that its name says.") from error


def _decode(file: IO[bytes], least: int) -> tuple[Image.Image, int]:
    picture: Image.Image = Image.open(file, formats=_FORMATS)
    pixels = picture.width * picture.height
    if pixels > (_MOST_IN_JPEG if picture.format in ("JPEG", "MPO") else _MOST_IN_OTHERS):
        raise DeckError(_TOO_MANY_PIXELS, "too_large")
    size = _progressive_bytes(picture)
    picture.draft(None, (least, least))
    pixels = picture.width * picture.height
    if by_libwebp := pixels > _REDUCED_FROM and large_webp.can_decode(picture):
        size += large_webp.bytes_needed(picture, file)
    else:
        size += pixels * _BYTES_A_PIXEL[picture.format or ""]
    if size > _MOST_FOR_ONE:
        cure = "Save it as a plain JPEG, or at half the size."
        raise DeckError(f"It needs too much memory. {cure}", "too_large")
    with _memory.taken(size + min(pixels, _REDUCED_FROM) * 8):
        pages = getattr(picture, "n_frames", 1) if picture.format in ("TIFF", "HEIF") else 1
        if picture.format in ("GIF", "PNG", "WEBP", "AVIF"):
            _seek_picture(picture)
        if by_libwebp:
            picture = large_webp.decode(picture, file)
        picture.load()
        space, turn = colour_space_of(picture), _turn(picture)
        small = _reduced(picture) if pixels > _REDUCED_FROM else flattened(picture)
        small = in_srgb(small if turn is None else small.transpose(turn), space)
        # Its decoder's buffers go with it, before the next picture is let in.
        del picture
    return small, pages


def _progressive_bytes(picture: Image.Image) -> int:
    """libjpeg holds every sample of a progressive picture, at whatever size it is decoded."""
    if not (isinstance(picture, JpegImageFile) and picture.info.get("progressive")):
        return 0
    samples = [across * down for _, across, down, _ in picture.layer]
    return 2 * picture.width * picture.height * sum(samples) // max(samples)


def _turn(picture: Image.Image) -> Image.Transpose | None:
    # `exif_transpose` writes every tag back, and fails on any that is odd.
    with suppress(Exception):
        return _TURNS[picture.getexif()[ExifTags.Base.Orientation]]
    return None


def _seek_picture(animation: Image.Image) -> None:
    """Stays at the first frame, unless the picture only fades in later."""
    affordable = _MOST_FRAME_PIXELS // (animation.width * animation.height)
    frames = min(getattr(animation, "n_frames", 1), affordable, _MOST_FRAMES)
    if frames < 2:
        return
    details = []
    for frame in range(frames):
        animation.seek(frame)
        sample = flattened(animation.resize((64, 64), Image.Resampling.NEAREST))
        details.append(sum(ImageStat.Stat(sample.convert("RGB")).stddev))
    best = max(reversed(range(frames)), key=details.__getitem__)
    animation.seek(0 if details[0] > details[best] / 2 else best)


def _reduced(picture: Image.Image) -> Image.Image:
    """Strip by strip, since every other step would copy the whole."""
    factor = math.ceil(math.sqrt(picture.width * picture.height / _REDUCED_TO))
    size = math.ceil(picture.width / factor), math.ceil(picture.height / factor)
    small = Image.new(flattened(picture.crop((0, 0, 1, 1))).mode, size)
    for top in range(0, picture.height, 64 * factor):
        strip = picture.crop((0, top, picture.width, min(top + 64 * factor, picture.height)))
        small.paste(flattened(strip).reduce(factor), (0, top // factor))
    return small


def _decode_as_browsers_do(file: IO[bytes], least: int) -> tuple[Image.Image, int]:
    """They forgive a JPEG without its end mark, and a PNG with damaged metadata."""
    file.seek(0)
    start = file.read(8)
    if start.startswith(b"\xff\xd8"):
        data = start + file.read()
        one, other = (
            _decode(BytesIO(data + filler * 64 + b"\xff\xd9"), least) for filler in (b"\0", b"\xa5")
        )
        # If what follows the file's end makes a difference, some of the picture is missing.
        if one[0].tobytes() == other[0].tobytes():
            return one
    elif start.startswith(b"\x89PNG"):
        sound = BytesIO()
        sound.write(start)
        while head := file.read(8):
            kind, body, checksum = head[4:], file.read(int.from_bytes(head[:4])), file.read(4)
            is_sound = zlib.crc32(body, zlib.crc32(kind)) == int.from_bytes(checksum)
            if kind[:1].isupper() or (is_sound and kind in (b"tRNS", b"iCCP", b"eXIf")):
                sound.writelines((head, body, checksum))
        return _decode(sound, least)
    raise ValueError("no browser would show it whole")
