"""From a typed line to a choice, for chats that have no buttons."""

import re
from datetime import datetime, timedelta
from typing import Any, NamedTuple, get_args

from msgspec import ValidationError, convert

from dixit_client.kit import _choices as choices
from dixit_client.kit._actions import Actions, refusal
from dixit_client.kit._chat import Sender
from dixit_client.kit._choices import ACTIONS, MOVES, ChoiceId
from dixit_client.kit._context import Context, short_code
from dixit_client.kit._followed import FollowedGame
from dixit_client.kit._marks import code
from dixit_client.kit._message import Bullets, Message
from dixit_client.kit._words import Words
from dixit_schemas.commands import CreateGame
from dixit_schemas.languages import LANGUAGES
from dixit_schemas.rules import Preset

_VERBS = "|".join(("new", "enter", *ACTIONS))
_TAKE_MORE = ("new", "enter", "join", "explain", "remove", "swap", *MOVES.values())
_LINE = re.compile(rf"(?:(?P<table>\w{{4}})\s+)??(?P<verb>{_VERBS})\b\s*(?P<rest>.*)", re.I | re.S)
_TOLD = re.compile(r"(\d{1,4})[.:,]?\s+(.+?)(?:\s+//\s*(.*))?", re.S)
_NUMBERS = re.compile(r"\d{1,4}([\s,]+\d{1,4})*")
_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 24 * 3600}
_SETTINGS = {"points": "target_score", "turns": "turns_each"}
_CLOCKS_MAY_DIFFER = timedelta(seconds=10)
_NEW = "new [party] [fr] [2m] [points=20] [turns=1] [late] [deck=…]"

Seat = tuple[FollowedGame, str]


class Line(NamedTuple):
    table: str
    verb: str
    rest: str


def read_line(text: str, prefix: str, private: bool) -> Line | None:
    """None if it is not meant for the kit. In private all is, and the prefix may be left out."""
    text = text.strip()
    prefixed = text.lower().startswith(prefix.lower())
    if not (prefixed or private):
        return None
    text = text[len(prefix) :].lstrip() if prefixed else text
    found = _LINE.fullmatch(text)
    # "Last one was great" is no command.
    if found and (not found["rest"] or found["verb"].lower() in _TAKE_MORE):
        return Line((found["table"] or "").upper(), found["verb"].lower(), found["rest"])
    # Other bots in a channel may have the same prefix.
    return Line("", "hand", "") if private else None


def seats_meant(context: Context, sender: Sender, line: Line) -> list[Seat]:
    """The games that a line fits best. More than one leaves it open which is meant."""
    if sender.channel is None:
        seats = context.seats_of(sender.user)
    else:
        games = context.games_in(sender.channel)
        seats = [(game, context.home(game.id, sender.user, sender.channel)) for game in games]
    seats = [seat for seat in seats if line.table in ("", short_code(seat[0].id))]

    def fit(seat: Seat) -> tuple[bool, ...]:
        game, channel = seat
        moving = line.verb in (*MOVES.values(), "hand") and sender.user in game.awaited(channel)
        seated = sender.user in game.users(channel).values()
        if line.verb == "join":
            return not game.view.ending, game.view.phase == "lobby"
        return bool(game.view.ending) == (line.verb == "rematch"), seated, moving

    best = [seat for seat in seats if fit(seat) == max(map(fit, seats))]
    harmless = line.verb == "help" or all(game.view.ending for game, _ in best)
    return best[:1] if harmless else best


async def obey(
    context: Context, sender: Sender, line: Line, seats: list[Seat], id: str, sent: datetime | None
) -> Message:
    words = Words(seats[0][0].view.language if seats else context.language)
    if line.verb in ("new", "enter") or (line.verb == "join" and line.rest):
        return await _arrive(context, sender, line, words, id)
    if not seats:
        return _introduction(context, words)
    if len(seats) > 1:
        commands = (f"{context.chat.prefix}{short_code(g.id)} {line.verb}" for g, _ in seats)
        return refusal(words("refused.which_table")).plus(Bullets(tuple(map(code, commands))))
    if sender.channel is not None and line.verb in ("tell", "play", "vote"):
        return refusal(words("refused.in_public"))
    ((game, channel),) = seats
    # After an outage, a chat may deliver what was meant for an earlier round.
    stale = sent and sent < game.events[game.stage - 1].time - _CLOCKS_MAY_DIFFER
    if stale and line.verb in (*MOVES.values(), "skip"):
        return refusal(words("refused.time_was_up"))
    view = await context.client.view(game.id, context.token(channel, sender.user))
    (choice,) = choices.offered(await context.writer(view), view, line.verb)
    numbers, text, why = "", line.rest, None
    if line.verb == "tell" and (told := _TOLD.fullmatch(line.rest)):
        numbers, text, why = told.groups()
    elif choice.options and not choice.text and _NUMBERS.fullmatch(line.rest):
        numbers = line.rest
    known = {option.number: option.value for option in choice.options}
    # A vote for one's own card goes to the host, whose refusal says so.
    known |= choices.cards_for(view) if line.verb == "vote" else {}
    picked = [known.get(int(number), "") for number in re.findall(r"\d+", numbers)]
    too_few = len(picked) < (1 if line.verb == "play" else choice.fewest + bool(choice.red_card))
    too_many = len(picked) > choice.most + bool(choice.red_card)
    if choice.options and (too_few or too_many or not all(picked)):
        return Message("refusal", (words("refused.choose_again"),), (choice,))
    actions = Actions(context, channel, sender.user, sender.name, id)
    return await actions.choose(ChoiceId.read(choice.id), picked, text, why)


async def _arrive(context: Context, sender: Sender, line: Line, words: Words, id: str) -> Message:
    if sender.channel is None:
        return refusal(words("refused.in_private"))
    actions = Actions(context, sender.channel, sender.user, sender.name, id)
    if line.verb == "new":
        table = _new_table(line.rest, context.language)
        return await actions.open(table) if table else _introduction(context, words)
    named = id_in(line.rest)
    return await (actions.join(named) if line.verb == "join" else actions.enter(named))


def id_in(typed: str) -> str:
    """A table's or a tournament's id, from its link or its code."""
    linked = re.search(r"/[gt]/([\w-]+)", typed)
    return linked[1] if linked else typed.strip()


def _new_table(typed: str, language: str) -> CreateGame | None:
    rules: dict[str, Any] = {}
    table: dict[str, Any] = {"language": language}
    for word in typed.split():
        name, _, value = word.partition("=")
        name = name.lower()
        if name in get_args(Preset):
            rules["preset"] = name
        elif name in LANGUAGES:
            table["language"] = name
        elif name == "deck":
            table["deck"] = value
        elif name == "late":
            rules["late_join"] = True
        elif name in _SETTINGS:
            rules[_SETTINGS[name]] = value
        elif time := re.fullmatch("([0-9]{1,8})([smhd])", name):
            seconds = int(time[1]) * _SECONDS[time[2]]
            rules |= {f"{phase}_seconds": seconds for phase in ("clue", "submit", "vote")}
        else:
            return None
    try:
        return convert(table | {"rules": rules or None}, CreateGame, strict=False)
    except ValidationError:
        return None


def _introduction(context: Context, words: Words) -> Message:
    ways = {_NEW: "intro.new", "join …": "intro.join", "enter …": "intro.enter"}
    hints = (f"{code(f'{context.chat.prefix}{way}')} · {words(key)}" for way, key in ways.items())
    return Message.of("help", words("intro"), Bullets(tuple(hints)))
