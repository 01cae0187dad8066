"""Sentences about a table, in one language. They are marked text: see `_marks`."""

from collections.abc import Iterable
from datetime import UTC

from dixit_client._wire import Event
from dixit_client.kit._catalogue import Value, catalogue
from dixit_client.kit._marks import bold, theirs, time
from dixit_schemas import public as p
from dixit_schemas.ids import PlayerId
from dixit_schemas.replies import Refused
from dixit_schemas.rules import Rules
from dixit_schemas.scores import Reveal, TableCard
from dixit_schemas.views import View

_SAME_WORDS = {
    **dict.fromkeys(("not_in_hand", "not_on_table", "no_second_vote"), "choose_again"),
    **dict.fromkeys(("red_card_needed", "no_red_card"), "choose_again"),
    **dict.fromkeys(("is_storyteller", "not_a_voter", "not_dealt_in", "wrong_move"), "not_now"),
    "no_late_join": "already_started",
}


def is_sought(view: View, reveal: Reveal, card: TableCard) -> bool:
    """In Party nobody looks for the storyteller's card."""
    return card.owner == reveal.storyteller and view.rules.preset != "party"


class Words:
    """`words(key, **values)` is an entry of `strings/posts.LANGUAGE.json`."""

    def __init__(self, language: str = "en") -> None:
        self._catalogue = catalogue(language)

    def __call__(self, key: str, /, **values: Value) -> str:
        return self._catalogue(key, **values)

    def first(self, *keys: str, **values: Value) -> str:
        """The first entry that exists, since a later host may name things that this one lacks."""
        known = (key for key in keys if key in self._catalogue.entries)
        return next((self(key, **values) for key in known), "")

    def sentences(self, *sentences: str | None) -> str:
        gap = "" if self._catalogue.language == "ja" else " "
        return gap.join(filter(None, sentences))

    def name(self, view: View, player: PlayerId | None) -> str:
        return bold(theirs(next((seat.name for seat in view.players if seat.id == player), "?")))

    def names(self, view: View, players: Iterable[PlayerId]) -> list[str]:
        return [self.name(view, player) for player in players]

    def listed(self, items: list[str]) -> str:
        return self._catalogue.listed(items)

    def quoted(self, text: str | None) -> str:
        return self("quoted", text=theirs(text or ""))

    def rules(self, rules: Rules) -> str:
        preset = self.first(f"preset.{rules.preset}") or theirs(rules.preset)
        return self.sentences(
            self("rules", preset=preset, fewest=rules.min_players, most=rules.max_players),
            self("rules.target", count=rules.target_score) if rules.target_score else None,
            self("rules.turns", count=rules.turns_each) if rules.turns_each else None,
            None if rules.reshuffle else self("rules.last_card"),
            self("rules.late_join") if rules.late_join else None,
        )

    def how_to_play(self, rules: Rules) -> list[str]:
        parts = ("how.play", "how.points")
        told = (self.first(f"{part}.{rules.preset}", part) for part in parts)
        return [*told, self.first(f"how.more.{rules.preset}")]

    def teams(self, view: View) -> list[str]:
        """Empty while the lobby has a number of players that cannot start."""
        seats, rules = [player.id for player in view.players], view.rules
        if rules.team_size == 1 or len(seats) not in rules.table_sizes:
            return []
        count = len(seats) // rules.team_size
        return [self.listed(self.names(view, seats[first::count])) for first in range(count)]

    def task(self, view: View) -> str:
        """What is wanted of the view's own seat."""
        task, preset = view.task, view.rules.preset
        if view.ending or view.paused:
            return self("paused" if view.paused else "end.over")
        if any(player.waiting for player in view.players if player.id == view.you):
            return self("task.next_round")
        if task is None:
            done = view.voted if view.table else view.played
            return self("task.done" if done else "task.none")
        if task.move == "CastVote":
            more = "task.red_card" if task.red_card else "second_vote" * task.optional_cards
            return self.sentences(self.first(f"ask.vote.{preset}", "ask.vote"), self.first(more))
        return self.first(f"task.{task.move}.{preset}", f"task.{task.move}", count=task.cards)

    def mark(self, view: View, reveal: Reveal, card: TableCard) -> str:
        """What sets one of a reveal's cards apart, if anything does."""
        if card.card == reveal.red_card:
            return self("result.red")
        return self("result.told") if is_sought(view, reveal, card) else ""

    def waiting(self, view: View) -> str:
        if view.paused:
            return self("paused")
        if not view.awaited:
            return ""
        return self.sentences(
            self("waiting", names=self.names(view, view.awaited)),
            self._deadline(view),
            self("last_round") if view.last_round_called or view.rounds_left == 1 else None,
        )

    def points(self, reveal: Reveal, player: PlayerId) -> str:
        """What a round brought one player, and why."""
        return "; ".join(
            self.first(f"why.{award.reason}", points=award.points) or f"+{award.points}"
            for award in reveal.awards
            if award.player == player
        )

    def ending(self, view: View) -> str:
        winners = self.names(view, view.winners)
        won = self("end.winner" if len(winners) == 1 else "end.winners", names=winners)
        return self.sentences(self.first(f"end.{view.ending}", "end.over"), won * bool(winners))

    def news(self, before: View, event: Event) -> str | None:
        """Moves go untold, and so do the events that begin a stage or score a round."""
        match event:
            case p.PlayerJoined(name=name, bot=bot):
                how = "bot" if bot else "joined" if before.phase == "lobby" else "joined_late"
                return self(f"news.{how}", name=bold(theirs(name)))
            case p.PlayerLeft(player=player):
                how = "left" if before.phase == "lobby" else "away"
                return self(f"news.{how}", name=self.name(before, player))
            case p.PlayerReturned(player=player) if before.phase != "lobby":
                return self("news.back", name=self.name(before, player))
            case p.SeatTaken(player=player, name=name):
                return self("news.seat", name=bold(theirs(name)), old=self.name(before, player))
            case p.SeatsArranged(players=players):
                return self("news.seats", names=self.names(before, players))
            case p.OwnerChanged(player=player):
                return self("news.owner", name=self.name(before, player))
            case p.RulesChanged(rules=rules, deck=deck):
                return self.sentences(self.rules(rules), self("deck", name=theirs(deck.name)))
            case p.DeadlinePassed(late=late) if late:
                return self("news.late", names=self.names(before, late))
            case p.ExplanationGiven(round=round, explanation=why):
                return self("news.explained", round=round, text=self.quoted(why))
            case p.GamePaused():
                return self("paused")
            case p.GameResumed():
                return self("news.resumed")
            case p.LastRoundCalled():
                return self("last_round")
            case _:
                return None

    def refusal(self, refused: Refused) -> str:
        """By its detail or code. The host's own English stands in for the rare ones."""
        code = _SAME_WORDS.get(refused.code, refused.code)
        return self.first(f"refused.{refused.detail}", f"refused.{code}") or theirs(refused.message)

    def _deadline(self, view: View) -> str | None:
        if view.deadline is None:
            return None
        at = view.deadline.astimezone(UTC)
        return self("deadline", time=time(at, f"{at:%Y-%m-%d %H:%M:%S} UTC"))
