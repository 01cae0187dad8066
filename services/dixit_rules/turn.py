"""Where play stands, as game, deck and scoring all know it."""

from msgspec import Struct

from dixit_schemas.ids import CardId, PlayerId
from dixit_schemas.rules import Rules
from dixit_schemas.tasks import Task
from dixit_schemas.views import Phase


class Turn(Struct, frozen=True):
    """`players` are in seat order. `tasks` and `awaited` are what the way of playing asks now.

    `newcomers` joined late, and become players at the next deal.
    """

    rules: Rules
    players: tuple[PlayerId, ...] = ()
    phase: Phase = "lobby"
    round: int = 0
    storyteller: PlayerId = ""
    newcomers: tuple[PlayerId, ...] = ()
    clue: str | None = None
    explanation: str | None = None
    played: dict[PlayerId, tuple[CardId, ...]] = {}
    table: tuple[CardId, ...] = ()
    votes: dict[PlayerId, tuple[CardId, ...]] = {}
    red_card: CardId | None = None
    tasks: tuple[Task, ...] = ()
    awaited: tuple[PlayerId, ...] = ()

    @property
    def owners(self) -> dict[CardId, PlayerId]:
        return {card: player for player, cards in self.played.items() for card in cards}

    def after(self, player: PlayerId) -> PlayerId:
        return self.players[(self.players.index(player) + 1) % len(self.players)]

    @property
    def teams(self) -> dict[PlayerId, int]:
        """Each player's team, from 1, in a started game that has teams. Partners sit opposite."""
        if self.rules.team_size == 1 or self.round == 0:
            return {}
        count = len(self.players) // self.rules.team_size
        return {player: seat % count + 1 for seat, player in enumerate(self.players)}

    def partner(self, player: PlayerId) -> PlayerId:
        return self.players[self.players.index(player) - len(self.players) // 2]
