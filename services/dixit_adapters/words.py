"""What both adapters say about a table, and how they find a player by name."""

from collections.abc import Iterable

from dixit_adapters.errors import MistakeError
from dixit_schemas.names import name_key
from dixit_schemas.rules import Rules
from dixit_schemas.views import Player, View


def listed(items: Iterable[str]) -> str:
    *others, last = [*items] or ["nobody"]
    return f"{', '.join(others)} and {last}" if others else last


def player_called(view: View, name: str) -> Player:
    """Never by a part of the name: a move made for the wrong person cannot be taken back."""
    for wanted in (name, name.removeprefix("@")):
        for player in view.players:
            if name_key(player.name) == name_key(wanted):
                return player
    here = listed(player.name for player in view.players)
    raise MistakeError(f"Nobody here is called {name}. The table has {here}.")


def standings(view: View) -> list[Player]:
    return sorted(view.players, key=lambda player: -player.score)


def rules_in_brief(rules: Rules) -> str:
    ends = [
        f"someone has {rules.target_score} points" if rules.target_score else "",
        f"everyone has told {_times(rules.turns_each)}" if rules.turns_each else "",
        "" if rules.reshuffle else "the last card is drawn",
    ]
    return (
        f"{rules.preset.capitalize()} rules, for {rules.min_players} to {rules.max_players} "
        f"players. The game ends when {' or '.join(filter(None, ends))}."
    )


def _times(count: int) -> str:
    return {1: "once", 2: "twice"}.get(count, f"{count} times")
