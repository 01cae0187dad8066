"""Posts and hands. Each is made from a view, so it can be made again any day.

A post reads only what a spectator's view holds, so it has no secret to let slip.
"""

from collections.abc import Callable, Iterable

from msgspec.structs import replace

from dixit_client.kit._cards import Gallery, Numbered, described
from dixit_client.kit._marks import bold, theirs, unmarked
from dixit_client.kit._message import Block, Bullets, Heading, Message, Picture
from dixit_client.kit._words import Words, is_sought
from dixit_schemas.ids import CardId
from dixit_schemas.scores import Reveal, TableCard
from dixit_schemas.views import View

STAGES = ("lobby", "clue", "submit", "vote", "ended")


def _from_one(round: int, table: Iterable[CardId]) -> Numbered:
    return dict(enumerate(table, 1))


class Writer:
    """It says what is wanted of people, and leaves it to the adapter to say how.

    `numbering` gives numbers to a round's cards on the table.
    """

    def __init__(
        self,
        gallery: Gallery,
        language: str = "en",
        numbering: Callable[[int, Iterable[CardId]], Numbered] = _from_one,
    ) -> None:
        self.gallery, self.words, self._numbering = gallery, Words(language), numbering

    def stage(self, view: View) -> Message:
        """What everyone is told as one of the `STAGES` begins."""
        return Message.of(view.phase, *self._stage(view))

    def result(self, view: View, reveal: Reveal) -> Message:
        """`view` has the totals after that round."""
        words, teller = self.words, self.words.name(view, reveal.storyteller)
        stand_ins = words.names(view, reveal.stand_ins)
        numbers = self._numbering(reveal.round, (card.card for card in reveal.cards))
        cards = dict(zip(numbers, reveal.cards, strict=True))
        return Message.of(
            "result",
            Heading(words("round.result", round=reveal.round)),
            words("clue", name=teller, clue=bold(words.quoted(reveal.clue))),
            reveal.explanation and words("result.why", text=words.quoted(reveal.explanation)),
            self._revealed(view, reveal, cards),
            Bullets(tuple(self._played(view, reveal, *each) for each in cards.items())),
            words("result.stand_ins", names=stand_ins) if stand_ins else None,
            words("result.scores"),
            self._scores(view, reveal),
        )

    def hand(self, view: View, cards: Numbered) -> Message:
        """For the view's own seat: these cards of its hand or of the table, and what to do."""
        words = self.words
        title = words("picture.table" if cards == self._table(view) else "picture.hand")
        name = theirs(unmarked(words.name(view, view.you)))
        return Message.of(
            "hand",
            Heading(words("round.hand", round=view.round, name=name)),
            self._clue(view) if view.clue else None,
            self.gallery.shown(cards, title) if cards else None,
            words.sentences(self._own_cards(view), words.task(view)),
        )

    def _stage(self, view: View) -> list[Block | None]:
        words, preset = self.words, view.rules.preset
        match view.phase:
            case "lobby":
                rules = words.rules(view.rules)
                return [Heading("Dixit"), *words.how_to_play(view.rules), rules, *self._seats(view)]
            case "clue":
                teller = words.name(view, view.storyteller)
                asked = words.first(f"ask.clue.{preset}", "ask.clue", name=teller)
                teams = self._seats(view) if words.teams(view) else []
                return [Heading(words("round", round=view.round)), *teams, asked]
            case "submit":
                count = view.rules.decoys_for(sum(not seat.waiting for seat in view.players))
                asked = words.first(f"ask.submit.{preset}", "ask.submit", count=count)
                return [Heading(words("round.clue", round=view.round)), self._clue(view), asked]
            case "vote":
                second = any(task.optional_cards for task in view.tasks)
                asked = words.first(f"ask.vote.{preset}", "ask.vote")
                return [
                    Heading(words("round.vote", round=view.round)),
                    self._clue(view),
                    self.gallery.shown(self._table(view), words("picture.table")),
                    words.sentences(asked, words("second_vote") if second else None),
                ]
            case "ended":
                return [Heading(words("end")), words.ending(view)]
            case _:
                return []

    def _seats(self, view: View) -> list[Block]:
        words, seats = self.words, [player.id for player in view.players]
        if teams := words.teams(view):
            return [words("teams"), Bullets(tuple(teams))]
        return [words("playing", names=words.names(view, seats))] if seats else []

    def _table(self, view: View) -> Numbered:
        return self._numbering(view.round, view.table)

    def _clue(self, view: View) -> str:
        words = self.words
        clue = bold(words.quoted(view.clue))
        return words("clue", name=words.name(view, view.storyteller), clue=clue)

    def _own_cards(self, view: View) -> str | None:
        own = [str(number) for number, card in self._table(view).items() if card in view.played]
        return self.words("task.yours", numbers=own) if own else None

    def _played(self, view: View, reveal: Reveal, number: int, card: TableCard) -> str:
        words = self.words
        what = words("result.card", number=bold(str(number)), name=words.name(view, card.owner))
        voters = [theirs(unmarked(name)) for name in words.names(view, card.voters)]
        return words.sentences(
            what,
            (mark := words.mark(view, reveal, card)) and bold(mark),
            words("result.votes", names=voters) if voters else words("result.no_votes"),
        )

    def _revealed(self, view: View, reveal: Reveal, cards: dict[int, TableCard]) -> Picture:
        picture = self.gallery.shown(
            {number: card.card for number, card in cards.items()}, self.words("picture.result")
        )
        marks = f"&votes={','.join(str(len(card.voters)) for card in reveal.cards)}"
        lines = [picture.title]
        for number, card in cards.items():
            marks += f"&told={number}" * (is_sought(view, reveal, card))
            marks += f"&red={number}" * (card.card == reveal.red_card)
            played = unmarked(self._played(view, reveal, number, card))
            lines.append(self.words.sentences(played, self.gallery.captions.get(card.card)))
        description = described(lines)
        return replace(
            picture, url=picture.url + marks, description=description, captions=Bullets(())
        )

    def _scores(self, view: View, reveal: Reveal) -> Bullets:
        lines = []
        for player in sorted(view.players, key=lambda player: (-player.score, player.team or 0)):
            why = self.words.points(reveal, player.id)
            name = self.words.name(view, player.id)
            line = self.words("result.score", name=name, points=player.score)
            lines.append(f"{line} ({why})" if why else line)
        return Bullets(tuple(lines))
