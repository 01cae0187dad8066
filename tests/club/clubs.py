"""A club with no bus: the rules on one list of commits, and tournaments to count for it."""

from contextlib import aclosing
from datetime import timedelta
from itertools import count

from msgspec import json

from dixit_bus.runtime.tasks import Tasks
from dixit_club.rankings import Rankings
from dixit_club.rules import decide
from dixit_club.rules.fold import fold
from dixit_club.rules.results import news
from dixit_club.views import VIEWS
from dixit_club.views.reading import Reading
from dixit_schemas import club_commands as c
from dixit_schemas import tournament_commands as tc
from dixit_schemas.club_events import ClubEvent
from dixit_schemas.commit import FORMAT, Commit
from dixit_schemas.ids import derived_id
from dixit_schemas.replies import Refused
from dixit_tournament.rules.state import Caller
from tests.support.table import NOON
from tests.tournament.events import HOST_SECRET, Event

OPERATOR = Caller("operator")


class KeptRows(dict):
    """One club's rows, in memory."""

    async def put(self, id, key, data):
        self[key] = data

    async def remove(self, id, key):
        self.pop(key, None)

    async def of(self, id):
        return dict(self)

    def fits(self, data):
        return True


class Tuesdays:
    def __init__(self, *members, best=5):
        self.club, self.stored, self.days = None, [], count()
        self.rows, self.tasks = KeptRows(), Tasks()
        self.rankings = Rankings(self.rows, self.tasks)
        self.commit(decide.create(c.CreateClub("Tuesdays", best), "key", "s", HOST_SECRET, NOON))
        self.add(*members)

    def commit(self, events):
        if events:
            number = self.club.number + 1 if self.club else 1
            self.stored.append(json.encode(Commit(FORMAT, number, NOON, "x", tuple(events))))
            self.club = fold("C", self.club, json.decode(self.stored[-1], type=Commit[ClubEvent]))

    def decide(self, command, t=None):
        return decide.decide(self.club, OPERATOR, command, HOST_SECRET, t)

    def do(self, command, t=None):
        decision = self.decide(command, t)
        assert not isinstance(decision, Refused), decision
        self.commit(decision)

    def add(self, *people):
        """Each is a name, or a name and an address."""
        pairs = [(x, ()) if isinstance(x, str) else (x[0], x[1:]) for x in people]
        self.do(c.AddMembers(tuple(c.Person(*pair) for pair in pairs)))

    def evening(self, *entrants, **setup):
        """One that has not begun."""
        event = Event(0, **{"rounds": 1, "finish": "none", "table_size": 6} | setup)
        day = next(self.days)
        event.now += timedelta(days=day)
        event.t.id = derived_id(str(day))
        listed = (tc.NewEntrant(x) if isinstance(x, str) else x for x in entrants)
        event.do(tc.AddEntrants(tuple(listed)))
        self.do(c.AddEvening(event.t.id), event.t)
        self.record(event)
        return event

    def play(self, **points):
        """An evening of one game."""
        event = self.evening(*points)
        event.do(tc.StartRound())
        event.finish(**points)
        self.record(event)
        return event

    def record(self, event):
        self.commit(news(self.club, self.club.evenings[event.t.id], event.t))
        assert news(self.club, self.club.evenings[event.t.id], event.t) == []

    async def read(self, what, **query):
        ranking = await self.rankings.of(self.club)
        return VIEWS[what](Reading(self.club, ranking, c.ClubQuery(**query), "link"))

    async def fresh(self, what, **query):
        """As a service would answer that has only the log."""
        club = None
        for data in self.stored:
            club = fold("C", club, json.decode(data, type=Commit[ClubEvent]))
        async with aclosing(Tasks()) as tasks:
            ranking = await Rankings(KeptRows(), tasks).of(club)
        return VIEWS[what](Reading(club, ranking, c.ClubQuery(**query), "link"))

    async def questions(self):
        rows = (await self.read("questions")).rows
        return {row.member.name: [other.name for other in row.maybe] for row in rows}

    async def season(self, **query):
        return [(x.rank, x.name, x.points) for x in (await self.read("season", **query)).rows]

    async def ratings(self):
        return {
            x.name: (x.rating, x.uncertainty, x.games) for x in (await self.read("members")).rows
        }

    @property
    def names(self):
        return sorted(member.name for member in self.club.by_name.values())
