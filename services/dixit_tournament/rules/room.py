"""One round's seating: the format's tables, those in the room together, and everyone's needs."""

from collections import Counter
from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from dixit_schemas.tournament_results import Stage
from dixit_schemas.tournament_setup import Needs, Setup
from dixit_tournament.seating import (
    plan_mixer,
    seat_final,
    seat_mixer,
    seat_semifinals,
    seat_swiss,
)
from dixit_tournament.seating.chance import by_lot
from dixit_tournament.seating.knockout import spread
from dixit_tournament.seating.mending import mended
from dixit_tournament.seating.mixer import check_rounds
from dixit_tournament.seating.needs import meet_needs, meet_needs_by_seed
from dixit_tournament.seating.tables import Round, TableSizes

# A round, and the numbers of its tables that have a box.
Seating = tuple[Round, tuple[int, ...]]


def filled_in(needs: Needs | None, setup: Setup) -> Needs:
    needs = needs or Needs()
    return replace(needs, in_person=setup.in_person) if needs.in_person is None else needs


def seat(
    setup: Setup,
    sizes: TableSizes,
    stage: Stage,
    field: Mapping[str, Needs],
    past: Sequence[Round],
    played_online: Counter[str] | None = None,
    seeds: Sequence[str] = (),
    drawn: Round | None = None,
) -> Seating:
    """`field` is best first where the order matters. May take seconds.

    What was `drawn` before is kept as far as it can be, unless it rests on the standings.
    """
    seed = setup.seed or ""
    if stage != "qualifying":
        round = (seat_final if stage == "final" else seat_semifinals)(field, sizes)
        round = meet_needs_by_seed(round, field)
        tables = enumerate(round.tables, 1)
        return round, tuple(n for n, table in tables if all(field[x].in_person for x in table))

    def seat_part(part: Mapping[str, Needs]) -> Round:
        if not part:
            return Round(())
        earlier = past if len(part) == len(field) else [round.among(part) for round in past]
        may_keep = setup.format == "mixer" or not past
        if drawn and may_keep and (kept := mended(drawn, part, sizes)):
            return meet_needs(kept, part, earlier, seed, sitting=True)
        if setup.format == "swiss":
            round = seat_swiss(part, earlier, sizes, seed=seed)
        else:
            round = seat_mixer(part, earlier, sizes, rounds=setup.rounds, seed=seed)
        if seeds and not past:
            round = spread(round, seeds, seed)
        return meet_needs(round, part, earlier, seed)

    room = _at_boxes(field, sizes, played_online or Counter(), f"{seed} {len(past)}")
    boxes = seat_part({x: needs for x, needs in field.items() if x in room})
    # Beside tables in the room, the number of an online table is no place.
    away = {x: replace(y, table=None) if room else y for x, y in field.items() if x not in room}
    online = seat_part(away)
    whole = Round(boxes.tables + online.tables, boxes.byes + online.byes)
    return whole, tuple(range(1, len(boxes.tables) + 1))


def _at_boxes(
    field: Mapping[str, Needs], sizes: TableSizes, played_online: Counter[str], seed: str
) -> set[str]:
    """If too few are online for a table, some in the room take turns to join them by phone."""
    room = [x for x, needs in field.items() if needs.in_person]
    online = len(field) - len(room)
    short = max(0, sizes.smallest - online) if online else 0
    if len(room) - short < sizes.smallest:
        return set()
    queue = by_lot(room, seed, "online")
    queue.sort(key=lambda x: (field[x].table is not None, played_online[x]))
    return set(queue[short:])


def plan_rounds(setup: Setup, sizes: TableSizes, field: Mapping[str, Needs]) -> list[Seating]:
    """A mixer's qualifying rounds, as they will be seated if nobody comes or goes."""
    if set(field.values()) <= {filled_in(None, setup)}:
        plan = plan_mixer(field, sizes, rounds=setup.rounds, seed=setup.seed or "")
        return [(x, tuple(range(1, len(x.tables) + 1)) if setup.in_person else ()) for x in plan]
    check_rounds(setup.rounds)
    seated: list[Seating] = []
    played_online: Counter[str] = Counter()
    for _ in range(setup.rounds):
        past = [round for round, _ in seated]
        round, boxes = seat(setup, sizes, "qualifying", field, past, played_online)
        played_online.update(x for table in round.tables[len(boxes) :] for x in table)
        seated.append((round, boxes))
    return seated
