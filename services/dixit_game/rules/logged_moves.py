"""A move as the log holds it: the command behind it, and how much of it may be shown."""

from typing import NamedTuple

from msgspec.structs import replace

from dixit_game.rules.moves import choices
from dixit_game.rules.state import Game
from dixit_schemas import commands as c
from dixit_schemas import events as e
from dixit_schemas.ids import CardId, PlayerId


class Private(NamedTuple):
    """What one seat alone knows that it `did`."""

    did: str
    cards: tuple[CardId, ...]
    explanation: str | None = None


def mover(move: e.Move) -> PlayerId:
    if isinstance(move, e.CardSubmitted):
        return move.player
    return move.voter if isinstance(move, e.VoteCast) else move.storyteller


def command_for(move: e.Move, round: int) -> c.Move:
    match move:
        case e.ClueGiven(_, card, clue, explanation):
            return c.GiveClue(round, card, clue, explanation)
        case e.ThemeGiven(_, clue):
            return c.GiveTheme(round, clue)
        case e.CardSubmitted(_, card):
            return c.SubmitCard(round, card)
        case e.VoteCast(_, cards, red_card=red_card):
            first, second, *_ = *cards, None, None
            return c.CastVote(round, first or "", second, red_card)


def withheld(move: e.Move, laid_out: bool, scored: bool) -> e.Move:
    """The move for a game's public record, with an empty id for a card that is still secret.

    Once a table is laid out, the seed tells whose cards those are. Votes need a score.
    """
    match move:
        case e.ClueGiven(storyteller, card, clue, explanation, by_bot):
            card, explanation = card if laid_out else "", explanation if scored else None
            return e.ClueGiven(storyteller, card, clue, explanation, by_bot)
        case e.ThemeGiven(storyteller, clue, by_bot):
            return e.ThemeGiven(storyteller, clue, by_bot)
        case e.CardSubmitted(player, card, by_bot):
            return e.CardSubmitted(player, card if laid_out else "", by_bot)
        case e.VoteCast(voter, cards, by_bot, red_card):
            return e.VoteCast(voter, cards if scored else (), by_bot, red_card if scored else None)


def filled_in(move: e.Move, game: Game) -> e.Move:
    """With a legal card wherever one was withheld. `game` is as it was before the move."""
    match move:
        case e.ClueGiven(player, "") | e.CardSubmitted(player, ""):
            return replace(move, card=game.seats[player].hand[0])
        case e.VoteCast(voter, ()):
            cards = choices(game, game.seats[voter])[:1]
            marks = any(task.red_card and voter in task.players for task in game.turn.tasks)
            return replace(move, cards=cards, red_card=cards[0] if marks else None)
        case _:
            return move


def private_parts(move: e.Move, table: tuple[CardId, ...]) -> list[Private]:
    def places(*cards: CardId) -> str:
        return " and ".join(f"no. {n}" for n, card in enumerate(table, 1) if card in cards)

    match move:
        case e.ClueGiven(_, card, explanation=explanation) if card:
            return [Private("plays", (card,), explanation)]
        case e.CardSubmitted(_, card) if card:
            return [Private("plays", (card,))]
        case e.VoteCast(_, cards, red_card=red):
            marks = [Private(f"marks {places(red)} red:", (red,))] if red else []
            return [Private(f"votes for {places(*cards)}:", cards), *marks]
        case _:
            return []
