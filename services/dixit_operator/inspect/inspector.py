"""A game for the inspector: each event in words, with the table after it."""

from itertools import islice

from msgspec import Struct
from msgspec.structs import replace

from dixit_bus.errors import Unreadable
from dixit_game.rules.public_events import public_event
from dixit_operator.inspect.history import History
from dixit_operator.inspect.public_record import public_commits
from dixit_operator.inspect.scenes import EVERYONE, NOBODY, Scene, is_open, scene
from dixit_operator.inspect.timeline import Moment, moment
from dixit_schemas.public import KnownEvent

_FRAMES_A_PAGE = 1_000


class Frame(Struct, frozen=True):
    moment: Moment
    scene: Scene
    event: KnownEvent


class Inspection(Struct, frozen=True):
    """`open` means that the game has a public record. With `more`, ask again after the last."""

    frames: tuple[Frame, ...]
    more: bool
    open: bool
    operator: bool
    damage: str | None


def inspect(history: History, after: int, operator: bool) -> Inspection:
    """Others than the operator see the public record if there is one, else what spectators saw."""
    open = is_open(history)
    seats = EVERYONE if operator or open else NOBODY
    if not operator:
        history = replace(history, commits=public_commits(history.commits))
    frames, damage = [], None
    try:
        for step in islice(history.steps(), after, after + _FRAMES_A_PAGE):
            told = moment(step, seats, command_ids=operator)
            event = public_event(step.game, step.event, step.number, told.time)
            frames.append(Frame(told, scene(step, seats), event))
    except Unreadable as error:
        # The reason may quote the damaged message.
        damage = str(error) if operator else "This game's log is damaged. Tell the operator."
    return Inspection(tuple(frames), len(frames) == _FRAMES_A_PAGE, open, operator, damage)
