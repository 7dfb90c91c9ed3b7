"""Derivations from the seed. Stored games depend on the pinned values, so they may never change."""

from collections import Counter

from referee.games.deal import Deal, derive, seed_hash, turn_seed

DEAL = Deal.from_seed(7, ["bob", "alice"], 3)


def test_keys_are_pinned():
    assert derive(b"key", "label", 1).hex().startswith("6ca8ac1745a15e48a8e5563bb30cb98d")
    assert DEAL.key.hex() == "784345ef0c59a0484a269900e1785af11cfcdb49d8711c061a77b7d02fa0ae7b"
    assert seed_hash("7") == "330c1e1cd4c5924e1f596e20dcdd6a858d6c897bb563094ebde16f2d30dcee70"


def test_shuffles_and_dealers_are_pinned():
    assert DEAL.shuffled(range(10), 0) == [1, 8, 6, 2, 5, 9, 3, 4, 7, 0]
    assert DEAL.shuffled(range(10), 1) == [6, 3, 5, 2, 7, 0, 1, 9, 4, 8]
    assert [DEAL.first_dealer(players) for players in range(3, 7)] == [1, 2, 3, 4]


def test_turn_seeds_are_pinned():
    assert turn_seed(DEAL.turn_key(1, ["bob", "alice"]), 5).hex() == "0fc79559897064a6"


def test_a_deal_does_not_depend_on_the_order_of_names_or_the_type_of_the_seed():
    assert Deal.from_seed("7", ["alice", "bob"], 3) == DEAL


def test_another_seed_table_or_number_gives_another_deal():
    others = [(8, ["alice", "bob"], 3), (7, ["alice", "bob"], 4), (7, ["aliceb", "ob"], 3)]
    assert len({DEAL.key, *(Deal.from_seed(*other).key for other in others)}) == 4


def test_every_order_and_every_dealer_is_about_equally_likely():
    deals = [Deal.from_seed("fair", (), number) for number in range(3000)]
    orders = Counter("".join(deal.shuffled("abc", 0)) for deal in deals)
    dealers = Counter(deal.first_dealer(6) for deal in deals)
    for counts in (orders, dealers):
        assert len(counts) == 6
        assert all(430 < count < 570 for count in counts.values())
