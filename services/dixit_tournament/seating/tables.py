"""How many tables, how large, and what a seated round looks like."""

from collections.abc import Container, Mapping
from fractions import Fraction

from msgspec import Struct

from dixit_rules.presets import PRESETS, SOLO_PRESETS
from dixit_schemas.tournament_results import EntrantId
from dixit_tournament.errors import TooFewError, TournamentError


class Round(Struct, frozen=True):
    """Each table lists its entrants in seat order: the first one tells first."""

    tables: tuple[tuple[EntrantId, ...], ...]
    byes: tuple[EntrantId, ...] = ()

    @property
    def field(self) -> frozenset[EntrantId]:
        return frozenset(self.byes).union(*self.tables)

    def swapped(self, one: EntrantId, other: EntrantId) -> "Round":
        return self.renamed({entrant: entrant for entrant in self.field} | {one: other, other: one})

    def among(self, entrants: Container[EntrantId]) -> "Round":
        """As if nobody else had been there."""
        tables = (tuple(x for x in table if x in entrants) for table in self.tables)
        return Round(tuple(filter(None, tables)), tuple(x for x in self.byes if x in entrants))

    def renamed(self, names: Mapping[EntrantId, str]) -> "Round":
        return Round(
            tuple(tuple(names[entrant] for entrant in table) for table in self.tables),
            tuple(names[entrant] for entrant in self.byes),
        )


class TableSizes(Struct, frozen=True):
    preferred: int = 5
    smallest: int = 4
    largest: int = 6

    def __post_init__(self) -> None:
        if not 3 <= self.smallest <= self.largest <= 12:
            raise TournamentError("The smallest and largest table must lie between 3 and 12.")
        if not self.smallest <= self.preferred <= self.largest:
            raise TournamentError(
                f"These tables seat {self.smallest} to {self.largest}, not {self.preferred}.",
                "table_size",
                least=self.smallest,
                most=self.largest,
            )

    @classmethod
    def of_preset(cls, preset: str, preferred: int = 5) -> "TableSizes":
        if preset not in SOLO_PRESETS:
            raise TournamentError(f"Tournaments play {', '.join(SOLO_PRESETS)}, not {preset!r}.")
        return cls(preferred, PRESETS[preset].min_players, PRESETS[preset].max_players)

    def split(self, entrants: int) -> tuple[int, ...]:
        """The size of each table, largest first. Whoever is left over has a bye."""
        if entrants < self.smallest:
            raise TooFewError(
                f"A table needs at least {self.smallest} entrants, not {entrants}.",
                least=self.smallest,
                present=entrants,
            )
        most = entrants // self.smallest
        seated = min(entrants, most * self.largest)
        fewest = -(-seated // self.largest)
        near = seated // self.preferred
        count = min(
            (max(fewest, min(most, count)) for count in (near + 1, near)),
            key=lambda count: abs(Fraction(seated, count) - self.preferred),
        )
        size, larger = divmod(seated, count)
        return (size + 1,) * larger + (size,) * (count - larger)


def usual_size(preset: str) -> int:
    return max(TableSizes().preferred, PRESETS[preset].min_players)
