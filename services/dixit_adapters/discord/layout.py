"""The kit's messages as Discord's components, within Discord's limits."""

from dataclasses import replace
from itertools import groupby
from typing import Any, NamedTuple

import discord
from discord import ui

from dixit_client.kit import MARKDOWN, Choice, Message, Option, Words
from dixit_schemas import limits

PICTURE_FILE = "cards.jpg"

_PICTURE_HERE = "\x00"
_WITH_PICTURE = replace(MARKDOWN, time="<t:{seconds}:R>", image=_PICTURE_HERE, captions=False)
_WITH_CAPTIONS = replace(_WITH_PICTURE, image="", captions=True)
_GOLD = 0xD9A845
# Discord's limits. It may count a character outside the basic plane twice.
_TEXT, _ALT_TEXT, _OPTION, _TITLE, _BUTTONS_IN_A_ROW = 4000, 1024, 100, 45, 5
_MAIN = ("join", "hand", "theme", "back", "resume", "rematch")
_FINAL = ("abandon", "leave")


class Step(NamedTuple):
    """What a component or a dialog stands for. It is all in its id, so it outlives a restart.

    `then` is what must still be asked: `text`, `red` or nothing. `value` was picked before.
    """

    choice: str
    then: str = ""
    value: str = ""

    @classmethod
    def first(cls, choice: Choice) -> "Step":
        return cls(choice.id, "text" if choice.text else "red" if choice.red_card else "")

    @classmethod
    def read(cls, custom_id: str) -> "Step":
        return cls(*custom_id.split("|"))

    def __str__(self) -> str:
        return "|".join(self)


def number_of(message: Message) -> int:
    """The id of a post's container, by which it is found again. It is invisible."""
    return 2**30 + int(message.key, 16) % 2**30


def layout(message: Message, with_picture: bool, step: Step | None = None) -> ui.LayoutView:
    """With a `step`, its menu is the only choice."""
    mentions = " ".join(f"<@{user}>" for user in message.awaited)
    text = _text(message, with_picture, _TEXT - len(mentions))
    above, _, below = text.partition(_PICTURE_HERE)
    parts: list[ui.Item[Any]] = [ui.TextDisplay(above.strip())]
    if message.picture and with_picture:
        alt = _cut(message.picture.description, _ALT_TEXT)
        item = discord.MediaGalleryItem(f"attachment://{PICTURE_FILE}", description=alt)
        parts.append(ui.MediaGallery(item))
    parts += [ui.TextDisplay(text) for text in (below.strip(), mentions) if text]
    parts += _rows(message.choices, step)
    id = number_of(message) if message.key else None
    view = ui.LayoutView(timeout=None).add_item(ui.Container(*parts, accent_colour=_GOLD, id=id))
    # Clicks are read from their ids, so discord.py need not remember every message.
    view.stop()
    return view


def dialog(words: Words, step: Step, action: str) -> ui.Modal:
    modal = ui.Modal(title=_cut(words(f"do.{action}"), _TITLE), custom_id=str(step))
    fields = {"tell": ("clue", "why"), "theme": ("clue",), "explain": ("why",)}[action]
    for field in fields:
        box: ui.TextInput[Any] = ui.TextInput(
            custom_id=field,
            style=discord.TextStyle.paragraph if field == "why" else discord.TextStyle.short,
            required=field == fields[0],
            max_length=limits.TEXT_CHARACTERS,
        )
        modal.add_item(ui.Label(text=_cut(words(f"field.{field}"), _TITLE), component=box))
    modal.stop()
    return modal


def _text(message: Message, with_picture: bool, room: int) -> str:
    markup = _WITH_PICTURE if with_picture else _WITH_CAPTIONS
    text = markup.render(message, room)
    return text if _length(text) <= room else markup.render(message, room // 2)


def _rows(choices: tuple[Choice, ...], step: Step | None) -> list[ui.ActionRow[Any]]:
    if step:
        asked = (choice for choice in choices if choice.id == step.choice and choice.red_card)
        return [ui.ActionRow(_menu(choice, step, choice.red_card or "")) for choice in asked]
    rows: list[ui.ActionRow[Any]] = []
    for has_options, group in groupby(choices, lambda choice: bool(choice.options)):
        if has_options:
            rows += [ui.ActionRow(_menu(each, Step.first(each), each.label)) for each in group]
            continue
        buttons = [_button(choice) for choice in group]
        for start in range(0, len(buttons), _BUTTONS_IN_A_ROW):
            rows.append(ui.ActionRow(*buttons[start : start + _BUTTONS_IN_A_ROW]))
    return rows


def _button(choice: Choice) -> ui.Button[Any]:
    style = discord.ButtonStyle.secondary
    if choice.action in _MAIN or choice.action in _FINAL:
        style = (
            discord.ButtonStyle.primary if choice.action in _MAIN else discord.ButtonStyle.danger
        )
    return ui.Button(label=choice.label, style=style, custom_id=str(Step.first(choice)))


def _menu(choice: Choice, step: Step, placeholder: str) -> ui.Select[Any]:
    return ui.Select(
        custom_id=str(step),
        placeholder=placeholder,
        options=[_option(option) for option in choice.options],
        min_values=choice.fewest,
        max_values=min(choice.most, len(choice.options)),
    )


def _option(option: Option) -> discord.SelectOption:
    label = f"{option.number} · {option.label}" if option.label else str(option.number)
    return discord.SelectOption(label=_cut(label, _OPTION), value=option.value)


def _length(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2


def _cut(text: str, most: int) -> str:
    if _length(text) <= most:
        return text
    return text.encode("utf-16-le")[: 2 * most - 2].decode("utf-16-le", "ignore") + "…"
