"""A tournament with no bus: the rules on one list of commits, and a clock to turn."""

from datetime import timedelta

from msgspec import json
from msgspec.structs import replace

from dixit_schemas import tournament_commands as c
from dixit_schemas import tournament_events as e
from dixit_schemas.commit import FORMAT, Cause, Commit
from dixit_schemas.decks import DeckInfo
from dixit_schemas.ids import key_of
from dixit_schemas.replies import Refused
from dixit_schemas.tournament_results import Score
from dixit_schemas.tournament_setup import Setup
from dixit_tournament.rules import decide, rounds
from dixit_tournament.rules.fold import fold
from dixit_tournament.rules.links import token_of
from dixit_tournament.rules.standings import compute_standings
from dixit_tournament.rules.state import Caller
from dixit_tournament.rules.views import named, table_view, view_for
from tests.support.table import NOON

HOST_SECRET = "the host's secret"
SEED = "a seed too long for anyone to guess"
ORGANISER = Caller("web", key_of("organiser"))
STRANGER = Caller("web", key_of("stranger"))
DECK = DeckInfo("0" * 16, "test", 84, True)


class Event:
    """Entrants are called P1, P2 and so on, and the lower number always scores more."""

    def __init__(self, entrants=8, version=None, **setup):
        self.now, self.t, self.stored = NOON, None, []
        command = c.CreateTournament("Open", Setup(**{"table_size": 4} | setup))
        (created,) = decide.create(command, ORGANISER.key, DECK, "secret", SEED, self.now)
        self.commit([replace(created, version=version or created.version)])
        self.do(c.AddEntrants(tuple(c.NewEntrant(f"P{n + 1}") for n in range(entrants))))

    def do(self, command, caller=ORGANISER):
        decision = decide.decide(self.t, caller, command, self.now, HOST_SECRET)
        assert not isinstance(decision, Refused), decision
        self.commit(decision, Cause(type(command).__name__, caller.adapter, key=caller.key))
        return decision

    def refusal(self, command, caller=ORGANISER):
        return self.refused(command, caller).code

    def refused(self, command, caller=ORGANISER):
        return decide.decide(self.t, caller, command, self.now, HOST_SECRET)

    def commit(self, events, cause=None):
        while events:
            number = self.t.number + 1 if self.t else 1
            commit = Commit(FORMAT, number, self.now, "x", tuple(events), cause)
            self.stored.append(json.encode(commit))
            self.t = fold("T", self.t, json.decode(self.stored[-1], type=Commit[e.TournamentEvent]))
            events, cause = rounds.due(self.t, self.now), None

    def wait(self, seconds):
        self.now += timedelta(seconds=seconds)
        self.commit(rounds.due(self.t, self.now))

    def finish_round(self):
        for table in self.t.playing.tables:
            scores = tuple(Score(id, 20_000 - int(id[1:])) for id in table.entrants)
            self.commit([e.TableFinished(table.round, table.number, scores)])

    def finish(self, **scores):
        """The round's one table. A score is the points, or the fields of a `Score`."""
        (table,) = self.t.playing.tables
        given = {id: scores.get(self.t.entrants[id].name, 0) for id in table.entrants}
        each = (Score(id, **x) if isinstance(x, dict) else Score(id, x) for id, x in given.items())
        self.commit([e.TableFinished(table.round, 1, tuple(each))])

    def seats(self, round=-1):
        """The first table's, by name."""
        table = table_view(self.t, self.t.rounds[round].tables[0], None, None)
        return {seat.name: seat for seat in table.seats}

    def play_round(self):
        self.do(c.StartRound())
        self.finish_round()

    def token(self, name):
        return token_of(HOST_SECRET, self.t, self.t.named(name))

    def entrant(self, name, adapter="web"):
        return Caller(adapter, key_of(self.token(name)))

    def view(self, caller=STRANGER):
        return view_for(self.t, caller, self.now, None, None)

    @property
    def seated(self):
        return [[seat.name for seat in table.seats] for table in self.t.rounds[-1].tables]

    @property
    def standings(self):
        results, scheme = rounds.results_of(self.t), rounds.scheme_of(self.t)
        return compute_standings(results, scheme, seed=self.t.seed)

    @property
    def rows(self):
        """The standings by name, in order."""
        return {row.name: row for row in (named(self.t, row) for row in self.standings.rows)}
