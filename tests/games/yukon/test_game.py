"""Dealing, later hands, the options and the three ways to win."""

import random

import pytest

from referee.games.cards import DECK, cards_text, parse_cards
from referee.games.deal import Deal
from referee.games.options import RulesError
from referee.games.yukon import Yukon


def finished(players, number=1, choices=0, **options):
    state = Yukon.create(players, options).start(Deal.from_seed("yukon", (), number))
    rng = random.Random(choices)
    while not state.over:
        state.play(rng.choice(state.legal))
    return state


def totals_after_each_hand(state, sides):
    totals = [0] * len(set(sides))
    for hand in state.hands():
        for side, points in zip(sides, hand.points, strict=True):
            totals[side] += points
        yield tuple(totals)


@pytest.mark.parametrize(("players", "missing"), [(3, "2C"), (4, ""), (5, "2C 2D")])
def test_twos_are_left_out_so_that_the_cards_divide_evenly(players, missing):
    (hand,) = finished(players, hands=1).hands()
    assert cards_text(card for card in DECK if str(card) not in hand.moves) == missing


def test_five_cards_each_are_dealt_singly_from_the_seat_after_the_dealer():
    deal = Deal(b"any")
    deck, dealer = deal.shuffled(DECK, 0), deal.first_dealer(4)
    (hand,) = Yukon.create().start(deal).hands()
    for turn in range(4):
        assert set(parse_cards(hand.cards[(dealer + 1 + turn) % 4])) == set(deck[turn:20:4])
    assert (hand.dealer, hand.stock) == (dealer, cards_text(deck[20:]))


def test_the_deal_passes_on_and_the_seat_after_the_dealer_leads():
    hands = finished(3, hands=5).hands()
    assert [hand.dealer for hand in hands] == [(hands[0].dealer + n) % 3 for n in range(5)]
    assert all(hand.seats[0] == (hand.dealer + 1) % 3 for hand in hands)


def test_later_hands_are_new_shuffles_that_do_not_depend_on_earlier_play():
    one, two = (finished(4, choices=choices, hands=3).hands() for choices in (1, 2))
    assert one[0].moves != two[0].moves
    assert [(hand.cards, hand.stock) for hand in one] == [(hand.cards, hand.stock) for hand in two]
    assert len({hand.stock for hand in one}) == 3


def test_a_new_hand_keeps_the_totals_and_nothing_else():
    state = Yukon.create().start(Deal(b"any"))
    for _ in range(52):
        assert state.scores == (0, 0, 0, 0)
        state.play(state.legal[0])
    view = state.view
    assert (view.hand_number, view.stock_size, view.history, view.points) == (2, 32, (), (0,) * 4)
    assert view.scores[:2] == view.scores[2:] and sum(view.scores[:2]) == 125


@pytest.mark.parametrize(
    ("players", "options", "sides", "target"),
    [
        (4, {}, (0, 1, 0, 1), 250),
        (4, {"partnerships": False}, (0, 1, 2, 3), 150),
        (3, {}, (0, 1, 2), 150),
        (5, {}, (0, 1, 2, 3, 4), 150),
        (4, {"target": 400}, (0, 1, 0, 1), 400),
    ],
    ids=["partners-to-250", "four-alone-to-150", "three-to-150", "five-to-150", "given-target"],
)
def test_the_game_ends_once_a_side_leads_alone_on_the_target(players, options, sides, target):
    assert Yukon.create(players, options).sides == sides
    for number in range(1, 20):
        *earlier, last = totals_after_each_hand(finished(players, number, **options), sides)
        assert max(last) >= target and last.count(max(last)) == 1
        assert all(max(totals) < target or totals.count(max(totals)) > 1 for totals in earlier)


def test_reaching_the_target_exactly_is_enough():
    best = max(finished(4, hands=1).scores)
    assert len(finished(4, target=best).hands()) == 1
    assert len(finished(4, target=best + 1).hands()) == 2


def test_a_shared_lead_calls_for_another_hand_unless_the_hands_are_counted():
    for number in range(1, 500):
        scores = finished(5, number, hands=1).scores
        if scores.count(max(scores)) > 1:
            assert len(finished(5, number, target=1).hands()) > 1
            return
    pytest.fail("no deal gave a tie")


@pytest.mark.parametrize("hands", [1, 7])
def test_hands_plays_exactly_so_many_whatever_the_totals(hands):
    assert len(finished(4, hands=hands).hands()) == hands


@pytest.mark.parametrize(
    ("players", "options", "key"),
    [
        (3, {"partnerships": True}, "partnerships"),
        (5, {"partnerships": True}, "partnerships"),
        (4, {"hands": 1, "target": 100}, "hands"),
        (2, {}, "players"),
        (6, {}, "players"),
    ],
)
def test_rules_that_cannot_be_played_are_refused(players, options, key):
    with pytest.raises(RulesError) as error:
        Yukon.create(players, options)
    assert list(error.value.problems) == [key]
