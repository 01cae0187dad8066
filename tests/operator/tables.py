"""Games with no bus whose commits name their commands, as a real host's do."""

from msgspec import json
from msgspec.structs import replace

from dixit_client import moves_for
from dixit_game.callers import cause_of
from dixit_game.rules.state import Caller
from dixit_operator.inspect import game_file
from dixit_operator.inspect.history import from_messages
from dixit_schemas import commands as c
from dixit_schemas import events as e
from dixit_schemas.ids import key_of
from dixit_schemas.rules import RuleChoices
from tests.support.table import CHRIS, DAN, GAME, KEVIN, OWNER, RUBY, Table, bot, person

OPERATOR = Caller("operator")
TICKET = "a ticket that is long enough"
BOT = "p5"


class Logged(Table):
    def when(self, who, command):
        command = replace(command, id=f"command-{len(self.commits)}")
        place = len(self.commits)
        decision = super().when(who, command)
        if len(self.commits) > place:
            cause = cause_of(person(who) if isinstance(who, str) else who, command)
            self.commits[place] = replace(self.commits[place], cause=cause)
        return decision

    def number_of(self, kind, nth=0):
        return [n for n, event in enumerate(self.events, 1) if isinstance(event, kind)][nth]

    def fork(self):
        keys = {seat.id: key_of(f"new {seat.id}") for seat in self.game.seats.values() if seat.key}
        self._commit("operator", [e.GameForked("0R1G1N000000", key_of("new owner"), keys)])
        self.settle()


def eventful(**options):
    """A finished game with every kind of event of classic play but a fork."""
    table = Logged(3, start=False, **options)
    table.do(KEVIN, c.JoinGame("Kevin", ref="secret-ref"))
    table.do(OWNER, c.AddBot())
    timed = RuleChoices(clue_seconds=60, submit_seconds=60, vote_seconds=60)
    table.do(OWNER, c.ChangeRules(timed))
    table.do(OWNER, c.StartGame())

    table.tell()
    for player in (RUBY, CHRIS):
        table.submit(player)
    table.do(bot(BOT), c.SubmitCard(1, table.hand(BOT)[0]))
    table.back_since = table.game.deadline
    table.miss_deadline()
    table.miss_deadline()
    table.vote(RUBY, DAN)
    table.vote(CHRIS, RUBY)
    table.do(OWNER, c.EndWait())
    table.do(DAN, c.Explain(1, "said afterwards"))

    table.miss_deadline()
    table.do(OWNER, c.PauseGame())
    table.do(OWNER, c.ResumeGame())
    table.do(KEVIN, c.ReturnToGame())
    table.do(OWNER, c.OfferSeat(BOT, TICKET))
    table.do(BOT, c.TakeSeat(TICKET, "Eva", "secret-ref"))
    table.do(OPERATOR, c.AssignSeat(RUBY, key_of(RUBY)))
    table.do(OWNER, c.LeaveGame())
    table.do(RUBY, c.LeaveGame())
    table.do(DAN, c.HandOver(KEVIN))
    table.do(KEVIN, c.HandOver(DAN))
    table.do(DAN, c.CallLastRound())
    table.play_round()
    table.do(DAN, c.Rematch())
    return table


def party_round():
    """The kinds of event that `eventful` lacks: seats are arranged, and Party is played."""
    table = Logged(6, start=False, preset="party")
    table.do(OWNER, c.ArrangeSeats(tuple(reversed(table.scores))))
    table.do(OWNER, c.StartGame())
    while table.game.round == 1:
        view = table.view(player := table.game.awaited[-1])
        table.do(player, *moves_for(view, view.choices[: view.task.cards], "a theme"))
    return table


def history_of(table, game=GAME):
    return from_messages(game, (("A commit", json.encode(commit)) for commit in table.commits))


def exported(table, game=GAME):
    return game_file.export(history_of(table, game))


def voting():
    """Round 2, in which Ruby told, with a secret explanation, and only Dan has voted."""
    table = Logged(4)
    table.play_round()
    table.lay_cards(clue="the sea \x1b[2J [bold]\u2028é", explanation="a secret reason")
    table.vote(DAN, CHRIS)
    return table
