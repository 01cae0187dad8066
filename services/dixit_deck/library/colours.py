"""A picture's colours as a screen should show them: opaque, eight bits deep, and in sRGB."""

from contextlib import suppress
from functools import cache
from io import BytesIO

from PIL import ExifTags, Image, ImageCms, ImageFilter

_UNCALIBRATED, _ADOBE_RGB, _DISPLAY_P3 = 0xFFFF, 2, 12
# From linear red, green and blue to those of sRGB.
_MATRICES = {
    _ADOBE_RGB: ((1.3984, -0.3984, 0), (0, 1, 0), (0, -0.0429, 1.0429)),
    _DISPLAY_P3: ((1.2249, -0.2249, 0), (-0.0421, 1.0421, 0), (-0.0196, -0.0786, 1.0982)),
}


def colour_space_of(picture: Image.Image) -> bytes | int | None:
    """Its ICC profile, or the space that a camera or phone names instead of including one."""
    if profile := picture.info.get("icc_profile"):
        return bytes(profile)
    if picture.info.get("nclx_profile", {}).get("color_primaries") == _DISPLAY_P3:
        return _DISPLAY_P3
    # Pillow has no one error for odd EXIF, which is no reason to lose the picture.
    with suppress(Exception):
        exif = picture.getexif()
        space = exif.get_ifd(ExifTags.IFD.Exif).get(ExifTags.Base.ColorSpace)
        if space == _ADOBE_RGB or (
            space == _UNCALIBRATED
            and exif.get_ifd(ExifTags.IFD.Interop).get(ExifTags.Interop.InteropIndex) == "R03"
        ):
            return _ADOBE_RGB
    return None


def flattened(picture: Image.Image) -> Image.Image:
    """Grey, RGB or CMYK. What was transparent is white."""
    if picture.mode.startswith("I"):
        # Converting a scanner's 16-bit grey would clip it to white.
        picture = picture.convert("I").point(lambda level: level / 257).convert("L")
    elif picture.mode == "F":
        picture = picture.point(lambda level: level * 255).convert("L")
    if picture.has_transparency_data:
        paper = Image.new("RGBA", picture.size, "white")
        picture = Image.alpha_composite(paper, picture.convert("RGBA"))
    return picture if picture.mode in ("L", "RGB", "CMYK") else picture.convert("RGB")


def in_srgb(picture: Image.Image, space: bytes | int | None) -> Image.Image:
    if isinstance(space, int):
        return picture.convert("RGB").filter(_table(space))
    if space:
        # A profile that does not suit its picture is no reason to lose the picture.
        with suppress(ImageCms.PyCMSError):
            srgb = ImageCms.createProfile("sRGB")
            picture = (
                ImageCms.profileToProfile(picture, BytesIO(space), srgb, outputMode="RGB")
                or picture
            )
    return picture.convert("RGB")


@cache
def _table(space: int) -> ImageFilter.Color3DLUT:
    def linear(level: float) -> float:
        if space == _ADOBE_RGB:
            return float(level**2.2)
        return level / 12.92 if level <= 0.04045 else float(((level + 0.055) / 1.055) ** 2.4)

    def encoded(light: float) -> float:
        return max(0, 12.92 * light) if light <= 0.0031308 else 1.055 * light ** (1 / 2.4) - 0.055

    def convert(*colour: float) -> tuple[float, ...]:
        red, green, blue = map(linear, colour)
        return tuple(encoded(r * red + g * green + b * blue) for r, g, b in _MATRICES[space])

    return ImageFilter.Color3DLUT.generate(33, convert)
