import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dixit_client import moves_for
from dixit_game.rules import public_events
from dixit_rules.presets import PRESETS
from dixit_schemas import commands as c
from dixit_schemas import events as e
from dixit_schemas import public as p
from tests.support import simulation, table


@settings(max_examples=25)
@given(st.data())
def test_in_any_game_cards_are_conserved_nothing_leaks_and_replay_gives_the_live_state(data):
    preset = data.draw(st.sampled_from(list(PRESETS.values())))
    players = data.draw(st.sampled_from(preset.table_sizes))
    seed = data.draw(st.integers(2**255, 2**256 - 1))
    game = simulation.Checked(players, seed=seed, preset=preset.preset)
    chance = data.draw(st.randoms(use_true_random=True))
    while not game.game.ending:
        player = chance.choice(game.game.awaited)
        view = game.view(player)
        for move in moves_for(view, chance.sample(view.choices, view.task.cards), "a clue"):
            game.do(player, move)
    best = max(game.scores.values())
    assert set(game.game.winners) == {seat for seat, score in game.scores.items() if score == best}
    assert game.game.round == players if preset.turns_each else best >= 30 or not game.cards.pile


def test_among_people_who_stall_leave_and_return_every_game_ends_or_is_deserted():
    endings = set(map(simulation.play, range(120)))
    assert endings == {"target_score", "last_card", "last_turn", "deserted"}


def test_the_checks_notice_a_leak(monkeypatch):
    def leaky(game, event, number, time):
        if isinstance(event, e.SeatOffered):
            return p.SeatOffered(number, time, game.seats[event.player].hand[0])
        return public_events.public_event(game, event, number, time)

    monkeypatch.setattr(table, "public_event", leaky)
    with pytest.raises(AssertionError, match="a secret card is public"):
        simulation.Checked().do(table.DAN, c.OfferSeat(table.DAN, "ticket"))


def test_every_event_has_a_public_twin_of_the_same_name():
    def names(union):
        return {kind.__name__ for kind in union.__args__}

    assert names(e.GameEvent) == names(p.KnownEvent)
