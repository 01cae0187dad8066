from dixit_schemas import commands as c
from dixit_schemas.tournament_results import Score
from dixit_tournament.rules.scoresheet import Scoresheet
from tests.support.table import CHRIS, DAN, KEVIN, OWNER, RUBY, Table, bot


def scores(table):
    sheet = Scoresheet()
    sheet.hear(table.public)
    return {score.entrant: score for score in sheet.scores(list(table.game.seats))}


def bot_plays_a_round(table, seat):
    """The bot alone finds the storyteller's card, and everyone else takes its decoy."""
    table.tell()
    for player in table.game.awaited:
        move = c.SubmitCard(table.game.round, table.hand(player)[0])
        table.do(bot(seat) if player == seat else player, move)
    table.do(bot(seat), c.CastVote(table.game.round, table.card_of(table.game.turn.storyteller)))
    for voter in table.game.awaited:
        table.vote(voter, seat)


def test_what_a_bot_earned_in_a_seat_is_kept_apart():
    table = Table(4)
    table.play_round()
    table.do(KEVIN, c.LeaveGame())
    bot_plays_a_round(table, KEVIN)
    assert table.scores[KEVIN] == 7
    assert scores(table)[KEVIN] == Score(KEVIN, points=2, stand_in_points=5)
    assert scores(table)[RUBY] == Score(RUBY, points=5)


def test_whoever_never_moves_is_a_no_show_until_they_do():
    table = Table(4)
    table.do(OWNER, c.MarkAway(KEVIN))
    bot_plays_a_round(table, KEVIN)
    assert scores(table)[KEVIN] == Score(KEVIN, 0, 5, no_show=True)
    table.play_round()
    assert scores(table)[KEVIN] == Score(KEVIN, 2, 5)


def test_a_game_stopped_early_makes_a_no_show_only_of_those_who_were_late():
    table = Table(4, clue_seconds=60)
    table.miss_deadline()
    table.do(OWNER, c.AbandonGame())
    assert scores(table)[DAN].no_show
    assert not scores(table)[CHRIS].no_show


def test_whoever_has_not_moved_when_a_game_in_play_is_stopped_is_a_no_show():
    table = Table(4)
    table.tell()
    table.submit(RUBY)
    table.submit(CHRIS)
    assert not scores(table)[KEVIN].no_show
    table.do(OWNER, c.AbandonGame())
    assert [score.no_show for score in scores(table).values()] == [False, False, False, True]


def test_events_heard_twice_or_after_a_gap_change_nothing():
    table = Table(4)
    table.play_round()
    sheet = Scoresheet()
    for events in (table.public[:5], table.public[9:], table.public, table.public):
        sheet.hear(events)
    assert [score.points for score in sheet.scores("abcd")] == [0, 2, 2, 2]
