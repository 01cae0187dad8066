from pathlib import Path
from random import Random

import pytest
from msgspec import json

from dixit_bus.store.game_log import GAME_COMMITS
from dixit_client import apply, moves_for
from dixit_client._fold import changes_private_part
from dixit_schemas import commands as c
from dixit_schemas.public import KnownEvent
from tests.support.table import CHRIS, DAN, OWNER, RUBY, Table

KEPT = sorted((Path(__file__).parents[1] / "fixtures" / "logs").glob("*.jsonl"))
# The release wrote no `version`.
LOGS = [path for path in KEPT if b'"version"' not in path.read_bytes()]


def as_the_release_sent_it(event):
    fields = json.decode(json.encode(event))
    for added in ("tasks", "table_size", "rounds_left"):
        fields.pop(added, None)
    return json.decode(json.encode(fields), type=KnownEvent)


@pytest.mark.parametrize("path", LOGS, ids=lambda path: path.stem)
def test_events_that_were_stored_from_the_release_fold_to_todays_view(path):
    table = Table.replaying(map(GAME_COMMITS.decode, path.read_bytes().splitlines()))
    from_stored = from_todays = None
    for event in table.public:
        from_stored = apply(from_stored, as_the_release_sent_it(event))
        from_todays = apply(from_todays, event)
        assert from_stored == from_todays
    assert from_stored == table.view()


@pytest.mark.parametrize(("preset", "players"), [("modern", 3), ("party", 6), ("team", 6)])
def test_a_seats_view_is_either_asked_for_again_or_folds_to_the_hosts(preset, players):
    class Followed(Table):
        def after_event(self, event):
            for player, view in views.items():
                views[player] = self.view(player)
                if not changes_private_part(view, self.public[-1]):
                    assert apply(view, self.public[-1]) == views[player]
                    folded.append(player)

    views, folded = {}, []
    table, chance = (
        Followed(players, preset=preset, turns_each=2, late_join=preset != "team"),
        Random(1),
    )
    views |= {player: table.view(player) for player in [*table.scores, f"p{players + 1}"]}
    while not table.game.ending:
        view = table.view(player := chance.choice(table.game.awaited))
        table.do(player, moves_for(view, view.choices[: view.task.cards], "a clue")[0])
        if chance.random() < 0.2:
            table.when(OWNER, c.EndWait())
        if table.game.round == 2:
            table.when(f"p{players + 1}", c.JoinGame("Newcomer"))
        for player in table.scores:
            table.when(player, c.ReturnToGame())
    assert set(folded) == set(views)


def test_chosen_cards_become_the_commands_that_the_task_calls_for():
    table = Table(3, preset="modern")
    told = table.hand(DAN)[0]
    assert moves_for(table.view(DAN), [told], "a clue") == [c.GiveClue(1, told, "a clue")]
    with pytest.raises(ValueError, match="not waiting"):
        moves_for(table.view(RUBY), table.hand(RUBY)[:1])
    table.tell()
    one, two, three, *_ = table.hand(RUBY)
    assert moves_for(table.view(RUBY), [one, two]) == [c.SubmitCard(1, one), c.SubmitCard(1, two)]
    with pytest.raises(ValueError, match="Choose 2 cards, not 3"):
        moves_for(table.view(RUBY), [one, two, three])
    table.submit(RUBY)
    assert [(task.players, task.cards) for task in table.view().tasks] == [
        ((RUBY,), 1),
        ((CHRIS,), 2),
    ]
