"""What a command does to a tournament."""

import dataclasses
from datetime import datetime

from msgspec import UNSET
from msgspec.structs import asdict, replace

from dixit_schemas import commands as game
from dixit_schemas import limits
from dixit_schemas import tournament_commands as c
from dixit_schemas import tournament_events as e
from dixit_schemas.decks import DeckInfo
from dixit_schemas.ids import Key
from dixit_schemas.replies import Reason, Refused, refuse
from dixit_schemas.subjects import RESERVED
from dixit_schemas.tournament_setup import REASON_CHARACTERS, TITLE_CHARACTERS
from dixit_text.names import looks_blank
from dixit_tournament.errors import TournamentError
from dixit_tournament.rules import admission, boxes, draws, entry, helpers, links
from dixit_tournament.rules.formats import table_sizes
from dixit_tournament.rules.placement import CURVES
from dixit_tournament.rules.rounds import moves_on, stages_to_come
from dixit_tournament.rules.rulings import RulingCommand, rule
from dixit_tournament.rules.state import Caller, Decision, Entrant, Tournament
from dixit_tournament.rules.timetable import with_times

NOT_ORGANISER = Refused(Reason.NOT_OWNER, "That needs the organisers' current link.")
_NO_ROUND = Refused(Reason.WRONG_PHASE, "No round is being played.")
_LINKS = c.ClaimLink | c.ReissueLink | c.ReplaceOrganiser | c.AddHelper | c.RemoveHelper
_RESULTS = RulingCommand | c.ReportResult | c.EnterResult
_AFTER_THE_END = _RESULTS | _LINKS | c.EditEntrant | c.Announce | c.WithdrawAnnouncement

_AboutEntrant = (
    c.CheckIn
    | c.Withdraw
    | c.EditEntrant
    | c.Admit
    | c.ClearSignUps
    | c.ReissueLink
    | RulingCommand
)


def create(
    command: c.CreateTournament,
    organiser: Key,
    deck: DeckInfo,
    secret: str,
    seed: str,
    now: datetime,
    adapter: str | None = None,
) -> Decision:
    name, setup = " ".join(command.name.split()), with_times(command.setup, (), 0, now)
    if isinstance(setup, Refused):
        return setup
    try:
        table_sizes(setup, deck.size)
    except TournamentError as error:
        return error.refused(Reason.MALFORMED)
    setup = replace(setup, seed=seed) if setup.seed is None else setup
    adapter, ref = (
        (adapter, command.ref) if command.ref and adapter not in RESERVED else (None, None)
    )
    return _check_text("name", name, TITLE_CHARACTERS) or [
        e.TournamentCreated(name, setup, deck, secret, organiser, max(CURVES), adapter, ref)
    ]


def decide(
    t: Tournament, caller: Caller, command: c.TournamentCommand, now: datetime, host_secret: str
) -> Decision:
    """No events means that all is as the caller wants it. Seating a round may take seconds."""
    own = isinstance(command, c.CheckIn | c.Withdraw) and command.entrant is None
    if not (own or helpers.may_send(t.role_of(caller), command)):
        return NOT_ORGANISER
    if t.ended_at and not isinstance(command, _AFTER_THE_END):
        return Refused(Reason.GAME_OVER, "This tournament is over.")
    if isinstance(command, _AboutEntrant):
        name = command.entrant
        if entrant := t.by_key.get(caller.key or "") if name is None else t.named(name):
            return _about(t, caller, entrant, command, host_secret)
        stranger = f"No entrant is called {(name or '')[: limits.NAME_CHARACTERS]!r}."
        return (
            links.NOT_ENTERED
            if own
            else refuse(
                Reason.NO_SUCH_PLAYER, stranger, name=(name or "")[: limits.NAME_CHARACTERS]
            )
        )
    match command:
        case c.SignUp():
            return entry.sign_up(t, caller, command, host_secret)
        case c.ClaimLink(token=token):
            return links.claim(t, caller, token)
        case c.AddEntrants():
            return entry.add(t, caller, command, host_secret)
        case c.ReplaceOrganiser(token=token):
            key = links.read_token(token)
            if isinstance(key, Refused):
                return key
            return links.TOKEN_IN_USE if links.is_in_use(t, key) else [e.OrganiserReplaced(key)]
        case c.AddHelper():
            return helpers.add(t, command)
        case c.RemoveHelper(name=helper):
            return helpers.remove(t, helper)
        case c.SeedEntrants(entrants=names):
            return draws.seed(t, names)
        case c.ChangeSetup():
            return _change_setup(t, command, now)
        case c.DrawRound() | c.SwapSeats() | c.ChangeTable() | c.StartRound():
            return draws.decide(t, command, links.starter_of(host_secret, caller))
        case c.TakeBackRound():
            return draws.take_back(t, command)
        case c.ReportResult():
            return boxes.report(t, caller, command, host_secret)
        case c.EnterResult(reason=reason):
            refused = _check_text("reason", reason, REASON_CHARACTERS) if reason else None
            return refused or boxes.enter(t, caller, command)
        case c.ExtendRound() | c.CallTime():
            return _keep_time(t, command)
        case c.PauseTournament():
            return [] if t.paused_at else [e.TournamentPaused()]
        case c.ResumeTournament():
            return [e.TournamentResumed()] if t.paused_at else []
        case c.Announce(text=text):
            return _announce(t, text)
        case c.WithdrawAnnouncement(number=number):
            stands = any(said.number == number for said in t.announcements)
            return [e.AnnouncementWithdrawn(number)] if stands else []
        case c.DirectTable():
            return _direct(t, command)
        case c.EndTournament():
            tables = t.playing.tables if t.playing else []
            left = [boxes.no_result(x) for x in tables if x.in_person and x.scores is None]
            return [] if t.end_called else [e.EndCalled(), *left]


def _about(
    t: Tournament, caller: Caller, entrant: Entrant, command: _AboutEntrant, host_secret: str
) -> Decision:
    match command:
        case c.CheckIn():
            return entry.check_in(t, caller, entrant, command.ref)
        case c.Withdraw():
            return entry.withdraw(t, caller, entrant)
        case c.EditEntrant():
            return entry.edit(t, entrant, command)
        case c.Admit():
            return admission.admit(t, entrant)
        case c.ClearSignUps():
            return entry.clear(t, entrant)
        case c.ReissueLink():
            return links.reissue(t, entrant, host_secret)
        case _:
            refused = _check_text("reason", command.reason, REASON_CHARACTERS)
            return refused or rule(t, entrant, command)


def _change_setup(t: Tournament, command: c.ChangeSetup, now: datetime) -> Decision:
    fields = t.setup.__struct_fields__
    changes = {k: v for k, v in asdict(command).items() if k in fields and v is not UNSET}
    setup = with_times(replace(t.setup, **changes), t.setup.starts, len(t.rounds), now)
    if isinstance(setup, Refused):
        return setup
    if (setup.rounds, setup.finish) != (t.setup.rounds, t.setup.finish) and t.rounds:
        if t.rounds[-1].stage != "qualifying":
            return refuse(Reason.WRONG_PHASE, "The qualifying rounds are over.", "qualifying_over")
        if setup.rounds < len(t.rounds):
            return refuse(
                Reason.WRONG_ROUND,
                f"Round {len(t.rounds)} has been seated already.",
                "round_seated",
                round=len(t.rounds),
            )
    if setup == t.setup:
        return []
    changed = dataclasses.replace(t, setup=setup)
    if command.ask_first and not t.playing and moves_on(changed, now):
        what = "start the next round" if stages_to_come(changed) else "end the tournament for good"
        return refuse(
            Reason.ASK_FIRST,
            f"That would {what}, at once.",
            "would_start" if stages_to_come(changed) else "would_end",
        )
    if setup.check_in and not t.setup.check_in and t.rounds:
        return [e.SetupChanged(setup), e.PlayersCheckedIn()]
    return [e.SetupChanged(setup)]


def _announce(t: Tournament, text: str) -> Decision:
    if t.announcements and t.announcements[-1].text == text:
        return []
    return _check_text("message", text, limits.TEXT_CHARACTERS) or [e.Announced(text)]


def _keep_time(t: Tournament, command: c.ExtendRound | c.CallTime) -> Decision:
    if (round := t.playing) is None:
        return _NO_ROUND
    if isinstance(command, c.CallTime):
        if command.round not in (None, round.number):
            return Refused(Reason.WRONG_ROUND, f"This is round {round.number}.")
        return [] if round.time_called else [e.TimeCalled()]
    if round.time_called or round.ends_at is None:
        return refuse(
            Reason.WRONG_PHASE, "This round has no time limit left to extend.", "no_time_limit"
        )
    if command.ends_at not in (None, round.ends_at):
        return Refused(Reason.ALREADY_DONE, "The time limit has just been moved.")
    return [e.RoundExtended(command.seconds)]


def _direct(t: Tournament, command: c.DirectTable) -> Decision:
    """What must outlast a crash is an event. The rest has none, and goes straight to the game."""
    round = t.playing
    table = round.table(command.table) if round and round.number == command.round else None
    if table is None or table.scores is not None:
        message = f"Table {command.table} of round {command.round} is not playing."
        return Refused(Reason.WRONG_PHASE, message)
    match command.command:
        case game.AbandonGame() if table.in_person:
            return [boxes.no_result(table)]
        case _ if table.in_person:
            return Refused(Reason.WRONG_PHASE, f"Table {table.number} plays with a box.")
        case game.AbandonGame():
            return [] if table.stopped else [e.TableStopped(table.number)]
        case game.PauseGame():
            return [e.TablePaused(table.number)]
        case game.ResumeGame() if t.paused_at:
            return refuse(
                Reason.PAUSED, "The whole tournament is paused. Resume that.", "all_paused"
            )
        case game.ResumeGame():
            return [e.TableResumed(table.number)]
        case _:
            return [] if table.game else Refused(Reason.WRONG_PHASE, "That table is not open yet.")


def _check_text(what: str, text: str, most: int) -> Refused | None:
    if len(text) > most:
        message = f"The {what} has {len(text):,} characters; the limit is {most:,}."
        return refuse(Reason.TOO_LONG, message, count=len(text), most=most)
    return Refused(Reason.BLANK, f"The {what} is blank.") if looks_blank(text) else None
