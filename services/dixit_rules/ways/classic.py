"""One tells with a card; the others add decoys, and then look for the storyteller's card."""

from dixit_rules.turn import Turn
from dixit_rules.ways.way import HAS_PLAYED, HAS_VOTED, NOT_STORYTELLER, Way
from dixit_schemas.ids import CardId, PlayerId
from dixit_schemas.replies import Reason, Refused
from dixit_schemas.rules import Rules
from dixit_schemas.tasks import Task

_CARD_IS_IN = Refused(Reason.IS_STORYTELLER, "You are the storyteller: your card is already in.")
_DOES_NOT_VOTE = Refused(Reason.IS_STORYTELLER, "The storyteller does not vote.")


class Classic(Way):
    scoring = "classic"

    def to_tell(self, turn: Turn, player: PlayerId) -> Task | Refused:
        return Task("GiveClue", cards=1) if player == turn.storyteller else NOT_STORYTELLER

    def to_play(self, turn: Turn, player: PlayerId) -> Task | Refused:
        if player == turn.storyteller:
            return _CARD_IS_IN
        owed = turn.rules.decoys_for(len(turn.players)) - len(turn.played.get(player, ()))
        return Task("SubmitCard", cards=owed) if owed > 0 else HAS_PLAYED

    def to_vote(self, turn: Turn, player: PlayerId) -> Task | Refused:
        if player == turn.storyteller:
            return _DOES_NOT_VOTE
        if player in turn.votes:
            return HAS_VOTED
        second = turn.rules.second_vote_for(len(turn.players))
        return Task("CastVote", cards=1, optional_cards=int(second))

    def choices(self, turn: Turn, player: PlayerId, hand: tuple[CardId, ...]) -> tuple[CardId, ...]:
        if turn.phase != "vote":
            return hand
        own = turn.played.get(player, ())
        return tuple([card for card in turn.table if card not in own])

    def table_size(self, rules: Rules, players: int) -> int:
        return 1 + (players - 1) * rules.decoys_for(players)
