"""Fixed tables, and people to be kept apart: meeting those needs, and what is left unmet."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Mapping, Sequence
from itertools import product

from dixit_schemas.names import name_key
from dixit_schemas.tournament_results import EntrantId
from dixit_schemas.tournament_setup import Needs
from dixit_schemas.tournament_views import Unmet
from dixit_tournament.seating._fairness import SeatOrder, past_tables
from dixit_tournament.seating._parting import Parting
from dixit_tournament.seating.tables import Round


def groups_of(needs: Needs) -> dict[str, str]:
    """By a key that ignores case, spacing and a closing full stop."""
    return {key: group for group in needs.apart if (key := name_key(group).rstrip(".,"))}


def meet_needs(
    round: Round,
    needs: Mapping[EntrantId, Needs],
    past: Sequence[Round],
    seed: str,
    *,
    sitting: bool = False,
) -> Round:
    """The nearest seating that does. Fixed tables come first, then `apart`, then new faces.

    If people are `sitting` already, whole tables keep their numbers.
    """
    players = [entrant for table in round.tables for entrant in table]
    if not any(needs[x].apart or needs[x].table for x in players):
        return round
    number = {entrant: n for n, entrant in enumerate(players)}
    tables = [[number[entrant] for entrant in table] for table in round.tables]
    wanted = {n: min(t, len(tables)) - 1 for x, n in number.items() if (t := needs[x].table)}
    tables = tables if sitting else _renumbered(tables, wanted)
    _fix(tables, wanted)
    groups = [tuple(groups_of(needs[entrant])) for entrant in players]
    Parting(tables, groups, wanted.keys(), past_tables(players, past)).run()
    return Round(SeatOrder(past, seed).seat(players, tables, ()).tables, round.byes)


def _renumbered(tables: list[list[int]], wanted: Mapping[int, int]) -> list[list[int]]:
    """Moving a whole table to someone's number makes nobody meet again."""
    order, taken = list(range(len(tables))), set()
    wishes = Counter((t, wanted[p]) for t, table in enumerate(tables) for p in table if p in wanted)
    for (t, place), _ in wishes.most_common():
        if place not in taken and (now := order.index(t)) not in taken:
            order[now], order[place] = order[place], t
            taken.add(place)
    return [tables[t] for t in order]


def _fix(tables: list[list[int]], wanted: Mapping[int, int]) -> None:
    """Whoever finds their table full of others who cannot move gets the nearest with room."""
    at = {player: t for t, table in enumerate(tables) for player in table}
    fixed: set[int] = set()
    free = [len(table) for table in tables]

    def put(player: int, t: int) -> None:
        if at[player] != t:
            other, left = next(p for p in tables[t] if p not in fixed), tables[at[player]]
            left[left.index(player)], tables[t][tables[t].index(other)] = other, player
            at[other], at[player] = at[player], t
        fixed.add(player)
        free[t] -= 1

    # Those who are there already stay, so that nobody is moved for nothing.
    for player in sorted(wanted, key=lambda player: at[player] != wanted[player]):
        if free[wanted[player]]:
            put(player, wanted[player])
    for player in sorted(wanted.keys() - fixed):
        put(player, min((abs(t - wanted[player]), t) for t, n in enumerate(free) if n)[1])


def meet_needs_by_seed(round: Round, needs: Mapping[EntrantId, Needs]) -> Round:
    """At two semi-final tables, only neighbouring seeds change places."""
    if len(round.tables) != 2:
        return round
    rows = list(zip(*round.tables, strict=True))
    names = {entrant: entrant for entrant in round.field}

    def flipped(flips: tuple[int, ...]) -> Round:
        pairs = (row[::-1] if flip else row for row, flip in zip(rows, flips, strict=True))
        return Round(tuple(zip(*pairs, strict=True)))

    def cost(flips: tuple[int, ...]) -> tuple[int, ...]:
        tried = flipped(flips)
        boxes = [n for n, x in enumerate(tried.tables, 1) if all(needs[p].in_person for p in x)]
        missed = Counter(x.kind for x in unmet_in(tried, boxes, needs, names) for _ in x.names)
        return missed["table"], missed["apart"], missed["online"], sum(flips)

    plain = (0,) * len(rows)
    return flipped(min(product((0, 1), repeat=len(rows)), key=cost)) if any(cost(plain)) else round


def unmet_in(
    round: Round,
    in_person: Container[int],
    needs: Mapping[EntrantId, Needs],
    names: Mapping[EntrantId, str],
) -> Iterator[Unmet]:
    tables = [(n, table, n in in_person) for n, table in enumerate(round.tables, 1)]
    # Those in the room and those online are seated separately, so each have their own tables.
    count = Counter(box for _, _, box in tables)
    people = Counter(
        (box, key) for _, table, box in tables for x in table for key in groups_of(needs[x])
    )
    for number, table, box in tables:
        together: dict[str, list[EntrantId]] = defaultdict(list)
        for entrant in table:
            for key in groups_of(needs[entrant]):
                together[key].append(entrant)
            wanted = needs[entrant].table
            if wanted and wanted != number and (box or not count[True]):
                yield Unmet("table", number, (names[entrant],), tables=count[box], wanted=wanted)
        for key, members in together.items():
            if len(members) > 1:
                who, group = tuple(names[x] for x in members), groups_of(needs[members[0]])[key]
                yield Unmet("apart", number, who, group, people[box, key], count[box])
        if not box and (here := tuple(names[x] for x in table if needs[x].in_person)):
            yield Unmet("online", number, here)
