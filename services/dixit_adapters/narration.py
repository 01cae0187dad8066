"""Telling a game in a terminal, round by round."""

from collections.abc import Iterator, Mapping

from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from dixit_adapters.plain_text import plain
from dixit_adapters.words import ENGLISH
from dixit_client.kit import unmarked
from dixit_schemas.ids import CardId
from dixit_schemas.scores import Reveal
from dixit_schemas.views import View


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
        red = card.card == reveal.red_card
        mark = " (red)" if red else "*" * bool(ENGLISH.mark(view, reveal, card))
        voters = ", ".join(names[voter] for voter in card.voters)
        cells = (f"{number}{mark}", plain(captions.get(card.card) or card.card))
        style = "red" if red else "green" * bool(mark)
        cards.add_row(*map(Text, (*cells, names[card.owner], voters)), style=style)
    yield cards
    if reveal.explanation:
        yield Text(f" Why: {plain(reveal.explanation)}", "italic")
    points = Table(box=None, show_header=False)
    for player in view.players:
        why = ENGLISH.points(reveal, player.id)
        points.add_row(Text(names[player.id]), Text(f"{player.score:>3}", "bold"), Text(why, "dim"))
    yield points


def tell_end(view: View) -> Text:
    return Text.assemble(f"\nGame {view.game}. ", (unmarked(ENGLISH.ending(view)), "bold"))
