"""Ways of playing that exist in this file alone, played by services and clients that know none."""

from dataclasses import replace as changed
from random import Random

import pytest
from msgspec.structs import replace

from dixit_bots.choosing import choose
from dixit_operator.verify.check import verify
from dixit_rules.presets import PRESETS
from dixit_rules.versions import VERSIONS
from dixit_rules.ways.classic import Classic
from dixit_schemas import commands as c
from dixit_schemas import events as e
from dixit_schemas.decks import Card
from dixit_schemas.replies import Refused
from dixit_schemas.scores import Award
from dixit_schemas.tasks import Task
from dixit_scoring.scorers import SCORERS
from tests.bots.tables import by_words
from tests.support.simulation import Checked
from tests.support.table import CHRIS, DAN, EVA, GAME, KEVIN, OWNER, RUBY


class EveryoneVotes(Classic):
    """The storyteller votes too, and any card will do."""

    scoring = "a point a vote"

    def to_vote(self, turn, player):
        return Refused("already_done", "No.") if player in turn.votes else Task("CastVote", 1)

    def choices(self, turn, player, hand):
        return turn.table or hand


def a_point_a_vote(turn):
    return [Award(turn.owners[card], 1, "vote") for [card] in turn.votes.values()]


class Pairs(Classic):
    """The listeners pair up in seat order, and whoever is first plays for the pair."""

    def to_play(self, turn, player):
        listeners = [seat for seat in turn.players if seat != turn.storyteller]
        if player in listeners and listeners[listeners.index(player) ^ 1] in turn.played:
            return Refused("already_done", "Your partner has played.")
        return super().to_play(turn, player)

    def table_size(self, rules, players):
        return 1 + players // 2


@pytest.fixture(autouse=True)
def variants(monkeypatch):
    latest = VERSIONS[max(VERSIONS)]
    ways = {"everyone": EveryoneVotes(), "pairs": Pairs()}
    monkeypatch.setitem(VERSIONS, max(VERSIONS), changed(latest, ways={**latest.ways, **ways}))
    monkeypatch.setitem(SCORERS, (EveryoneVotes.scoring, latest.scoring), a_point_a_vote)
    for name in ways:
        monkeypatch.setitem(PRESETS, name, replace(PRESETS["classic"], preset=name))


def test_where_the_storyteller_votes_the_round_waits_for_that_vote_and_scores_it():
    table = Checked(4, preset="everyone")
    table.lay_cards()
    for voter in (RUBY, CHRIS, KEVIN):
        table.vote(voter, RUBY)
    assert table.folded.tasks == (Task("CastVote", 1, players=(DAN,)),)
    assert table.view(DAN).choices == table.folded.table
    table.vote(DAN, DAN)
    assert table.scores == {DAN: 1, RUBY: 3, CHRIS: 0, KEVIN: 0}


def test_a_deadline_draws_cards_only_for_those_who_still_owe_one():
    table = Checked(5, preset="pairs", submit_seconds=60)
    table.tell()
    table.submit(CHRIS)
    assert (table.folded.awaited, table.folded.table_size) == ((KEVIN, EVA), 3)
    assert (table.view(RUBY).task, table.view(RUBY).choices) == (None, ())
    table.miss_deadline()
    assert table.all(e.DeadlinePassed)[0].late == (KEVIN, EVA)
    assert table.folded.laid == {DAN: 1, CHRIS: 1, KEVIN: 1}


@pytest.mark.parametrize(("preset", "votes", "rounds"), [("everyone", 5, 11), ("pairs", 4, 18)])
def test_bots_play_a_variant_to_the_last_card_and_its_log_verifies(preset, votes, rounds):
    table, chance = Checked(5, preset=preset, target_score=500), Random(1)
    reading = by_words([Card(card, "") for card in table.deck])
    assert table.folded.rounds_left == rounds
    while not table.game.ending:
        player = chance.choice(table.folded.awaited)
        for move in choose(table.view(player), reading, (), chance):
            table.do(player, move)
    assert (table.game.round, len(table.all(e.VoteCast))) == (rounds, rounds * votes)
    assert verify(GAME, table.commits) is None


def test_the_classic_storyteller_still_has_no_vote():
    table = Checked(4)
    table.lay_cards()
    assert table.refusal(DAN, c.CastVote(1, table.card_of(RUBY))) == "is_storyteller"
    table.do(OWNER, c.EndWait())
    assert table.all(e.DeadlinePassed)[0].late == (RUBY, CHRIS, KEVIN)
