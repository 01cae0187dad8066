"""The published HTTP routes by which an owner makes decks."""

from dixit_gateway.specs.route import Query, Route
from dixit_schemas import uploads as u
from dixit_schemas.decks import Decks

_NAME = (Query("name", str, "What players see, in up to 40 characters.", required=True),)
_FILE = (Query("file", str, "The file's name, with its extension.", required=True),)
_ZIP, _ANY, _ALL = ("application/zip",), ("application/octet-stream",), "/api/uploads"


def _own(
    name: str, where: str, what: str, answer: type, body: object, query: tuple[Query, ...] = ()
) -> Route:
    return Route(name, where, what, answer, body, query, caller="organiser")


UPLOAD_ROUTES = (
    _own("uploadDeck", "POST /api/decks", "Make a deck from a ZIP", u.DeckMade, _ZIP, _NAME),
    _own("deleteDeck", "POST /api/decks/{deck}/delete", "Give up an own deck", Decks, None),
    _own("getAllowance", f"GET {_ALL}", "Whether the host takes uploads", u.Allowance, None),
    _own("upload", f"POST {_ALL}", "Make cards of a picture or ZIP", u.Uploaded, _ANY, _FILE),
    _own("turnUpload", f"POST {_ALL}/turn", "Turn a picture", u.DraftCard, u.TurnPicture),
    _own("readCaptions", f"POST {_ALL}/captions", "Read captions", u.CaptionsRead, u.CaptionsFile),
    _own("makeDeck", f"POST {_ALL}/deck", "Make a deck of uploaded cards", u.DeckMade, u.MakeDeck),
    Route("getUpload", f"GET {_ALL}/{{draft}}/{{card}}", "An uploaded card", ("image/webp",)),
)
