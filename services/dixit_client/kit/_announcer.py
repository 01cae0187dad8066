"""Telling one game in one channel: each post once and in order, whatever fails."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial

from msgspec.structs import replace

from dixit_client._fold import apply, fold
from dixit_client._wire import Event, RefusedError
from dixit_client.kit._chat import UndeliverableError
from dixit_client.kit._choices import for_everyone
from dixit_client.kit._context import Context, key_for, short_code
from dixit_client.kit._followed import FollowedGame, begins_stage, stage_of
from dixit_client.kit._hints import has_several_seats, unreachable, with_hints
from dixit_client.kit._marks import link
from dixit_client.kit._message import Heading, Message
from dixit_client.kit._progress import Mark, Progress
from dixit_client.kit._words import Words
from dixit_schemas import public as p
from dixit_schemas.views import View

log = logging.getLogger("dixit_client.kit")

_FIRST_PAUSE_SECONDS, _LONGEST_PAUSE_SECONDS = 0.25, 30
_ATTEMPTS_FOR_ONE_PERSON = 3
_TOURNAMENT_SECONDS = 10
_ROSTER = p.PlayerJoined | p.PlayerLeft | p.SeatsArranged


class Announcer:
    """The mark moves once a post is out. So after any break, only the next post is in doubt."""

    def __init__(self, context: Context, progress: Progress, game: FollowedGame, channel: str):
        self._context, self._progress, self._game, self._channel = context, progress, game, channel
        self._chat = context.chat
        self._in_doubt = True
        self._events: list[Event] | None = None
        self._view: View | None = None
        # The event and view of each stage whose post may still offer choices.
        self._open: list[tuple[Event, View]] = []
        self._shown: Message | None = None
        self._label: str | None = None

    @property
    def _mark(self) -> Mark:
        return self._progress.marks[self._game.id][self._channel]

    async def run(self) -> None:
        game, pause = self._game, _FIRST_PAUSE_SECONDS
        while True:
            await game.until(lambda: game.whole or game.closed)
            seen = game.events, len(game.events), game.closed
            try:
                await self._catch_up()
            except Exception as error:
                log.warning("Cannot post in %s yet: %r", self._channel, error)
                await asyncio.sleep(pause)
                pause = min(2 * pause, _LONGEST_PAUSE_SECONDS)
                continue
            if seen[2]:
                return
            pause = _FIRST_PAUSE_SECONDS
            await game.until(partial(self._differs_from, *seen))

    def _differs_from(self, events: list[Event], length: int, closed: bool) -> bool:
        game = self._game
        return game.events is not events or (len(events), game.closed) != (length, closed)

    async def _catch_up(self) -> None:
        game = self._game
        if game.gone:
            words = Words(self._view.language if self._view else self._context.language)
            await self._post(Message.of("news", words("gone")), "gone")
            return
        if game.whole and self._label is None:
            self._label = await _label_of(self._context, game.view)
        while game.whole:
            if self._events is not game.events:
                await self._find_place()
            elif self._mark.number == len(game.events) or not await self._tell_next():
                break
        await self._progress.save()
        if game.whole and self._events is game.events:
            await self._refresh()

    async def _find_place(self) -> None:
        events, stage, mark = self._game.events, self._game.stage, self._mark
        if not mark.fits(events):
            words = Words(self._game.view.language)
            await self._post(Message.of("news", words("went_back")), "went_back")
            mark = self._move(mark_before(events, stage, mark.setbacks + 1))
        self._events, self._view = events, fold(events[: mark.number]) if mark.number else None
        self._open = [(events[stage - 1], fold(events[:stage]))] if stage <= mark.number else []

    async def _tell_next(self) -> bool:
        """False if the next post must wait for its deadline, which follows a moment later."""
        events, before = self._game.events, self._view
        event = events[self._mark.number]
        view = apply(before, event)
        self._move(replace(self._mark, telling=event.time))
        if begins_stage(before, view):
            settled = _settled(view, events)
            timed = getattr(view.rules, f"{view.phase}_seconds", None) and view.phase != "lobby"
            if timed and not settled.deadline and settled.number == len(events):
                return False
            await self._tell_stage(event, settled)
        elif before and (message := await self._news(before, event, view, events[0])):
            await self._post(message, event)
        self._view = view
        self._move(Mark(event.number, event.time, self._mark.setbacks))
        return True

    async def _news(self, before: View, event: Event, view: View, first: Event) -> Message | None:
        if isinstance(event, p.RoundScored):
            return (await self._context.writer(view)).result(view, event.reveal)
        text = Words(view.language).news(before, event)
        # Those whom a rematch or a tournament seats are named in its first post.
        if text is None or event.time == first.time:
            return None
        in_lobby = view.phase == "lobby" and isinstance(event, _ROSTER)
        return Message.of("roster" if in_lobby else "news", text)

    async def _tell_stage(self, event: Event, view: View) -> None:
        message = await self._stage(event, view)
        await self._post(message, event)
        if message.choices:
            self._open, self._shown = [*self._open, (event, view)], message
        users = message.awaited if self._chat.prefix is not None else ()
        reached = await asyncio.gather(*(self._prompt(user, event) for user in users))
        seats, words = self._game.users(self._channel), Words(view.language)
        if missed := [user for user, ok in zip(users, reached, strict=True) if not ok]:
            names = words.names(self._game.view, (id for id in seats if seats[id] in missed))
            notice = unreachable(self._context, words, words.listed(names))
            await self._post(replace(notice, awaited=tuple(missed)), event, "unreachable")

    async def _stage(self, event: Event, view: View) -> Message:
        """The present stage is shown as it stands, and a past one as it began."""
        now = self._game.view
        present = event.number == self._game.stage and stage_of(now) == stage_of(view)
        writer = await self._context.writer(now if present else view)
        message = writer.stage(now if present else view)
        if view.phase == "lobby":
            url = link(f"{self._context.public_url}/g/{view.game}")
            message = message.plus(writer.words("browser", url=url))
        if not present:
            return message
        message = replace(
            message.plus(writer.words.waiting(now)),
            choices=for_everyone(writer, now),
            awaited=self._game.awaited(self._channel),
        )
        return with_hints(self._context, message, self._is_shared() and not now.tournament)

    async def _prompt(self, user: str, event: Event) -> bool:
        """False if their hand could not be sent."""
        context, key = self._context, key_for(self._key(event), "hand", user)
        view = await context.client.view(self._game.id, context.token(self._channel, user))
        if view.task is None or self._game.stage != event.number or key in self._mark.sent:
            return True
        hand = with_hints(context, await context.hand(view), has_several_seats(context, user))
        if reached := await delivered(partial(self._chat.whisper, user, replace(hand, key=key))):
            await self._note_sent(key)
        return reached

    async def _refresh(self) -> None:
        """Edits are a courtesy, so one that fails holds nothing up."""
        stages, self._open = self._open, self._open[-1:]
        for event, view in stages:
            if view.phase == "lobby" and self._game.view.round:
                view = _last_in_lobby(self._game.events)
            message = await self._stage(event, view)
            if message != self._shown:
                self._shown = message
                try:
                    await self._chat.edit(self._channel, self._addressed(message, event))
                except Exception as error:
                    log.warning("Cannot edit a post in %s: %r", self._channel, error)

    async def _post(self, message: Message, about: Event | str, part: str = "") -> None:
        message = self._addressed(message, about, part)
        if message.key in self._mark.sent:
            return
        in_doubt, self._in_doubt = self._in_doubt, True
        try:
            # If the file was lost, the posts that follow a known one may be there too.
            if not (in_doubt and await self._chat.was_posted(self._channel, message)):
                await self._chat.post(self._channel, message)
                self._in_doubt = False
        except UndeliverableError as error:
            log.warning("A post cannot reach %s, and is left out: %s", self._channel, error)
        await self._note_sent(message.key)

    async def _note_sent(self, key: str) -> None:
        self._move(replace(self._mark, sent=(*self._mark.sent, key)))
        await self._progress.save()

    def _addressed(self, message: Message, about: Event | str, part: str = "") -> Message:
        if self._is_shared():
            table = Words(self._game.view.language)("table", code=self._label or "")
            first, *rest = message.blocks
            if isinstance(first, Heading):
                message = replace(message, blocks=(Heading(f"{table} · {first.text}"), *rest))
            else:
                message = replace(message, blocks=(f"{table} · {first}", *rest))
        time = self._mark.time if isinstance(about, str) else about.time
        return replace(message, key=key_for(self._key(about), part), time=time)

    def _key(self, about: Event | str) -> str:
        what = about if isinstance(about, str) else f"{about.number} {about.time.timestamp()}"
        return key_for(self._game.id, self._channel, self._mark.setbacks, what)

    def _is_shared(self) -> bool:
        """Whether another game is being played in the channel, as in a tournament."""
        others = (game for game in self._context.games_in(self._channel) if game is not self._game)
        now = self._game.view if self._game.whole else None
        return bool(now and (now.tournament or (not now.ending and any(map(_is_on, others)))))

    def _move(self, mark: Mark) -> Mark:
        self._progress.marks[self._game.id][self._channel] = mark
        return mark


def mark_before(events: list[Event], number: int, setbacks: int = 0) -> Mark:
    return Mark(number - 1, events[number - 2].time if number > 1 else None, setbacks)


async def delivered(send: Callable[[], Awaitable[None]]) -> bool:
    """One person's trouble must not hold up the table for long."""
    for attempt in range(_ATTEMPTS_FOR_ONE_PERSON):
        await asyncio.sleep(attempt * _FIRST_PAUSE_SECONDS)
        try:
            await send()
        except Exception as error:
            log.warning("A message to one person failed: %r", error)
            if isinstance(error, UndeliverableError):
                break
        else:
            return True
    return False


async def _label_of(context: Context, view: View) -> str:
    """A tournament's table has a number, unless the tournament service is away."""
    with suppress(RefusedError, TimeoutError):
        async with asyncio.timeout(_TOURNAMENT_SECONDS):
            while view.tournament:
                # The game opens a moment before its tournament records it.
                with suppress(IndexError):
                    return str((await context.client.tournaments.table(view))[1])
                await asyncio.sleep(_FIRST_PAUSE_SECONDS)
    return short_code(view.game)


def _is_on(game: FollowedGame) -> bool:
    return not game.view.ending and bool(game.view.players)


def _settled(view: View, events: list[Event]) -> View:
    """The view with what belongs to its stage's beginning: the same commit, and the deadline."""
    began = events[view.number - 1].time
    for event in events[view.number :]:
        later = apply(view, event)
        belongs = event.time == began or isinstance(event, p.DeadlineSet)
        if not belongs or stage_of(later) != stage_of(view):
            break
        view = later
    return view


def _last_in_lobby(events: list[Event]) -> View:
    return fold(events[: next(e.number for e in events if isinstance(e, p.GameStarted)) - 1])
