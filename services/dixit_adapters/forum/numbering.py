"""The numbers of the cards on the table. They name the round, so a late vote cannot count."""

from collections.abc import Iterable, Sequence

from dixit_adapters.errors import MistakeError
from dixit_client.kit import Numbered
from dixit_schemas.ids import CardId
from dixit_schemas.views import View


def in_post(round: int, table: Iterable[CardId]) -> Numbered:
    """From 1 in the first round, from 201 in the second, and so on. A sheet shows four digits."""
    return dict(enumerate(table, 1 if round == 1 else 100 * ((round - 1) % 99 + 1) + 1))


def places(view: View, numbers: Sequence[int], round_is_named: bool) -> list[int]:
    """Where those cards lie, counting from 1. Once the round is named, a place will do."""
    place_of = {number: place for place, number in enumerate(in_post(view.round, view.table), 1)}
    first, *_, last = place_of
    if round_is_named:
        place_of |= {place: place for place in place_of.values()}
    for number in numbers:
        if number not in place_of:
            raise MistakeError(
                f"There is no card {number} on the table: round {view.round} has {first} to {last}."
                + " Was that vote meant for an earlier round?" * (number < first)
            )
    return [place_of[number] for number in numbers]
