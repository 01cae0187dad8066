"""Prints what the host's own pages send and are sent, as the JSON Schema of their types.

They come with the host, so unlike the published schemas this leaves no room for later releases.
"""

from msgspec import json

from dixit_gateway.routes.search_reading import Behind
from dixit_gateway.specs import published
from dixit_gateway.specs.shapes import DIALECT, Family, Shapes
from dixit_operator.analysis.stats import Stats
from dixit_operator.inspect.inspector import Inspection
from dixit_operator.search.queries import Found
from dixit_schemas import tournament_views as v
from dixit_schemas import uploads as u
from dixit_schemas.club_commands import ClubCommand
from dixit_schemas.club_views import ANSWERS, ClubAccepted
from dixit_schemas.commands import GameCommand
from dixit_schemas.decks import Deck
from dixit_schemas.public import KnownEvent
from dixit_schemas.tournament_commands import TournamentCommand
from dixit_tournament.preview import Preview

_FAMILIES = (
    Family("GameEvent", KnownEvent),
    Family("GameCommand", GameCommand),
    Family("TournamentCommand", TournamentCommand),
    Family("ClubCommand", ClubCommand),
)
_LISTS = v.StandingsPage | v.TablesPage | v.EntrantsPage | v.LinksPage | v.HistoryPage

shapes = Shapes("#/$defs/", _FAMILIES)
for kind in (GameCommand, TournamentCommand, ClubCommand):
    shapes.taken(kind)
for answer in (published.FromSocket, v.TournamentAccepted, v.TournamentView, _LISTS):
    shapes.sent(answer)
for data in (Found, Stats, Behind, Inspection, Preview, Deck):
    shapes.sent(data)
for of_an_upload in (u.Allowance, u.Uploaded, u.CaptionsRead, u.DeckMade):
    shapes.sent(of_an_upload)
for of_a_club in (ClubAccepted, *ANSWERS.values()):
    shapes.sent(of_a_club)
print(json.encode({"$schema": DIALECT, "type": "object", "$defs": shapes.definitions}).decode())
