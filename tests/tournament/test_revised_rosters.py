from dixit_schemas.tournament_views import EntrantsPage, EntrantView, Link, LinksPage
from dixit_tournament.files.exchange import entrants_in
from dixit_tournament.files.revision import compare


def added_again(first, second, removed=()):
    known = entrants_in(first.encode()).values()
    links = LinksPage(1, len(known), tuple(Link(old.name, None, old.details) for old in known))
    gone = tuple(EntrantView(name, "removed", False, None, None, False) for name in removed)
    new, differences = compare(entrants_in(second.encode()), links, EntrantsPage(1, 0, gone))
    return [entrant.name for entrant in new], [note.message for note in differences]


def test_a_roster_with_more_people_enters_them_without_a_word():
    assert added_again("name,mail\nAnn,a@x", "Name,Mail\nann,A@x\nAnna,b@x") == (["Anna"], [])


def test_a_namesake_or_a_corrected_address_is_named_by_its_row():
    new, (difference,) = added_again("name,mail\nAnn Lee,a@x", "name,mail\nBob,b@x\nAnn Lee,c@x")
    assert new == ["Bob"]
    assert difference.startswith(
        "Row 3 was not taken: 'Ann Lee' is in already, with mail 'a@x' instead of 'c@x'."
    )


def test_a_mended_name_is_not_entered_beside_the_old_one():
    first, second = "name\nAnn\nDve", "name\nAnn\nDev\nCy"
    new, (mended, missing) = added_again(first, second)
    assert new == ["Cy"]
    assert mended.startswith("Row 3 was not taken: 'Dev' may be 'Dve'")
    assert missing == "Still in, though not in this file: 'Dve'."
    assert added_again(first, second, removed=["Dve"]) == (["Dev", "Cy"], [])
    assert added_again(first, second + "\nDve") == (["Dev", "Cy"], [])


def test_an_address_tells_whether_two_names_are_one_person():
    first = "name,mail\nAnn,a@x\nBob,b@x\nDan,d@x"
    new, differences = added_again(first, "name,mail\nAnn,a@x\nRobert,b@x\nDana,e@x")
    assert new == ["Dana"]
    assert "'Robert' may be 'Bob'" in differences[0]


def test_a_further_list_may_have_names_like_those_of_the_first():
    assert added_again("name\nAnn\nBob", "name\nAnna\nRob") == (["Anna", "Rob"], [])
