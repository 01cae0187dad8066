import hashlib
import json
from itertools import chain

import msgspec
import pytest
from click.testing import CliRunner

from dixit_cli.commands.tournament import tournament
from dixit_schemas import commands as game
from dixit_schemas import tournament_commands as c
from dixit_schemas.commit import NeedsUpgrade
from dixit_schemas.decks import DeckInfo
from dixit_schemas.tournament_events import TableFinished, TournamentCreated
from dixit_schemas.tournament_results import Score
from dixit_schemas.tournament_setup import MOST_ENTRANTS, Setup
from dixit_tournament.rules import decide
from dixit_tournament.rules.formats import table_sizes
from dixit_tournament.rules.orders import opening
from dixit_tournament.rules.placement import CURVES
from tests.support.table import NOON
from tests.tournament.events import DECK, ORGANISER, SEED, STRANGER, Event


def test_a_small_deck_rules_out_the_tables_that_it_cannot_serve():
    assert table_sizes(Setup(), cards=60).largest == 5
    small = DeckInfo("0" * 16, "small", 40, True)
    refused = decide.create(
        c.CreateTournament("Open"), ORGANISER.key, small, "secret", "seed", NOON
    )
    assert "40 cards is too small" in refused.message


def test_a_live_mixer_is_seated_as_the_printed_plan_says(tmp_path):
    event = Event(18, seed="spring")
    roster = tmp_path / "roster.csv"
    roster.write_text("\n".join(["name", *(x.name for x in event.t.entrants.values())]))
    options = ["plan", str(roster), "--table-size=4", "--seed=spring", "--json"]
    for planned in json.loads(CliRunner().invoke(tournament, options).stdout)["rounds"]:
        event.play_round()
        assert event.seated == planned["tables"]


def test_everyone_at_a_table_tells_equally_often_and_against_the_clock():
    event = Event(11, table_size=5)
    event.do(c.StartRound())
    rules = {len(table.seats): table.rules for table in event.t.playing.tables}
    assert {size: chosen.turns_each for size, chosen in rules.items()} == {5: 2, 6: 1}
    assert rules[5].clue_seconds and rules[5].submit_seconds and rules[5].vote_seconds


def test_semi_finals_and_a_final_leave_one_champion():
    event = Event(16, rounds=2, finish="semifinals", format="swiss")
    for _ in range(4):
        assert not event.standings.final
        event.play_round()
    assert [len(round.tables) for round in event.t.rounds] == [4, 4, 2, 1]
    assert event.view().phase == "ended"
    assert event.standings.champion == event.t.named("P1").id
    assert event.refusal(c.StartRound()) == "game_over"


def test_a_field_too_small_for_semi_finals_goes_straight_to_the_final():
    event = Event(8, rounds=1, finish="semifinals")
    event.play_round()
    assert event.view().next_stage == "semifinal"
    event.do(c.Withdraw(), event.entrant("P1"))
    event.do(c.StartRound())
    assert event.view().stage == "final"
    assert "P1" not in event.seated[0]


def test_only_those_who_checked_in_are_seated():
    event = Event(check_in=True)
    for name in ("P1", "P2", "P3"):
        event.do(c.CheckIn(), event.entrant(name))
    assert event.refusal(c.StartRound()) == "too_few_players"
    event.do(c.CheckIn("p8"))
    event.do(c.StartRound())
    assert sorted(*event.seated) == ["P1", "P2", "P3", "P8"]


def test_a_no_show_must_check_in_again_to_be_seated():
    event = Event(4, check_in=True)
    for n in range(4):
        event.do(c.CheckIn(f"P{n + 1}"))
    event.do(c.StartRound())
    scores = tuple(Score(id, no_show=id == "e2") for id in event.t.playing.tables[0].entrants)
    event.commit([TableFinished(1, 1, scores)])
    assert event.view(event.entrant("P2")).you.status == "expected"
    assert event.view().present == 3


def test_whoever_is_playing_when_check_in_is_switched_on_counts_as_present():
    event = Event(5, table_size=5)
    event.do(c.StartRound())
    event.do(c.ChangeSetup(check_in=True))
    assert event.view().present == 5
    event.finish(P1=3, P2={"no_show": True})
    assert event.view().present == 4
    event.do(c.CorrectResult("P2", 1, 2, "Was there"))
    assert event.view().present == 5


def test_announcements_stand_until_they_are_withdrawn():
    event = Event()
    event.do(c.Announce("Doors open at six"))
    event.wait(3_600)
    event.do(c.Announce("Good luck"))
    event.do(c.Announce("Good luck"))
    event.do(c.StartRound())
    first, second = event.view().announcements
    event.do(c.WithdrawAnnouncement(first.number))
    assert event.view().announcements == (second,)
    assert event.do(c.WithdrawAnnouncement(first.number)) == []


def test_the_seed_is_public_only_as_its_hash_until_the_end():
    event = Event(4, rounds=1, finish="none")
    for caller in (STRANGER, ORGANISER, event.entrant("P1")):
        assert SEED.encode() not in msgspec.json.encode(event.view(caller))
    assert event.view().seed_hash == hashlib.sha256(SEED.encode()).hexdigest()
    event.play_round()
    assert event.view().setup.seed == SEED
    short = Event(seed="spring").view()
    assert (short.setup.seed, short.seed_hash) == (None, None)


def test_a_command_that_names_what_it_means_is_safe_to_repeat():
    event = Event(round_seconds=600)
    event.do(c.StartRound(1))
    assert event.refusal(c.StartRound(1)) == "wrong_round"
    extend = c.ExtendRound(300, event.view().round_ends_at)
    event.do(extend)
    assert event.refusal(extend) == "already_done"
    event.finish_round()
    event.do(c.StartRound(2))
    assert event.refusal(c.CallTime(1)) == "wrong_round"


@pytest.mark.parametrize(
    ("change", "what", "phase"),
    [
        ({"finish": "none"}, "end the tournament", "ended"),
        ({"auto_start": True}, "start the next round", "playing"),
    ],
)
def test_a_change_that_would_take_effect_at_once_can_be_asked_about_first(change, what, phase):
    event = Event(rounds=1)
    event.play_round()
    event.wait(300)
    assert what in event.refused(c.ChangeSetup(**change, ask_first=True)).message
    event.do(c.ChangeSetup(vote_seconds=30, ask_first=True))
    assert event.view().phase == "break"
    event.do(c.ChangeSetup(**change))
    assert event.view().phase == phase


def test_a_late_entrant_plays_from_the_next_round_and_a_drop_out_keeps_their_result():
    event = Event(sign_up=True, check_in=True)
    for n in range(8):
        event.do(c.CheckIn(f"P{n + 1}"))
    event.do(c.StartRound())
    event.do(c.SignUp("Late"), STRANGER)
    assert event.view().you.table is None
    event.finish_round()
    event.do(c.Withdraw(), event.entrant("P1"))
    event.play_round()
    assert set(chain(*event.seated)) == {"Late", *(f"P{n}" for n in range(2, 9))}
    assert next(row.points for row in event.standings.rows if row.entrant == "e1") == 100


def test_sign_up_is_refused_when_closed_too_late_or_under_a_taken_name():
    event = Event(rounds=1)
    assert event.refusal(c.SignUp("Ann"), STRANGER) == "forbidden"
    event.do(c.ChangeSetup(sign_up=True))
    assert event.refusal(c.SignUp(" p1 "), STRANGER) == "name_taken"
    assert event.refusal(c.SignUp("A\nB"), STRANGER) == "bad_name"
    assert event.refusal(c.SignUp("Ann"), event.entrant("P1")) == "already_seated"
    event.do(c.StartRound())
    assert event.refusal(c.SignUp("Ann"), STRANGER) == "already_started"


def test_whom_the_organiser_took_out_only_the_organiser_puts_back():
    event = Event()
    event.do(c.Withdraw("P1"))
    assert event.do(c.Withdraw(), event.entrant("P1")) == []
    assert event.refusal(c.CheckIn(), event.entrant("P1")) == "removed"
    assert len(event.standings.rows) == 7
    event.do(c.CheckIn("P1"))
    assert event.view().present == 8


@pytest.mark.parametrize(
    "command",
    [
        *(c.StartRound(), c.PauseTournament(), c.Announce("Hi"), c.EndTournament()),
        *(c.Withdraw("P2"), c.CheckIn("P2"), c.ReissueLink("P2"), c.Penalise("P2", 5, "Why")),
        *(c.ReplaceOrganiser("x" * 22), c.AddEntrants(()), c.ChangeSetup(sign_up=True)),
        *(c.DirectTable(1, 1, game.EndWait()), c.CorrectResult("P1", 1, 99, "Why")),
        *(c.EditEntrant("P1", "Me"), c.ClearSignUps("P2"), c.WithdrawAnnouncement(1)),
        *(c.Disqualify("P2", "Why"), c.Reinstate("P1", "Why")),
    ],
)
def test_an_entrant_cannot_organise(command):
    event = Event()
    assert event.refusal(command, event.entrant("P1")) == "not_owner"


def test_a_replaced_link_stops_working_and_no_token_is_in_the_log():
    event = Event()
    tokens, old = [event.token("P1")], event.entrant("P1")
    event.do(c.ReissueLink("P1"))
    tokens += [event.token("P1"), "n" * 22]
    assert event.view(old).you is None
    assert event.view(event.entrant("P1")).you.name == "P1"
    event.do(c.ReplaceOrganiser(tokens[-1]))
    assert event.refusal(c.StartRound()) == "not_owner"
    assert not any(token.encode() in b"".join(event.stored) for token in tokens)


def test_a_table_is_opened_by_the_same_command_whatever_happened_since_its_seating():
    event = Event(4)
    event.do(c.StartRound())
    first = opening(event.t, event.t.playing.tables[0])
    event.do(c.ReissueLink("P1"))
    event.do(c.CheckIn(ref="user 2"), event.entrant("P2", "chat"))
    event.do(c.ChangeSetup(clue_seconds=5))
    assert opening(event.t, event.t.playing.tables[0]) == first
    event.finish_round()
    event.do(c.StartRound())
    second = opening(event.t, event.t.playing.tables[0])
    assert second.id != first.id
    assert [(s.name, s.adapter, s.ref) for s in second.seats if s.ref] == [("P2", "chat", "user 2")]


def test_the_time_limit_does_not_run_down_during_a_pause():
    event = Event(round_seconds=600)
    event.do(c.StartRound())
    event.wait(500)
    event.do(c.PauseTournament())
    event.wait(5_000)
    event.do(c.ResumeTournament())
    event.do(c.ExtendRound(60))
    event.wait(159)
    assert not event.view().time_called
    event.wait(1)
    assert event.view().time_called


def test_later_rounds_start_after_the_break_and_wait_for_enough_entrants():
    event = Event(4, auto_start=True, break_seconds=60)
    event.wait(600)
    event.play_round()
    event.wait(59)
    assert event.view().phase == "break"
    event.do(c.Withdraw(), event.entrant("P1"))
    event.wait(600)
    assert event.view().obstacle
    event.do(c.CheckIn(), event.entrant("P1"))
    assert (event.view().phase, event.view().round) == ("playing", 2)


def test_a_late_request_does_not_start_another_round():
    event = Event()
    event.play_round()
    assert event.refusal(c.StartRound(1)) == "wrong_round"


def test_rulings_need_a_reason_and_still_count_after_the_end():
    event = Event(4, rounds=1, finish="none")
    event.do(c.StartRound())
    assert event.refusal(c.CorrectResult("P1", 1, 0, "Early")) == "wrong_round"
    event.finish_round()
    assert event.refusal(c.Penalise("P1", 5, " ")) == "blank"
    event.do(c.CorrectResult("P1", 1, 0, "Somebody else played"))
    event.do(c.Penalise("P2", 40, "Showed a card"))
    assert [row.entrant for row in event.standings.rows] == ["e3", "e2", "e4", "e1"]
    assert [r.reason for r in event.view(event.entrant("P2")).rulings] == ["Showed a card"]
    assert (len(event.view(ORGANISER).rulings), event.view().rulings) == (2, ())


def test_ending_early_waits_for_the_results_of_running_tables():
    event = Event()
    event.do(c.StartRound())
    event.do(c.EndTournament())
    assert event.view().phase == "playing"
    event.finish_round()
    assert event.view().phase == "ended"
    assert event.standings.final


def test_the_largest_field_is_seated_in_one_commit_and_takes_nobody_more():
    event = Event(MOST_ENTRANTS, rounds=1, table_size=3, preset="modern")
    assert event.refusal(c.AddEntrants((c.NewEntrant("One more"),))) == "table_full"
    event.do(c.StartRound())
    assert len(event.stored[-1]) < 200_000


def test_a_tournament_is_ranked_by_the_version_that_it_recorded(monkeypatch):
    old = Event(4)
    old.play_round()
    monkeypatch.setitem(CURVES, 99, CURVES[1] | {"linear": lambda beaten, players: beaten + 1})
    new = Event(4)
    new.play_round()
    assert [row.points for row in old.standings.rows] == [100, 66.67, 33.33, 0]
    assert [row.points for row in new.standings.rows] == [80, 60, 40, 20]

    monkeypatch.undo()
    new.t = None
    with pytest.raises(NeedsUpgrade, match="version 99 of the tournament rules"):
        new.commit([TournamentCreated("Later", Setup(), DECK, "secret", ORGANISER.key, 99)])
