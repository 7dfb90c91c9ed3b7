"""Deals, tricks, the ends of hands and games, and the options that change them."""

import pickle
import random
from collections import Counter

import pytest

from referee.games.base import IllegalMove
from referee.games.cards import Card, parse_cards
from referee.games.deal import Deal
from referee.games.options import RulesError
from referee.games.zheng_fen import ZhengFen, bits
from referee.games.zheng_fen.state import deal_cards
from tests.games.zheng_fen.positions import DEAL, card_set, play, table, texts


def play_out(state, seed):
    rng = random.Random(seed)
    while not state.over:
        state.play(rng.choice(state.legal))
    return state


def short_hand(scores=(0, 0, 0), **options):
    """Seat 2 takes 10, seat 1 is first out, seat 0 is next with 5, and seat 2 is left with KS."""
    state = table("3H 5C", "TD 4D", "AS 3S KS", **options)
    state.scores = scores
    return play(state, "3H, TD, AS, pass, pass, 3S, pass, 4D, pass, 5C")


@pytest.mark.parametrize(
    ("players", "dealer", "sizes"),
    [(3, 1, [18] * 3), (4, 3, [14, 13, 13, 14]), (5, 2, [11, 10, 11, 11, 11]), (6, 0, [9] * 6)],
)
def test_cards_left_over_go_out_from_the_dealer(players, dealer, sizes):
    held = deal_cards(DEAL, 1, players, dealer)
    assert [cards.bit_count() for cards in held] == sizes
    assert sum(held) == bits.ALL


def test_a_seats_pile_does_not_depend_on_who_deals():
    for one, other in zip(deal_cards(DEAL, 2, 4, 0), deal_cards(DEAL, 2, 4, 2), strict=True):
        assert (one & other).bit_count() == 13


def test_later_hands_do_not_depend_on_earlier_play():
    game = ZhengFen.create(3, {"hands": 3})
    one, other = ([hand.cards for hand in play_out(game.start(DEAL), n).hands()] for n in (1, 2))
    assert one == other
    assert len(set(one)) == 3


def test_a_deals_cards_never_change():
    (hand,) = ZhengFen.create().start(DEAL).hands()
    assert (hand.dealer, hand.cards[0]) == (2, "5D 6C 6D 6S 7S 8C 8H 9C 9H QH QS KC KS")


def test_any_seat_may_deal_first():
    game = ZhengFen.create(5)
    assert {game.start(Deal(bytes([n]))).dealer for n in range(40)} == set(range(5))


def test_holder_of_the_three_of_hearts_leads_and_need_not_play_it():
    state = table("4C", "3H 9D", "5C")
    assert (state.seat, texts(state.legal)) == (1, ["single/3 3H", "single/9 9D"])


def test_player_who_passed_may_play_later_in_the_trick():
    state = play(table("3H 4H", "AC 4C", "9D 4D"), "3H, pass, 9D, pass")
    assert texts(state.legal) == ["single/A AC", "pass"]


def test_last_to_play_takes_the_trick_and_leads():
    state = play(table("3H 5H", "KC 4C", "9D 4D"), "5H, KC, pass")
    assert (state.view.trick_points, state.view.to_beat_seat) == (15, 1)
    view = play(state, "pass").view
    assert (view.seat, view.to_beat, view.trick_points, view.points) == (1, None, 0, (0, 15, 0))


def test_player_who_is_out_takes_the_trick_and_the_next_with_cards_leads():
    state = play(table("3H 4H", "KC", "9D 4D", "6S 7S"), "3H, KC, pass, pass")
    assert (state.seat, state.view.to_beat_seat) == (0, 1)
    view = play(state, "pass").view
    assert (view.seat, view.to_beat, view.points, view.out) == (2, None, (0, 10, 0, 0), (1,))


def test_seats_that_are_out_are_not_waited_for():
    state = play(table("3H 4H", "KC", "AD 4D", "6S 7S"), "3H, KC, AD, pass, pass")
    assert (state.seat, state.view.to_beat) == (2, None)


def test_special_is_gone_once_one_of_its_cards_is_played():
    state = play(table("3H 5H TH KH", "AC 4C", "9D 4D"), "5H, AC, pass")
    assert texts(state.legal) == ["pass"]


@pytest.mark.parametrize(
    ("gives", "scores"), [("all", (5, 20, 0)), ("tricks", (5, 10, 0)), ("cards", (5, 10, 10))]
)
def test_last_play_takes_the_open_trick_and_the_last_player_pays_the_first_out(gives, scores):
    state = short_hand(last_player_gives=gives)
    assert state.scores == state.hands()[0].points == scores


def test_first_player_out_deals_and_leads_the_next_hand():
    view = short_hand().view
    assert (view.hand_number, view.dealer, view.seat, view.scores) == (2, 1, 1, (5, 20, 0))
    assert (view.history, view.out, view.points, view.to_beat) == ((), (), (0, 0, 0), None)


@pytest.mark.parametrize(
    ("before", "over"),
    [((0, 475, 0), False), ((0, 480, 0), True), ((495, 480, 0), False), ((500, 480, 0), True)],
)
def test_game_ends_when_one_seat_leads_alone_on_the_target(before, over):
    assert short_hand(before).over is over


def test_target_option_moves_the_end_of_the_game():
    assert short_hand(target=20).over
    assert not short_hand((0, 480, 0), target=1000).over


def test_hands_option_plays_exactly_that_many_even_to_a_tie():
    assert short_hand((15, 0, 0), hands=1).over
    state = play_out(ZhengFen.create(3, {"hands": 20}).start(DEAL), 1)
    assert (len(state.hands()), sum(state.scores)) == (20, 2000)


def test_hands_and_target_exclude_each_other():
    with pytest.raises(RulesError, match="only one of the two"):
        ZhengFen.create(options={"hands": 2, "target": 100})


def test_nothing_can_be_played_once_the_game_is_over():
    state = short_hand(hands=1)
    assert state.legal == ()
    with pytest.raises(IllegalMove, match="the game is over"):
        state.play("pass")


def test_copies_and_pickles_go_their_own_way():
    state = play(table("3H 5H TH KH", "AC 4C", "9D 4D", hands=2), "3H")
    before = state.view, state.hands()
    twins = [play_out(twin, 1) for twin in (state.copy(), pickle.loads(pickle.dumps(state)))]
    assert (state.view, state.hands()) == before
    assert twins[0].hands() == twins[1].hands() == play_out(state, 1).hands()


@pytest.mark.parametrize("players", [3, 4, 5, 6])
def test_sample_shows_the_same_view_and_passes_the_turn_as_the_real_state_does(players):
    game, rng = ZhengFen.create(players, {"hands": 3}), random.Random(players)
    state = game.start(DEAL)
    while not state.over:
        sample = game.sample(state.view, rng)
        assert (sample.view, sample.legal) == (state.view, state.legal)
        assert sum(sample.held) == sum(state.held)
        move = rng.choice(state.legal)
        sample.play(move)
        state.play(move)
        assert (sample.seat, sample.to_beat) == (state.seat, state.to_beat)


def holders_of_the_three_of_hearts(state):
    rng = random.Random(1)
    samples = [state.rules.sample(state.view, rng) for _ in range(60)]
    return Counter(s for one in samples for s in range(4) if Card("3H") in one.view_of(s).hand)


def test_sample_leaves_the_three_of_hearts_with_the_first_hands_leader():
    state = ZhengFen.create().start(DEAL)
    leader = state.seat
    state.play(next(move for move in state.legal if Card("3H") not in move.cards))
    assert holders_of_the_three_of_hearts(state) == {leader: 60}


def test_sample_puts_the_three_of_hearts_anywhere_in_later_hands():
    state = ZhengFen.create().start(DEAL)
    while state.hand_number == 1:
        state.play(state.legal[0])
    while not state.history or state.held[state.seat] & card_set("3H"):
        state.play(next(move for move in state.legal if Card("3H") not in move.cards))
    assert len(holders_of_the_three_of_hearts(state)) == 3


def test_sample_shuffles_later_hands_from_the_generator():
    state = ZhengFen.create(3, {"hands": 2}).start(DEAL)
    samples = [state.rules.sample(state.view, random.Random(seed)) for seed in (1, 1, 2)]
    one, same, other, real = (play_out(s, 1).hands()[1].cards for s in (*samples, state))
    assert one == same
    assert len({one, other, real}) == 3


def test_view_lists_the_hand_weakest_first():
    assert table("RJ 2C 3H AS", "4C", "5C").view.hand == parse_cards("3H AS 2C RJ")


def test_worked_example_of_the_rules_page_scores_as_it_says():
    state = table("3H 3S 5C KC", "TD QS BJ", "4D 5H TS KH AS")
    assert texts(play(state, "3H 3S").legal) == ["pair/T TD BJ", "pair/Q QS BJ", "pass"]
    assert play(state, "TD BJ, 5H TS KH, pass, pass, 4D, 5C, QS, pass, KC").scores == (15, 35, 0)
