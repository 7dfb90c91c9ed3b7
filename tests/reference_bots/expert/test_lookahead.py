"""The parts with which the expert looks ahead."""

import random

import numpy as np
import pytest

from referee import sdk


def test_a_race_drops_a_clear_loser_and_keeps_a_close_rival(its):
    race = its("race").Race(np.zeros(3))
    luck, even = np.arange(20.0)[:, None], np.resize([1, -1], 20)
    race.enter(luck + np.column_stack([even - 2, even * -1 - 0.1, even]))
    assert list(race.left) == [2, 1]
    race.enter(np.tile([0, 5], (20, 1)))
    assert list(race.left) == [1]


def test_a_head_start_decides_between_moves_that_do_equally_well(its):
    race = its("race").Race(np.array([0, 0.01]))
    race.enter(np.ones((8, 2)))
    assert list(race.left) == [1]


def minimax(hand, seat):
    if not hand.goes_on:
        return hand.in_all()[seat]
    best = max if hand.state.seat == seat else min
    return best(minimax(hand.after(move), seat) for move in hand.state.legal)


def test_an_endgame_is_played_as_well_as_by_trying_everything(its):
    endgame, rng, mattered = its("tricks.endgame"), random.Random(1), 0
    for deal in range(1, 81):
        state = sdk.new_game("zheng-fen", rules={"hands": 1}, seed=1, deal=deal)
        hand = its("tricks.hands").ZhengFenHand(state)
        while hand.goes_on and (len(state.view.out) < 2 or sum(state.view.cards_left) > 8):
            hand.play(rng.choice(state.legal))
        if hand.goes_on:
            assert endgame.has_begun(state.turn())
            worths = {move: minimax(hand.after(move), state.seat) for move in state.legal}
            assert worths[endgame.best_move(hand, list(state.legal))] == max(worths.values())
            mattered += len(set(worths.values())) > 1
    assert mattered >= 10


@pytest.mark.slow
@pytest.mark.parametrize("game", ["zheng-fen", "yukon"])
def test_guesses_are_nearer_to_the_real_cards_than_plain_samples(its, game):
    guesses, learned = its("tricks.guesses"), its("bot").networks(game)
    gains = []
    for deal in range(1, 61):
        state = sdk.new_game(game, rules={"hands": 1}, seed=1, deal=deal)
        for _ in range(36):
            state.play(*learned.policy.moves([state]))
        turn, position = state.turn(), its("network").Position(state.rules, state.view)
        guessed = guesses.Guesser(turn, learned.reader).guess(10)
        sampled = [turn.sample_state() for _ in guessed]
        assert {guess.view for guess in guessed} == {state.view}
        real, *others = guesses.holdings([state, *guessed, *sampled], position)
        hits = [(real & other).sum() for other in others]
        gains.append(np.mean(hits[:10]) - np.mean(hits[10:]))
    assert np.mean(gains) > 3 * np.std(gains) / len(gains) ** 0.5


def test_a_trick_that_all_have_passed_is_followed_by_a_lead(its):
    clues, state = its("tricks.clues"), sdk.new_game("zheng-fen", seed=1)
    leader = state.seat
    for _ in range(2):
        state.play(state.legal[3])
        for _ in range(3):
            state.play("pass")
    marks = np.expm1(clues.zheng_fen(state.rules, state.view_of((leader - 1) % 4))[0, :, :7])
    assert marks[:, clues.PLAYED].sum() == pytest.approx(2)
    assert marks[-1, clues.LED_BELOW] == pytest.approx(2)
    assert not marks[:, clues.SKIPPED].any()


def test_chains_of_moves_are_followed_both_ways(its):
    model, cardsets = its("solitaire.layouts"), its("solitaire.cardsets")
    state = sdk.new_game("yukon-solitaire", seed=1)
    columns = ["KS", "9S 4D", "5C", "2C 8H 3C", "7S QS", "JS", "6C"]
    view = state.view._replace(
        columns=tuple(tuple(map(sdk.Card, column.split())) for column in columns),
        face_down=(6, 6, 6, 6, 6, 6, 5),
    )
    layouts = model.Layouts.guess(state.rules, view, 1, np.random.default_rng(1))
    reach = its("solitaire.reach").Reach(layouts)

    def named(cards):
        return {str(card) for number, card in enumerate(cardsets.CARDS) if cards[0] >> number & 1}

    lasts = {column[-2:] for column in columns}
    at_once, in_the_end, _ = map(named, reach.forwards())
    assert (at_once - lasts, in_the_end - lasts) == ({"9S", "8H"}, {"9S", "8H", "2C"})
    first, _, _ = reach.backwards(cardsets.ONLY[[cardsets.NUMBER[sdk.Card("7S")]]])
    assert named(first) == {"7S", "3C"}


def seen_in(layouts, cardsets):
    """The face-up cards of each column of the first layout, the deepest first."""
    face_up = [card for card in range(52) if layouts.face_up[0] >> card & 1]
    face_up.sort(key=lambda card: -int(layouts.carried[0, card]).bit_count())
    return tuple(
        tuple(cardsets.CARDS[card] for card in face_up if layouts.place[0, card] == place)
        for place in range(7)
    )


@pytest.mark.parametrize("empty_column", ["ordered", "kings", "any"])
def test_the_model_of_the_solitaire_agrees_with_the_engine(its, empty_column):
    model, cardsets = its("solitaire.layouts"), its("solitaire.cardsets")
    rng, openings = np.random.default_rng(1), 0
    for deal in range(1, 7):
        state = sdk.new_game(
            "yukon-solitaire", rules={"empty_column": empty_column}, seed=1, deal=deal
        )
        while not state.over and any((view := state.view).face_down):
            layouts = model.Layouts.guess(state.rules, view, 1, rng)
            _, places, cards = cardsets.members(layouts.open_moves())
            made = {(m.card, m.target) for m in view.history[len(view.history) - view.stall :]}
            empty = [place for place, column in enumerate(view.columns) if not column]
            wanted = {
                (cardsets.NUMBER[move.card], model.place_of(move)): move
                for move in state.legal[:-1]
                if (move.card, move.target) not in made and move.target not in empty[1:]
            }
            assert set(zip(cards, places, strict=True)) == set(wanted)
            if not wanted:
                break
            # Those that turn a card up come first, so that columns get empty.
            bases = {column[0] for column in view.columns if column}
            card, place = max(wanted, key=lambda key: (wanted[key].card in bases, rng.random()))
            openings += place in empty
            layouts.play(np.array([card]), np.array([place]))
            state.play(wanted[card, place])
            assert int(layouts.hidden[0]).bit_count() == sum(state.view.face_down)
            if state.view.face_down == view.face_down:
                assert seen_in(layouts, cardsets) == state.view.columns
    assert openings


def test_what_is_seen_of_a_solitaire_does_not_depend_on_the_hidden_cards(its):
    state = sdk.new_game("yukon-solitaire", seed=1, deal=2)
    guess = its("solitaire.layouts").Layouts.guess
    layouts = guess(state.rules, state.view, 2, np.random.default_rng(1))
    assert (layouts.place[0] != layouts.place[1]).any()
    _, choices = next(its("solitaire.rollouts").Rollouts(layouts).turns())
    np.testing.assert_equal(*choices.views)
    np.testing.assert_equal(*np.split(choices.moves, 2))
