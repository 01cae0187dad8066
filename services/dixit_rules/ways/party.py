"""One gives a clue blind; everyone plays a card for it, and then votes with the crowd."""

from dixit_rules.turn import Turn
from dixit_rules.ways.way import HAS_PLAYED, HAS_VOTED, NOT_STORYTELLER, Way
from dixit_schemas.ids import CardId, PlayerId
from dixit_schemas.replies import Refused
from dixit_schemas.rules import Rules
from dixit_schemas.tasks import Task


class Party(Way):
    scoring = "party"
    passes_hands = True

    def to_tell(self, turn: Turn, player: PlayerId) -> Task | Refused:
        return Task("GiveTheme", cards=0) if player == turn.storyteller else NOT_STORYTELLER

    def to_play(self, turn: Turn, player: PlayerId) -> Task | Refused:
        return HAS_PLAYED if player in turn.played else Task("SubmitCard", cards=1)

    def to_vote(self, turn: Turn, player: PlayerId) -> Task | Refused:
        if player in turn.votes:
            return HAS_VOTED
        if player == turn.storyteller:
            return Task("CastVote", cards=2, red_card=True)
        return Task("CastVote", cards=1)

    def choices(self, turn: Turn, player: PlayerId, hand: tuple[CardId, ...]) -> tuple[CardId, ...]:
        return {"submit": hand, "vote": turn.table}.get(turn.phase, ())

    def table_size(self, rules: Rules, players: int) -> int:
        return players

    def sees_hand(self, turn: Turn, player: PlayerId) -> bool:
        # Between rounds, the next storyteller has been passed a hand but is not yet named.
        return turn.phase != "dealing" and (turn.phase, turn.storyteller) != ("clue", player)

    def knows_the_secret(self, turn: Turn, player: PlayerId) -> bool:
        return player == turn.storyteller and turn.red_card is not None
