"""The table after one event, as a spectator and some of its seats saw it."""

from collections.abc import Container

from msgspec import Struct

from dixit_bus.errors import SetupError
from dixit_game.rules.public_events import public_seed
from dixit_game.rules.state import Caller
from dixit_game.rules.text import same_name
from dixit_game.rules.views import Own, own_part, view_for
from dixit_operator.inspect.history import History, Step, showing
from dixit_schemas.ids import PlayerId
from dixit_schemas.subjects import WEB
from dixit_schemas.views import Player, View


class Scene(Struct, frozen=True):
    view: View
    seats: dict[PlayerId, Own]


class _Everyone:
    def __contains__(self, player: object) -> bool:
        return True


EVERYONE: Container[PlayerId] = _Everyone()
NOBODY: Container[PlayerId] = ()


def scene(step: Step, seats: Container[PlayerId]) -> Scene:
    """`seats` are those whose secrets may be shown."""
    game = step.game
    with showing(step.number):
        own = {id: own_part(game, seat) for id, seat in game.seats.items() if id in seats}
        return Scene(view_for(game, step.number, Caller(WEB)), own)


def is_open(history: History) -> bool:
    """Whether its hands are no longer secret, as they follow from a seed that is public."""
    game = history.readable_state()
    return game is not None and not history.half_copied and public_seed(game) is not None


def player_named(view: View, typed: str) -> Player:
    """A seat, by its id or else its name."""
    by_id = (player for player in view.players if player.id == typed)
    by_name = (player for player in view.players if same_name(player.name, typed))
    if found := next(by_id, None) or next(by_name, None):
        return found
    seats = ", ".join(f"{player.name} ({player.id})" for player in view.players) or "nobody"
    raise SetupError(f"Game {view.game} has no player “{typed}”. It seats {seats}.")
