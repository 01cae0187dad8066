"""Classic in pairs: one partner plays a decoy, and the other votes without knowing which."""

from dixit_rules.turn import Turn
from dixit_rules.ways.classic import Classic
from dixit_schemas.ids import PlayerId
from dixit_schemas.replies import Detail, Reason, Refused
from dixit_schemas.rules import Rules
from dixit_schemas.tasks import Task

_PARTNER_PLAYED = Refused(
    Reason.ALREADY_DONE,
    "Your partner has played your team's card, so you will vote.",
    detail=Detail.PARTNER_PLAYED,
)
_PLAYED = Refused(Reason.NOT_A_VOTER, "You played a card, so you do not vote in this round.")


class Team(Classic):
    scoring = "team"

    def to_play(self, turn: Turn, player: PlayerId) -> Task | Refused:
        partner = turn.partner(player)
        if partner in turn.played and turn.storyteller not in (player, partner):
            return _PARTNER_PLAYED
        return super().to_play(turn, player)

    def to_vote(self, turn: Turn, player: PlayerId) -> Task | Refused:
        if player in turn.played and player != turn.storyteller:
            return _PLAYED
        return super().to_vote(turn, player)

    def table_size(self, rules: Rules, players: int) -> int:
        return 1 + players // 2

    def knows_the_secret(self, turn: Turn, player: PlayerId) -> bool:
        return player in turn.played
