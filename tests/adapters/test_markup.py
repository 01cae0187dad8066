"""Real parsers judge whether players' text stays text."""

import re

import bbcode
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from dixit_adapters.forum.markup import MARKUPS

PIECES = [
    *"*_~`|\\[]()<>@#&!:/.-+=$^ \n\r\x1b\u202e",
    *("a", "1", "**", "www", "com", "evil.com", "http://", "mailto:", "[/b]", "[url=", "[img]"),
    *("&#91;", "&lt;", "u/spez", "@everyone", ":smile:", "<b>", "\n# ", "](", "||"),
]
texts = st.lists(st.sampled_from(PIECES), max_size=12).map("".join).map("a{}".format)
# What forums find in text that has been rendered already.
FOUND_LATER = re.compile(r"[@#\[<\x1b\u202e]|\w/\w|\w\.\w|www\.\S*\w|:\S+:|&\S+;")


@given(texts)
@example("a [x](http://evil.com) ![y](//evil.com/a.png) <http://evil.com> \\")
@settings(max_examples=300)
def test_markdown_makes_nothing_of_a_players_text(text):
    markup = MARKUPS["markdown"]
    parser = MarkdownIt("commonmark").enable(["strikethrough", "table"])
    _, line, _ = parser.parse(f"{markup.bold(markup.text(text))} tells")
    parts = [part for part in line.children if part.content or part.type != "text"]
    assert [part.type for part in parts] == ["strong_open", "text", "strong_close", "text"]
    assert not FOUND_LATER.search(parts[1].content)


@given(texts)
@example("a[/b][url=http://evil.com]x[/url] www.evil.com *x* __y__")
@settings(max_examples=300)
def test_bbcode_makes_nothing_of_a_players_text(text):
    markup = MARKUPS["bbcode"]
    shown = markup.text(text)
    assert re.findall("<.*?>", bbcode.render_html(markup.bold(shown))) == ["<strong>", "</strong>"]
    assert not FOUND_LATER.search(shown)
    assert {part.type for part in MarkdownIt().parseInline(shown)[0].children} == {"text"}


@pytest.mark.parametrize("markup", MARKUPS.values(), ids=list(MARKUPS))
def test_ordinary_writing_is_left_alone(markup):
    text = "Zoë's “home”: salt & pepper (again), isn't it? Well... yes! 月"
    assert markup.text(text) == text
