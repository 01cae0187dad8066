"""Every version of the rules. A game is played and verified by the one that it recorded.

Once released, a version is never edited. To tune a constant or change a decision, add a version
that differs in it. New games get the highest.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from dixit_rules.ways.classic import Classic
from dixit_rules.ways.party import Party
from dixit_rules.ways.team import Team
from dixit_rules.ways.way import Way
from dixit_schemas.commit import NeedsUpgrade
from dixit_schemas.rules import Rules


@dataclass(frozen=True, kw_only=True)
class Version:
    """What a game's own `Rules` do not spell out. `ways` are by preset.

    `scoring` selects from `dixit_scoring.scorers`, and `shuffle` from `dixit_rules.shuffle`.
    """

    ways: Mapping[str, Way]
    scoring: int
    shuffle: int
    misses_before_a_bot: int
    misses_before_a_pause: int
    longest_grace_seconds: int
    afterword_seconds: int
    wait_for_owner_seconds: int
    keep_seat_seconds: int
    text_characters: int
    name_characters: int
    judges_names_by_look: bool
    resumes_with_nobody: bool
    offers_seats_in_use: bool
    follows_entrants_links: bool


_FIRST = Version(
    ways={"classic": Classic(), "modern": Classic(), "odyssey": Classic()},
    scoring=1,
    shuffle=1,
    misses_before_a_bot=2,
    misses_before_a_pause=5,
    longest_grace_seconds=60,
    afterword_seconds=3600,
    wait_for_owner_seconds=600,
    keep_seat_seconds=0,
    text_characters=2000,
    name_characters=40,
    judges_names_by_look=False,
    resumes_with_nobody=True,
    offers_seats_in_use=True,
    follows_entrants_links=False,
)
_SECOND = replace(
    _FIRST,
    ways={**_FIRST.ways, "party": Party(), "team": Team()},
    judges_names_by_look=True,
    resumes_with_nobody=False,
    offers_seats_in_use=False,
    keep_seat_seconds=60,
    follows_entrants_links=True,
)

VERSIONS = {1: _FIRST, 2: _SECOND}


def version_of(rules: Rules) -> Version:
    return VERSIONS[rules.version]


def way_of(rules: Rules) -> Way:
    return VERSIONS[rules.version].ways[rules.preset]


def check_known(rules: Rules) -> Rules:
    """Raises `NeedsUpgrade` for rules that a later release recorded."""
    if rules.version not in VERSIONS:
        raise NeedsUpgrade(f"version {rules.version} of the rules")
    if rules.preset not in version_of(rules).ways:
        raise NeedsUpgrade(f"the preset {rules.preset!r}")
    if all(rules.scoring_version != known.scoring for known in VERSIONS.values()):
        raise NeedsUpgrade(f"version {rules.scoring_version} of the scoring")
    if all(rules.shuffle_version != known.shuffle for known in VERSIONS.values()):
        raise NeedsUpgrade(f"version {rules.shuffle_version} of the shuffle")
    return rules
