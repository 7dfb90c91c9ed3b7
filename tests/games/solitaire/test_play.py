"""The moves of Yukon solitaire, its options and its endings."""

import copy
import random

import pytest

from referee.games.base import IllegalMove
from referee.games.cards import DECK, Card, cards_text
from referee.games.deal import Deal
from referee.games.solitaire import Kind, Solitaire
from tests.games.solitaire.positions import play, position, texts


def late(**options):
    """Only the court cards are left, and columns 6 and 7 are empty."""
    return position("<KC> KD QS JH", "KS QH", "<JS> QC JC", "KH QD", "JD", **options)


def movers_to(column, state):
    return cards_text(move.card for move in state.legal if move.target == column - 1)


def test_the_whole_deck_is_dealt_with_five_face_up_on_all_but_the_first_column():
    view = Solitaire.create().start(Deal(b"any")).view
    assert view.face_down == (0, 1, 2, 3, 4, 5, 6)
    assert list(map(len, view.columns)) == [1, 5, 5, 5, 5, 5, 5]
    assert (view.foundations, view.stall, view.history) == ((0, 0, 0, 0), 0, ())


def test_moves_are_listed_column_by_column_and_resign_comes_last():
    state = position("<KC> KD QS JH", "KS QH", "", "<JS> QC JC", "KH QD", "JD")
    assert " ".join(texts(state.legal)) == (
        "JH-F JC-2 KD-3 QS-3 JH-3 QH-3 JC-3 QD-3 JC-F JC-5 JD-F "
        "KD-7 QS-7 JH-7 QH-7 JC-7 QD-7 resign"
    )


def test_at_one_column_the_foundation_comes_first_and_then_arrivals_by_card_number():
    state = position("QH", "KS JS KC", "KH JC QC", "KD QS QD", empty_column="kings")
    assert texts(state.legal)[:3] == ["QH-F", "JC-1", "JS-1"]


def test_a_card_moves_with_all_that_covers_it_in_order_or_not():
    state = play(position("KS", "KC QH JH KH QC", "KD QD QS"), "QH-1")
    assert list(map(cards_text, state.view.columns[:2])) == ["KS QH JH KH QC", "KC"]


def test_a_face_down_card_is_turned_up_as_soon_as_it_is_last():
    view = play(late(), "KD-6").view
    assert (view.columns[0], view.face_down[0]) == ((Card("KC"),), 0)


@pytest.mark.parametrize(
    ("rule", "cards"),
    [("ordered", "KD QS JH QH JC QD"), ("any", "KD QS JH QH QC JC QD"), ("kings", "KD")],
)
def test_empty_column_says_what_may_go_to_an_empty_column(rule, cards):
    assert movers_to(6, late(empty_column=rule)) == movers_to(7, late(empty_column=rule)) == cards


def test_a_foundation_move_scores_and_is_never_forced():
    state = late()
    assert state.scores == play(state, "QH-6").scores == (40,)
    assert play(state, "JD-F").scores == (41,)
    assert state.view.foundations == (10, 11, 10, 10)


def test_all_52_cards_on_the_foundations_end_the_game():
    state = play(position("<KC> KD"), "KD-F KC-F")
    assert (state.over, state.scores, state.legal) == (True, (Solitaire.solved_score,), ())


def test_a_game_with_no_move_but_resign_is_over_even_at_the_start():
    state = position("KC JC QC", empty_column="kings")
    assert (state.over, state.legal, state.hands()[0].moves) == (True, (), ())


def test_resigning_keeps_the_score_and_is_what_the_stand_in_does():
    state = play(late(), "JD-F")
    state.play(Solitaire.create().stand_in(state.legal))
    assert (state.over, state.scores) == (True, (41,))
    assert state.hands()[0].moves == tuple(texts(state.view.history)) == ("JD-F", "resign")


@pytest.mark.parametrize(("options", "limit"), [({}, 100), ({"stall_limit": 3}, 3)])
def test_stall_limit_moves_without_progress_end_the_game(options, limit):
    state = late(**options)
    for count in range(limit):
        assert (state.over, state.view.stall) == (False, count)
        state.play(["JC-2", "JC-4"][count % 2])
    assert state.over


@pytest.mark.parametrize("progress", ["JD-F", "KD-6"])
def test_a_card_founded_or_turned_up_starts_the_stall_count_again(progress):
    state = play(late(stall_limit=2), f"JC-2 {progress}")
    assert (state.over, state.view.stall) == (False, 0)


@pytest.mark.parametrize(
    ("rule", "move", "reason"),
    [
        ("ordered", "KC-6", "KC is not face up"),
        ("ordered", "TC-2", "TC is on its foundation, and cards do not come back"),
        ("ordered", "QS-F", "QS is covered, and only a column's last card may go to a foundation"),
        ("ordered", "QH-F", "the heart foundation needs JH next"),
        ("ordered", "QS-1", "QS is in column 1 already"),
        ("ordered", "JH-2", "JH goes one rank up in the other colour: on QC or QS, not on QH"),
        ("ordered", "KD-2", "a king goes on no card, only to an empty column"),
        ("ordered", "QC-6", "cards that go to an empty column must fall by one rank"),
        ("any", "KS-6", "a whole column may not move to an empty one"),
        ("kings", "QS-6", "only a king may go to an empty column"),
        ("ordered", "QS-8", "there is no column 8; they are numbered 1 to 7"),
        ("ordered", "QS", "say where QS goes, as in QS-3 or QS-F"),
        ("ordered", "BJ-1", "Yukon solitaire is played without jokers"),
        ("ordered", "undo", '"undo" is not a move; moves look like 7D-3, AS-F or resign'),
    ],
)
def test_a_refusal_names_the_rule(rule, move, reason):
    with pytest.raises(IllegalMove, match=reason):
        late(empty_column=rule).play(move)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("jc-2", "JC-2"),
        ("jc 2", "JC-2"),
        (" J♣2 ", "JC-2"),
        ("jd f", "JD-F"),
        ("Resign", "resign"),
        ("jc", "JC-2 JC-F JC-4 JC-6 JC-7"),
    ],
)
def test_a_person_may_type_a_move_loosely_or_just_its_card(typed, meant):
    assert texts(late().readings(typed)) == meant.split()


def test_a_bare_card_that_cannot_move_is_refused():
    with pytest.raises(IllegalMove, match="QC has nowhere to go"):
        late().readings("qc")


def test_a_move_has_fields_and_there_is_only_one_of_it():
    move = Solitaire.create().parse_move("10♦-3")
    assert (move.kind, move.card, move.target, str(move)) == (Kind.COLUMN, Card("TD"), 2, "TD-3")
    assert copy.deepcopy(move) is move
    with pytest.raises(AttributeError):
        move.target = 0


def plain_moves(view, rule):
    """The legal moves, read off the view with no tables and no memory."""

    def height(card):
        return "A23456789TJQK".index(card.rank) + 1

    def fits(card, base):
        return height(card) + 1 == height(base) and (card.suit in "DH") != (base.suit in "DH")

    piles = [
        (i, d, column[d:]) for i, column in enumerate(view.columns) for d in range(len(column))
    ]
    moves = []
    for target, column in enumerate(view.columns):
        if column:
            last = column[-1]
            if view.foundations["CDHS".index(last.suit)] + 1 == height(last):
                moves.append(f"{last}-F")
            cards = sorted(pile[0] for i, _, pile in piles if i != target and fits(pile[0], last))
        else:
            allowed = {
                "ordered": lambda pile: all(map(fits, pile[1:], pile)),
                "any": lambda pile: True,
                "kings": lambda pile: pile[0].rank == "K",
            }[rule]
            cards = [pile[0] for i, d, pile in piles if (d or view.face_down[i]) and allowed(pile)]
        moves += [f"{card}-{target + 1}" for card in cards]
    return moves


@pytest.mark.parametrize("rule", ["ordered", "any", "kings"])
def test_moves_kept_up_to_date_are_those_found_from_scratch(rule):
    game, rng = Solitaire.create(1, {"empty_column": rule}), random.Random(0)
    for number in range(8):
        state = game.start(Deal.from_seed("scratch", (), number))
        while not state.over:
            assert texts(state.legal) == [*plain_moves(state.view, rule), "resign"]
            state.play(rng.choice(state.legal[:-1]))
        assert state.view.stall == 100 or not plain_moves(state.view, rule)


def test_any_unseen_card_may_be_sampled_under_any_column():
    game, rng = Solitaire.create(), random.Random(0)
    view = game.start(Deal(b"any")).view
    under_column_2 = {game.sample(view, rng).hands()[0].cards[1][1:3] for _ in range(300)}
    assert set(map(Card, under_column_2)) == set(DECK) - set(sum(view.columns, ()))
