"""What scoring remembers of a game, and when a round is due to be scored."""

from msgspec import Struct
from msgspec.structs import replace

from dixit_schemas import events as e
from dixit_schemas.ids import CardId, PlayerId
from dixit_schemas.rules import Rules
from dixit_scoring.points import VERSION, score_round


class Tally(Struct, frozen=True):
    rules: Rules
    totals: dict[PlayerId, int] = {}
    round: int = 0
    storyteller: PlayerId = ""
    owners: dict[CardId, PlayerId] = {}
    votes: dict[PlayerId, tuple[CardId, ...]] = {}
    started: bool = False
    votes_are_in: bool = False
    ended: bool = False


def evolve(tally: Tally | None, event: e.GameEvent) -> Tally:
    if isinstance(event, e.GameCreated):
        return Tally(event.rules)
    assert tally is not None, "a log begins with GameCreated"
    match event:
        case e.VoteCast(voter, cards):
            votes = tally.votes | {voter: cards}
            return replace(tally, votes=votes, votes_are_in=len(votes) == len(tally.totals) - 1)
        case e.CardSubmitted(player, card) | e.CardDrawn(player, card):
            return replace(tally, owners=tally.owners | {card: player})
        case e.ClueGiven(storyteller, card):
            return replace(tally, storyteller=storyteller, owners={card: storyteller})
        case e.RoundStarted(round):
            return replace(tally, round=round)
        case e.RoundScored(totals=totals):
            return replace(tally, totals=totals, votes={}, votes_are_in=False)
        case e.DeadlinePassed("vote"):
            return replace(tally, votes_are_in=True)
        case e.RulesChanged(rules):
            return replace(tally, rules=rules)
        case e.PlayerJoined(player):
            return replace(tally, totals=tally.totals | {player: 0})
        case e.PlayerLeft(player) if not tally.started:
            return replace(tally, totals={p: 0 for p in tally.totals if p != player})
        case e.GameStarted():
            return replace(tally, started=True)
        case e.GameEnded():
            return replace(tally, ended=True, votes_are_in=False)
        case _:
            return tally


def due(tally: Tally) -> list[e.GameEvent]:
    if not tally.votes_are_in:
        return []
    if tally.rules.scoring_version != VERSION:
        raise ValueError(f"scoring version {tally.rules.scoring_version} needs a later release")
    votes = {voter: [tally.owners[card] for card in cards] for voter, cards in tally.votes.items()}
    awards = score_round(tally.rules, list(tally.totals), tally.storyteller, votes)
    totals = dict(tally.totals)
    for award in awards:
        totals[award.player] += award.points
    return [e.RoundScored(tally.round, awards, totals)]
