import asyncio
from contextlib import aclosing
from datetime import UTC, datetime

import pytest

from dixit_bus.store.game_log import GameLog
from dixit_client import Client, RefusedError, fold, new_token
from dixit_schemas import commands as c
from dixit_schemas import public as p
from tests.support.party import Party
from tests.support.waiting import eventually


async def test_the_rulebooks_example(client):
    party = await Party.seat(client, 5)
    dan, ruby, chris, kevin, eva = party.tokens
    await party.reach("clue")
    card = {player: (await party.view(player)).hand[0] for player in party.tokens}

    why = "She falls down the rabbit hole."
    await party.send(dan, c.GiveClue(1, card[dan], "Alice in Wonderland", why))
    for player in (ruby, chris, kevin, eva):
        await party.send(player, c.SubmitCard(1, card[player]))
    await party.reach("vote")
    for voter, owner in {eva: chris, chris: dan, ruby: dan, kevin: eva}.items():
        await party.send(voter, c.CastVote(1, card[owner]))

    view = await party.reach("clue")
    scores = {player.name: player.score for player in view.players}
    assert scores == {"Dan": 3, "Chris": 4, "Ruby": 3, "Eva": 1, "Kevin": 0}
    assert (view.round, view.storyteller, view.reveal.explanation) == (2, ruby, why)


async def test_each_service_writes_its_own_events_to_one_gapless_log(client, nc):
    party = await Party.seat(client, 6, target_score=500)
    end = await party.finish()
    assert (end.ending, end.round) == ("last_card", 8)

    log = GameLog(nc)
    stored = await log.read(party.game)
    commits = [log.decode(message) for message in stored]
    numbers = [n for commit in commits for n in range(commit.number, commit.last_number + 1)]
    assert numbers == list(range(1, end.number + 1))
    writers = {
        type(event).__name__: commit.service for commit in commits for event in commit.events
    }
    assert {name for name, service in writers.items() if service == "scoring"} == {"RoundScored"}
    by_deck = {name for name, service in writers.items() if service == "deck"}
    assert by_deck == {"PileShuffled", "CardsDealt", "CardsRevealed"}
    everything = b"".join(message.data for message in stored).decode()
    assert not any(token in everything for token in (party.owner, *party.tokens.values()))


async def test_a_subscriber_folds_the_feed_to_the_hosts_view(client):
    party = await Party.seat(client, 3, preset="modern", target_score=8)

    async def watch():
        async with aclosing(client.events(party.game)) as events:
            return [event async for event in events]

    events, end = await asyncio.gather(watch(), party.finish())
    assert fold(events) == end


async def test_six_joins_and_five_votes_at_once_are_all_accepted_and_scored_once(client):
    party = await Party.seat(client, 0, start=False)
    tokens = [new_token() for _ in range(6)]
    joins = (client.send(party.game, c.JoinGame(f"Guest {n}"), t) for n, t in enumerate(tokens))
    party.tokens = {a.player: t for a, t in zip(await asyncio.gather(*joins), tokens, strict=True)}
    assert len(party.tokens) == 6
    await party.direct(c.StartGame())
    await party.play_until("clue", round=2)
    kinds = [type(event) for event in await client.history(party.game)]
    assert (kinds.count(p.VoteCast), kinds.count(p.RoundScored)) == (5, 1)


async def test_a_retry_gets_the_first_answer_and_a_reused_id_is_refused(client):
    party = await Party.seat(client)
    dan, ruby, *_ = party.tokens
    await party.reach("clue")
    clue = c.GiveClue(1, (await party.view(dan)).hand[0], "once", id="same")
    first = await party.send(dan, clue)
    later = await party.play_until("clue", round=2)

    assert await party.send(dan, clue) == first
    with pytest.raises(RefusedError) as refused:
        await party.send(dan, c.LeaveGame(id="same"))
    assert refused.value.code == "id_reused"
    assert (await party.view()).number == later.number
    assert await party.send(ruby, c.LeaveGame(id="same")), "each token has ids of its own"


async def test_a_retried_creation_makes_no_second_table(client):
    token, command = new_token(), c.CreateGame(id="mine")
    first, second = await asyncio.gather(*(client.create(command, token) for _ in range(2)))
    assert first == second
    assert (await client.create(command, new_token())).game != first.game


async def test_a_rematch_seats_the_same_people_under_the_same_tokens_once(client):
    party = await Party.seat(client, target_score=1)
    await party.finish()
    dan, ruby, *_ = party.tokens
    rematch = (await party.send(ruby, c.Rematch())).rematch
    assert (await party.send(dan, c.Rematch())).rematch == rematch == (await party.view()).rematch
    lobby = await client.view(rematch, party.tokens[ruby])
    assert [player.name for player in lobby.players] == ["Dan", "Ruby", "Chris", "Kevin"]
    assert (lobby.phase, lobby.you, lobby.rules.target_score) == ("lobby", ruby, 1)
    assert not lobby.you_own and (await client.view(rematch, party.owner)).you_own


async def test_an_adapter_lists_only_its_own_games_and_sees_only_its_own_references(nc):
    forum, irc, other = (Client.on(nc, name) for name in ("forum-a", "irc-a", "other-a"))
    since, owner = datetime.now(UTC), new_token()
    game = (await forum.create(c.CreateGame(ref="thread 7"), owner)).game
    seat = (await irc.send(game, c.JoinGame("Ann", ref="ann!irc"), new_token())).player

    seen = [await adapter.view(game) for adapter in (forum, irc, other)]
    refs = [(view.ref, view.seat_refs) for view in seen]
    assert refs == [("thread 7", {}), (None, {seat: "ann!irc"}), (None, {})]
    assert [(s.game, s.ref) async for s in irc.games()] == [(game, None)]
    assert [s async for s in other.games()] == []
    await forum.send(game, c.AbandonGame(), owner)

    async def only_among_the_ended():
        ended = [(s.game, s.state, s.ref) async for s in forum.games(since)]
        return ended == [(game, "ended", "thread 7")] and not [s async for s in forum.games()]

    await eventually(only_among_the_ended)


async def test_chat_is_kept_outside_the_log_and_a_retry_is_said_once(client):
    party = await Party.seat(client, start=False)
    before = (await party.view()).number
    for _ in range(2):
        await client.say(party.game, "<b>hi</b>", party.tokens["p1"], id="one")
    await client.say(party.game, "hello", name="Onlooker", id="one")
    await client.say(party.game, "hello", name="Another", id="one")
    with pytest.raises(RefusedError, match="has that name"):
        await client.say(party.game, "I am Dan", name="dan")

    said = [(m.player, m.name, m.text) for m in await client.chat(party.game)]
    assert said == [
        ("p1", "Dan", "<b>hi</b>"),
        (None, "Onlooker", "hello"),
        (None, "Another", "hello"),
    ]
    assert (await party.view()).number == before
