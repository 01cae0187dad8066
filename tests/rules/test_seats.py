import pytest

from dixit_game.rules import lobby
from dixit_game.rules.decide import decide
from dixit_game.rules.record import steps
from dixit_game.rules.state import Caller
from dixit_schemas import commands as c
from dixit_schemas.commit import FORMAT, Commit
from dixit_schemas.decks import DeckInfo
from dixit_schemas.ids import key_of
from tests.support.table import CHRIS, DAN, EVA, KEVIN, NOON, OWNER, RUBY, Table, bot, person

TICKET = "a-ticket-that-nobody-can-guess"


@pytest.mark.parametrize(
    ("preset", "least", "most"), [("classic", 4, 6), ("modern", 3, 8), ("odyssey", 3, 12)]
)
def test_each_preset_seats_its_numbers(preset, least, most):
    table = Table(least - 1, start=False, preset=preset)
    assert table.refusal(OWNER, c.StartGame()) == "too_few_players"
    while len(table.game.seats) < most:
        table.do(OWNER, c.AddBot())
    assert table.refusal("late", c.JoinGame("Late")) == "table_full"
    table.do(OWNER, c.StartGame())
    assert table.refusal("late", c.JoinGame("Late")) == "already_started"


def test_a_deck_that_is_too_small_is_refused_with_the_number_needed():
    refused = lobby.create(OWNER, c.CreateGame(), DeckInfo("d", "tiny", 27, False), "00")
    assert (refused.code, "28 cards" in refused.message) == ("deck_too_small", True)
    assert "42 cards" in Table(6, start=False, deck_size=41).when(OWNER, c.StartGame()).message


@pytest.mark.parametrize(
    ("name", "code"),
    [
        (" dAN ", "name_taken"),
        ("\uff24\uff41\u200bn", "name_taken"),
        ("D\u0430n", "name_taken"),
        ("\u200b", "blank"),
        ("\u3164", "blank"),
        ("x" * 41, "too_long"),
        ("a\x1b[2J", "bad_name"),
        ("a\u202eb", "bad_name"),
    ],
)
def test_a_name_is_visible_harmless_and_nobody_elses(name, code):
    assert Table(1, start=False).refusal("new", c.JoinGame(name)) == code


def test_a_bot_gets_a_name_that_looks_like_nobody_elses():
    (first,) = Table(0, start=False).do(OWNER, c.AddBot())
    table = Table(0, start=False)
    table.do("new", c.JoinGame(first.name + "\u3164"))
    (joined,) = table.do(OWNER, c.AddBot())
    assert joined.name != first.name


def test_one_token_has_one_seat_and_joining_again_changes_nothing():
    table = Table(1, start=False)
    assert table.when(DAN, c.JoinGame("Dan")) == []
    assert table.refusal(DAN, c.JoinGame("Someone else")) == "already_seated"


@pytest.mark.parametrize(
    "command",
    [c.StartGame(), c.AddBot(), c.RemovePlayer(RUBY), c.PauseGame(), c.EndWait(), c.AbandonGame()],
)
def test_only_the_owner_directs_the_table(command):
    table = Table(start=False)
    for caller in (person(DAN), Caller("web"), Caller("tournament")):
        assert table.refusal(caller, command) == "not_owner"


def test_new_rules_must_fit_those_already_seated():
    table = Table(7, start=False, preset="modern")
    assert table.refusal(OWNER, c.ChangeRules(c.RuleChoices("classic"))) == "too_many_players"
    table.do(OWNER, c.ChangeRules(c.RuleChoices("odyssey", 12)))
    assert (table.view().rules.preset, table.view().rules.target_score) == ("odyssey", 12)


def test_a_seat_left_in_the_lobby_is_gone_and_its_id_is_not_used_again():
    table = Table(start=False)
    table.do(EVA, c.LeaveGame())
    table.do(EVA, c.JoinGame("Eva"))
    assert [player.id for player in table.view().players] == [DAN, RUBY, CHRIS, KEVIN, "p6"]


def test_a_bot_sees_and_plays_a_seat_only_while_its_person_is_away():
    table = Table()
    clue = c.GiveClue(1, table.hand(DAN)[0], "by a bot")
    assert (table.view(bot(DAN)).hand, table.refusal(bot(DAN), clue)) == ((), "not_seated")
    table.do(DAN, c.LeaveGame())
    assert table.view(bot(DAN)).hand == table.hand(DAN)
    assert table.refusal(bot(DAN), c.ReturnToGame()) == "forbidden"
    table.do(bot(DAN), clue)
    table.do(DAN, c.ReturnToGame())
    assert table.view(bot(DAN)).hand == ()
    table.do(OWNER, c.EndWait())
    table.do(OWNER, c.EndWait())
    assert table.view().reveal.stand_ins == (DAN,)


def test_making_a_move_brings_a_player_back():
    table = Table()
    table.do(OWNER, c.MarkAway(DAN))
    table.tell()
    assert table.view().players[0].away is None


def test_a_removed_storyteller_loses_sight_of_the_hand_and_the_game_moves_on():
    table = Table()
    table.do(OWNER, c.RemovePlayer(DAN))
    assert table.view(DAN).hand == ()
    assert table.refusal(DAN, c.ReturnToGame()) == "removed"
    table.do(bot(DAN), c.GiveClue(1, table.hand(DAN)[0], "by a bot"))
    assert table.game.phase == "submit"


def test_an_offered_seat_goes_once_to_whoever_brings_the_ticket():
    table = Table()
    table.play_round()
    hand, score = table.hand(RUBY), table.scores[RUBY]
    table.do(RUBY, c.OfferSeat(RUBY, TICKET))
    assert table.refusal(EVA, c.TakeSeat(TICKET)) == "already_seated"
    table.do("newcomer", c.TakeSeat(TICKET, "Noor"))
    view = table.view("newcomer")
    assert (view.you, view.hand, view.players[1].name, view.players[1].score) == (
        RUBY,
        hand,
        "Noor",
        score,
    )
    assert table.view(RUBY).hand == ()
    assert table.refusal("another", c.TakeSeat(TICKET)) == "bad_ticket"


def test_the_operator_gives_an_owner_who_lost_their_token_both_seat_and_table_again():
    table = Table(owner=person(DAN))
    assign = c.AssignSeat(DAN, key_of("new token"))
    assert table.refusal(DAN, assign) == "forbidden"
    table.do(Caller("operator"), assign)
    assert (table.view("new token").you, table.view("new token").you_own) == (DAN, True)
    assert not table.view(DAN).you_own


def test_ownership_passes_on_when_the_owner_leaves():
    table = Table(owner=person(DAN))
    table.do(DAN, c.LeaveGame())
    table.do(DAN, c.ReturnToGame())
    assert (table.view().owner, table.view(DAN).you_own) == (RUBY, False)


def test_a_lobby_that_its_owner_left_empty_goes_to_the_next_to_join():
    table = Table(1, start=False, owner=person(DAN))
    table.do(DAN, c.LeaveGame())
    table.do("next", c.JoinGame("Next"))
    assert table.view("next").you_own


def test_a_table_pauses_when_its_last_person_leaves_and_goes_on_when_one_returns():
    table = Table(1, start=False)
    for _ in range(3):
        table.do(OWNER, c.AddBot())
    table.do(OWNER, c.StartGame())
    table.do(DAN, c.LeaveGame())
    assert table.view().paused == "deserted"
    assert table.refusal(bot(DAN), c.GiveClue(1, table.hand(DAN)[0], "x")) == "paused"
    table.do(DAN, c.ReturnToGame())
    assert table.view().paused is None


def deserted(owner):
    table = Table(4, owner=owner, clue_seconds=60)
    while not table.game.paused:
        table.miss_deadline()
    return table


def test_an_owner_who_resumes_a_deserted_table_has_their_seat_back():
    table = deserted(person(KEVIN))
    table.do(KEVIN, c.ResumeGame())
    assert (table.view().paused, [seat.id for seat in table.game.people]) == (None, [KEVIN])


@pytest.mark.parametrize("caller", [OWNER, Caller("operator")])
def test_someone_with_no_seat_cannot_make_a_deserted_table_run_on(caller):
    assert deserted(OWNER).when(caller, c.ResumeGame()).detail == "deserted"


def test_a_table_that_everyone_left_during_a_pause_does_not_run_on_either():
    table = Table(4)
    table.do(OWNER, c.PauseGame())
    for player in table.scores:
        table.do(player, c.LeaveGame())
    assert table.refusal(OWNER, c.ResumeGame()) == "paused"
    table.do(DAN, c.ReturnToGame())
    table.do(OWNER, c.ResumeGame())


@pytest.mark.parametrize("start", [False, True])
def test_only_its_player_can_offer_the_seat_of_someone_who_is_present(start):
    table = Table(start=start)
    assert table.refusal(OWNER, c.OfferSeat(DAN, TICKET)) == "seat_in_use"
    assert table.refusal(RUBY, c.OfferSeat(DAN, TICKET)) == "not_owner"
    table.do(DAN, c.OfferSeat(DAN, TICKET))


@pytest.mark.parametrize("send_away", [c.MarkAway(DAN), c.RemovePlayer(DAN)])
def test_an_owner_cannot_learn_the_told_card_by_sending_the_storyteller_away(send_away):
    table = Table()
    table.lay_cards()
    table.do(OWNER, send_away)
    table.wait(60)
    assert table.refusal(OWNER, c.OfferSeat(DAN, TICKET)) == "seat_in_use"
    table.do(OWNER, c.EndWait())
    table.do(OWNER, c.OfferSeat(DAN, TICKET))


def test_an_owner_cannot_learn_a_bots_told_card_with_a_ticket_made_earlier():
    table = Table()
    table.do(OWNER, c.RemovePlayer(DAN))
    table.do(OWNER, c.OfferSeat(DAN, TICKET))
    table.do(bot(DAN), c.GiveClue(1, table.hand(DAN)[0], "x"))
    assert table.refusal("second token", c.TakeSeat(TICKET)) == "seat_in_use"
    table.do(OWNER, c.EndWait())
    table.do(OWNER, c.EndWait())
    table.do("second token", c.TakeSeat(TICKET))


@pytest.mark.parametrize("orders", [[c.MarkAway(RUBY)], [c.EndWait()] * 2])
def test_a_player_whom_the_owner_sends_away_has_a_minute_to_keep_their_seat(orders):
    table = Table()
    table.tell()
    for player in (CHRIS, KEVIN, EVA):
        table.do(player, c.SubmitCard(1, table.hand(player)[0]))
    for order in orders:
        table.do(OWNER, order)
    table.wait(59)
    assert "in 1 s" in table.when(OWNER, c.OfferSeat(RUBY, TICKET)).message
    table.do(RUBY, c.ReturnToGame())
    table.do(OWNER, c.MarkAway(RUBY))
    table.wait(59)
    assert table.refusal(OWNER, c.OfferSeat(RUBY, TICKET)) == "seat_in_use"
    table.wait(1)
    table.do(OWNER, c.OfferSeat(RUBY, TICKET))


def test_the_seat_of_a_player_who_let_the_clock_run_out_is_offered_at_once():
    table = Table(submit_seconds=5, vote_seconds=5)
    table.tell()
    table.miss_deadline()
    table.miss_deadline()
    table.do(OWNER, c.OfferSeat(CHRIS, TICKET))


def test_a_player_who_returns_cancels_the_ticket_for_their_seat():
    table = Table()
    table.do(OWNER, c.MarkAway(DAN))
    table.wait(60)
    table.do(OWNER, c.OfferSeat(DAN, TICKET))
    table.tell()
    assert table.refusal("second token", c.TakeSeat(TICKET)) == "bad_ticket"


def rematch(table, asker):
    table.do(Caller("operator"), c.AbandonGame())
    events = lobby.create_rematch(table.game, person(asker), "00")
    *_, (_, _, game) = steps("REMATCH00001", None, Commit(FORMAT, 1, NOON, "game", tuple(events)))
    return game


@pytest.mark.parametrize("owner", [OWNER, person(DAN)])
def test_the_owner_owns_the_rematch_whoever_asks_for_it(owner):
    assert rematch(Table(owner=owner), RUBY).owner == owner.key


def test_whoever_asks_owns_the_rematch_if_the_owner_has_gone():
    table = Table(4, owner=person(DAN))
    for player in (RUBY, CHRIS, KEVIN, DAN):
        table.do(player, c.LeaveGame())
    assert rematch(table, RUBY).owner == key_of(RUBY)


def test_a_removed_player_stays_out_of_the_rematch():
    table = Table()
    table.do(OWNER, c.RemovePlayer(EVA))
    assert decide(rematch(table, DAN), person(EVA), c.JoinGame("Eva"), NOON).code == "removed"


def test_the_owner_hands_the_table_to_someone_who_is_at_it():
    table = Table()
    table.do(CHRIS, c.LeaveGame())
    assert table.refusal(OWNER, c.HandOver(CHRIS)) == "forbidden"
    assert table.refusal(DAN, c.HandOver(RUBY)) == "not_owner"
    table.do(OWNER, c.HandOver(RUBY))
    assert table.view(RUBY).you_own
    assert table.refusal(OWNER, c.PauseGame()) == "not_owner"


def test_a_player_takes_over_only_a_table_that_has_long_waited_for_its_owner():
    table = Table(owner=person(DAN))
    table.wait(599)
    assert table.refusal(RUBY, c.HandOver(RUBY)) == "forbidden"
    table.tell()
    table.wait(600)
    assert table.refusal(RUBY, c.HandOver(RUBY)) == "forbidden"
    table.do(DAN, c.PauseGame())
    table.wait(600)
    table.do(RUBY, c.HandOver(RUBY))
    assert table.refusal(CHRIS, c.HandOver(CHRIS)) == "forbidden"
    table.do(RUBY, c.ResumeGame())

    timed = Table(owner=person(DAN), clue_seconds=3600)
    timed.wait(600)
    assert timed.refusal(RUBY, c.HandOver(RUBY)) == "forbidden"
