"""A large WebP, decoded into one buffer. Pillow takes each for an animation, and needs four."""

import ctypes
from ctypes import c_char_p, c_int, c_size_t, c_void_p
from typing import IO

from PIL import Image, _webp

# Pillow's own libwebp, found through the module that links to it. A static build hides it.
_DECODE = getattr(ctypes.CDLL(_webp.__file__), "WebPDecodeRGBAInto", None)
if _DECODE:
    _DECODE.argtypes, _DECODE.restype = (c_char_p, c_size_t, c_void_p, c_size_t, c_int), c_void_p


def can_decode(picture: Image.Image) -> bool:
    return bool(_DECODE) and picture.format == "WEBP" and not getattr(picture, "is_animated", False)


def bytes_needed(picture: Image.Image, file: IO[bytes]) -> int:
    """Pillow and we each hold the file. A lossless picture, or transparency, is unpacked first."""
    file.seek(12)
    each = 4
    while head := file.read(8):
        each = {b"VP8L": 8, b"ALPH": 6}.get(head[:4], each)
        size = int.from_bytes(head[4:], "little")
        file.seek(size + size % 2, 1)
    return each * picture.width * picture.height + 2 * file.seek(0, 2)


def decode(picture: Image.Image, file: IO[bytes]) -> Image.Image:
    file.seek(0)
    data, stride = file.read(), 4 * picture.width
    pixels = ctypes.create_string_buffer(stride * picture.height)
    if not (_DECODE and _DECODE(data, len(data), pixels, len(pixels), stride)):
        raise OSError("libwebp cannot decode it")
    whole = Image.frombuffer("RGBA", picture.size, pixels, "raw", "RGBA", 0, 1)  # type: ignore[arg-type]
    whole.info = picture.info
    return whole
