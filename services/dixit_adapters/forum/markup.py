"""Markdown and BBCode in which other people's text can only be text.

A forum makes links, mentions and smileys of text after it has undone Markdown's backslashes, and
BBCode has no escapes at all. So the characters that begin those become ones that look like them.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from dixit_adapters.plain_text import plain

_LOOKALIKES = {
    **{character: chr(ord(character) + 0xFEE0) for character in "[]<>@#&_"},
    ".": "\N{ONE DOT LEADER}",
    ":": "\N{RATIO}",
    "/": "\N{DIVISION SLASH}",
    "*": "\N{ASTERISK OPERATOR}",
    "~": "\N{TILDE OPERATOR}",
    "`": "\N{MODIFIER LETTER GRAVE ACCENT}",
}
_ACTIVE = r"[\[\]<>@#/]|&(?=\S)|:(?=\S)|\.(?=\.*[^\s.])"


@dataclass(frozen=True)
class Markup:
    """Only `text` takes other people's words. The rest take markup."""

    replaced: re.Pattern[str]
    escaped: str
    bold_form: str
    heading_form: str
    image_form: str
    item_form: str
    list_form: str

    def text(self, words: str) -> str:
        line = " ".join(plain(words).split())
        line = self.replaced.sub(lambda found: _LOOKALIKES[found[0]], line)
        return "".join(f"\\{c}" if c in self.escaped else c for c in line)

    def bold(self, inner: str) -> str:
        return self.bold_form.format(inner)

    def heading(self, inner: str) -> str:
        return self.heading_form.format(inner)

    def image(self, url: str, alt: str) -> str:
        return self.image_form.format(url=url, alt=alt)

    def bullets(self, items: Iterable[str]) -> str:
        lines = "\n".join(map(self.item_form.format, items))
        return self.list_form.format(lines) if lines else ""


MARKUPS = {
    "markdown": Markup(
        replaced=re.compile(_ACTIVE),
        escaped="\\`*_~|^$",
        bold_form="**{}**",
        heading_form="## {}",
        image_form="![{alt}]({url})",
        item_form="- {}",
        list_form="{}",
    ),
    "bbcode": Markup(
        # Many BBCode forums read Markdown too.
        replaced=re.compile(_ACTIVE + r"|[*~`]|(?<![^\W_])_|_(?![^\W_])"),
        escaped="",
        bold_form="[b]{}[/b]",
        heading_form="[b][u]{}[/u][/b]",
        image_form="[img]{url}[/img]",
        item_form="[*]{}",
        list_form="[list]\n{}\n[/list]",
    ),
}
