"""The editions of the game. A game records these numbers, so they can be tuned freely."""

from msgspec.structs import replace

from dixit_rules.versions import VERSIONS
from dixit_schemas.rules import RuleChoices, Rules

_CLASSIC = Rules(
    preset="classic",
    min_players=4,
    max_players=6,
    hand_size=6,
    hand_size_for_three=7,
    decoys_for_three=2,
    reshuffle=False,
    max_decoy_bonus=None,
    second_vote_from=None,
    target_score=30,
    turns_each=None,
    random_first_storyteller=False,
    clue_seconds=None,
    submit_seconds=None,
    vote_seconds=None,
    reveal_seconds=20,
    lobby_seconds=14 * 24 * 3600,
    pause_when_deserted=True,
    scoring_version=1,
    shuffle_version=1,
)
_MODERN = replace(_CLASSIC, preset="modern", min_players=3, max_players=8, reshuffle=True)
_ODYSSEY = replace(_MODERN, preset="odyssey", max_players=12, max_decoy_bonus=3, second_vote_from=7)
_PARTY = replace(
    _MODERN,
    preset="party",
    min_players=6,
    max_players=12,
    hand_size=5,
    target_score=None,
    turns_each=1,
)
_TEAM = replace(_PARTY, preset="team", hand_size=4, max_decoy_bonus=3, team_size=2)

PRESETS = {rules.preset: rules for rules in (_CLASSIC, _MODERN, _ODYSSEY, _PARTY, _TEAM)}
# Those in which each plays for themselves, as a tournament's entrants do.
SOLO_PRESETS = [name for name, rules in PRESETS.items() if rules.team_size == 1]


def presets_for(players: int) -> list[str]:
    return [name for name, rules in PRESETS.items() if players in rules.table_sizes]


def complete(chosen: RuleChoices | None) -> Rules:
    chosen = chosen or RuleChoices()
    preset = renewed(PRESETS[chosen.preset])
    # A length that was chosen must not be cut short by the usual one.
    length = chosen if chosen.target_score or chosen.turns_each else preset
    return replace(
        preset,
        target_score=length.target_score,
        turns_each=length.turns_each,
        random_first_storyteller=chosen.random_first_storyteller,
        clue_seconds=chosen.clue_seconds,
        submit_seconds=chosen.submit_seconds,
        vote_seconds=chosen.vote_seconds,
        reveal_seconds=min(preset.reveal_seconds, chosen.clue_seconds or preset.reveal_seconds),
        lobby_seconds=chosen.lobby_seconds or preset.lobby_seconds,
        late_join=chosen.late_join,
    )


def renewed(rules: Rules) -> Rules:
    """The same numbers for a new game, which is played by the latest version."""
    number = max(VERSIONS)
    latest = VERSIONS[number]
    return replace(
        rules, version=number, scoring_version=latest.scoring, shuffle_version=latest.shuffle
    )
