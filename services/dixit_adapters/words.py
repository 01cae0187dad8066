"""The players of a table, for those who type at a terminal."""

from collections.abc import Iterable

from dixit_adapters.errors import MistakeError
from dixit_client.kit import Words, unmarked
from dixit_schemas.names import name_key
from dixit_schemas.views import Player, View

ENGLISH = Words("en")


def listed(items: Iterable[str]) -> str:
    return unmarked(ENGLISH.listed([*items])) or "nobody"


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
