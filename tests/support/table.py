"""A game with no bus: the three services' rules on one list of commits, and a clock to turn."""

from datetime import UTC, datetime, timedelta

from dixit_deck import cards, dealing
from dixit_game.rules import lobby
from dixit_game.rules.decide import decide, due
from dixit_game.rules.public_events import public_event
from dixit_game.rules.record import steps
from dixit_game.rules.state import Caller
from dixit_game.rules.views import view_for
from dixit_schemas import commands as c
from dixit_schemas.commit import FORMAT, Commit
from dixit_schemas.decks import DeckInfo
from dixit_schemas.ids import key_of
from dixit_schemas.replies import Refused
from dixit_schemas.rules import RuleChoices
from dixit_scoring import tally
from tests.support.party import NAMES

GAME = "TESTGAME0001"
NOON = datetime(2030, 1, 1, 12, tzinfo=UTC)
DAN, RUBY, CHRIS, KEVIN, EVA = "p1", "p2", "p3", "p4", "p5"


def person(token):
    return Caller("tests", key_of(token))


def bot(seat):
    return Caller("bots", seat=seat)


OWNER = person("owner")
SPECTATOR = Caller("tests")


class Table:
    """A player's id doubles as their token."""

    def __init__(self, players=5, start=True, deck_size=84, seed=1, owner=OWNER, **rules):
        self.now = NOON
        self.back_since = NOON - timedelta(days=1)
        self.deck = [f"card{number:04}" for number in range(deck_size)]
        self.owner = owner
        self.commits, self.events, self.public = [], [], []
        self.game = self.cards = self.tally = None
        info = DeckInfo("0" * 16, "test", deck_size, True)
        self._commit(
            "game", lobby.create(owner, c.CreateGame(RuleChoices(**rules)), info, f"{seed:064x}")
        )
        for seat, name in enumerate(NAMES[:players], 1):
            self.do(f"p{seat}", c.JoinGame(name))
        if start:
            self.do(owner, c.StartGame())

    @classmethod
    def replaying(cls, commits):
        """The table as a stored log left it."""
        table = cls(0, start=False)
        table.commits, table.events, table.public = [], [], []
        table.game = table.cards = table.tally = None
        for commit in commits:
            table.now = commit.time
            table._commit(commit.service, commit.events)
        return table

    def when(self, who, command):
        """The events or the refusal. Events are applied, with all that they make due."""
        decision = decide(self.game, self._caller(who), command, self.now)
        if decision and not isinstance(decision, Refused):
            self._commit("game", decision)
            self.settle()
        return decision

    def do(self, who, command):
        decision = self.when(who, command)
        assert not isinstance(decision, Refused), decision
        return decision

    def refusal(self, who, command):
        decision = self.when(who, command)
        assert isinstance(decision, Refused), decision
        return decision.code

    def settle(self):
        while (
            self._commit("game", due(self.game, self.now, self.back_since))
            or self._commit("deck", dealing.due(self.cards, self.deck))
            or self._commit("scoring", tally.due(self.tally))
        ):
            pass

    def wait(self, seconds):
        self.now += timedelta(seconds=seconds)
        self.settle()

    def miss_deadline(self):
        self.now = self.game.deadline
        self.settle()

    def view(self, who=SPECTATOR):
        return view_for(self.game, len(self.events), self._caller(who))

    def hand(self, player):
        return self.game.seats[player].hand

    def card_of(self, player):
        return self.game.turn.played[player][0]

    def all(self, kind):
        return [event for event in self.events if isinstance(event, kind)]

    @property
    def scores(self):
        return {player: seat.score for player, seat in self.game.seats.items()}

    def tell(self, clue="a clue", explanation=None):
        teller = self.game.turn.storyteller
        self.do(teller, c.GiveClue(self.game.round, self.hand(teller)[0], clue, explanation))

    def submit(self, player):
        self.do(player, c.SubmitCard(self.game.round, self.hand(player)[0]))

    def lay_cards(self, **clue):
        self.tell(**clue)
        while self.game.phase == "submit":
            self.submit(self.game.awaited[0])

    def vote(self, voter, *owners):
        self.do(voter, c.CastVote(self.game.round, *map(self.card_of, owners)))

    def play_round(self, votes=None):
        """`votes` maps voters to owners. Everyone else finds the storyteller's card."""
        self.lay_cards()
        for voter in self.game.awaited:
            self.vote(voter, (votes or {}).get(voter, self.game.turn.storyteller))

    def _caller(self, who):
        return person(who) if isinstance(who, str) else who

    def _commit(self, service, events):
        if not events:
            return False
        commit = Commit(FORMAT, len(self.events) + 1, self.now, service, tuple(events))
        self.commits.append(commit)
        for number, event, game in steps(GAME, self.game, commit):
            self.game = game
            self.cards = cards.evolve(self.cards, event)
            self.tally = tally.evolve(self.tally, event)
            self.events.append(event)
            self.public.append(public_event(game, event, number, self.now))
            self.after_event(event)
        self.after_commit(commit)
        return True

    def after_event(self, event):
        """For subclasses that check as they go."""

    def after_commit(self, commit):
        """Likewise."""
