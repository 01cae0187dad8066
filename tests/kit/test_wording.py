"""What the kit says, in every language and way of playing. tests/languages checks the files."""

import re
from typing import get_args

import pytest
from babel import Locale
from babel.lists import format_list

from dixit_client import apply, moves_for
from dixit_client.kit import HTML, PLAIN, Gallery, Message, Words, Writer, _choices, unmarked
from dixit_client.kit._catalogue import catalogue
from dixit_schemas import commands as c
from dixit_schemas.languages import LANGUAGES
from dixit_schemas.replies import Refused
from dixit_schemas.rules import Preset
from dixit_schemas.scores import Why
from tests.support.table import OWNER, Table


@pytest.mark.parametrize("language", LANGUAGES)
def test_plurals_and_lists_are_cldrs(language):
    words, locale = catalogue(language), Locale.parse({"en": "en_GB"}.get(language, language))
    assert [words.plural(n) for n in range(1200)] == [locale.plural_form(n) for n in range(1200)]
    for items in (["1"], ["1", "2"], ["1", "2", "3", "4"]):
        assert words.listed(items) == format_list(items, locale=locale)


@pytest.mark.parametrize("preset", get_args(Preset))
def test_a_round_is_told_in_every_language_and_players_text_stays_text(preset):
    table = (
        Table(7, start=False, preset=preset, turns_each=1)
        if preset != "classic"
        else Table(4, start=False)
    )
    table.do(f"p{len(table.game.seats) + 1}", c.JoinGame("<i>@room"))
    views = [table.view()]
    table.do(OWNER, c.StartGame())
    while not table.view().reveal:
        view = table.view(table.view().awaited[-1])
        views.append(view)
        for move in moves_for(view, view.choices[: view.task.cards], "<i>@room", "<i>"):
            table.do(view.you, move)
    table.do(OWNER, c.AbandonGame())
    gallery = Gallery("http://host", "deck", dict.fromkeys(table.deck, "<i>@room"))

    for language in LANGUAGES:
        writer, end = Writer(gallery, language), table.view()
        messages = [writer.result(end, end.reveal), *map(writer.stage, [*views, end])]
        messages += [writer.hand(view, _choices.cards_for(view)) for view in views[1:]]
        before = None
        for event in table.public:
            messages.append(Message.of("news", before and writer.words.news(before, event)))
            before = apply(before, event)
        text = "".join(map(HTML.render, messages))
        assert "@" not in "".join(m.picture.description for m in messages if m.picture)
        assert "&lt;i&gt;\uff20room" in text
        assert not re.search("<i>|@|[{}\x00-\x09\x0b-\x1f]", text), language


def test_every_reason_for_points_and_every_choice_has_words():
    english = catalogue("en").entries
    assert {f"why.{why}" for why in Why} | {f"do.{a}" for a in _choices.ACTIONS} <= english.keys()


def test_a_refusal_is_worded_by_its_detail_or_code_or_else_by_the_host():
    refusal = Words("fr").refusal
    assert refusal(Refused("wrong_phase", "")).endswith("à ce moment de la partie.")
    assert refusal(Refused("wrong_phase", "", detail="counted")) == "Votre coup a bien compté."
    assert unmarked(refusal(Refused("from_a_later_host", "No."))) == "No."


def test_a_name_in_the_other_direction_cannot_reorder_a_sentence():
    view = Table().view()
    assert "\u2068Dan\u2069" in PLAIN.render(Message.of("news", Words("ar").waiting(view)))
