"""Telling a game in a terminal, round by round."""

from collections.abc import Iterator, Mapping

from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from dixit_adapters.plain_text import plain
from dixit_schemas.endings import ENDINGS
from dixit_schemas.ids import CardId
from dixit_schemas.scores import Reveal, Why
from dixit_schemas.views import View

REASONS: Mapping[str, str] = {
    Why.GOOD_CLUE: "some found the card, but not all",
    Why.FOUND_CARD: "found the card",
    Why.EVERYONE_FOUND: "everyone found the card",
    Why.NOBODY_FOUND: "nobody found the card",
    Why.DECOY_VOTES: "votes on a decoy",
    Why.SINGLE_VOTE: "right with a single vote",
}


def tell_round(
    view: View, reveal: Reveal, captions: Mapping[CardId, str]
) -> Iterator[RenderableType]:
    """`view` is the game just after that round was scored."""
    names = {player.id: plain(player.name) for player in view.players}
    yield Text.assemble(
        (f"\nRound {reveal.round}. ", "bold"),
        f"{names[reveal.storyteller]} tells: ",
        (f"“{plain(reveal.clue)}”", "bold cyan"),
    )
    cards = Table("", "Card", "Played by", "Votes", box=None, header_style="dim")
    for number, card in enumerate(reveal.cards, 1):
        told = card.owner == reveal.storyteller
        voters = ", ".join(names[voter] for voter in card.voters)
        cells = (f"{number}{'*' * told}", plain(captions.get(card.card) or card.card))
        cards.add_row(*map(Text, (*cells, names[card.owner], voters)), style="green" * told)
    yield cards
    if reveal.explanation:
        yield Text(f" Why: {plain(reveal.explanation)}", "italic")
    points = Table(box=None, show_header=False)
    for player in view.players:
        won = (award for award in reveal.awards if award.player == player.id)
        why = "; ".join(f"+{a.points} {REASONS.get(a.reason, a.reason)}" for a in won)
        points.add_row(Text(names[player.id]), Text(f"{player.score:>3}", "bold"), Text(why, "dim"))
    yield points


def tell_end(view: View) -> Text:
    winners = [player for player in view.players if player.id in view.winners]
    ending = f"\nGame {view.game} is over: {ENDINGS.get(view.ending or '', view.ending)}."
    if not winners:
        return Text(ending)
    names = " and ".join(plain(winner.name) for winner in winners)
    verb = "wins" if len(winners) == 1 else "share the win"
    return Text.assemble(ending, (f" {names} {verb} with {winners[0].score} points.", "bold"))
