"""Layouts and moves that separate implementations of the rules gave."""

import json
from pathlib import Path

import pytest
from pysol_cards.cards import CardRenderer
from pysol_cards.deal_game import Game as PysolGame
from pysol_cards.random import MTRandom

from referee.games.deal import Deal
from referee.games.solitaire import Solitaire
from tests.games.solitaire.positions import position, texts

each_rule = pytest.mark.parametrize("rule", ["ordered", "any", "kings"])


def each_case(name):
    lines = (Path(__file__).parents[2] / "cases" / f"{name}.jsonl").read_text().splitlines()
    return pytest.mark.parametrize("case", [json.loads(line) for line in lines])


def pysol_game(number, **options):
    return Solitaire.create(1, {"pysol_deals": True, **options}).start(Deal(b"unused", number))


def packaged_layout(number):
    game = PysolGame("yukon", number, MTRandom.DEALS_PYSOLFC)
    return tuple(game.calc_layout_string(CardRenderer(print_ts=True)).splitlines())


def count_sequences(state, counts, depth=0):
    moves = state.legal[:-1]
    counts[depth] += len(moves)
    if depth + 1 < len(counts):
        for move in moves:
            child = state.copy()
            child.play(move)
            count_sequences(child, counts, depth + 1)
    return counts


@each_rule
@each_case("solitaire-positions")
def test_a_known_position_has_the_known_moves(case, rule):
    *moves, last = texts(position(*case["columns"], empty_column=rule).legal)
    assert (sorted(moves), last) == (case["moves"][rule], "resign")


@each_rule
@each_case("solitaire-move-counts")
def test_a_known_deal_has_the_known_numbers_of_move_sequences(case, rule):
    state = pysol_game(case["pysol_deal"], empty_column=rule)
    assert list(state.hands()[0].cards) == case["columns"]
    assert count_sequences(state, [0] * 5) == case["move_sequences"][rule]


@pytest.mark.parametrize("number", [1, 200, 31999, 32001, 10**6])
def test_pysol_deals_are_the_layouts_of_the_pysol_cards_package(number):
    assert pysol_game(number).hands()[0].cards == packaged_layout(number)


def test_deal_32000_is_shuffled_by_the_mersenne_twister_as_in_pysolfc(monkeypatch):
    ours = pysol_game(32000).hands()[0].cards
    assert ours != packaged_layout(32000)
    monkeypatch.setattr(
        "pysol_cards.deal_game.shuffle", lambda cards, number, _: MTRandom(number).shuffle(cards)
    )
    assert ours == packaged_layout(32000)
