"""What differs between the ways of playing, for the model. It shares no code with the services."""

from dataclasses import dataclass, field


@dataclass
class Round:
    """Classic play. `seats` are those who have been dealt in, in order."""

    seats: list[str] = field(default_factory=list)
    storyteller: str = ""
    played: dict[str, list[str]] = field(default_factory=dict)
    table: list[str] = field(default_factory=list)
    votes: dict[str, str] = field(default_factory=dict)
    red_card: str | None = None

    @property
    def hand_size(self) -> int:
        return 7 if len(self.seats) == 3 else 6

    def owes_a_card(self, player: str) -> bool:
        decoys = 2 if len(self.seats) == 3 else 1
        return player != self.storyteller and len(self.played.get(player, ())) < decoys

    def has_a_vote(self, player: str) -> bool:
        return player != self.storyteller

    def may_vote_for(self, player: str) -> list[str]:
        return [card for card in self.table if card not in self.played.get(player, ())]

    def points(self, player: str) -> int:
        told, votes = self.played[self.storyteller][0], list(self.votes.values())
        if 0 < votes.count(told) < len(votes):
            points = 3 * (player == self.storyteller or self.votes.get(player) == told)
        else:
            points = 2 * (player in self.votes)
        decoys = [card for card in self.played.get(player, ()) if card != told]
        return points + self.bonus(sum(map(votes.count, decoys)))

    def bonus(self, votes: int) -> int:
        return votes


class PartyRound(Round):
    hand_size = 5

    def owes_a_card(self, player: str) -> bool:
        return player not in self.played

    def has_a_vote(self, player: str) -> bool:
        return True

    def may_vote_for(self, player: str) -> list[str]:
        return self.table

    def points(self, player: str) -> int:
        card = self.votes.get(player)
        alike = sum(other == card for other in self.votes.values())
        return min(alike, 5) if alike > 1 and card != self.red_card else 0


class TeamRound(Round):
    hand_size = 4

    def pair(self, player: str) -> list[str]:
        half = len(self.seats) // 2
        return self.seats[self.seats.index(player) % half :: half]

    def owes_a_card(self, player: str) -> bool:
        if self.storyteller in self.pair(player):
            return player not in self.played
        return not any(one in self.played for one in self.pair(player))

    def has_a_vote(self, player: str) -> bool:
        return player not in self.played

    def points(self, player: str) -> int:
        return sum(Round.points(self, one) for one in self.pair(player))

    def bonus(self, votes: int) -> int:
        return min(votes, 3)


ROUNDS = {"modern": Round, "party": PartyRound, "team": TeamRound}
