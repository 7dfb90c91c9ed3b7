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


def minimax(state, move, seat):
    state = state.copy()
    state.play(move)
    if state.over:
        return np.sign(state.scores[seat] - np.array(state.scores)).sum()
    best = max if state.seat == seat else min
    return best(minimax(state, answer, seat) for answer in state.legal)


def test_an_endgame_is_played_as_well_as_by_trying_everything(its):
    endgame, rng, mattered = its("zheng_fen.endgame"), random.Random(1), 0
    for deal in range(1, 101):
        state = sdk.new_game("zheng-fen", rules={"hands": 1}, seed=1, deal=deal)
        while not state.over and (len(state.view.out) < 2 or sum(state.view.cards_left) > 8):
            state.play(rng.choice(state.legal))
        if not state.over:
            assert endgame.has_begun(state.turn())
            worths = {move: minimax(state, move, state.seat) for move in state.legal}
            assert worths[endgame.best_move(state, list(state.legal))] == max(worths.values())
            mattered += len(set(worths.values())) > 1
    assert mattered >= 10


@pytest.mark.slow
@pytest.mark.parametrize(("game", "deals"), [("zheng-fen", 20), ("yukon", 100)])
def test_guesses_are_nearer_to_the_real_cards_than_plain_samples(its, game, deals):
    bot, model, rng = its("bot"), its("tricks.games").MODELS[game], np.random.default_rng(1)
    set_of, reader = its(f"{game.replace('-', '_')}.cardsets").set_of, bot.networks(game).reader
    gains = []
    for deal in range(1, deals + 1):
        state = sdk.new_game(game, rules={"hands": 1}, seed=1, deal=deal)
        for _ in range(36):
            state.play(bot.choose(state.turn(), budget=0))
        turn = state.turn()
        sight = model.sight(model.tables.behind(turn))
        real, *samples = (
            [set_of(each.view_of(seat).hand) for seat in sight.seats[1:, 0].tolist()]
            for each in (state, *(turn.sample_state() for _ in range(50)))
        )
        guessed = next(its("tricks.guesses").guesses(sight, reader, 50, rng)).T
        assert (np.bitwise_count(guessed) == np.bitwise_count(real)).all()
        assert not (guessed & ~sight.unseen).any()
        hits = [np.bitwise_count(np.bitwise_and(each, real)).sum() for each in (guessed, samples)]
        gains.append(int(hits[0]) - int(hits[1]))
    assert np.mean(gains) > 2.5 * np.std(gains) / len(gains) ** 0.5


def test_guesses_follow_the_reader_as_far_as_it_is_believed(its):
    bot, guessing = its("bot"), its("tricks.guesses")
    model, reader = its("tricks.games").MODELS["zheng-fen"], bot.networks("zheng-fen").reader
    state = sdk.new_game("zheng-fen", rules={"hands": 1}, seed=1)
    for _ in range(24):
        state.play(bot.choose(state.turn(), budget=0))
    sight = model.sight(model.tables.behind(state.turn()))
    scores = its("network").forward(reader, guessing.rows_of(sight.clues()))[-1]

    def fit(belief):
        hands = next(guessing.guesses(sight, reader, 200, np.random.default_rng(1), belief))
        return scores.take(guessing.outputs_for(sight, hands)).sum()

    assert fit(0) < fit(0.5) < fit(1)


def test_habits_tell_what_a_seat_led_went_over_and_passed_on(its):
    habits, state = its("zheng_fen.habits"), sdk.new_game("zheng-fen", seed=1)
    leader, led = state.seat, state.legal[3]
    state.play(led)
    answer = next(move for move in state.legal if move.rank > led.rank + 1)
    for move in (answer, "pass"):
        state.play(move)
    singles = its("zheng_fen.tables").Tables.behind(state.turn()).habits[:, 0, :, 0]

    def ranks(habit, step):
        return [3 + bit for bit in range(15) if singles[habit, (leader + step) % 4] >> bit & 1]

    assert (ranks(habits.LED, 0), ranks(habits.LED, 1)) == ([led.rank], [])
    assert ranks(habits.SKIPPED, 1) == list(range(led.rank + 1, answer.rank))
    assert ranks(habits.PASSED, 2) == list(range(answer.rank + 1, 18))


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
