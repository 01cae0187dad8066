"""What a reader is told, built up field by field."""

from collections.abc import Callable

from dixit_club.views import club, evenings, member
from dixit_club.views.reading import Reading
from dixit_schemas.club_commands import AboutClub
from dixit_schemas.club_views import Answer
from dixit_schemas.replies import Refused

VIEWS: dict[AboutClub, Callable[[Reading], Answer | Refused]] = {
    "view": club.view,
    "members": club.members,
    "season": club.season,
    "questions": club.questions,
    "evenings": evenings.evenings,
    "evening": evenings.attendees,
    "games": evenings.games,
    "member": member.member,
}
