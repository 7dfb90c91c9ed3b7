"""Cards and their text."""

import copy
import json
import pickle

import pytest

from referee.games.cards import CARDS, DECK, JOKERS, Card, RankOrderWarning, cards_text, parse_cards
from referee.protocol.v1 import cards_pb2
from referee.sdk import solitaire, yukon, zheng_fen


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


def test_a_card_equals_any_text_that_names_it():
    hand = parse_cards("TD JS")
    assert hand[1] == "JS" and "10♦" in hand and not hand[1] != "js"  # noqa: SIM202
    assert hand[1] != "JD" and "pass" not in hand
    assert {Card("JS"): 1}[int(Card("JS"))] == 1


def test_ranks_are_text_and_warn_when_they_are_put_in_order():
    ace, king = Card("AD").rank, Card("KD").rank
    assert (ace, {"A": 1}[ace], json.dumps(ace), ace in "JQKA") == ("A", 1, '"A"', True)
    with pytest.warns(RankOrderWarning, match="strength") as warned:
        assert [ace > king, ace >= "K", "K" > ace, ace <= king] == [False, False, True, True]  # noqa: SIM300
    assert len(warned) == 4
    with pytest.warns(RankOrderWarning):
        assert sorted(card.rank for card in parse_cards("5H TH KH")) == ["5", "K", "T"]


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
