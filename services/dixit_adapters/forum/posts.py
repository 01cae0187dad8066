"""Which of the kit's posts a thread needs when its moderator asks."""

from collections.abc import Collection, Sequence

from msgspec.structs import replace

from dixit_client import Event, apply
from dixit_client.kit import Message, Numbered, Writer
from dixit_schemas.ids import PlayerId
from dixit_schemas.views import View


def present(writer: Writer, view: View, moderated: Collection[PlayerId]) -> list[Message]:
    """The moderator moves for the `moderated`."""
    prompt = view.storyteller not in moderated or any(
        player.away for player in view.players if player.id == view.storyteller
    )
    # A bot gives its clue before the last round's result can be posted.
    fresh = view.phase in ("clue", "ended") or (view.phase == "submit" and prompt)
    result = [writer.result(view, view.reveal)] if view.reveal and fresh else []
    how = None if view.ending else writer.words("forum.how")
    return [*result, writer.stage(view).plus(writer.words.waiting(view), how)]


def of_round(writer: Writer, history: Sequence[Event], round: int) -> list[Message]:
    """The clue, the table and the result of one round, as far as it has come."""
    stages: dict[str, View] = {}
    view = scored = None
    for event in history:
        view = apply(view, event)
        if view.round == round and view.phase in ("submit", "vote"):
            stages.setdefault(view.phase, view)
        # An explanation may come later, when the seats have other names.
        if view.reveal and view.reveal.round == round:
            scored = replace(scored or view, reveal=view.reveal)
    result = [writer.result(scored, scored.reveal)] if scored and scored.reveal else []
    return [*map(writer.stage, stages.values()), *result]


def hand(writer: Writer, view: View, numbered: Numbered) -> Message:
    held = {number: card for number, card in numbered.items() if card in view.hand}
    return writer.hand(view, held).plus(None if view.table else writer.words("forum.numbers"))
