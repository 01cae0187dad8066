"""A game's timeline, and its table at one event, in a terminal."""

from collections.abc import Iterable, Iterator, Mapping
from datetime import UTC, datetime

from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from dixit_adapters.narration import tell_end, tell_round
from dixit_adapters.plain_text import plain
from dixit_operator.inspect.asides import Aside
from dixit_operator.inspect.scenes import Scene
from dixit_operator.inspect.timeline import Moment, listed
from dixit_schemas.ids import CardId
from dixit_schemas.views import Player, View

_SERVICES = {"deck": "magenta", "scoring": "green", "operator": "yellow"}
_HEADLINES = {"RoundStarted", "GameEnded", "GameForked"}
_CARD_SHOWN = 8


def when(time: datetime) -> str:
    return f"{time.astimezone(UTC):%Y-%m-%d %H:%M:%S} UTC"


def tell_moment(moment: Moment, game: str = "") -> Text:
    """One line, so that it can be searched."""
    asked = f"{moment.command} via {moment.adapter}" if moment.command else ""
    line = Text.assemble(
        (f"{game}  " if game else "", "bold"),
        (f"{moment.number:>4}  {moment.time.astimezone(UTC):%H:%M:%S}  ", "dim"),
        (f"{plain(moment.service):<8} ", _SERVICES.get(moment.service, "blue")),
        (f"{plain(asked):<24}  ", "dim"),
        (plain(moment.text), "bold" if moment.type in _HEADLINES else ""),
    )
    for secret in moment.secrets:
        cards = " ".join(card[:_CARD_SHOWN] for card in secret.cards)
        because = f", because “{secret.explanation}”" if secret.explanation else ""
        line.append(plain(f" [{secret.name} {secret.did} {cards}{because}]"), "cyan")
    if moment.command_id:
        line.append(plain(f" (command {moment.command_id})"), "dim")
    return line


def tell_aside(aside: Aside) -> Text:
    kind = "refused" if aside.command else "outage"
    asked = f"{aside.command} via {aside.adapter}" if aside.command else ""
    return Text.assemble(
        (f"{'':4}  {aside.time.astimezone(UTC):%H:%M:%S}  ", "dim"),
        (f"{kind:<8} ", "red"),
        (f"{plain(asked):<24}  ", "dim"),
        plain(aside.text),
    )


def tell_scene(
    scene: Scene, captions: Mapping[CardId, str], just_scored: bool
) -> Iterator[RenderableType]:
    view = scene.view
    names = {player.id: plain(player.name) for player in view.players}
    paused = f", paused ({view.paused})" if view.paused else ""
    yield Text(f"\nAfter event {view.number}: round {view.round}, {view.phase}{paused}", "bold")
    if just_scored and view.reveal:
        yield from tell_round(view, view.reveal, captions)
    else:
        yield _table((p.id, p.name, f"{p.score:>3}", _doing(view, p)) for p in view.players)
    if view.clue:
        yield Text.assemble("\nClue: ", (f"“{plain(view.clue)}”", "bold cyan"))
    if view.table:
        rows = (
            (
                str(place),
                "".join(names[p] for p, seat in scene.seats.items() if card in seat.played),
                ", ".join(names[p] for p, seat in scene.seats.items() if card in seat.voted),
                *_card(card, captions),
            )
            for place, card in enumerate(view.table, 1)
        )
        yield _table(rows, "", "Played by", "Votes", "Card", "")
    if view.awaited:
        yield Text(f"\nWaiting for {listed(names[player] for player in view.awaited)}.")
    if view.ending:
        yield tell_end(view)
        return
    for player, seat in scene.seats.items():
        if cards := (*seat.played, *seat.hand):
            yield Text(f"\nThe hand of {names[player]}", "bold")
            yield _table((*_card(c, captions), "played" * (c in seat.played)) for c in cards)


def _table(rows: Iterable[Iterable[str]], *headers: str) -> Table:
    table = Table(*headers, box=None, show_header=bool(headers), header_style="dim")
    for row in rows:
        table.add_row(*(Text(plain(cell)) for cell in row))
    return table


def _card(card: CardId, captions: Mapping[CardId, str]) -> tuple[str, str]:
    return card[:_CARD_SHOWN] or "withheld", captions.get(card, "")


def _doing(view: View, player: Player) -> str:
    notes = {
        "storyteller": player.id == view.storyteller and not view.ending,
        "owner": player.id == view.owner,
        "bot": player.bot,
        f"{player.away}: a bot stands in": player.away,
    }
    return ", ".join(note for note, holds in notes.items() if holds)
