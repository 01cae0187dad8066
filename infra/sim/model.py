"""The rulebook once more, over the log's JSON. It shares no code with the services."""

from typing import Any

from infra.sim.ways import ROUNDS, PartyRound, Round

Json = dict[str, Any]


class Broken(Exception):
    """A commit that the rules do not allow."""


def require(holds: object, problem: str) -> None:
    if not holds:
        raise Broken(problem)


class Log:
    """`events` holds each event's type and time, and `receipts` each command's type and number."""

    def __init__(self, id: str) -> None:
        self.id = id
        self.events: list[tuple[str, str]] = []
        self.receipts: dict[tuple[str | None, str], tuple[str, int]] = {}
        self.ended = False
        self.paused = False

    def add(self, commit: Json) -> None:
        number = len(self.events)
        require(commit["number"] == number + 1, f"event {commit['number']} follows {number}")
        for event in commit["events"]:
            self.events.append((event["type"], commit["time"]))
            self.apply(event)
        if id := (cause := commit.get("cause", {})).get("id"):
            require((cause.get("key"), id) not in self.receipts, f"command {id} is stored twice")
            self.receipts[cause.get("key"), id] = cause["command"], len(self.events)

    def apply(self, event: Json) -> None:
        raise NotImplementedError


class Game(Log):
    """`keys` and `scores` have every seat, and `now.seats` those that have been dealt in."""

    def __init__(self, id: str) -> None:
        super().__init__(id)
        self.phase, self.round, self.now = "lobby", 0, Round()
        self.keys: dict[str, str] = {}
        self.names: dict[str, str] = {}
        self.away: list[str] = []
        self.scores: dict[str, int] = {}
        self.deck: list[str] = []
        self.pile: list[str] = []
        self.discards: list[str] = []
        self.hands: dict[str, list[str]] = {}

    @property
    def is_party(self) -> bool:
        return isinstance(self.now, PartyRound)

    @property
    def awaited(self) -> list[str]:
        now = self.now
        if self.phase == "submit":
            return list(filter(now.owes_a_card, now.seats))
        if self.phase == "vote":
            return [seat for seat in now.seats if now.has_a_vote(seat) and seat not in now.votes]
        return [now.storyteller] if self.phase == "clue" else []

    @property
    def awaits_a_service(self) -> bool:
        return self.phase in ("dealing", "passing", "dealt", "revealing", "scoring")

    def may_see(self, player: str) -> list[str]:
        """The cards of that player's hand."""
        blind = self.phase in ("dealing", "dealt") or (self.phase, self.awaited) == (
            "clue",
            [player],
        )
        return [] if blind and self.is_party else self.hands[player]

    def moves(self, player: str) -> list[Json]:
        """Every move that the player may make now, but for a clue's words."""
        if player not in self.awaited:
            return []
        if self.phase == "vote":
            votes = [{"type": "CastVote", "card": card} for card in self.now.may_vote_for(player)]
            if self.is_party and player == self.now.storyteller:
                return [vote | {"red_card": red} for vote in votes for red in self.now.table]
            return votes
        if self.phase == "clue" and self.is_party:
            return [{"type": "GiveTheme"}]
        kind = "GiveClue" if self.phase == "clue" else "SubmitCard"
        return [{"type": kind, "card": card} for card in self.hands[player]]

    def allows(self, key: str, command: Json) -> bool:
        """True only for a move that is certainly legal."""
        player = next((player for player, its in self.keys.items() if its == key), "")
        now = command.get("round") == self.round and not self.paused
        return now and _move_in(command) in self.moves(player)

    def apply(self, event: Json) -> None:
        match event:
            case {"type": "GameCreated", "rules": rules}:
                self.created, self.now = event, ROUNDS[rules["preset"]]()
            case {"type": "PlayerJoined", "player": player}:
                in_time = self.phase == "lobby" or self.created["rules"]["late_join"]
                require(in_time and not self.ended, "someone joins a started game")
                require(event["key"] not in self.keys.values(), "one token has two seats")
                self.keys[player], self.names[player] = event["key"], event["name"]
                self.hands[player], self.scores[player] = [], min(self.scores.values(), default=0)
            case {"type": "SeatsArranged", "players": players}:
                self._enter("lobby", after="lobby")
                require(sorted(players) == sorted(self.keys), "the seats are not the players'")
                self.keys = {player: self.keys[player] for player in players}
            case {"type": "PlayerLeft", "player": player}:
                self.away.append(player)
            case {"type": "PlayerReturned", "player": player}:
                self.away.remove(player)
            case {"type": "GamePaused" | "GameResumed"}:
                self.paused = event["type"] == "GamePaused"
            case {"type": "GameStarted"}:
                self._enter("dealing", after="lobby")
            case {"type": "GameEnded"}:
                require(not self.ended, "the game ends twice")
                self.phase, self.ended = "ended", True
            case _:
                self._apply_to_round(event)
        held = [c for cards in (*self.hands.values(), *self.now.played.values()) for c in cards]
        everywhere = sorted(self.pile + self.discards + held)
        require(everywhere == self.deck, "a card is in two places, or in none")

    def _apply_to_round(self, event: Json) -> None:
        now = self.now
        match event:
            case {"type": "PileShuffled", "cards": cards}:
                self.deck = self.deck or sorted(set(cards))
                self.pile, self.discards = self.pile + cards, []
            case {"type": "CardsDealt", "cards": dealt}:
                self._enter("passing" if self.is_party and self.round else "dealt", after="dealing")
                now.seats = list(self.keys)
                for player, cards in dealt.items():
                    self.hands[player] = self.hands[player] + cards
                    del self.pile[: len(cards)]
            case {"type": "HandsPassed"}:
                self._enter("dealt", after="passing")
                hands = [self.hands[player] for player in now.seats]
                self.hands = dict(zip(now.seats[1:] + now.seats[:1], hands, strict=True))
            case {"type": "RoundStarted", "round": round}:
                require(round == self.round + 1, f"round {round} follows {self.round}")
                full = all(len(self.hands[player]) == now.hand_size for player in now.seats)
                require(full, "a round begins with a hand of the wrong size")
                self._enter("clue", after="dealt")
                self.round, now.storyteller = round, event["storyteller"]
            case {"type": "TurnPassed", "storyteller": player}:
                require(player in now.seats, "the turn passes to someone who has no cards")
                now.storyteller = player
            case {"type": "ClueGiven" | "ThemeGiven", "storyteller": player}:
                self._move(player, event | {"type": "GiveClue" if "card" in event else "GiveTheme"})
                self.phase = "submit"
            case {"type": "CardSubmitted", "player": player}:
                self._move(player, event | {"type": "SubmitCard"})
                self.phase = "submit" if self.awaited else "revealing"
            case {"type": "CardDrawn", "player": player, "card": card}:
                first_to_owe = next(filter(now.owes_a_card, now.seats), None)
                require(player == first_to_owe, f"no card is due from {player}")
                self._play(player, card)
            case {"type": "CardsRevealed", "table": table}:
                self._enter("vote", after="revealing")
                played = [card for cards in now.played.values() for card in cards]
                require(sorted(table) == sorted(played), "the table is not the cards played")
                now.table = table
            case {"type": "VoteCast", "voter": player, "cards": [card]}:
                self._move(player, event | {"type": "CastVote", "card": card})
                self.phase = "vote" if self.awaited else "scoring"
            case {"type": "DeadlinePassed", "phase": phase}:
                self._enter({"submit": "revealing", "vote": "scoring"}.get(phase, phase), phase)
            case {"type": "RoundScored", "totals": totals}:
                self._enter("dealing", after="scoring")
                self._score()
                require(totals == self.scores, f"the totals are {totals}, not {self.scores}")

    def _enter(self, phase: str, after: str) -> None:
        require(self.phase == after, f"{self.events[-1][0]} comes in phase {self.phase}")
        self.phase = phase

    def _move(self, player: str, command: Json) -> None:
        move = _move_in(command)
        require(move in self.moves(player), f"{player} may not move so")
        if move["type"] == "CastVote":
            self.now.votes[player] = move["card"]
            self.now.red_card = move.get("red_card", self.now.red_card)
        elif "card" in move:
            self._play(player, move["card"])

    def _play(self, player: str, card: str) -> None:
        self.hands[player] = [kept for kept in self.hands[player] if kept != card]
        self.now.played.setdefault(player, []).append(card)

    def _score(self) -> None:
        now = self.now
        totals = {player: self.scores[player] + now.points(player) for player in now.seats}
        self.scores = {player: totals.get(player, min(totals.values())) for player in self.keys}
        self.discards += [card for cards in now.played.values() for card in cards]
        self.now = type(now)(now.seats, now.storyteller)


def _move_in(command: Json) -> Json:
    return {field: command[field] for field in ("type", "card", "red_card") if field in command}


class Tournament(Log):
    """`tables` and `results` are by round and table."""

    def __init__(self, id: str) -> None:
        super().__init__(id)
        self.entrants = self.round = self.playing = 0
        self.tables: dict[tuple[int, int], str] = {}
        self.results: dict[tuple[int, int], list[Json]] = {}

    def apply(self, event: Json) -> None:
        match event:
            case {"type": "EntrantAdded"}:
                self.entrants += 1
            case {"type": "RoundSeated", "round": round, "tables": tables}:
                require(round == self.round + 1 and not self.playing, "a round is seated too soon")
                self.round, self.playing = round, len(tables)
            case {"type": "TableOpened", "round": round, "table": table}:
                require((round, table) not in self.tables, "a table is opened twice")
                self.tables[round, table] = event["game"]
            case {"type": "TableFinished", "round": round, "table": table}:
                require((round, table) not in self.results, "a table is reported twice")
                self.results[round, table] = event["scores"]
                self.playing -= 1
            case {"type": "TournamentPaused" | "TournamentResumed"}:
                self.paused = event["type"] == "TournamentPaused"
            case {"type": "TournamentEnded"}:
                require(not self.playing, "the tournament ends while tables play")
                self.ended = True
