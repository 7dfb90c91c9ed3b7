"""Cards and their text."""

import copy
import pickle

import pytest

from referee.games.cards import CARDS, DECK, JOKERS, Card, cards_text, parse_cards
from referee.protocol.v1 import cards_pb2


def test_there_are_52_cards_and_two_jokers():
    assert len(set(DECK)) == 52
    assert cards_text([*DECK[:5], DECK[-1], *JOKERS]) == "2C 2D 2H 2S 3C AS BJ RJ"


def test_a_cards_number_is_its_value_on_the_wire():
    for number, card in CARDS.items():
        assert card == number == cards_pb2.Card.Value(f"CARD_{card}")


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


def test_copying_or_pickling_gives_the_same_card():
    for card in CARDS.values():
        assert pickle.loads(pickle.dumps(card)) is copy.deepcopy(card) is card


def test_cards_are_read_only():
    with pytest.raises(AttributeError, match="read-only"):
        Card("2C").rank = "A"


def test_cards_in_a_list_are_set_apart_by_spaces_or_commas():
    assert cards_text(parse_cards("3h,10♠  bj, AS")) == "3H TS BJ AS"
