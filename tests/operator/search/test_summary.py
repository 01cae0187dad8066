"""The search's quick fold must agree with the game's own."""

from itertools import groupby
from pathlib import Path

import pytest
from msgspec import json

from dixit_bus.store.game_log import GAME_COMMITS
from dixit_game.index_entries import needs_a_service, state_of
from dixit_operator.inspect.history import walk
from dixit_operator.search.summary import Summary, add, rows_of
from dixit_schemas import events as e
from tests.support import simulation
from tests.support.table import GAME, Table

LOGS = sorted((Path(__file__).parents[2] / "fixtures" / "logs").glob("*.jsonl"))


def check(commits):
    summary, reveals, laid_out = None, {}, 0
    for commit, steps in groupby(walk(GAME, commits), lambda step: step.commit):
        *_, (_, _, _, _, game) = steps
        summary = add(summary, commit)
        listing, play = rows_of(summary)
        row, teams = listing.game, game.turn.teams
        assert (row.state, row.ending, row.paused) == (state_of(game), game.ending, game.paused)
        assert (row.preset, row.deck, row.ended) == (game.rules.preset, game.deck.id, game.ended)
        assert row.deadline == game.deadline or needs_a_service(game)
        assert summary.adapters == game.adapters
        assert [
            (x.player, x.name, x.bot, x.away, x.score, x.team, x.winner) for x in listing.players
        ] == [
            (id, x.name, x.bot, x.away, x.score, teams.get(id), id in game.winners)
            for id, x in game.seats.items()
        ]
        reveals |= {game.reveal.round: game.reveal} if game.reveal else {}
        laid_out += any(isinstance(event, e.CardsRevealed) for event in commit.events)
    assert json.decode(json.encode(summary), type=Summary) == summary
    assert [(x.round, x.storyteller, x.clue, x.explanation) for x in play.rounds] == [
        (x.round, x.storyteller, x.clue, x.explanation) for x in reveals.values()
    ]
    assert sorted((x.round, x.voter, x.card, x.owner) for x in play.votes) == sorted(
        (round, voter, card.card, card.owner)
        for round, reveal in reveals.items()
        for card in reveal.cards
        for voter in card.voters
    )
    waits = [wait.phase for wait in play.timings]
    assert (waits.count("revealing"), waits.count("scoring")) == (laid_out, len(reveals))


@pytest.mark.parametrize("log", LOGS, ids=lambda log: log.stem)
def test_on_stored_logs(log):
    lines = [line for line in log.read_bytes().splitlines() if b'"events":[' in line]
    check([GAME_COMMITS.decode(line) for line in lines])


def test_among_people_who_stall_leave_and_return(monkeypatch):
    tables = []

    def unchecked(*arguments, **options):
        tables.append(Table(*arguments, **options))
        return tables[-1]

    monkeypatch.setattr(simulation, "Checked", unchecked)
    for seed in range(25):
        simulation.play(seed)
        check(tables[-1].commits)
