"""What a way of playing must say. Everything else reads its answers."""

from abc import ABC, abstractmethod

from dixit_rules.turn import Turn
from dixit_schemas.ids import CardId, PlayerId
from dixit_schemas.replies import Reason, Refused
from dixit_schemas.rules import Rules
from dixit_schemas.tasks import Task

NOT_STORYTELLER = Refused(Reason.NOT_STORYTELLER, "Only the storyteller gives the clue.")
HAS_PLAYED = Refused(Reason.ALREADY_DONE, "You have chosen already, and your choice stands.")
HAS_VOTED = Refused(Reason.ALREADY_DONE, "You have voted already, and your vote stands.")


class Way(ABC):
    """Each `to_` method gives a player's task in one phase, or the reason why they have none.

    A phase lasts until nobody has a task. Tasks are public, so they may depend on who has moved,
    but not on any card. `scoring` names an entry in `dixit_scoring.scorers`.
    """

    scoring: str
    passes_hands = False

    @abstractmethod
    def to_tell(self, turn: Turn, player: PlayerId) -> Task | Refused: ...

    @abstractmethod
    def to_play(self, turn: Turn, player: PlayerId) -> Task | Refused: ...

    @abstractmethod
    def to_vote(self, turn: Turn, player: PlayerId) -> Task | Refused: ...

    @abstractmethod
    def choices(self, turn: Turn, player: PlayerId, hand: tuple[CardId, ...]) -> tuple[CardId, ...]:
        """The cards from which an awaited player may choose."""

    @abstractmethod
    def table_size(self, rules: Rules, players: int) -> int:
        """The cards that one round uses, and so the size of a refill."""

    def sees_hand(self, turn: Turn, player: PlayerId) -> bool:
        return True

    def knows_the_secret(self, turn: Turn, player: PlayerId) -> bool:
        """Whether a look at this seat's view would decide the round."""
        return player == turn.storyteller and player in turn.played

    def cards_needed(self, rules: Rules, players: int) -> int:
        """A deck must fill every hand and one refill."""
        return players * rules.hand_for(players) + self.table_size(rules, players)

    def rounds_in(self, rules: Rules, players: int, pile: int) -> int | None:
        """The most rounds that a pile of this size allows; None if it is reshuffled."""
        return None if rules.reshuffle else -(-pile // self.table_size(rules, players))
