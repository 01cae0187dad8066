"""Links, sign-ups and names."""

from dixit_schemas import tournament_commands as c
from dixit_schemas.ids import key_of
from dixit_schemas.tournament_setup import SIGN_UPS_AN_ADDRESS
from dixit_tournament.rules.links import MOST_CLAIMS
from dixit_tournament.rules.state import Caller
from tests.tournament.events import STRANGER, Event

PHONE, LAPTOP = "phone" * 5, "laptop" * 5


def holder(token):
    return Caller("web", key_of(token))


def sign_up(event, name, address):
    caller = Caller("web", key_of(name), c.Origin(address, limited=True))
    return event.do(c.SignUp(name), caller)


def test_a_link_is_claimed_by_its_first_use_and_the_entrant_sees_a_second():
    event = Event()
    token, link = event.token("P1"), event.entrant("P1")
    assert (event.view(link).you.name, event.view(link).claim.times) == ("P1", ())
    event.do(c.ClaimLink(PHONE), link)
    assert (event.view(link).you, event.view(link).claim.token) == (None, "link")
    assert event.refusal(c.Withdraw(), link) == "not_seated"
    assert event.view(holder(PHONE)).you.name == "P1"

    event.do(c.ClaimLink(LAPTOP), link)
    seen = event.view(holder(PHONE))
    assert (seen.you, seen.claim.token, len(seen.claim.times)) == (None, "earlier", 2)
    event.do(c.ClaimLink(PHONE), holder(PHONE))
    assert (event.view(holder(LAPTOP)).you, event.view(holder(PHONE)).you.claims) == (None, 3)
    assert event.token("P1") == token
    event.do(c.StartRound())
    seats = [seat for table in event.t.playing.tables for seat in table.seats]
    assert [seat.key for seat in seats if seat.name == "P1"] == [key_of(PHONE)]


def test_a_new_link_ends_every_claim_on_the_old_one():
    event = Event()
    link = event.entrant("P1")
    event.do(c.ClaimLink(PHONE), link)
    event.do(c.ClaimLink(LAPTOP), link)
    event.do(c.ReissueLink("P1"))
    for old in (link, holder(PHONE), holder(LAPTOP)):
        assert (event.view(old).you, event.view(old).claim) == (None, None)
        assert event.refusal(c.ClaimLink("x" * 22), old) == "not_seated"


def test_a_claim_takes_no_token_that_is_in_use_and_is_not_repeated_for_ever():
    event = Event()
    link = event.entrant("P1")
    assert event.refusal(c.ClaimLink(event.token("P2")), link) == "already_seated"
    assert event.refusal(c.ClaimLink(event.token("P1")), link) == "already_seated"
    for n in range(MOST_CLAIMS):
        event.do(c.ClaimLink(f"{n:022}"), link)
    assert "Ask the organiser" in event.refused(c.ClaimLink(PHONE), link).message


def test_one_address_cannot_fill_a_sign_up_and_is_cleared_at_once():
    event = Event(0, sign_up=True)
    sign_up(event, "Pupil", "203.0.113.5")
    for n in range(1, SIGN_UPS_AN_ADDRESS):
        sign_up(event, f"Spam {n}", "203.0.113.5")
    late = Caller("web", STRANGER.key, c.Origin("203.0.113.5", limited=True))
    assert "from this network" in event.refused(c.SignUp("More"), late).message
    sign_up(event, "Ann", "203.0.113.6")
    event.do(c.ClearSignUps("Spam 1"))
    event.do(c.SignUp("Spam 2"), late)
    assert list(event.t.by_name) == ["pupil", "ann", "spam 2"]
    assert (event.view().entrants, len(event.rows)) == (3, 3)
    assert event.view(holder("Spam 1")).you is None
    assert b"203.0.113" not in b"".join(event.stored)


def test_sign_ups_that_were_seated_are_taken_out_and_keep_their_results():
    event = Event(3, sign_up=True)
    sign_up(event, "Early", "a")
    event.play_round()
    sign_up(event, "Late", "a")
    event.do(c.ClearSignUps("Early"))
    assert (event.rows["Early"].out, event.t.named("Late")) == ("removed", None)
    assert event.refusal(c.ClearSignUps("P1")) == "forbidden"


def test_someone_on_the_roster_who_signs_up_is_pointed_to_their_link():
    refused = Event(sign_up=True).refused(c.SignUp("p1"), STRANGER)
    assert "P1 is entered already. If that is you, open the link" in refused.message


def test_a_renamed_entrant_keeps_their_link_results_rulings_and_planned_seats():
    event, unchanged = Event(16), Event(16)
    for each in (event, unchanged):
        each.play_round()
        each.do(c.Penalise("P1", 5, "Late"))
    link = event.entrant("P1")
    event.do(c.EditEntrant("p1", "Dev", {"Mail": "dev@example.org"}))
    assert (event.view(link).you.name, event.view(link).rulings[0].name) == ("Dev", "Dev")
    assert (event.rows["Dev"].points, event.t.named("dev").details) == (
        95,
        {"Mail": "dev@example.org"},
    )
    for each in (event, unchanged):
        each.play_round()
    assert event.t.rounds[1].seating == unchanged.t.rounds[1].seating
    event.do(c.AddEntrants((c.NewEntrant("P1"),)))
    event.do(c.StartRound())
    assert {"Dev", "P1"} <= {name for table in event.seated for name in table}


def test_a_new_name_is_checked_as_any_other_but_may_be_like_ones_own():
    event = Event()
    for name, code in (("p2", "name_taken"), ("\u04202", "name_taken"), (" ", "bad_name")):
        assert event.refusal(c.EditEntrant("P1", name)) == code
    assert event.refusal(c.EditEntrant("P1", details={"x": "y" * 2_000})) == "too_long"
    event.do(c.EditEntrant("P1", "p1"))
    assert event.t.named("P1").name == "p1"
