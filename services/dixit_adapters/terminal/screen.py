"""What a player reads."""

from datetime import UTC, datetime, timedelta

from msgspec.structs import replace
from rich.console import Console
from rich.style import Style
from rich.table import Table
from rich.text import Text

from dixit_adapters.narration import tell_end, tell_round
from dixit_adapters.plain_text import plain
from dixit_adapters.terminal.typed_commands import HELP
from dixit_adapters.words import ENGLISH, listed, standings
from dixit_client import Event
from dixit_client.kit import Gallery, Numbered, on_table, unmarked
from dixit_schemas.chat import ChatMessage
from dixit_schemas.ids import PlayerId
from dixit_schemas.public import RematchCreated
from dixit_schemas.views import View

_TYPE = {
    "GiveClue": "a card's number and a clue, such as: 3 far from home",
    "GiveTheme": "a clue, such as: far from home",
}
_NUMBERS = ("a card's number.", "the cards' numbers, such as: 3 5")


def _name(view: View, player: PlayerId | None) -> str:
    return next((seat.name for seat in view.players if seat.id == player), "Someone")


def task(view: View) -> str:
    """What to do now, or what is being waited for."""
    if view.ending:
        return "Type /rematch to play again, or /quit." if view.you else "Type /quit."
    if view.paused:
        return "The game is paused." + " Type /resume." * view.you_own
    if view.phase == "lobby":
        if (missing := view.rules.min_players - len(view.players)) > 0:
            return f"Waiting for {missing} more." + " Type /bot to add a bot." * view.you_own
        return "Type /start when everyone is here." if view.you_own else "Waiting for the start."
    if view.task is None:
        return (
            unmarked(ENGLISH.waiting(replace(view, deadline=None))) or f"The host is {view.phase}."
        )
    return f"Your turn: type {_TYPE.get(view.task.move) or _NUMBERS[view.task.cards > 1]}"


def status(view: View) -> str:
    line = task(view)
    if view.deadline and view.phase != "lobby":
        left = max(int((view.deadline - datetime.now(UTC)).total_seconds()), 0)
        line = f"{str(timedelta(seconds=left)).removeprefix('0:')} left. {line}"
    return plain(line)


def news(before: View, event: Event) -> str | None:
    """The events that change no more than the status line go untold."""
    if isinstance(event, RematchCreated):
        return "A rematch is open: type /rematch to go there."
    return unmarked(ENGLISH.news(before, event) or "") or None


class Screen:
    def __init__(self, console: Console, gallery: Gallery) -> None:
        self._console = console
        self.gallery = gallery

    def say(self, text: str, style: str = "") -> None:
        self._console.print(Text(plain(text), style))

    def say_whole(self, text: str, style: str = "") -> None:
        """For a link or a command, which a line break would spoil."""
        self._console.print(Text(plain(text), style), soft_wrap=True)

    def chat(self, message: ChatMessage) -> None:
        self.say(
            f"<{message.name}{' (watching)' * (not message.player)}> {message.text}", "magenta"
        )

    def help(self) -> None:
        table = Table(box=None, show_header=False)
        for usage, meaning in HELP.items():
            table.add_row(Text(usage, "bold"), Text(meaning))
        self._console.print(table)

    def rules(self, view: View) -> None:
        for paragraph in filter(None, ENGLISH.how_to_play(view.rules)):
            self.say(paragraph)

    def teams(self, view: View) -> None:
        if teams := ENGLISH.teams(view):
            self.say(unmarked(f"{ENGLISH('teams')} {'; '.join(teams)}."))

    def scores(self, view: View) -> None:
        self.say("Scores: " + ", ".join(f"{seat.name} {seat.score}" for seat in standings(view)))

    def result(self, view: View) -> None:
        if view.reveal:
            self._console.print(*tell_round(view, view.reveal, self.gallery.captions))

    def stage(self, view: View, hand: Numbered) -> None:
        """Everything that the present move needs."""
        teller = "you" if view.you == view.storyteller else _name(view, view.storyteller)
        left = f" (at most {view.rounds_left} left)" if view.rounds_left else ""
        whose = "Your clue" if view.you == view.storyteller else f"The clue from {teller}"
        clue = f"{whose}: “{view.clue}”"
        self._console.line()
        match view.phase:
            case "lobby":
                self.say(f"{unmarked(ENGLISH.rules(view.rules))} Deck: {view.deck_info.name}.")
                self.say(f"At the table: {listed(player.name for player in view.players)}.")
                self.teams(view)
            case "clue":
                self.say(f"Round {view.round}{left}. Storyteller: {teller}.", "bold")
                self.teams(view)
                self._cards(view, hand if view.you in view.awaited else {})
            case "submit":
                self.say(f"Round {view.round}. {clue}", "bold cyan")
                self._cards(view, hand if view.you in view.awaited else {})
            case "vote":
                self.say(f"The cards are on the table. {clue}", "bold cyan")
                self._cards(view, on_table(view))
            case "ended":
                self._console.print(tell_end(view))
        self.prompt(view)

    def prompt(self, view: View) -> None:
        if view.task or any(seat.waiting for seat in view.players if seat.id == view.you):
            self.say(ENGLISH.task(view))
        self.say(task(view), "bold yellow" if view.you in view.awaited else "dim")

    def hand(self, view: View, hand: Numbered) -> None:
        if hand:
            self.say("Your hand:", "bold")
            self._cards(view, hand)

    def _cards(self, view: View, cards: Numbered) -> None:
        if not cards:
            return
        table = Table(box=None, show_header=False)
        for number, card in cards.items():
            link = self.gallery.picture(card)
            caption = Text(plain(self.gallery.captions.get(card) or link), Style(link=link))
            own = card in view.played
            if own:
                caption = Text.assemble("(yours) ", caption)
            table.add_row(Text(f"{number:>2}", "bold"), caption, style="dim" * own)
        table.columns[1].overflow = "fold"
        self._console.print(table)
        self.say_whole(f"See them: {self.gallery.sheet(cards)}", "dim")
