"""What happened between a game's events: refused commands and outages."""

from collections.abc import Iterator, Sequence
from datetime import datetime

from msgspec import Struct

from dixit_bus.store.incidents import Outage, Refusal
from dixit_operator.inspect.history import Step
from dixit_schemas.ids import PlayerId


class Aside(Struct, frozen=True, omit_defaults=True):
    """It came after event `after`. One with no `command` is an outage."""

    after: int
    time: datetime
    text: str
    command: str | None = None
    adapter: str | None = None
    player: PlayerId | None = None
    code: str | None = None


def asides(
    steps: Sequence[Step],
    refusals: Sequence[Refusal],
    outages: Sequence[Outage],
    only: PlayerId | None,
) -> list[Aside]:
    """With `only`, no other player's refusals."""
    refused = (one for one in refusals if only in (None, one.player) and one.after <= len(steps))
    found = [*(_refused(one, steps[one.after - 1]) for one in refused), *_outages(steps, outages)]
    return sorted(found, key=lambda aside: (aside.after, aside.time))


def _refused(refusal: Refusal, step: Step) -> Aside:
    seat = step.game.seats.get(refusal.player or "")
    round = "" if refusal.round is None else f" for round {refusal.round}"
    text = (
        f"{seat.name if seat else 'The owner'} sent this{round}, and was refused: {refusal.code}."
    )
    about = refusal.command, refusal.adapter, refusal.player, refusal.code
    return Aside(refusal.after, refusal.time, text, *about)


def _outages(steps: Sequence[Step], outages: Sequence[Outage]) -> Iterator[Aside]:
    for outage in outages:
        earlier = [step for step in steps if step.commit.time <= outage.time]
        if earlier and not earlier[-1].game.ending:
            yield Aside(earlier[-1].number, outage.time, outage.text)
