"""Public posts and private hands. Each is made from a view, so it can be made again any day."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC

from msgspec.structs import replace

from dixit_adapters.cards import Gallery, Numbered
from dixit_adapters.forum.markup import Markup
from dixit_adapters.forum.numbering import in_post
from dixit_adapters.narration import REASONS
from dixit_adapters.words import listed, rules_in_brief, standings
from dixit_client import Event, apply
from dixit_schemas.endings import ENDINGS
from dixit_schemas.ids import PlayerId
from dixit_schemas.scores import Reveal
from dixit_schemas.views import View

_HOW_TO_PLAY = (
    "Each round the storyteller picks a card from their hand and gives a clue. Everyone else "
    "sends me a card of their own that could fit it. I post the cards shuffled, and you vote for "
    "the storyteller's. Send every move by private message, and keep your cards to yourself."
)


def _post(*paragraphs: str) -> str:
    return "\n\n".join(filter(None, paragraphs))


def _cards_that_fit(count: int) -> str:
    return "card that fits" if count == 1 else "two cards that fit"


@dataclass(frozen=True)
class Writer:
    """A post is given a spectator's view, so it has no secret to let slip."""

    markup: Markup
    gallery: Gallery

    def present(self, view: View, moderated: Collection[PlayerId]) -> str:
        """What the thread should be told now. The moderator moves for the `moderated`."""
        prompt = view.storyteller not in moderated or any(
            player.away for player in view.players if player.id == view.storyteller
        )
        # A bot gives its clue before the last round's result can be posted.
        fresh = view.phase in ("clue", "ended") or (view.phase == "submit" and prompt)
        result = self._result(view, view.reveal) if view.reveal and fresh else ""
        return _post(result, self._stage(view), self._waiting(view))

    def round(self, history: Sequence[Event], round: int) -> str:
        """The clue, the table and the result of one round, as far as it has come."""
        stages: dict[str, View] = {}
        view = scored = None
        for event in history:
            view = apply(view, event)
            if view.round == round and view.phase in ("submit", "vote"):
                stages.setdefault(view.phase, view)
            # An explanation may come later, when the seats have other names.
            if view.reveal and view.reveal.round == round:
                scored = replace(scored or view, reveal=view.reveal)
        result = self._result(scored, scored.reveal) if scored and scored.reveal else ""
        return _post(*map(self._stage, stages.values()), result)

    def hand(self, view: View, numbered: Numbered) -> str:
        held = {number: card for number, card in numbered.items() if card in view.hand}
        title = f"Round {view.round}: cards for {self._plain_name(view, view.you)}"
        return _post(
            self.markup.heading(title),
            self._sheet(held, "Your numbered cards"),
            self._captions(held),
            self._task(view),
        )

    def _task(self, view: View) -> str:
        if view.phase == "ended":
            return "The game is over."
        if view.phase == "vote" and (view.task or view.voted):
            table = in_post(view.round, view.table)
            own = [str(number) for number, card in table.items() if card in view.played]
            which = "a" if view.choices == view.table else "another"
            task = f"Send me your vote for {which} card there."
            played = f"On the table in the thread, you played {listed(own)}. " * bool(own)
            return played + (task if view.task else "Your vote is in.")
        if view.phase == "clue" and view.task:
            task = "You are the storyteller. Send me a card's number and your clue."
        elif view.phase == "clue":
            task = "When the clue is posted, send me the number of the card that fits it best."
        elif view.task:
            which = _cards_that_fit(view.task.cards)
            task = f"The clue is {self._clue(view.clue)}. Send me the {which} it best, by number."
        else:
            task = "You have played this round."
        return f"{task} Each card keeps its number for the whole game."

    def _stage(self, view: View) -> str:
        heading, teller = self.markup.heading, self._name(view, view.storyteller)
        match view.phase:
            case "lobby":
                players = listed(self._name(view, player.id) for player in view.players)
                rules = self.markup.text(rules_in_brief(view.rules))
                return _post(heading("Dixit"), _HOW_TO_PLAY, rules, f"Playing: {players}.")
            case "clue":
                task = f"The storyteller is {teller}, who sends me a card's number and a clue."
                return _post(heading(f"Round {view.round}"), task)
            case "submit":
                which = _cards_that_fit(max(task.cards for task in view.tasks))
                return _post(
                    heading(f"Round {view.round}: the clue"),
                    f"{teller} tells: {self._clue(view.clue)}",
                    f"Everyone else: from your hand, send me the {which} it best, by number.",
                )
            case "vote":
                second = any(task.optional_cards for task in view.tasks)
                return _post(
                    heading(f"Round {view.round}: the vote"),
                    f"{teller} tells: {self._clue(view.clue)}",
                    self._sheet(in_post(view.round, view.table), "The numbered cards on the table"),
                    self._captions(in_post(view.round, view.table)),
                    "Which is the storyteller's card? Send me its number. You cannot vote for your "
                    "own." + " You may name two, but one right vote earns a point more." * second,
                )
            case "ended":
                why = ENDINGS.get(view.ending or "", "it has ended")
                winners = listed(self._name(view, winner) for winner in view.winners)
                won = f"{winners} {'wins' if len(view.winners) == 1 else 'share the win'}!"
                ending = f"The game is over: {why}."
                return _post(heading("The end"), ending, won if view.winners else "")
            case _:
                return ""

    def _result(self, view: View, reveal: Reveal) -> str:
        bold = self.markup.bold
        table = in_post(reveal.round, (card.card for card in reveal.cards))
        played = (
            f"{bold(f'Card {number}')} by {self._plain_name(view, card.owner)}"
            + f", {bold('the storyteller')}" * (card.owner == reveal.storyteller)
            + f". Votes: {listed(self._plain_name(view, voter) for voter in card.voters)}"
            for number, card in zip(table, reveal.cards, strict=True)
        )
        scores = []
        for player in standings(view):
            won = (award for award in reveal.awards if award.player == player.id)
            why = "; ".join(f"+{a.points} {REASONS.get(a.reason, 'points')}" for a in won)
            scores.append(f"{self._name(view, player.id)} {player.score}" + f" ({why})" * bool(why))
        stood_in = listed(self._name(view, player) for player in reveal.stand_ins)
        return _post(
            self.markup.heading(f"Round {reveal.round}: the result"),
            f"{self._name(view, reveal.storyteller)} told: {self._clue(reveal.clue)}",
            f"Why: “{self.markup.text(reveal.explanation)}”" if reveal.explanation else "",
            self._sheet(table, "The numbered cards on the table"),
            self.markup.bullets(played),
            f"A bot stood in for {stood_in}." if reveal.stand_ins else "",
            "The scores:",
            self.markup.bullets(scores),
        )

    def _waiting(self, view: View) -> str:
        if view.paused:
            return "The game is paused."
        awaited = listed(self._name(view, player) for player in view.awaited)
        until = (
            f" until {view.deadline.astimezone(UTC):%a %d %b, %H:%M} UTC" if view.deadline else ""
        )
        last = " This is the last round." * (view.last_round_called or view.rounds_left == 1)
        return f"Waiting for {awaited}{until}.{last}" if view.awaited else ""

    def _sheet(self, cards: Numbered, alt: str) -> str:
        return self.markup.image(self.gallery.sheet(cards), alt) if cards else ""

    def _captions(self, cards: Numbered) -> str:
        captions: Iterable[str] = (
            f"{self.markup.bold(str(number))} {self.markup.text(caption)}"
            for number, card in cards.items()
            if (caption := self.gallery.captions.get(card))
        )
        return self.markup.bullets(captions)

    def _clue(self, clue: str | None) -> str:
        return self.markup.bold(f"“{self.markup.text(clue or '')}”")

    def _name(self, view: View, player: PlayerId | None) -> str:
        return self.markup.bold(self._plain_name(view, player))

    def _plain_name(self, view: View, player: PlayerId | None) -> str:
        return self.markup.text(next((p.name for p in view.players if p.id == player), ""))
