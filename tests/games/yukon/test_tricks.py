"""Following suit, taking a trick and drawing."""

import random

import pytest

from referee.games.base import IllegalMove
from referee.games.cards import DECK, Card, cards_text, parse_cards
from referee.sdk import new_game
from referee.sdk.yukon import points, winning_card
from tests.games.yukon.positions import legal, play, table


def three(**options):
    return table("AS JC 3C TD 4H", "5C 9C JH 6D 7S", "JS JD 8D KD 2H", **options)


def test_any_card_may_be_led_and_moves_are_listed_by_rising_card_number():
    assert legal(three()) == "3C 4H TD JC AS"


def test_a_player_must_follow_suit():
    assert legal(play(three(), "3C")) == "5C 9C"


def test_led_jack_calls_for_its_printed_suit():
    assert legal(play(three(), "JC")) == "5C 9C"


def test_the_jack_of_the_suit_led_does_not_follow_it():
    assert legal(play(three(), "TD 6D")) == "8D KD"


def test_a_player_who_cannot_follow_must_play_a_jack_and_may_choose_which():
    assert legal(play(three(), "3C 5C")) == "JD JS"


def test_a_player_with_neither_the_suit_nor_a_jack_plays_anything():
    state = table("3C 4C 5C 6C 7C", "AD 3H 9S 2D TH", "8C 9C TC JC QC")
    assert legal(play(state, "3C")) == "2D 3H 9S TH AD"


@pytest.mark.parametrize("players", [3, 4, 5])
def test_bit_sets_and_running_totals_give_what_plain_lists_would(players):
    state, rng = new_game("yukon", players=players, rules={"hands": 9}, seed=1), random.Random(1)
    while not state.over:
        view, card = state.view, rng.choice(state.legal)
        hand, trick = sorted(view.hand), (*view.trick, card)
        followers = [other for other in hand if other.suit == trick[0].suit and other.rank != "J"]
        jacks = [other for other in hand if other.rank == "J"]
        assert list(state.legal) == ((followers or jacks or hand) if view.trick else hand)
        state.play(card)
        if len(trick) == players and len(hand) > 1:
            winner = (view.leader + trick.index(winning_card(trick))) % players
            assert state.seat == winner
            assert state.view.points[winner] == view.points[winner] + sum(map(points, trick))


@pytest.mark.parametrize(
    ("trick", "winner"),
    [
        ("9C TC 2C", "TC"),
        ("TC QC KC AC", "AC"),
        ("2C AD AH", "2C"),
        ("AC JD KC", "JD"),
        ("AC JH JC JD", "JH"),
        ("JC AC JH", "JC"),
        ("JC JD JS JH", "JS"),
    ],
)
def test_grand_yukon_beats_the_first_jack_which_beats_the_highest_of_the_suit(trick, winner):
    assert winning_card(parse_cards(trick)) is Card(winner)


def test_the_deck_counts_125():
    assert [points(card) for card in parse_cards("JS JH TD AC KC QC 9C")] == [
        15,
        10,
        10,
        5,
        3,
        2,
        0,
    ]
    assert sum(map(points, DECK)) == 125


def test_the_winner_takes_the_points_draws_first_and_leads():
    state = play(three(stock="QC QD QH"), "TD 6D KD")
    assert (state.seat, state.view.points, state.view.stock_size) == (2, (0, 0, 13), 33)
    for seat, card in [(2, "QC"), (0, "QD"), (1, "QH")]:
        assert Card(card) in state.view_of(seat).hand


def test_a_view_has_the_open_trick_and_who_played_what():
    view = play(three(), "TD 6D KD 2H").view
    assert (view.seat, view.leader, view.dealer, view.hand_number) == (0, 2, 2, 1)
    assert cards_text(view.trick) == "2H"
    assert view.history == tuple(zip((0, 1, 2, 2), parse_cards("TD 6D KD 2H"), strict=True))


@pytest.mark.parametrize(
    ("before", "move", "reason"),
    [
        ("3C", "6D", "you hold a club and must follow suit"),
        ("TD 6D", "JD", "you hold a diamond and must follow suit; JD counts as a trump"),
        ("3C 5C", "2H", "you have no club to follow with and must play a jack"),
        ("", "5C", "you do not hold 5C"),
        ("", "RJ", "Yukon is played without jokers"),
        ("", "pass", '"pass" is not a card; a move looks like 3H or TD'),
        ("", int(Card("3C")), "a move is a card or its text, not 5"),
    ],
)
def test_a_refusal_names_the_rule(before, move, reason):
    with pytest.raises(IllegalMove) as refusal:
        play(three(), before).play(move)
    assert str(refusal.value) == reason


@pytest.mark.parametrize("typed", ["TD", "td", "10d", " 10♦ "])
def test_a_person_may_type_a_card_loosely(typed):
    assert three().readings(typed) == (Card("TD"),)
