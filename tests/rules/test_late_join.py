import pytest

from dixit_game.rules import lobby
from dixit_operator.verify.check import verify
from dixit_schemas import commands as c
from dixit_schemas import events as e
from dixit_schemas.rules import RuleChoices
from tests.operator.tables import Logged
from tests.support.simulation import Checked
from tests.support.table import CHRIS, DAN, EVA, GAME, KEVIN, NOON, OWNER, RUBY

JOIN = c.JoinGame("Eva")


class Open(Checked, Logged):
    """While the deck service is `stopped`, a game stays where it would deal."""

    stopped = False

    def __init__(self, players=4, **rules):
        super().__init__(players, late_join=True, **rules)

    def _commit(self, service, events):
        return not (self.stopped and service == "deck") and super()._commit(service, events)


def test_a_newcomer_sits_last_waits_out_the_round_and_starts_level_with_the_lowest():
    table = Open()
    table.play_round({RUBY: CHRIS})
    table.tell()
    table.do(EVA, JOIN)
    newcomer = table.view().players[-1]
    assert (newcomer.id, newcomer.waiting, newcomer.score, table.view(EVA).hand) == (
        EVA,
        True,
        0,
        (),
    )
    assert table.refusal(EVA, c.SubmitCard(2, table.hand(DAN)[0])) == "not_dealt_in"
    for player in (DAN, CHRIS, KEVIN):
        table.submit(player)
    assert table.refusal(EVA, c.CastVote(2, table.card_of(RUBY))) == "not_dealt_in"
    for voter, owner in ((DAN, RUBY), (CHRIS, DAN), (KEVIN, DAN)):
        table.vote(voter, owner)
    assert table.scores == {DAN: 8, RUBY: 3, CHRIS: 4, KEVIN: 3, EVA: 3}
    view = table.view(EVA)
    assert (view.round, view.players[-1].waiting, len(view.hand), view.table_size) == (
        3,
        False,
        6,
        5,
    )
    table.play_round()
    assert table.scores[EVA] == 5
    assert verify(GAME, table.commits) is None


def test_one_who_comes_between_the_score_and_the_deal_is_in_that_deal():
    table = Open(3, preset="modern")
    table.lay_cards()
    table.stopped = True
    table.vote(RUBY, DAN)
    table.vote(CHRIS, DAN)
    table.do(KEVIN, JOIN)
    table.stopped = False
    table.settle()
    # Hands of seven were for three players.
    assert [len(table.hand(player)) for player in table.scores] == [6] * 4
    assert verify(GAME, table.commits) is None


@pytest.mark.parametrize(
    ("joins_in", "tellers"), [(2, "1234512345"), (6, "123412345"), (8, "123412345")]
)
def test_the_others_still_have_equal_turns(joins_in, tellers):
    table = Open(preset="modern", turns_each=2)
    while not table.game.ending:
        if table.game.round == joins_in:
            table.do(EVA, JOIN)
        table.play_round()
    assert "".join(started.storyteller[1] for started in table.all(e.RoundStarted)) == tellers


def test_one_who_never_played_does_not_share_a_win():
    table = Open()
    table.do(EVA, JOIN)
    table.do(OWNER, c.CallLastRound())
    assert table.refusal("p6", c.JoinGame("Fay")) == "already_started"
    table.do(OWNER, c.EndWait())
    assert table.game.winners == (DAN, RUBY, CHRIS, KEVIN)


def test_the_preset_and_the_deck_must_have_room():
    assert Checked(4).refusal(EVA, JOIN) == "already_started"
    assert Open(6).refusal("p7", c.JoinGame("Gus")) == "table_full"
    assert Open(preset="modern", deck_size=34).refusal(EVA, JOIN) == "deck_too_small"
    # After round 13 there are 32 cards for five hands of six, and after round 14 only 28.
    for rounds, room in ((12, True), (13, False)):
        table = Open(target_score=500)
        for _ in range(rounds):
            table.play_round()
        assert isinstance(table.when(EVA, JOIN), list) == room
        table.play_round()
        assert table.game.phase == "clue"


def test_nobody_joins_teams_or_a_tournaments_table_late():
    table = Checked(6, start=False)
    assert (
        table.refusal(OWNER, c.ChangeRules(RuleChoices("team", late_join=True))) == "no_late_join"
    )
    seats = tuple(map(c.AssignedSeat, ("Ann", "Ben", "Cy", "Di")))
    command = c.CreateTable("T00RNAMENT00", seats, RuleChoices(late_join=True))
    assert not lobby.create_table(GAME, command, table.game.deck, "00", NOON)[0].rules.late_join
