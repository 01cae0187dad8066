"""What a setup means at the tables."""

from dixit_schemas.rules import RuleChoices
from dixit_schemas.tournament_setup import Setup
from dixit_tournament.errors import TournamentError
from dixit_tournament.rules.length import deck_serves, tellings_each
from dixit_tournament.seating.tables import TableSizes


def table_sizes(setup: Setup, cards: int) -> TableSizes:
    """The preset's sizes, as far as the deck serves them. Raises `TournamentError`."""
    if setup.turns_each and setup.target_score:
        raise TournamentError("Choose turns for each player or a target score, not both.")
    sizes = TableSizes.of_preset(setup.preset, setup.table_size)
    served = [
        players
        for players in range(sizes.preferred, sizes.largest + 1)
        if deck_serves(players, setup.preset, cards)
    ]
    if not served:
        raise TournamentError(
            f"A deck of {cards} cards is too small for {setup.preset} tables of {sizes.preferred}.",
            "small_deck",
            count=cards,
            players=sizes.preferred,
        )
    return TableSizes(sizes.preferred, sizes.smallest, served[-1])


def table_rules(setup: Setup, players: int, cards: int) -> RuleChoices:
    tellings = tellings_each(players, setup.preset, cards, setup.turns_each)
    return RuleChoices(
        preset=setup.preset,
        target_score=setup.target_score,
        turns_each=None if setup.target_score else tellings,
        clue_seconds=setup.clue_seconds,
        submit_seconds=setup.submit_seconds,
        vote_seconds=setup.vote_seconds,
    )
