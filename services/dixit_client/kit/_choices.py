"""What people may do now, and the commands that their choices stand for."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from dixit_client.kit._cards import Numbered, in_hand, on_table
from dixit_client.kit._message import Choice, Option
from dixit_client.kit._writer import Writer
from dixit_schemas import commands as c
from dixit_schemas.views import View

MOVES = {"GiveTheme": "theme", "GiveClue": "tell", "SubmitCard": "play", "CastVote": "vote"}
_SIMPLE: dict[str, c.GameCommand] = {
    "leave": c.LeaveGame(),
    "back": c.ReturnToGame(),
    "bot": c.AddBot(),
    "start": c.StartGame(),
    "pause": c.PauseGame(),
    "resume": c.ResumeGame(),
    "last": c.CallLastRound(),
    "abandon": c.AbandonGame(),
    "rematch": c.Rematch(),
}
ACTIONS = (
    *("join", "hand", "help", "link", "explain", "skip", "remove", "swap", "takeover", "end"),
    *MOVES.values(),
    *_SIMPLE,
)


class ChoiceId(NamedTuple):
    """It names the wait that it was offered in, so that an old button never acts in a later one."""

    game: str
    action: str
    round: int = 0
    phase: str = ""
    storyteller: str = ""

    @classmethod
    def at(cls, view: View, action: str) -> "ChoiceId":
        round = view.reveal.round if action == "explain" and view.reveal else view.round
        return cls(view.game, action, round, view.phase, view.storyteller or "")

    @classmethod
    def read(cls, text: str) -> "ChoiceId":
        game, action, round, phase, storyteller = text.split(":")
        if action not in ACTIONS:
            raise ValueError(f"{text!r} is no choice's id")
        return cls(game, action, int(round), phase, storyteller)

    def __str__(self) -> str:
        return ":".join(map(str, self))


def cards_for(view: View) -> Numbered:
    """The cards that a seat is asked to look at now."""
    return on_table(view) or in_hand(view)


def for_everyone(writer: Writer, view: View) -> tuple[Choice, ...]:
    if view.ending:
        return offered(writer, view, "rematch" * bool(view.round and not view.tournament))
    if view.phase == "lobby":
        return offered(writer, view, "join", "bot", "start", "help")
    return offered(writer, view, "hand", "join" * view.rules.late_join, "help")


def for_seat(writer: Writer, view: View) -> tuple[Choice, ...]:
    """The seat's move, and what else belongs beside its cards."""
    away = any(player.away for player in view.players if player.id == view.you)
    reveal = view.reveal
    unexplained = bool(reveal and reveal.storyteller == view.you and not reveal.explanation)
    move = MOVES.get(view.task.move, "") if view.task and not view.paused else ""
    return offered(writer, view, move, "back" * away, "explain" * unexplained)


def for_help(writer: Writer, view: View) -> tuple[Choice, ...]:
    """Everything else that the view's caller may do."""
    if view.ending:
        return for_everyone(writer, view)
    lobby = view.phase == "lobby"
    actions = ["hand" * (not lobby), "link", "leave"] if view.you else []
    if not view.you and (lobby or view.rules.late_join):
        actions = ["join"]
    if view.you_own:
        others = any(player.id != view.you for player in view.players)
        if lobby:
            actions += ["bot", "start", "swap" * others]
        else:
            actions += ["resume"] if view.paused else ["skip", "pause"]
        actions += ["remove" * others, "end"]
    elif view.you and not (lobby or view.deadline or view.tournament):
        actions += ["takeover"]
    return offered(writer, view, *actions)


def offered(writer: Writer, view: View, *actions: str) -> tuple[Choice, ...]:
    return tuple(_choice(writer, view, action) for action in actions if action)


def _choice(writer: Writer, view: View, action: str) -> Choice:
    words, task = writer.words, view.task
    choice = Choice(str(ChoiceId.at(view, action)), action, words(f"do.{action}"))
    if action in ("remove", "swap"):
        seats = tuple(Option(n, seat.id, seat.name) for n, seat in enumerate(view.players, 1))
        count = 2 if action == "swap" else 1
        return replace(choice, options=seats, fewest=count, most=count)
    if action == "explain":
        return replace(choice, text=words("field.why"))
    if task is None or action != MOVES.get(task.move):
        return choice
    options = tuple(
        Option(number, card, writer.gallery.captions.get(card, ""))
        for number, card in cards_for(view).items()
        if card in view.choices
    )
    owed = task.cards - task.red_card
    return replace(
        choice,
        options=options,
        fewest=owed,
        most=owed + task.optional_cards,
        text=words("field.clue") if action in ("tell", "theme") else None,
        red_card=words("field.red_card") if task.red_card else None,
    )


def order(chosen: ChoiceId, view: View, values: Sequence[str], text: str) -> c.GameCommand | None:
    """The command for any choice that is no move and no mere look."""
    match chosen.action, values:
        # Ending a lobby's wait would end the game.
        case "skip", _ if chosen.phase != "lobby":
            return c.EndWait(chosen.round, chosen.phase, chosen.storyteller or None)
        case "explain", _:
            return c.Explain(chosen.round, text)
        case "takeover", _ if view.you:
            return c.HandOver(view.you)
        case "remove", [player]:
            return c.RemovePlayer(player)
        case "swap", [one, other]:
            swapped = {one: other, other: one}
            return c.ArrangeSeats(tuple(swapped.get(seat.id, seat.id) for seat in view.players))
        case action, _:
            return _SIMPLE.get(action)
