"""From the numbers that someone typed to their move."""

from collections.abc import Sequence

from dixit_adapters.errors import MistakeError
from dixit_client import moves_for
from dixit_client.kit import Numbered, on_table
from dixit_schemas.commands import Move
from dixit_schemas.ids import CardId
from dixit_schemas.views import View


def pick(cards: Numbered, number: int, where: str) -> CardId:
    if number not in cards:
        there = ", ".join(map(str, cards))
        raise MistakeError(f"There is no card {number} {where}. Choose from {there}.")
    return cards[number]


def moves(
    view: View, hand: Numbered, numbers: Sequence[int], clue: str = "", why: str | None = None
) -> list[Move]:
    """The seat's task, done with these cards. All are checked, as no move can be taken back."""
    if len(set(numbers)) < len(numbers) and not (view.task and view.task.red_card):
        raise MistakeError("Choose two different cards.")
    among, where = (on_table(view), "on the table") if view.table else (hand, "in the hand")
    chosen = [pick(among, number, where) for number in numbers]
    try:
        return moves_for(view, chosen, clue, why)
    except ValueError as error:
        raise MistakeError(str(error)) from None
