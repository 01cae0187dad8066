from dixit_client import fold
from dixit_game.rules import lobby
from dixit_operator.verify.check import verify
from dixit_schemas import commands as c
from dixit_schemas.rules import RuleChoices
from tests.support.table import GAME, OWNER, Table


def test_a_table_is_opened_in_its_owners_language():
    [created] = lobby.create(OWNER, c.CreateGame(language="pl"), Table().game.deck, "00")
    assert created.language == "pl"


def test_a_tables_language_outlasts_other_changes_and_a_rematch():
    table = Table(start=False)
    assert table.view().language == "en"
    table.do(OWNER, c.ChangeRules(language="ja"))
    table.do(OWNER, c.ChangeRules(RuleChoices(preset="modern")))
    assert table.view().language == fold(table.public).language == "ja"
    assert verify(GAME, table.commits) is None
    assert lobby.create_rematch(table.game, OWNER, "00")[0].language == "ja"
