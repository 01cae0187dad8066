"""From the cards that a player chose to the commands that their task calls for."""

from collections.abc import Sequence

from dixit_schemas import commands as c
from dixit_schemas.ids import CardId
from dixit_schemas.views import View


def moves_for(
    view: View, cards: Sequence[CardId], clue: str = "", explanation: str | None = None
) -> list[c.Move]:
    """`clue` and `explanation` are used only if a clue is awaited. A red card comes last.

    Raises `ValueError` if the view's seat has no task, or the task is for fewer or more cards.
    Decoys may come one at a time.
    """
    if (task := view.task) is None:
        raise ValueError("The game is not waiting for this seat.")
    fewest, most = 1 if task.move == "SubmitCard" else task.cards, task.cards + task.optional_cards
    if not fewest <= len(cards) <= most:
        wanted = f"{task.cards} or {most}" if task.optional_cards else str(most)
        raise ValueError(f"Choose {wanted} card{'s' * (most != 1)}, not {len(cards)}.")
    match task.move:
        case "GiveClue":
            return [c.GiveClue(view.round, cards[0], clue, explanation)]
        case "GiveTheme":
            return [c.GiveTheme(view.round, clue)]
        case "SubmitCard":
            return [c.SubmitCard(view.round, card) for card in cards]
        case "CastVote" if task.red_card:
            return [c.CastVote(view.round, cards[0], red_card=cards[1])]
        case "CastVote":
            return [c.CastVote(view.round, *cards)]
        case move:
            raise ValueError(f"This client cannot make the move {move}. Upgrade it.")
