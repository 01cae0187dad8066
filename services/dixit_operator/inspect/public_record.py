"""A game's commits as anyone may have them once it is over: enough to verify it, and no more.

Each event is built afresh from the fields that are public by then. Keys give way to `person-1`
and the like, which still show that the same person made two moves.
"""

from collections.abc import Sequence
from typing import assert_never

from dixit_game.rules.logged_moves import withheld
from dixit_schemas import events as e
from dixit_schemas import subjects
from dixit_schemas.commit import Cause, Commit
from dixit_schemas.ids import Key

Commits = Sequence[Commit[e.GameEvent]]


def public_commits(commits: Commits) -> list[Commit[e.GameEvent]]:
    """These hold the seed and the hands, so never show those of a running game or of a fork."""
    people = _People()
    scored, laid_out = _last(commits, e.RoundScored), _last(commits, e.CardsRevealed)
    return [
        Commit(
            commit.format,
            commit.number,
            commit.time,
            commit.service,
            tuple(
                _event(event, people, commit.number <= scored, commit.number <= laid_out)
                for event in commit.events
            ),
            commit.cause and _cause(commit.cause, people),
        )
        for commit in commits
    ]


class _People(dict[Key, Key]):
    def __missing__(self, key: Key) -> Key:
        return self.setdefault(key, f"person-{len(self) + 1}")


def _last(commits: Commits, kind: type[e.Event]) -> int:
    holding = (c.number for c in commits if any(isinstance(event, kind) for event in c.events))
    return max(holding, default=0)


def _adapter(name: str) -> str:
    """The rules tell only the host's own callers apart."""
    return name if name in subjects.RESERVED else "adapter"


def _cause(cause: Cause, people: _People) -> Cause:
    key = cause.key and people[cause.key]
    return Cause(cause.command, _adapter(cause.adapter), key=key, seat=cause.seat)


def _event(event: e.GameEvent, people: _People, scored: bool, laid_out: bool) -> e.GameEvent:
    if isinstance(event, e.Move):
        return withheld(event, laid_out, scored)
    # The seed tells all of that.
    if isinstance(event, e.Dealing):
        return event
    match event:
        case e.GameCreated(rules, deck, seed, owner, adapter, tournament=tournament):
            owner = owner and people[owner]
            return e.GameCreated(
                *(rules, deck, seed, owner, _adapter(adapter)),
                tournament=tournament,
                language=event.language,
                seen=event.seen,
            )
        case e.PlayerJoined(player, name, key, adapter):
            return e.PlayerJoined(player, name, key and people[key], _adapter(adapter))
        case e.SeatTaken(player, name, key, adapter):
            return e.SeatTaken(player, name, people[key], _adapter(adapter))
        case e.SeatOffered(player):
            return e.SeatOffered(player, "")
        case e.GameForked(_, owner, keys):
            return e.GameForked("", people[owner], {p: people[key] for p, key in keys.items()})
        case (
            e.RulesChanged()
            | e.PlayerLeft()
            | e.PlayerReturned()
            | e.SeatsArranged()
            | e.OwnerChanged()
            | e.GameStarted()
            | e.RoundStarted()
            | e.RoundScored()
            | e.ExplanationGiven()
            | e.DeadlineSet()
            | e.DeadlinePassed()
            | e.TurnPassed()
            | e.GamePaused()
            | e.GameResumed()
            | e.LastRoundCalled()
            | e.GameEnded()
            | e.RematchCreated()
            | e.NothingChanged()
        ):
            return event
        case _:
            assert_never(event)
