"""The quick move generator against a plain one, and the order that bots rely on."""

import hashlib
import pickle
import random

import pytest

from referee.games.cards import JOKERS, Card, parse_cards
from referee.games.deal import Deal
from referee.games.zheng_fen import Kind, Rank, ZhengFen, bits
from tests.games.zheng_fen import brute_force
from tests.games.zheng_fen.positions import card_set, texts

GAME = ZhengFen.create()
VARIANTS = [
    ZhengFen.create(options={"twos_in_runs": twos, "wild_jokers": wild})
    for twos in (True, False)
    for wild in ("ordinary", "sets")
]


def plain(move):
    return move.kind, move.rank and str(move.rank), move.cards


def dense_hands(rng):
    """Hands from small parts of the deck, since a fair deal seldom holds the rarer kinds."""
    pools = [
        ("3456", "CDHS"), ("QKA2", "CDHS"), ("KA2", "CDHS"), ("5TK2", "CDHS"), ("35TK", "CDH"),
        ("789", "CDHS"), ("3456789", "H"), ("9TJQKA2", "CS"), ("3456789TJQKA2", "CDHS"),
    ]  # fmt: skip
    for ranks, suits in pools:
        pool = [Card(rank + suit) for rank in ranks for suit in suits]
        for jokers, most in ((0, 11), (1, 8), (2, 6)):
            size = min(len(pool), rng.randint(most - 3, most))
            yield rng.sample(pool, size) + rng.sample(JOKERS, jokers)
    yield parse_cards("KC KD KH KS AC AD AH AS 2C 2D 2H 2S")
    yield parse_cards("JC JD JH JS QC QD QH QS KC KD KH RJ")


@pytest.mark.parametrize(
    "game", VARIANTS, ids=lambda game: f"{game.twos_in_runs}-{game.wild_jokers}"
)
@pytest.mark.slow
def test_generator_lists_what_brute_force_finds_in_the_documented_order(game):
    rng = random.Random(repr(game))
    hands = {bits.card_set(hand): brute_force.leads(hand, game) for hand in dense_hands(rng)}
    by_shape = {}
    for hand, expected in hands.items():
        leads = game.combinations.leads(hand)
        assert [plain(move) for move in leads] == expected
        by_shape |= {(move.kind, move.rank, len(move.cards)): move for move in leads}
    assert {kind for kind, _, _ in by_shape} == set(Kind) - {Kind.PASS}
    for hand, expected in hands.items():
        for to_beat in by_shape.values():
            other = plain(to_beat)
            higher = [move for move in expected if brute_force.beats(move, other)]
            answers = game.combinations.answers(hand, to_beat)
            assert [plain(move) for move in answers] == [*higher, ("pass", None, ())]


@pytest.mark.parametrize("players", [3, 4, 5, 6])
def test_states_short_cuts_give_the_generators_moves(players):
    game, rng = ZhengFen.create(players, {"hands": 15}), random.Random(players)
    state = game.start(Deal(b"short cuts"))
    while not state.over:
        hand, to_beat = state.held[state.seat], state.to_beat
        if to_beat is not None:
            assert state.legal == game.combinations.answers(hand, to_beat)
        state.play(rng.choice(state.legal))


def test_order_of_legal_moves_never_changes():
    assert texts(GAME.combinations.leads(card_set("KH 5H 5S TH BJ"))) == [
        *("single/5 5H", "single/5 5S", "single/T TH", "single/K KH", "single/BJ BJ"),
        *("pair/5 5H 5S", "pair/5 5H BJ", "pair/5 5S BJ", "pair/T TH BJ", "pair/K KH BJ"),
        *("triple/5 5H 5S BJ", "full-house/5 5H 5S TH KH BJ"),
        *("mixed-510k 5S TH KH", "suited-510k 5H TH KH"),
    ]
    largest = "\n".join(texts(ZhengFen.create(3).largest_turn().legal))
    assert hashlib.sha256(largest.encode()).hexdigest()[:16] == "8b4cd0067d5fd6ee"


@pytest.mark.parametrize(("players", "moves"), [(3, 32_362), (4, 5_067), (5, 816), (6, 293)])
def test_largest_turn_is_a_full_deal_with_a_huge_opening_hand(players, moves):
    state = ZhengFen.create(players).largest_turn()
    assert len(set(state.legal)) == moves
    assert sum(state.held) == bits.ALL
    assert max(state.cards_left) - min(state.cards_left) <= 1


def test_move_shows_its_kind_rank_cards_and_points():
    move = GAME.parse_move("full-house/K BJ KS 5H KD 5S")
    assert (move.kind, move.rank, move.points) == (Kind.FULL_HOUSE, Rank.KING, 30)
    assert move.cards == parse_cards("5H 5S KD KS BJ")
    assert f"{move}" == str(move) == "full-house/K 5H 5S KD KS BJ"


@pytest.mark.parametrize("text", ["pass", "suited-510k 5H TH KH", "four-twos 2C 2D 2H 2S"])
def test_passes_and_specials_have_no_rank_and_are_still_true(text):
    move = GAME.parse_move(text)
    assert move
    assert (move.rank, str(move)) == (None, text)


def test_ranks_rise_from_three_to_the_high_joker():
    assert [f"{rank}" for rank in Rank] == brute_force.RANKS
    assert list(Rank) == list(range(3, 18))
    assert Rank.of(Card("2S")) is Rank.TWO


def test_move_is_read_only_and_survives_pickling():
    move = GAME.parse_move("pair/7 7H BJ")
    with pytest.raises(AttributeError):
        move.rank = Rank.ACE
    twin = pickle.loads(pickle.dumps(move))
    assert (twin, hash(twin), str(twin)) == (move, hash(move), "pair/7 7H BJ")
