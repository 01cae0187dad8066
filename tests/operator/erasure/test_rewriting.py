from pathlib import Path

import pytest
from msgspec import json

from dixit_bus.store.game_log import GAME_COMMITS
from dixit_operator.erasure import traces
from dixit_operator.erasure.rewriting import Rewriter
from dixit_operator.erasure.traces import names_in, people_called, read_commit
from dixit_operator.erasure.wording import Mentions, StandIns
from dixit_operator.verify.check import verify
from dixit_schemas import club_commands as cc
from dixit_schemas import commands as c
from dixit_schemas import events as e
from tests.club.clubs import Tuesdays
from tests.operator.tables import OPERATOR, Logged, eventful, party_round
from tests.support.table import DAN, GAME, RUBY

LOGS = sorted((Path(__file__).parents[2] / "fixtures" / "logs").glob("*.jsonl"))


def rewriter(name, found):
    (person,) = people_called(name, found)
    return Rewriter(person, StandIns("seed", names_in(person)), Mentions(names_in(person)))


def without(name, messages):
    return rewriter(name, traces.in_game(GAME, [*map(read_commit, messages)])).game(messages)


def stored(table):
    return [*map(json.encode, table.commits)]


def events(messages, kind):
    return [x for m in messages for x in GAME_COMMITS.decode(m).events if isinstance(x, kind)]


def messages_of(source):
    if callable(source):
        return stored(source())
    return [line for line in source.read_bytes().splitlines() if read_commit(line)]


@pytest.mark.parametrize("source", [eventful, party_round, *LOGS])
def test_a_game_verifies_and_scores_the_same_without_any_one_of_its_people(source):
    old = messages_of(source)
    people = traces.in_game(GAME, [*map(read_commit, old)])
    assert people
    for name in names_in(people):
        new = without(name, old)
        assert json.encode(name) not in b"".join(new)
        faults = [verify(GAME, map(GAME_COMMITS.decode, log)) for log in (old, new)]
        assert str(faults[0]) == str(faults[1])
        assert events(new, e.RoundScored) == events(old, e.RoundScored)


def test_a_seats_words_are_those_of_whoever_held_it_then():
    table = Logged(4)
    table.play_round()
    table.do(DAN, c.Explain(1, "Dan's own words, about Zoë"))
    table.do(OPERATOR, c.AssignSeat(RUBY, table.game.seats[RUBY].key[::-1], "Zoë"))
    old = stored(table)
    assert [x.explanation for x in events(without("Dan", old), e.ExplanationGiven)] == ["(erased)"]
    assert [x.clue for x in events(without("Dan", old), e.ClueGiven)] == ["(erased)"]
    new = without("zoë", old)
    assert events(new, e.ExplanationGiven)[0].explanation == "Dan's own words, about …"
    assert events(new, e.PlayerJoined) == events(old, e.PlayerJoined)


def test_no_digest_is_left_against_which_a_name_could_be_guessed():
    causes = [GAME_COMMITS.decode(m).cause for m in without("Kevin", stored(eventful()))]
    assert {x.command for x in causes if x and x.digest} == {"SubmitCard", "CastVote"}


@pytest.mark.parametrize(
    ("name", "text", "left"),
    [
        ("Ana", "ANA's banana, @ana_", "…'s banana, @…_"),
        ("Zoë Li", "zoe\u0308  li!", "…!"),
        ("太郎", "太郎さんの番", "…さんの番"),
        ("Ana", "Anaさん", "…さん"),
        ("(.*)", "a (.*) b", "a … b"),
    ],
)
def test_a_mention_is_the_whole_name_however_it_is_typed(name, text, left):
    assert Mentions([name]).cut_from(text) == left


def test_a_member_is_followed_through_renames_and_merges_that_stand():
    club = Tuesdays(("Ana", "ana@example.org"), "Annie", "Bob")
    club.do(cc.MergeMembers("Annie", "Ana"))
    club.do(cc.RenameMember("Ana", "Ana Lima"))
    found = traces.in_club("C", [*map(read_commit, club.stored)])
    assert [names_in(x) for x in people_called("annie", found)] == [{"Ana", "Annie", "Ana Lima"}]
    left = b"".join(rewriter("annie", found).club(club.stored))
    (fingerprint,) = club.club.by_name["ana lima"].emails
    assert [x for x in ("Ana", "Annie", fingerprint, "Bob") if x.encode() in left] == ["Bob"]
