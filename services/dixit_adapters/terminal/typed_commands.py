"""From a typed line to commands. Nothing is chat unless it says so, lest a slip show a card."""

import re
from collections.abc import Sequence

from dixit_adapters import cards
from dixit_adapters.errors import MistakeError
from dixit_adapters.words import player_called
from dixit_client.kit import Numbered
from dixit_schemas import commands as c
from dixit_schemas.views import View

HELP = {
    "3 a clue": "as storyteller, tell card 3; add // and a reason, to be shown with the result",
    "3": "play card 3, or vote for it; two numbers where the rules ask for or allow two",
    "/rules": "how this game is played",
    "/say TEXT": "chat",
    "/look": "show the cards and the scores again",
    "/explain TEXT": "say why you gave your last clue",
    "/leave": "give up your seat; in a started game a bot plays it until /back",
    "/back": "take your seat back from the bot",
    "/rematch": "after the end, play again with the same people",
    "/quit": "stop and keep your seat, as Ctrl-C does",
    "/bot [NAME]": "owner: add a bot",
    "/seats NAME, NAME…": "owner: seat everyone in this order; the first half partner the second",
    "/start": "owner: deal",
    "/skip": "owner: go on without those who are late",
    "/remove NAME": "owner: send a player away",
    "/pause": "owner: stop the clock",
    "/resume": "owner: go on",
    "/last": "owner: make this round the last",
    "/help": "show this",
}
_SIMPLE: dict[str, c.GameCommand] = {
    "start": c.StartGame(),
    "leave": c.LeaveGame(),
    "back": c.ReturnToGame(),
    "pause": c.PauseGame(),
    "resume": c.ResumeGame(),
    "last": c.CallLastRound(),
}
_CLUE = re.compile(r"([0-9]{1,4})[.:,]?\s+(.+?)(?:\s+//\s*(.*))?", re.DOTALL)
_NUMBERS = re.compile(r"[0-9]{1,4}([\s,]+[0-9]{1,4})*")


def order(view: View, word: str, rest: str) -> c.GameCommand:
    """A line that began with a slash."""
    match word:
        case "bot":
            return c.AddBot(rest or None)
        case "skip" if view.phase != "lobby":
            return c.EndWait(view.round, view.phase, view.storyteller)
        case "skip":
            raise MistakeError("The game has not started.")
        case "remove":
            return c.RemovePlayer(player_called(view, rest).id)
        case "seats":
            return c.ArrangeSeats(tuple(player_called(view, name).id for name in rest.split(",")))
        case "explain":
            return c.Explain(view.reveal.round if view.reveal else 0, rest)
        case _ if word in _SIMPLE:
            return _SIMPLE[word]
        case _:
            raise MistakeError(f"There is no /{word}. Type /help.")


def moves(view: View, hand: Numbered, line: str) -> Sequence[c.Move]:
    if view.you not in view.awaited:
        raise MistakeError("It is not your move. To chat, type /say and your message.")
    if view.task and not view.task.cards:
        return cards.moves(view, hand, [], line)
    if view.phase == "clue":
        if not (told := _CLUE.fullmatch(line)):
            raise MistakeError("Type a card's number and then your clue, such as: 3 far from home")
        return cards.moves(view, hand, [int(told[1])], told[2], told[3])
    if not _NUMBERS.fullmatch(line):
        raise MistakeError("Type a card's number. To chat, type /say and your message.")
    return cards.moves(view, hand, [int(number) for number in re.findall("[0-9]+", line)])
