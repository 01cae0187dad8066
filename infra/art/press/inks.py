"""The inks on the shelf. A card takes a few."""

from PIL import ImageColor

INKS = {
    "white": "#fbf3dd",
    "cream": "#f2dfb2",
    "sand": "#e2bb7c",
    "yellow": "#fbd350",
    "gold": "#eda72c",
    "orange": "#ee7a2e",
    "red": "#d63a2a",
    "wine": "#8c2238",
    "coral": "#f0785e",
    "pink": "#f2a5a0",
    "skin": "#f5c79e",
    "tan": "#c4824e",
    "rust": "#ac4c28",
    "brown": "#69402c",
    "lime": "#bcc54e",
    "moss": "#728f3a",
    "green": "#2f7a50",
    "pine": "#174842",
    "mint": "#a5d4b8",
    "teal": "#1c8688",
    "aqua": "#62bcbc",
    "sky": "#a6cddd",
    "blue": "#2c68ac",
    "navy": "#1c3060",
    "lilac": "#a992c4",
    "violet": "#5c468e",
    "plum": "#4c2450",
    "grey": "#a3a5a2",
    "slate": "#52647a",
    "key": "#1d1826",
}


def mixed(one: str, other: str, share: float) -> str:
    pairs = zip(ImageColor.getrgb(one), ImageColor.getrgb(other), strict=True)
    return "#" + "".join(f"{round(a + (b - a) * share):02x}" for a, b in pairs)


def ink(name: str) -> str:
    """Each `+` after the name thins the ink, and each `-` deepens it."""
    if name.endswith("+"):
        return mixed(ink(name[:-1]), INKS["white"], 0.22)
    if name.endswith("-"):
        return mixed(ink(name[:-1]), "#2a1230", 0.22)
    return INKS[name]
