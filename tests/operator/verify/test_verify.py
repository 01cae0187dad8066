from datetime import timedelta
from typing import get_args

import pytest
from msgspec.structs import replace

from dixit_operator.inspect.public_record import public_commits
from dixit_operator.verify.check import verify
from dixit_rules.versions import VERSIONS
from dixit_schemas import commands as c
from dixit_schemas import events as e
from dixit_schemas.ids import key_of
from tests.operator.tables import Logged, eventful, party_round
from tests.support import simulation
from tests.support.table import CHRIS, DAN, GAME, KEVIN, OWNER, RUBY

TABLE = eventful()


def doctored(commits, number, change):
    def events(commit):
        numbered = enumerate(commit.events, commit.number)
        return tuple(change(event) if at == number else event for at, event in numbered)

    return [replace(commit, events=events(commit)) for commit in commits]


def renumbered(commits):
    number = 1
    for commit in commits:
        if commit.events:
            yield replace(commit, number=number)
            number += len(commit.events)


def without(commits, number):
    def events(commit):
        return tuple(x for at, x in enumerate(commit.events, commit.number) if at != number)

    return list(renumbered(replace(commit, events=events(commit)) for commit in commits))


def with_commit(commits, number, **changes):
    return [replace(x, **changes) if x.number == number else x for x in commits]


def swap_hands(dealt):
    return e.CardsDealt(dealt.cards | {DAN: dealt.cards[RUBY], RUBY: dealt.cards[DAN]})


NOT_IN_ANY_HAND = TABLE.cards.pile[-1]
DOCTORINGS = {
    e.GameCreated: lambda x: replace(x, seed="not hex"),
    e.RulesChanged: lambda x: replace(x, rules=replace(x.rules, max_players=3)),
    e.PlayerJoined: lambda x: replace(x, player="p9"),
    e.PlayerLeft: lambda x: replace(x, player=CHRIS),
    e.PlayerReturned: lambda x: replace(x, player=DAN),
    e.SeatOffered: lambda x: replace(x, player="p9"),
    e.SeatTaken: lambda x: replace(x, player=DAN),
    e.OwnerChanged: lambda x: replace(x, player="p9"),
    e.GameStarted: lambda x: replace(x, storyteller=RUBY),
    e.PileShuffled: lambda x: replace(x, cards=x.cards[::-1]),
    e.CardsDealt: swap_hands,
    e.RoundStarted: lambda x: replace(x, storyteller=RUBY),
    e.ClueGiven: lambda x: replace(x, card=NOT_IN_ANY_HAND),
    e.CardSubmitted: lambda x: replace(x, card=NOT_IN_ANY_HAND),
    e.CardDrawn: lambda x: replace(x, card=NOT_IN_ANY_HAND),
    e.CardsRevealed: lambda x: replace(x, table=x.table[::-1]),
    e.VoteCast: lambda x: replace(x, cards=(TABLE.all(e.CardSubmitted)[0].card,)),
    e.RoundScored: lambda x: replace(x, totals=x.totals | {KEVIN: 9}),
    e.ExplanationGiven: lambda x: replace(x, round=2),
    e.DeadlineSet: lambda x: replace(x, at=x.at - timedelta(seconds=1)),
    e.DeadlinePassed: lambda x: replace(x, late=(*x.late, RUBY)),
    e.TurnPassed: lambda x: replace(x, storyteller=DAN),
    e.GamePaused: lambda x: replace(x, reason="deserted"),
    e.GameResumed: lambda x: e.GamePaused("owner"),
    e.LastRoundCalled: lambda x: e.GameResumed(),
    e.GameEnded: lambda x: replace(x, winners=(*x.winners, "p9")),
    e.RematchCreated: lambda x: replace(x, game=GAME),
}
PARTY_DOCTORINGS = {
    e.SeatsArranged: lambda x: replace(x, players=x.players[1:]),
    e.ThemeGiven: lambda x: replace(x, clue="another theme"),
    e.VoteCast: lambda x: replace(x, red_card=x.cards[0]),
    e.HandsPassed: lambda x: e.PileShuffled(()),
}
COPIES = {
    "log": TABLE.commits,
    "log without causes": [replace(commit, cause=None) for commit in TABLE.commits],
    "public record": public_commits(TABLE.commits),
}


@pytest.mark.parametrize("copy", COPIES)
def test_a_true_game_passes_at_every_commit(copy):
    commits = COPIES[copy]
    assert {verify(GAME, commits[: end + 1]) for end in range(len(commits))} == {None}


def test_every_kind_of_event_is_doctored_here():
    # The other two have tests of their own.
    doctored = {*DOCTORINGS, *PARTY_DOCTORINGS, e.GameForked, e.NothingChanged}
    assert doctored == set(get_args(e.GameEvent))


@pytest.mark.parametrize("kind", PARTY_DOCTORINGS, ids=lambda kind: kind.__name__)
def test_a_doctored_party_fails_at_that_event(kind):
    table = party_round()
    assert verify(GAME, table.commits) is None
    number = table.number_of(kind)
    assert verify(GAME, doctored(table.commits, number, PARTY_DOCTORINGS[kind])).number == number


def test_a_receipt_passes_unless_it_carries_a_move_or_another_service_wrote_it():
    table = Logged(4)
    table._commit("game", [e.NothingChanged()])
    *before, receipt = table.commits
    assert verify(GAME, table.commits) is None
    with_move = replace(receipt, events=(*receipt.events, e.GamePaused("owner")))
    assert verify(GAME, [*before, with_move]).number == receipt.number + 1
    assert verify(GAME, [*before, replace(receipt, service="deck")]).number == receipt.number


@pytest.mark.parametrize(("hours", "passes"), [(-1, True), (1, False)])
def test_a_deadline_moves_only_back_with_the_clock(hours, passes):
    table = Logged(4, clue_seconds=60)
    at = table.game.deadline + timedelta(hours=hours)
    table.now += timedelta(hours=hours)
    table._commit("game", [e.DeadlineSet("clue", at, moved=True)])
    assert (verify(GAME, table.commits) is None) == passes


@pytest.mark.parametrize("copy", COPIES)
@pytest.mark.parametrize("kind", DOCTORINGS, ids=lambda kind: kind.__name__)
def test_a_doctored_event_is_named(kind, copy):
    number = TABLE.number_of(kind)
    assert verify(GAME, doctored(COPIES[copy], number, DOCTORINGS[kind])).number == number


def test_a_fork_passes_unless_it_leaves_a_seat_with_its_old_key():
    table = Logged(4, clue_seconds=60)
    table.fork()
    table.do("new p1", c.GiveClue(1, table.hand(DAN)[0], "again"))
    number = table.number_of(e.GameForked)
    assert verify(GAME, table.commits) is None
    one_key = doctored(table.commits, number, lambda x: replace(x, keys={DAN: x.keys[DAN]}))
    assert verify(GAME, one_key).number == number


def test_a_vote_changed_to_another_legal_one_is_named_by_its_digest():
    number = TABLE.number_of(e.VoteCast)
    other = (TABLE.all(e.CardSubmitted)[1].card,)
    fault = verify(GAME, doctored(TABLE.commits, number, lambda x: replace(x, cards=other)))
    assert (fault.number, fault.type) == (number, "VoteCast")
    in_public = doctored(COPIES["public record"], number, lambda x: replace(x, cards=other))
    assert verify(GAME, in_public).number == TABLE.number_of(e.RoundScored)


def test_a_blank_explanation_is_not_taken_for_a_changed_move():
    table = Logged(4)
    table.tell(explanation="  ")
    assert verify(GAME, table.commits) is None


def test_every_event_that_the_host_owes_is_missed():
    asked = {commit.number for commit in TABLE.commits if commit.cause}
    for number, event in enumerate(TABLE.events, 1):
        if number not in asked and not getattr(event, "grace", False):
            assert verify(GAME, without(TABLE.commits, number)), (number, event)


def test_a_gap_or_a_repeat_in_the_numbers_is_named():
    commits = TABLE.commits
    assert verify(GAME, commits[:12] + commits[13:]).number == commits[12].number
    assert verify(GAME, commits[:13] + commits[12:]).number == commits[13].number
    assert verify(GAME, []).number == 1


@pytest.mark.parametrize("service", ["game", "deck", "scoring", "operator", "stranger"])
def test_each_event_has_one_writer(service):
    for commit in TABLE.commits:
        if commit.service != service:
            fault = verify(GAME, with_commit(TABLE.commits, commit.number, service=service))
            assert fault.number == commit.number


def test_no_move_or_owners_act_passes_under_a_strangers_key():
    for commit in TABLE.commits:
        if commit.cause:
            cause = replace(commit.cause, adapter="web", key=key_of("a stranger"))
            assert verify(GAME, with_commit(TABLE.commits, commit.number, cause=cause)).number == (
                commit.number
            )


def test_a_deadline_cannot_pass_early():
    number = TABLE.number_of(e.DeadlinePassed)
    commit = next(commit for commit in TABLE.commits if commit.number == number)
    early = with_commit(TABLE.commits, number, time=commit.time - timedelta(seconds=1))
    assert verify(GAME, early).number == number


def test_a_grace_cannot_be_longer_than_the_rules_give():
    number = next(n for n, event in enumerate(TABLE.events, 1) if getattr(event, "grace", False))
    longer = doctored(TABLE.commits, number, lambda x: replace(x, at=x.at + timedelta(seconds=1)))
    assert verify(GAME, longer).number == number


def test_another_seed_fails_at_the_shuffle_or_against_the_hash_that_players_saw():
    reseeded = doctored(TABLE.commits, 1, lambda x: replace(x, seed="ab" * 32))
    assert verify(GAME, reseeded).number == TABLE.number_of(e.PileShuffled)
    shown = TABLE.view().seed_hash
    assert verify(GAME, TABLE.commits, seed_hash=shown) is None
    assert verify(GAME, eventful(seed=2).commits, seed_hash=shown).number == 1


def test_the_first_shuffle_must_be_of_the_games_deck():
    assert verify(GAME, TABLE.commits, deck=TABLE.deck) is None
    other = [*TABLE.deck[1:], "card9999"]
    assert verify(GAME, TABLE.commits, deck=other).number == TABLE.number_of(e.PileShuffled)


def test_a_record_may_withhold_moves_only_in_a_round_that_was_never_scored():
    table = Logged(4)
    table.lay_cards()
    table.vote(RUBY, DAN)
    table.do(OWNER, c.AbandonGame())
    assert verify(GAME, public_commits(table.commits), public=True) is None
    assert verify(GAME, public_commits(table.commits)).type == "VoteCast"
    number = TABLE.number_of(e.VoteCast)
    hidden = doctored(COPIES["public record"], number, lambda x: replace(x, cards=()))
    assert verify(GAME, hidden, public=True).type == "RoundScored"


@pytest.mark.parametrize("seed", range(12))
def test_games_among_people_who_stall_leave_and_misbehave_pass(seed, monkeypatch):
    tables = []

    def logged(*arguments, **options):
        tables.append(Logged(*arguments, **options))
        return tables[-1]

    monkeypatch.setattr(simulation, "Checked", logged)
    simulation.play(seed)
    assert verify(GAME, tables[0].commits) is None
    assert verify(GAME, public_commits(tables[0].commits), public=True) is None


@pytest.mark.parametrize("name", ["\u3164", "D\u0430n"])
def test_a_name_that_the_first_rules_took_still_verifies(name, monkeypatch):
    with monkeypatch.context() as earlier:
        earlier.setattr("dixit_rules.presets.VERSIONS", {1: VERSIONS[1]})
        table = Logged(1, start=False)
    table.do("new", c.JoinGame(name))
    assert verify(GAME, table.commits) is None
