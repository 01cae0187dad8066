import hmac

from dixit_game.rules import lobby
from dixit_operator.verify.check import verify
from dixit_schemas import commands as c
from dixit_schemas import events as e
from dixit_schemas.commit import FORMAT, Commit
from tests.support.table import GAME, OWNER, Table

SEED = "5e" * 32


def rematch_of(old):
    opening = tuple(lobby.create_rematch(old.game, OWNER, SEED))
    table = Table.replaying([Commit(FORMAT, 1, old.now, "game", opening)])
    table.do(OWNER, c.StartGame())
    return table


def dealt(table):
    return {
        card for deal in table.all(e.CardsDealt) for hand in deal.cards.values() for card in hand
    }


def test_rematches_go_through_the_deck_before_a_card_comes_again():
    first = Table(5)
    first.play_round()
    second = rematch_of(first)
    third = rematch_of(second)
    assert [len(dealt(table)) for table in (first, second, third)] == [35, 30, 30]
    assert not dealt(first) & dealt(second)
    assert dealt(first) | dealt(second) | dealt(third) == set(first.deck)
    assert not dealt(third) & dealt(rematch_of(third))
    assert verify(GAME, third.commits, deck=third.deck) is None


def test_the_documented_recipe_repeats_the_deal():
    table = rematch_of(rematch_of(Table(6)))
    seen = table.events[0].seen

    def by(purpose):
        return lambda card: hmac.digest(
            bytes.fromhex(SEED), f"{purpose}:0:{card}".encode(), "sha256"
        )

    pile = sorted(table.deck, key=by("pile"))
    pile = [card for card in pile if card not in seen] + [card for card in pile if card in seen]
    assert table.all(e.PileShuffled)[0].cards == (*sorted(pile[:36], key=by("hands")), *pile[36:])
    # The twelve new cards do not all go to the first two seats.
    assert sum(bool(set(table.hand(player)) - set(seen)) for player in table.game.seats) > 2
