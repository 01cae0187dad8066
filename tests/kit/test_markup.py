"""Real parsers judge whether players' text stays text."""

import re

import bbcode
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from dixit_client.kit import BBCODE, HTML, MARKDOWN, PLAIN, Message, Words
from dixit_client.kit._marks import bold, theirs

PIECES = [
    *"*_~`|\\[]()<>@#&!:/.-+=$^ \n\r\x1b\u202e\x02\x03\x0e\x0f",
    *("a", "1", "**", "www", "com", "evil.com", "http://", "mailto:", "[/b]", "[url=", "[img]"),
    *("&#91;", "&lt;", "u/spez", "@everyone", ":smile:", "<b>", "\n# ", "](", "||"),
]
texts = st.lists(st.sampled_from(PIECES), max_size=12).map("".join).map("a{}".format)
# What forums find in text that has been rendered already.
FOUND_LATER = re.compile(r"[@#\[<\x1b\u202e]|\w/\w|\w\.\w|www\.\S*\w|:\S+:|&\S+;")


def shown(markup, marked):
    return markup.render(Message.of("news", marked))


@given(texts)
@example("a [x](http://evil.com) ![y](//evil.com/a.png) <http://evil.com> \\")
@settings(max_examples=300)
def test_markdown_makes_nothing_of_a_players_text(text):
    parser = MarkdownIt("commonmark").enable(["strikethrough", "table"])
    _, line, _ = parser.parse(shown(MARKDOWN, f"{bold(theirs(text))}が語る"))
    parts = [part for part in line.children if part.content or part.type != "text"]
    assert [part.type for part in parts] == ["strong_open", "text", "strong_close", "text"]
    assert not FOUND_LATER.search(parts[1].content)


@given(texts)
@example("a[/b][url=http://evil.com]x[/url] www.evil.com *x* __y__")
@settings(max_examples=300)
def test_bbcode_makes_nothing_of_a_players_text(text):
    page, safe = bbcode.render_html(shown(BBCODE, bold(theirs(text)))), BBCODE.text(text)
    assert re.findall("<.*?>", page) == ["<strong>", "</strong>"]
    assert not FOUND_LATER.search(safe)
    assert {part.type for part in MarkdownIt().parseInline(safe)[0].children} == {"text"}


@given(texts)
def test_html_makes_nothing_of_a_players_text(text):
    page = shown(HTML, bold(theirs(text)))
    assert re.findall("[<>@]", page) == [*"<>" * 4]


def test_a_long_text_is_shortened_and_the_rest_is_kept():
    clue = Words()("clue", name=bold(theirs("Ann")), clue=bold(theirs("*" * 2000)))
    text = MARKDOWN.render(Message.of("submit", clue, "Play a card."), limit=600)
    assert text == "**Ann** tells: **" + "\\*" * 250 + "…**\n\nPlay a card."


@pytest.mark.parametrize("markup", [MARKDOWN, BBCODE, PLAIN])
def test_ordinary_writing_is_left_alone(markup):
    text = "Zoë's “home”: salt & pepper (again), isn't it? Well... yes! 月"
    assert markup.text(text) == text
