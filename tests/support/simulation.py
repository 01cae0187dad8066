"""Whole games among people who stall, leave, return and misbehave, checked at every step.

Run many like this: python -m tests.support.simulation 10000
"""

import random
import re
import sys
from collections import Counter

from msgspec import json

from dixit_bus.store.game_log import GAME_COMMITS
from dixit_client import apply, moves_for
from dixit_game.rules.record import Record
from dixit_rules.presets import PRESETS
from dixit_schemas import commands as c
from dixit_schemas import events as e
from dixit_schemas.replies import Refused
from tests.support.table import GAME, OWNER, Table, bot, person

CARD = re.compile(r"card\d{4}")
STEPS = 20_000


class Checked(Table):
    """A table that checks every invariant after every event."""

    def __init__(self, *arguments, **options):
        self.folded, self.record, self.shown = None, None, set()
        self.unexplained = None
        super().__init__(*arguments, **options)

    def after_event(self, event):
        self.folded = apply(self.folded, self.public[-1])
        assert self.folded == self.view(), "an adapter's fold differs from the host's view"
        self._check_cards()
        self._check_secrets(event)
        assert self.tally.totals in ({}, self.scores)
        assert self.game.turn == self.cards.turn == self.tally.turn

    def after_commit(self, commit):
        stored = GAME_COMMITS.decode(json.encode(commit))
        if self.record:
            self.record.add(stored)
        else:
            self.record = Record(GAME, stored)
        assert self.record.game == self.game, "replay differs from the live state"

    def _check_cards(self):
        cards = self.cards
        held = [card for hand in cards.hands.values() for card in hand]
        everywhere = sorted([*cards.pile, *held, *cards.turn.owners, *cards.discards])
        assert everywhere in ([], self.deck), "a card is lost or doubled"
        assert cards.hands == {p: seat.hand for p, seat in self.game.seats.items() if seat.hand}
        assert len(cards.pile) == self.game.pile_size

    def _check_secrets(self, event):
        if isinstance(event, e.CardsRevealed):
            self.shown |= set(event.table)
        if isinstance(event, e.ClueGiven | e.RoundScored):
            self.unexplained = getattr(event, "explanation", None)
        public = json.encode([self.public[-1], self.view()]).decode()
        assert set(CARD.findall(public)) <= self.shown, "a secret card is public"
        assert self.game.ending or self.game.seed not in public
        assert not self.unexplained or self.unexplained not in public
        assert not any(seat.key and seat.key in public for seat in self.game.seats.values())
        if isinstance(event, e.Move | e.CardDrawn):
            assert not CARD.search(json.encode(self.public[-1]).decode()), "a move shows its card"
        for player in self.game.seats:
            view = self.view(bot(player))
            assert bool(view.you) == self.game.seats[player].played_by_bot


def play(seed):
    """One game. Returns how it ended, or why it is paused."""
    chance = random.Random(seed)
    preset = PRESETS[chance.choice(list(PRESETS))]
    seats = chance.choice(preset.table_sizes)
    people = chance.randint(0, seats)
    table = Checked(
        people,
        start=False,
        seed=chance.getrandbits(255) | 1 << 255,
        owner=chance.choice([OWNER, person("p1")]),
        preset=preset.preset,
        target_score=chance.choice([None, 8, 30]),
        late_join=preset.team_size == 1 and chance.random() < 0.5,
        random_first_storyteller=chance.random() < 0.5,
        **{
            f"{wait}_seconds": chance.choice([1, 90, 604_800])
            for wait in ("clue", "submit", "vote")
        },
    )
    for _ in range(seats - people):
        table.do(table.owner, c.AddBot())
    table.do(table.owner, c.ArrangeSeats(tuple(chance.sample(list(table.scores), seats))))
    table.do(table.owner, c.StartGame())
    crowd = _Crowd(table, chance)
    for _ in range(STEPS):
        if table.game.ending:
            return table.game.ending
        if table.game.paused == "deserted" and chance.random() < 0.2:
            assert not table.game.people, "paused as deserted, with a person playing"
            return "deserted"
        assert table.game.paused or table.game.deadline, "waiting with no deadline"
        crowd.step()
    raise AssertionError(f"game {seed} did not end")


class _Crowd:
    def __init__(self, table, chance):
        self.table, self.chance = table, chance
        self.tokens = {seat.id: seat.id for seat in table.game.seats.values() if not seat.bot}
        self.flaky = chance.choice([0, 0.05, 0.3])

    def step(self):
        game = self.table.game
        if game.paused == "owner":
            if isinstance(self.table.when(self._owner(), c.ResumeGame()), Refused):
                self._come_or_go()
        elif game.paused or self.chance.random() < self.flaky:
            acts = self._stall, self._come_or_go, self._direct, self._misbehave, self._join_late
            self.chance.choice(acts)()
        else:
            self._move(self.chance.choice(game.awaited))

    def _owner(self):
        callers = [OWNER, *map(person, self.tokens.values()), person("p1")]
        return next(caller for caller in callers if self.table.game.is_owner(caller))

    def _move(self, player):
        table, pick = self.table, self.chance.choice
        caller = (
            bot(player) if table.game.seats[player].played_by_bot else person(self.tokens[player])
        )
        view = table.view(caller)
        task = view.task
        assert view.hand == (() if task.move == "GiveTheme" else table.cards.hands[player])
        count = 1 if task.move == "SubmitCard" else task.cards + pick([0, task.optional_cards])
        why = pick([None, f"why {len(table.events)}."])
        [move] = moves_for(view, self.chance.sample(view.choices, count), "a clue", why)
        table.do(caller, move)

    def _stall(self):
        game = self.table.game
        if game.deadline and not any(game.seats[p].played_by_bot for p in game.awaited):
            if self.chance.random() < 0.2:
                self.table.back_since = game.deadline
            self.table.miss_deadline()

    def _come_or_go(self):
        if self.tokens:
            token = self.chance.choice(list(self.tokens.values()))
            self.table.when(token, self.chance.choice([c.LeaveGame(), c.ReturnToGame()]))

    def _join_late(self):
        token = f"latecomer {len(self.table.events)}"
        if not isinstance(joined := self.table.when(token, c.JoinGame(token)), Refused):
            self.tokens[joined[0].player] = token

    def _direct(self):
        table, player = self.table, self.chance.choice(list(self.table.game.seats))
        ticket = f"ticket {len(table.events)}"
        command = self.chance.choice(
            [c.PauseGame(), c.RemovePlayer(player), c.MarkAway(player), c.OfferSeat(player, ticket)]
        )
        table.when(self._owner(), c.EndWait() if self.chance.random() < 0.1 else command)
        if not isinstance(table.when(ticket, c.TakeSeat(ticket)), Refused):
            self.tokens[player] = ticket

    def _misbehave(self):
        """Any move with any card: the checks would show one that was wrongly accepted."""
        table, pick = self.table, self.chance.choice
        round, card = table.game.round + pick([0, 0, -1]), pick(table.deck)
        caller = pick([*map(person, self.tokens.values()), *map(bot, table.game.seats)])
        moves = [c.GiveClue(round, card, "x"), c.SubmitCard(round, card), c.CastVote(round, card)]
        moves += [c.GiveTheme(round, "x"), c.CastVote(round, card, red_card=pick(table.deck))]
        table.when(caller, pick(moves))


if __name__ == "__main__":
    print(dict(Counter(map(play, range(int(sys.argv[1]))))))
