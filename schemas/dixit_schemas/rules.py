"""The rules that a creator chooses, and the complete rules that a game records."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from dixit_schemas import limits

Preset = Literal["classic", "modern", "odyssey", "party", "team"]
Seconds = Annotated[int, Meta(ge=1, le=limits.LONGEST_DEADLINE_SECONDS)]


class RuleChoices(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """What a table may choose. Whatever is left out comes from the preset."""

    preset: Preset = "classic"
    target_score: Annotated[int, Meta(ge=1, le=limits.HIGHEST_TARGET_SCORE)] | None = None
    turns_each: Annotated[int, Meta(ge=1, le=limits.MOST_TURNS_EACH)] | None = None
    random_first_storyteller: bool = False
    clue_seconds: Seconds | None = None
    submit_seconds: Seconds | None = None
    vote_seconds: Seconds | None = None
    lobby_seconds: Seconds | None = None
    late_join: bool = False


class Rules(Struct, frozen=True, kw_only=True):
    """A game's complete rules. A later change to a preset never alters them.

    The three versions select the code that decides, scores and shuffles.
    """

    preset: str
    min_players: int
    max_players: int
    hand_size: int
    hand_size_for_three: int
    decoys_for_three: int
    reshuffle: bool
    max_decoy_bonus: int | None
    second_vote_from: int | None
    target_score: int | None
    turns_each: int | None
    random_first_storyteller: bool
    clue_seconds: int | None
    submit_seconds: int | None
    vote_seconds: int | None
    reveal_seconds: int
    lobby_seconds: int
    pause_when_deserted: bool
    scoring_version: int
    shuffle_version: int
    version: int = 1
    team_size: int = 1
    late_join: bool = False

    @property
    def table_sizes(self) -> range:
        """The numbers of players that can start."""
        return range(self.min_players, self.max_players + 1, self.team_size)

    def hand_for(self, players: int) -> int:
        return self.hand_size_for_three if players == 3 else self.hand_size

    def decoys_for(self, players: int) -> int:
        return self.decoys_for_three if players == 3 else 1

    def second_vote_for(self, players: int) -> bool:
        return self.second_vote_from is not None and players >= self.second_vote_from
