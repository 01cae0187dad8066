import pytest

from dixit_club.files import people_in
from dixit_schemas import club_commands as c
from dixit_schemas import tournament_commands as tc
from dixit_tournament.rules.state import Caller
from tests.club.clubs import Tuesdays

ANA, OTHER = "ana@example.org", "silva@example.net"


@pytest.mark.parametrize("typed", ["ana  silva", "ANA SILVA", f"Ana Silva <{ANA}>"])
def test_a_member_is_recognised_by_name(typed):
    club = Tuesdays("Ana Silva")
    club.add(typed)
    assert club.names == ["Ana Silva"]


@pytest.mark.parametrize(
    "typed",
    [
        *("Ána Silva", "Silva, Ana", "Anna Silva", "Ana Sliva", "Ana Silvo", "\u0410na Silva"),
        *("Ana", "Ana S.", "A. Silva", "Ana Maria Silva", "Ana Silva-Berg"),
    ],
)
async def test_a_name_that_may_be_a_members_is_asked_about_and_never_merged_unasked(typed):
    club = Tuesdays("Ana Silva", "Ben Okri")
    club.add(typed)
    assert await club.questions() == {typed: ["Ana Silva"]}
    assert len(club.names) == 3


@pytest.mark.parametrize(
    "member, typed", [("Ana Silva", "Ana Berg"), ("Jan", "Jen"), ("Player 11", "Player 12")]
)
async def test_other_names_are_other_people(member, typed):
    club = Tuesdays(member)
    club.add(typed)
    assert await club.questions() == {}


async def test_two_in_one_list_are_never_taken_for_each_other():
    club = Tuesdays("Ana Silva", "Anna Silva")
    club.add("Ana Silvo", "Ana Silva")
    assert await club.questions() == {}


async def test_a_shared_address_is_a_question_and_the_answer_is_remembered():
    club = Tuesdays(("Ana Silva", ANA))
    club.add(("Ana Berg", ANA.upper()), ("Tom Silva", ANA))
    assert await club.questions() == {"Ana Berg": ["Ana Silva"], "Tom Silva": ["Ana Silva"]}
    club.do(c.MergeMembers("Ana Silva", "Ana Berg"))
    club.do(c.ConfirmMember("Tom Silva"))
    club.add("Ana Silva", ("Tom Silva", ANA))
    assert (club.names, await club.questions()) == (["Ana Berg", "Tom Silva"], {})


async def test_namesakes_are_told_apart_by_their_addresses_and_else_asked_about():
    club = Tuesdays(("Ana Silva", ANA))
    club.add(("Ana Silva", OTHER))
    assert await club.questions() == {"Ana Silva (2)": ["Ana Silva"]}
    club.do(c.ConfirmMember("Ana Silva (2)"))
    event = club.evening(tc.NewEntrant("Ana Silva", {"Mail": OTHER}))
    [attendee] = (await club.read("evening", tournament=event.t.id)).rows
    assert attendee.name == "Ana Silva (2)"
    club.add("Ana Silva")
    assert await club.questions() == {"Ana Silva (3)": ["Ana Silva", "Ana Silva (2)"]}


def test_an_id_from_the_clubs_own_export_is_a_sure_match_under_any_name():
    club = Tuesdays("Ana Silva")
    id = club.club.member("Ana Silva").id
    roster = f"Name,Member ID\nThe Champion,{id}\nBen,17\n".encode()
    club.do(c.AddMembers(tuple(people_in(roster))))
    club.evening(tc.NewEntrant("Nana", member=id))
    club.evening(tc.NewEntrant("Anita", {"member id": id}))
    assert club.names == ["Ana Silva", "Ben"]


def test_the_log_never_holds_an_address():
    club = Tuesdays(("Ana", ANA), OTHER, "Cy (cy@example.org)")
    club.evening(tc.NewEntrant("ben@example.org", {"E-mail": "ben@example.net"}))
    club.do(c.RenameMember("Ana", f"{ANA} Ana S."))
    assert club.names == ["Ana S.", "Cy", "ben", "silva"]
    assert b"example" not in b"".join(club.stored)


def test_a_sign_up_becomes_a_member_only_by_being_seated():
    club = Tuesdays()
    event = club.evening("Ana", "Ben", "Cy", sign_up=True)
    for name in ("Dee", "Spam"):
        event.do(tc.SignUp(name), Caller("web", name, tc.Origin("10.0.0.1", limited=True)))
    club.record(event)
    assert club.names == ["Ana", "Ben", "Cy"]
    event.do(tc.Withdraw("Spam"))
    event.do(tc.StartRound())
    club.record(event)
    assert club.names == ["Ana", "Ben", "Cy", "Dee"]


async def test_a_merge_gives_what_one_name_all_along_would_have_and_can_be_undone():
    split, whole = Tuesdays(), Tuesdays()
    for club, name in (split, "Annika"), (whole, "Anika"):
        club.play(Anika=9, Ben=5, Cy=3, Dee=1)
        club.play(**{name: 2}, Ben=7, Cy=4, Dee=6)
    before = await split.ratings(), await split.season()
    assert await split.questions() == {"Annika": ["Anika"]}
    split.do(c.MergeMembers("Annika", "Anika"))
    assert (await split.ratings(), await split.season()) == (
        await whole.ratings(),
        await whole.season(),
    )
    split.do(c.UndoMerge("Annika"))
    assert (await split.ratings(), await split.season()) == before


async def test_two_who_played_on_one_evening_are_two_people():
    club = Tuesdays("Anika")
    club.add("Annika")
    club.play(Anika=9, Annika=5, Cy=3, Dee=1)
    assert await club.questions() == {}
    assert club.decide(c.MergeMembers("Annika", "Anika")).detail == "have_met"


async def test_an_entrant_who_was_taken_for_a_namesake_can_be_given_to_someone_else():
    club = Tuesdays("Eve")
    club.play(Ana=9, Ben=5, Cy=3, Dee=1)
    event = club.play(Ana=1, Ben=5, Cy=3, Dee=9)
    assert club.decide(c.MatchEntrant(event.t.id, "Ana", "Ben")).detail == "other_entry"
    club.do(c.MatchEntrant(event.t.id, "Ana"))
    club.do(c.MatchEntrant(event.t.id, "Ben", "Eve"))
    club.record(event)
    games = {name: games for name, (*_, games) in (await club.ratings()).items()}
    assert games == {"Ana": 1, "Ana (2)": 1, "Ben": 1, "Eve": 1, "Cy": 2, "Dee": 2}


def test_only_someone_who_never_played_can_be_removed():
    club = Tuesdays("Eve")
    club.play(Ana=9, Ben=5, Cy=3, Dee=1)
    club.do(c.RemoveMember("eve"))
    assert club.decide(c.RemoveMember("Ana")).detail == "has_played"
    assert club.names == ["Ana", "Ben", "Cy", "Dee"]


@pytest.mark.parametrize(
    "command, code",
    [
        (c.AddMembers((c.Person("Cy"), c.Person("cy"))), "name_taken"),
        (c.AddMembers((c.Person("Cy"), c.Person(" "))), "bad_name"),
        (c.RenameMember("Ana", "BEN"), "name_taken"),
        (c.MergeMembers("Ana", "ana"), "malformed"),
        (c.MergeMembers("Ana", "Zed"), "not_found"),
        (c.UndoMerge("Ana"), "not_found"),
        (c.RenameClub("x" * 81), "bad_name"),
        (c.ChangeSeason(2, best=1), "not_found"),
        (c.RemoveEvening("nothing"), "not_found"),
    ],
)
def test_mistakes_are_refused(command, code):
    assert Tuesdays("Ana", "Ben").decide(command).code == code
