"""From events to the turn. Game, deck and scoring each fold with this, and add what is theirs."""

from msgspec.structs import replace

from dixit_rules.turn import Turn
from dixit_rules.versions import check_known, way_of
from dixit_schemas import events as e
from dixit_schemas.ids import CardId, PlayerId
from dixit_schemas.tasks import Task
from dixit_schemas.views import Phase

_NEXT: dict[str, Phase] = {"submit": "revealing", "vote": "scoring"}


def begin(created: e.GameCreated) -> Turn:
    return Turn(check_known(created.rules))


def evolve(turn: Turn, event: e.GameEvent) -> Turn:
    """The same object, if the event changes nothing here."""
    match event:
        case e.CardSubmitted(player, card):
            return _ask(replace(turn, played=_with_card(turn, player, card)))
        case e.VoteCast(voter, cards, red_card=red):
            votes = turn.votes | {voter: cards}
            return _ask(replace(turn, votes=votes, red_card=red or turn.red_card))
        case e.ClueGiven(storyteller, card, clue, explanation):
            played = _with_card(turn, storyteller, card)
            told = replace(turn, phase="submit", clue=clue, explanation=explanation, played=played)
            return _ask(told)
        case e.ThemeGiven(clue=clue):
            return _ask(replace(turn, phase="submit", clue=clue))
        case e.CardsRevealed(table):
            return _ask(replace(turn, phase="vote", table=table))
        case e.RoundScored():
            return _afresh(turn, "dealing", turn.round, turn.storyteller)
        case e.RoundStarted(round, storyteller):
            return _ask(_afresh(turn, "clue", round, storyteller))
        case e.TurnPassed(storyteller):
            return _ask(_afresh(turn, "clue", turn.round, storyteller))
        case e.CardDrawn(player, card):
            return replace(turn, played=_with_card(turn, player, card))
        case e.DeadlinePassed(wait) if wait in _NEXT:
            return _ask_nobody(turn, _NEXT[wait])
        case e.PlayerJoined(player) if turn.phase == "lobby":
            return replace(turn, players=(*turn.players, player))
        case e.PlayerJoined(player):
            return replace(turn, newcomers=(*turn.newcomers, player))
        case e.CardsDealt() if turn.newcomers:
            return replace(turn, players=turn.players + turn.newcomers, newcomers=())
        case e.PlayerLeft(player) if turn.phase == "lobby":
            return replace(turn, players=tuple(p for p in turn.players if p != player))
        case e.SeatsArranged(players):
            return replace(turn, players=players)
        case e.RulesChanged(rules):
            return replace(turn, rules=check_known(rules))
        case e.GameStarted(storyteller):
            return _afresh(turn, "dealing", 1, storyteller)
        case e.GameEnded():
            return _ask_nobody(turn, "ended")
        case _:
            return turn


def _afresh(turn: Turn, phase: Phase, round: int, storyteller: PlayerId) -> Turn:
    return Turn(turn.rules, turn.players, phase, round, storyteller, turn.newcomers)


def _with_card(turn: Turn, player: PlayerId, card: CardId) -> dict[PlayerId, tuple[CardId, ...]]:
    return turn.played | {player: (*turn.played.get(player, ()), card)}


def _ask(turn: Turn) -> Turn:
    """Note who has what to do. With nobody left, the phase is over."""
    way = way_of(turn.rules)
    task_of = {"clue": way.to_tell, "submit": way.to_play, "vote": way.to_vote}[turn.phase]
    awaited = []
    alike: dict[Task, list[PlayerId]] = {}
    for player in turn.players:
        if isinstance(task := task_of(turn, player), Task):
            awaited.append(player)
            alike.setdefault(task, []).append(player)
    if not awaited:
        return _ask_nobody(turn, _NEXT[turn.phase])
    tasks = tuple([replace(task, players=tuple(players)) for task, players in alike.items()])
    return replace(turn, tasks=tasks, awaited=tuple(awaited))


def _ask_nobody(turn: Turn, phase: Phase) -> Turn:
    return replace(turn, phase=phase, tasks=(), awaited=())
