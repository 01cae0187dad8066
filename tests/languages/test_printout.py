from dixit_tournament.files.printout import printout
from dixit_tournament.seating import plan_mixer
from dixit_tournament.seating.tables import TableSizes


def test_a_plan_is_printed_with_the_languages_plurals():
    names = [f"n{number}" for number in range(22)]
    plan = list(plan_mixer(names, TableSizes.of_preset("classic", 5), rounds=1, seed="0"))
    sheet = printout(plan, "classic", "0", "pl")
    assert "22 uczestników, 1 runda" in sheet
    assert "Znajdź swój stół\n================\n" in sheet
