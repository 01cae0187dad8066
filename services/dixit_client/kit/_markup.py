"""Markups in which other people's text can only be text.

Forums and chats make links, mentions and smileys of text after they have undone Markdown's
backslashes, and BBCode has no escapes at all. So the characters that begin those become ones that
look like them.
"""

import html
import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass

from dixit_client.kit import _marks as marks
from dixit_client.kit._message import Block, Bullets, Heading, Message, Picture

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
_SHORTER = (1500, 1000, 500, 250, 100, 40, 10)


@dataclass(frozen=True)
class Markup:
    """The defaults give plain text. `dataclasses.replace` makes a dialect.

    In other people's text, what `replaced` matches becomes a lookalike, and the characters of
    `escaped` get a backslash. `encode` is applied to all text. The rest are formats.
    """

    replaced: str = "@"
    escaped: str = ""
    encode: Callable[[str], str] = str
    paragraph: str = "{}"
    bold: str = "{}"
    heading: str = "{}"
    item: str = "• {}"
    list: str = "{}"
    code: str = "{}"
    link: str = "{}"
    time: str = "{words}"
    image: str = "{url}"
    captions: bool = True

    def render(self, message: Message, limit: int | None = None) -> str:
        """With a `limit` on its characters, the longest of people's texts are shortened to fit."""
        for longest in (None, *_SHORTER):
            blocks = (self._block(block, longest) for block in message.blocks)
            text = "\n\n".join(filter(None, blocks))
            if limit is None or len(text) <= limit:
                break
        return text[:limit]

    def text(self, words: str) -> str:
        """Someone's words, safe to put in this markup."""
        return self._line(marks.theirs(words), None)

    def _block(self, block: Block, longest: int | None) -> str:
        match block:
            case Heading(text):
                return self.heading.format(self._line(text, longest))
            case Bullets(items):
                lines = "\n".join(self.item.format(self._line(item, longest)) for item in items)
                return lines and self.list.format(lines)
            case Picture(url, title, _, captions):
                image = self.image.format(url=self.encode(url), alt=self.encode(title))
                listed = self._block(captions, longest) if self.captions else ""
                return "\n\n".join(filter(None, (image, listed)))
            case _:
                return self.paragraph.format(self._line(block, longest))

    def _line(self, marked: str, longest: int | None) -> str:
        def part(found: re.Match[str]) -> str:
            kind, text = found.groups()
            if kind == marks.TIME:
                seconds, _, words = text.partition(" ")
                return self.time.format(seconds=seconds, words=words)
            if kind == marks.THEIRS:
                return "".join(f"\\{c}" if c in self.escaped else c for c in text)
            return (self.code if kind == marks.CODE else self.link).format(text)

        def disarm(found: re.Match[str]) -> str:
            kind, text = found.groups()
            if kind != marks.THEIRS:
                return found[0]
            if longest and len(text) > longest:
                text = f"{text[:longest]}…"
            return marks.theirs(re.sub(self.replaced, lambda c: _LOOKALIKES[c[0]], text))

        line = marks.PART.sub(part, self.encode(marks.PART.sub(disarm, marked)))
        return marks.BOLD.sub(self._bold, line)

    def _bold(self, found: re.Match[str]) -> str:
        """Markdown ignores stars between a letter and a sign, as in Japanese, with no spaces."""
        inner, line = found[1], found.string
        if self.escaped and _is_sign(inner[:1]) and _is_letter(line[: found.start()][-1:]):
            inner = f"\N{WORD JOINER}{inner}"
        if self.escaped and _is_sign(inner[-1:]) and _is_letter(line[found.end() :][:1]):
            inner = f"{inner}\N{WORD JOINER}"
        return self.bold.format(inner)


def _is_sign(character: str) -> bool:
    return bool(character) and unicodedata.category(character)[0] in "PS"


def _is_letter(character: str) -> bool:
    return bool(character.strip()) and not _is_sign(character)


PLAIN = Markup()
HTML = Markup(
    encode=html.escape,
    paragraph="<p>{}</p>",
    bold="<b>{}</b>",
    heading="<h3>{}</h3>",
    item="<li>{}</li>",
    list="<ul>{}</ul>",
    code="<code>{}</code>",
    link='<a href="{0}">{0}</a>',
    image="",
)
MARKDOWN = Markup(
    replaced=_ACTIVE,
    escaped="\\`*_~|^$",
    bold="**{}**",
    heading="## {}",
    item="- {}",
    code="`{}`",
    link="<{}>",
    image="![{alt}]({url})",
)
BBCODE = Markup(
    # Many BBCode forums read Markdown too.
    replaced=_ACTIVE + r"|[*~`]|(?<![^\W_])_|_(?![^\W_])",
    bold="[b]{}[/b]",
    heading="[b][u]{}[/u][/b]",
    item="[*]{}",
    list="[list]\n{}\n[/list]",
    link="[url]{}[/url]",
    image="[img]{url}[/img]",
)
