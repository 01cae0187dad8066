"""Sign-up's cap, waiting list and approval."""

from dixit_schemas import tournament_commands as c
from dixit_schemas.ids import key_of
from dixit_tournament.rules.state import Caller
from tests.tournament.events import Event


def phone(name):
    return Caller("web", key_of(name))


def sign_up(event, *names):
    for name in names:
        event.do(c.SignUp(name), phone(name))


def status(event, name):
    you = event.view(phone(name)).you
    return you.place or you.status


def test_sign_up_stops_at_the_cap_but_an_organiser_does_not():
    event = Event(4, sign_up=True, cap=5)
    sign_up(event, "Ann")
    assert event.view().full
    assert event.refused(c.SignUp("Bob"), phone("Bob")).detail == "cap_reached"
    event.do(c.Withdraw(), phone("Ann"))
    sign_up(event, "Bob")
    assert event.refused(c.CheckIn(), phone("Ann")).detail == "cap_reached"
    event.do(c.AddEntrants((c.NewEntrant("Cy"),)))
    assert event.view().entrants == 6


def test_those_who_wait_get_free_places_in_order():
    event = Event(4, sign_up=True, cap=4, waiting_list=True)
    event.do(c.DrawRound())
    sign_up(event, "Ann", "Bob", "Cy", "Dev")
    assert (event.view().entrants, event.view().draw.stale, "Ann" in event.rows) == (
        4,
        False,
        False,
    )
    assert event.refused(c.CheckIn(), phone("Ann")).detail == "not_admitted"
    event.do(c.Withdraw(), phone("Bob")), event.do(c.CheckIn(), phone("Bob"))
    event.do(c.Withdraw("P1"))
    assert [status(event, name) for name in ("Ann", "Cy", "Dev", "Bob")] == ["present", 1, 2, 3]
    event.do(c.Admit("Bob")), event.do(c.ChangeSetup(cap=6))
    assert [status(event, name) for name in ("Bob", "Cy", "Dev")] == ["present", "present", 1]


def test_a_sign_up_that_needs_approval_is_not_seated_or_shown_without_it():
    event = Event(4, sign_up=True, approval=True, cap=5, waiting_list=True)
    sign_up(event, "Ann", "Bob", "Cy", "Dev")
    event.do(c.Withdraw(), phone("Dev")), event.do(c.CheckIn(), phone("Dev"))
    event.do(c.Admit("Ann")), event.do(c.Admit("Bob")), event.do(c.Withdraw("Cy"))
    names = ("Ann", "Bob", "Cy", "Dev")
    assert [status(event, name) for name in names] == ["present", 1, "removed", "pending"]
    assert event.refusal(c.CheckIn(), phone("Cy")) == "removed"
    event.do(c.StartRound())
    assert set(event.seated[0]) == set(event.rows) == {"P1", "P2", "P3", "P4", "Ann"}
