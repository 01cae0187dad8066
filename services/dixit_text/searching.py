"""Text as it is compared in a search: as typed by someone in a hurry, on any keyboard."""

from unicodedata import combining, normalize

from dixit_schemas.names import name_key

# These make another syllable, where an accent only shades a letter.
_JAPANESE_VOICING = "\u3099\u309a"
_KATAKANA = {code: chr(code - 0x60) for code in range(0x30A1, 0x30F7)}
_LATIN = {"ł": "l", "ø": "o", "đ": "d", "ħ": "h", "\u0131": "i", "æ": "ae", "œ": "oe"}
_QUOTES = {"\u2018": "'", "\u2019": "'", "\u201c": '"', "\u201d": '"'}
_ARABIC = {
    "\u0640": "",  # Tatweel only stretches a word.
    "\u0671": "\u0627",  # Alef wasla is alef.
    "\u0649": "\u064a",  # Alef maksura is yeh,
    "\u06cc": "\u064a",  # as is the Persian letter.
    "\u06a9": "\u0643",  # Keheh is kaf.
    "\u0629": "\u0647",  # Teh marbuta is heh.
} | {chr(zero + digit): str(digit) for zero in (0x660, 0x6F0) for digit in range(10)}
_VARIATION_SELECTORS = dict.fromkeys([*range(0xFE00, 0xFE10), *range(0xE0100, 0xE01F0)], "")
_ALIKE = _KATAKANA | _VARIATION_SELECTORS | str.maketrans(_LATIN | _QUOTES | _ARABIC)


def search_key(text: str) -> str:
    """On one line, with no letter case, accents or Arabic vowel marks, and in one kana."""
    text = name_key(text)
    if text.isascii():
        return text
    kept = [c for c in normalize("NFD", text) if not combining(c) or c in _JAPANESE_VOICING]
    return normalize("NFC", "".join(kept).translate(_ALIKE))
