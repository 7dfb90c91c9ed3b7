"""Cards and their text."""

import copy
import json
import pickle
from collections import Counter
from itertools import product

import pytest

from referee import sdk
from referee.games.cards import CARDS, DECK, JOKERS, Card, cards_text, parse_cards
from referee.protocol.v1 import cards_pb2
from referee.sdk import solitaire, yukon, zheng_fen


def test_there_are_52_cards_and_two_jokers():
    assert len(set(DECK)) == 52
    assert cards_text([*DECK[:5], DECK[-1], *JOKERS]) == "2C 2D 2H 2S 3C AS BJ RJ"


def test_a_cards_number_is_its_value_on_the_wire():
    for number, card in CARDS.items():
        assert int(card) == number == cards_pb2.Card.Value(f"CARD_{card}")


@pytest.mark.parametrize("typed", ["TD", "td", "10D", "10♦", "t♢", "10♦\ufe0f", " TD\n"])
def test_typed_cards_may_use_lower_case_10_and_suit_symbols(typed):
    assert Card(typed) is Card("TD")


@pytest.mark.parametrize("typed", ["", "T", "1D", "DT", "TDD", "T D", "11H"])
def test_other_text_is_no_card(typed):
    with pytest.raises(ValueError, match="is not a card; cards look like"):
        Card(typed)


def test_a_card_prints_as_its_text_and_never_as_its_number():
    card = Card("QH")
    assert (card.rank, card.suit) == ("Q", "H")
    assert (str(card), f"{card:>3}", repr(card)) == ("QH", " QH", "Card('QH')")


def test_a_card_is_found_by_its_text_and_its_text_by_the_card():
    card = Card("3C")
    assert card in {"3C"} and {"3C": 1}.get(card) == {card: 1}.get("3C") == 1
    assert card != "3D" and card != int(card) and "pass" not in parse_cards("TD JS")


def moves_of(game):
    state, moves = sdk.new_game(game, seed=1), []
    for _ in range(12):
        moves += state.legal[:3] + state.legal[-3:]
        state.play(state.legal[0])
    return moves


def test_cards_ranks_suits_kinds_moves_and_texts_that_are_equal_hash_alike():
    things = [*CARDS.values(), *zheng_fen.Rank, *zheng_fen.Kind, *solitaire.Kind]
    things += [part for card in CARDS.values() for part in (card.rank, card.suit)]
    things += [move for game in ("zheng-fen", "yukon-solitaire") for move in moves_of(game)]
    assert all(thing == str(thing) and str(thing) in {thing} for thing in things)
    things += [spelling(str(thing)) for thing in things[:54] for spelling in (str, str.lower)]
    for one, other in product(things, repeat=2):
        assert (one == other) == (str(one) == str(other)) == (one in {other}) != (one != other)


def test_a_zheng_fen_move_is_not_the_number_that_it_is_inside():
    assert all(move != int(move) != move for move in moves_of("zheng-fen"))


def test_a_moves_rank_counts_the_cards_of_that_rank():
    rules, hand = sdk.new_game("zheng-fen").rules, parse_cards("TC TD TH")
    move = zheng_fen.combinations(hand, rules)[-1]
    assert Counter(card.rank for card in hand)[move.rank] == 3
    assert Counter(map(zheng_fen.strength, hand))[move.rank] == 3
    assert (move.rank, move.rank + 1, move.rank < zheng_fen.Rank.TWO) == (10, 11, True)


@pytest.mark.parametrize("game", ["zheng-fen", "yukon"])
def test_a_hand_goes_into_json_as_text(game):
    hand = sdk.new_game(game, seed=1).view.hand
    assert json.loads(json.dumps(hand)) == [str(card) for card in hand]


def test_ranks_are_text_but_are_ordered_as_cards_are():
    ace, king = Card("AD").rank, Card("KD").rank
    assert (ace, {"A": 1}[ace], json.dumps(ace), ace in "JQKA") == ("A", 1, '"A"', True)
    assert [ace > king, ace >= "K", "K" > ace, ace <= king] == [True, True, False, False]  # noqa: SIM300
    cards = list(CARDS.values())
    assert sorted(set(cards)) == cards
    assert sorted(card.rank for card in cards[::-1]) == [card.rank for card in cards]
    assert pickle.loads(pickle.dumps(ace)) > pickle.loads(pickle.dumps(king))


@pytest.mark.parametrize("other", ["10", "pass", 10, None])
def test_neither_a_card_nor_its_rank_is_ordered_with_other_things(other):
    for each in (Card("KD"), Card("KD").rank):
        with pytest.raises(TypeError, match="cannot be put in order"):
            assert each > other


@pytest.mark.parametrize(
    ("game", "order"),
    [
        (zheng_fen, "3H TH JH KH AH 2H BJ RJ"),
        (yukon, "2H TH QH AH JH JS"),
        (solitaire, "AH 2H JH KH"),
    ],
)
def test_each_game_gives_the_strength_of_a_card(game, order):
    strengths = list(map(game.strength, parse_cards(order)))
    assert strengths == sorted(set(strengths))


def test_a_zheng_fen_rank_equals_that_of_its_cards():
    assert zheng_fen.Rank.TEN == Card("TD").rank == "T" != zheng_fen.Rank.JACK


def test_copying_or_pickling_gives_the_same_card():
    for card in CARDS.values():
        assert pickle.loads(pickle.dumps(card)) is copy.deepcopy(card) is card


def test_cards_are_read_only():
    with pytest.raises(AttributeError, match="read-only"):
        Card("2C").rank = "A"


def test_cards_in_a_list_are_set_apart_by_spaces_or_commas():
    assert cards_text(parse_cards("3h,10♠  bj, AS")) == "3H TS BJ AS"
