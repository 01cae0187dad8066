"""The rulebook once more, over the log's JSON. It shares no code with the services."""

from typing import Any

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
    def __init__(self, id: str) -> None:
        super().__init__(id)
        self.phase, self.round, self.storyteller = "lobby", 0, ""
        self.keys: dict[str, str] = {}
        self.names: dict[str, str] = {}
        self.away: list[str] = []
        self.scores: dict[str, int] = {}
        self.deck: list[str] = []
        self.pile: list[str] = []
        self.discards: list[str] = []
        self.hands: dict[str, list[str]] = {}
        self.played: dict[str, list[str]] = {}
        self.table: list[str] = []
        self.votes: dict[str, str] = {}

    @property
    def awaited(self) -> list[str]:
        others = [player for player in self.keys if player != self.storyteller]
        decoys = 2 if len(self.keys) == 3 else 1
        return {
            "clue": [self.storyteller],
            "submit": [player for player in others if len(self.played.get(player, ())) < decoys],
            "vote": [player for player in others if player not in self.votes],
        }.get(self.phase, [])

    @property
    def awaits_a_service(self) -> bool:
        return self.phase in ("dealing", "dealt", "revealing", "scoring")

    def choices(self, player: str) -> list[str]:
        """The cards with which that player may move now."""
        if player not in self.awaited:
            return []
        if self.phase == "vote":
            return [card for card in self.table if card not in self.played[player]]
        return self.hands[player]

    def allows(self, key: str, command: Json) -> bool:
        """True only for a move that is certainly legal."""
        phase = {"GiveClue": "clue", "SubmitCard": "submit", "CastVote": "vote"}.get(
            command["type"]
        )
        player = next((player for player, its in self.keys.items() if its == key), "")
        now = phase == self.phase and command["round"] == self.round and not self.paused
        return now and command["card"] in self.choices(player)

    def apply(self, event: Json) -> None:
        match event:
            case {"type": "GameCreated"}:
                self.created = event
            case {"type": "PlayerJoined", "player": player}:
                require(self.phase == "lobby", "someone joins a started game")
                require(event["key"] not in self.keys.values(), "one token has two seats")
                self.keys[player], self.names[player] = event["key"], event["name"]
                self.hands[player], self.scores[player] = [], 0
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
        held = [card for cards in (*self.hands.values(), *self.played.values()) for card in cards]
        everywhere = sorted(self.pile + self.discards + held)
        require(everywhere == self.deck, "a card is in two places, or in none")

    def _apply_to_round(self, event: Json) -> None:
        match event:
            case {"type": "PileShuffled", "cards": cards}:
                self.deck = self.deck or sorted(set(cards))
                self.pile, self.discards = self.pile + cards, []
            case {"type": "CardsDealt", "cards": dealt}:
                self._enter("dealt", after="dealing")
                for player, cards in dealt.items():
                    self.hands[player] = self.hands[player] + cards
                    del self.pile[: len(cards)]
            case {"type": "RoundStarted", "round": round}:
                require(round == self.round + 1, f"round {round} follows {self.round}")
                self._enter("clue", after="dealt")
                self.round, self.storyteller = round, event["storyteller"]
            case {"type": "TurnPassed", "storyteller": player}:
                self.storyteller = player
            case {"type": "ClueGiven", "storyteller": player, "card": card}:
                self._move("clue", player, card)
                self.phase = "submit"
            case {"type": "CardSubmitted", "player": player, "card": card}:
                self._move("submit", player, card)
                self.phase = "submit" if self.awaited else "revealing"
            case {"type": "CardDrawn", "player": player, "card": card}:
                self._play(player, card)
            case {"type": "CardsRevealed", "table": table}:
                self._enter("vote", after="revealing")
                played = [card for cards in self.played.values() for card in cards]
                require(sorted(table) == sorted(played), "the table is not the cards played")
                self.table = table
            case {"type": "VoteCast", "voter": player, "cards": [card]}:
                self._move("vote", player, card)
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

    def _move(self, phase: str, player: str, card: str) -> None:
        require(self.phase == phase and card in self.choices(player), f"{player} may not move so")
        if phase == "vote":
            self.votes[player] = card
        else:
            self._play(player, card)

    def _play(self, player: str, card: str) -> None:
        self.hands[player] = [kept for kept in self.hands[player] if kept != card]
        self.played.setdefault(player, []).append(card)

    def _score(self) -> None:
        told = self.played[self.storyteller][0]
        finders = [voter for voter, card in self.votes.items() if card == told]
        good_clue = 0 < len(finders) < len(self.votes)
        for player in [self.storyteller, *finders] if good_clue else self.votes:
            self.scores[player] += 3 if good_clue else 2
        for player, cards in self.played.items():
            self.scores[player] += sum(c in cards and c != told for c in self.votes.values())
            self.discards += cards
        self.played, self.table, self.votes = {}, [], {}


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
