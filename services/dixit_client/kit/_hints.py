"""Choices as commands to type, for chats that have no buttons."""

from dixit_client.kit._choices import ChoiceId
from dixit_client.kit._context import Context, short_code
from dixit_client.kit._marks import code, theirs
from dixit_client.kit._message import Bullets, Choice, Message
from dixit_client.kit._words import Words


def with_hints(context: Context, message: Message, coded: bool) -> Message:
    """If `coded`, the commands name their table."""
    prefix = context.chat.prefix
    if prefix is None or not message.choices:
        return message
    if coded:
        prefix += f"{short_code(ChoiceId.read(message.choices[0].id).game)} "
    return message.plus(Bullets(tuple(_hint(prefix, choice) for choice in message.choices)))


def has_several_seats(context: Context, user: str) -> bool:
    return sum(not game.view.ending for game, _ in context.seats_of(user)) > 1


def unreachable(context: Context, words: Words, name: str) -> Message:
    """For the channel, when a private message has failed."""
    text = words("unreachable", name=name, command=code(f"{context.chat.prefix}hand"))
    return Message.of("news", text)


def _hint(prefix: str, choice: Choice) -> str:
    numbers = ["N"] * (choice.fewest + bool(choice.red_card))
    numbers += ["[N]"] * (choice.most - choice.fewest)
    text = "…" if choice.action == "explain" else choice.text
    typed = " ".join([prefix + choice.action, *numbers, *filter(None, [text])])
    hint = f"{code(typed)} · {choice.label}"
    if choice.action in ("remove", "swap"):
        hint += f" ({', '.join(f'{seat.number} {theirs(seat.label)}' for seat in choice.options)})"
    return hint
