"""What must stay secret makes no difference to anything that the others can see or try."""

from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec import json
from msgspec.structs import replace

from dixit_client import moves_for
from dixit_game.rules import views
from dixit_game.rules.decide import decide
from dixit_game.rules.public_events import public_event
from dixit_schemas import commands as c
from dixit_schemas import events as e
from tests.support.table import NOON, OWNER, SPECTATOR, Table, person


def all_that_shows(game, event, caller):
    """The event, the view, and the answer to each vote."""
    votes = (c.CastVote(game.round, card) for card in game.turn.table)
    answers = [decide(game, caller, vote, NOON) for vote in votes]
    return public_event(game, event, 1, NOON), views.view_for(game, 1, caller), answers


class Watched(Table):
    """After each event, compares the game with one in which the secret is another."""

    def __init__(self, preset, players, chance):
        self.chance, self.compared = chance, 0
        super().__init__(players, preset=preset, seed=chance.getrandbits(64))

    def play(self, rounds):
        while self.game.round <= rounds and not self.game.ending:
            view = self.view(player := self.chance.choice(self.game.awaited))
            cards = self.chance.choices(view.choices, k=view.task.cards)
            if self.chance.random() < 0.03:
                self.do(OWNER, c.EndWait())
            else:
                self.do(player, *moves_for(view, cards, "a clue"))

    def compare(self, event, other_event, other_turn, knowing):
        other = replace(self.game, turn=other_turn)
        unaware = [person(player) for player in self.game.seats if player not in knowing]
        for caller in (SPECTATOR, OWNER, *unaware):
            seen = all_that_shows(self.game, event, caller)
            assert seen == all_that_shows(other, other_event, caller), "the secret shows"
        self.compared += 1


class WatchedParty(Watched):
    def after_event(self, event):
        turn = self.game.turn
        if turn.red_card:
            red = self.chance.choice([card for card in turn.table if card != turn.red_card])
            other = replace(event, red_card=red) if getattr(event, "red_card", None) else event
            self.compare(event, other, replace(turn, red_card=red), {turn.storyteller})
        if turn.phase in ("dealing", "clue"):
            # Between rounds, the storyteller to come is the next seat.
            between = turn.phase == "dealing" and self.game.reveal
            teller = turn.after(turn.storyteller) if between else turn.storyteller
            shown = json.encode(replace(self.view(teller), reveal=None)).decode()
            assert not any(card in shown for card in self.hand(teller)), "the secret shows"


class WatchedTeams(Watched):
    def after_event(self, event):
        turn = self.game.turn
        if len(turn.played) > 1:
            players, cards = list(turn.played), list(turn.played.values())
            played = dict(zip(players, cards[1:] + cards[:1], strict=True))
            moved = isinstance(event, e.CardSubmitted | e.CardDrawn)
            other = replace(event, card=played[event.player][0]) if moved else event
            self.compare(event, other, replace(turn, played=played), turn.played)


@settings(max_examples=10)
@given(st.integers(6, 12), st.randoms(use_true_random=True))
def test_the_red_card_and_the_storytellers_hand_stay_secret(players, chance):
    table = WatchedParty("party", players, chance)
    table.play(rounds=3)
    assert table.compared


@settings(max_examples=10)
@given(st.sampled_from([6, 8, 10, 12]), st.randoms(use_true_random=True))
def test_a_voter_cannot_tell_their_partners_card_from_any_other(players, chance):
    table = WatchedTeams("team", players, chance)
    table.play(rounds=3)
    assert table.compared


@pytest.mark.parametrize(
    ("kind", "preset", "leak"),
    [
        (WatchedParty, "party", lambda turn, seat: {"red_card": turn.red_card}),
        (WatchedParty, "party", lambda turn, seat: {"hand": seat.hand}),
        (
            WatchedTeams,
            "team",
            lambda turn, seat: {"played": turn.played.get(turn.partner(seat.id))},
        ),
    ],
)
def test_the_comparison_notices_a_leak(kind, preset, leak, monkeypatch):
    honest = views.own_part
    monkeypatch.setattr(
        views, "own_part", lambda game, seat: replace(honest(game, seat), **leak(game.turn, seat))
    )
    with pytest.raises(AssertionError, match="the secret shows"):
        kind(preset, 6, Random(1)).play(rounds=3)
