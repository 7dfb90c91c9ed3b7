"""Samples agree with what failing to follow suit has shown."""

import random
from collections import Counter

import pytest

from referee.games.deal import Deal
from referee.games.yukon import Yukon
from referee.games.yukon.tricks import DECKS
from tests.games.yukon.positions import play, table


def group(card):
    return "J" if card.rank == "J" else card.suit


def samples(state, count):
    game, rng = Yukon.create(len(state.scores)), random.Random(0)
    return [game.sample(state.view, rng) for _ in range(count)]


def groups_held(state, seat):
    return Counter(map(group, state.view_of(seat).hand))


def after_a_discard():
    return play(table("3C 4C 5C 6C 7C", "AD 3H 9S 2D TH", "8C 9C TC JC QC"), "3C 2D")


def test_a_seat_that_has_just_discarded_holds_neither_the_suit_nor_a_jack():
    for sample in samples(after_a_discard(), 100):
        assert set(groups_held(sample, 1)) <= set("DHS")


def test_a_seat_that_has_just_trumped_may_hold_another_jack():
    state = play(table("3C 4C 5C 6C 7C", "AD 3H 9S 2D JH", "8C 9C TC KC QC"), "3C JH")
    held = sum((groups_held(sample, 1) for sample in samples(state, 100)), Counter())
    assert set(held) == set("DHSJ")


def test_one_draw_later_it_holds_one_such_card_as_often_as_chance_has_it():
    state = play(after_a_discard(), "8C")
    held = [groups_held(sample, 1) for sample in samples(state, 1500)]
    counts = [groups["C"] + groups["J"] for groups in held]
    seen = {*state.view.hand, *state.view.played}
    unseen = [card for card in DECKS[3] if card not in seen]
    # The drawn card is any unseen one but the four, of other groups, that the seat had kept.
    chance = sum(group(card) in "CJ" for card in unseen) / (len(unseen) - 4)
    assert max(counts) == 1
    assert sum(counts) / len(counts) == pytest.approx(chance, abs=0.04)


def could_have_been_drawn(view, seat, hand):
    """Whether the cards dealt and drawn, in their order, can account for its plays and `hand`."""
    players, hand = len(view.points), list(hand)
    draws = len(DECKS[players]) // players - 5
    plays = [(i, card) for i, (player, card) in enumerate(view.history) if player == seat]
    # A card that the seat was seen to lack at some trick must have been drawn after that trick.
    earliest = dict.fromkeys("CDHSJ", 0)
    arrivals = []
    for index, card in plays:
        arrivals.append((earliest[group(card)], index // players))
        led = view.played[index - index % players]
        if index % players and group(card) != led.suit:
            for lacking in {led.suit, "J"} - {group(card)}:
                earliest[lacking] = index // players + 1
    arrivals += [(earliest[group(card)], 99) for card in hand]
    for moment in [0] * 5 + list(range(1, min(draws, len(view.played) // players) + 1)):
        fitting = [span for span in arrivals if span[0] <= moment <= span[1]]
        if not fitting:
            return False
        arrivals.remove(min(fitting, key=lambda span: span[1]))
    return not arrivals


@pytest.mark.parametrize("players", [3, 4, 5])
def test_every_sampled_hand_could_have_been_dealt_and_drawn(players):
    game, rng = Yukon.create(players, {"hands": 1}), random.Random(players)
    for number in range(12):
        state = game.start(Deal.from_seed("samples", (), number))
        while not state.over:
            view, sample = state.view, game.sample(state.view, rng)
            hands = [sample.view_of(seat).hand for seat in range(players)]
            for seat, hand in enumerate(hands):
                assert could_have_been_drawn(view, seat, state.view_of(seat).hand)
                assert could_have_been_drawn(view, seat, hand)
            cards = [*sum(hands, ()), *sample.stock, *view.played]
            assert sorted(cards) == list(DECKS[players])
            state.play(rng.choice(state.legal))


def test_samples_differ_in_their_later_hands():
    second_hands = set()
    for sample in samples(after_a_discard(), 5):
        while sample.view.hand_number == 1:
            sample.play(sample.legal[0])
        second_hands.add(sample.view.hand)
    assert len(second_hands) == 5
