from dixit_operator.inspect.inspector import inspect
from tests.operator.tables import history_of, voting
from tests.support.table import CHRIS, KEVIN


def test_without_the_operators_token_those_who_have_voted_are_no_longer_awaited():
    table = voting()
    view = inspect(history_of(table), 0, operator=False).frames[-1].scene.view
    assert (view.awaited, view.tasks) == ((CHRIS, KEVIN), table.view().tasks)
