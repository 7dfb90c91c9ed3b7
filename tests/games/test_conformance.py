"""What holds in every game, for each player count and option, on seeded random play.

A new game is picked up from the registry. Its entry in TRAITS gives the points of a hand, and
says where it differs from a game in which each seat's cards are `view.hand`
and a move names the cards that it gives up.
"""

import dataclasses
import functools
import pickle
import random
import re
from collections.abc import Callable
from itertools import chain

import pytest

from referee.games.base import IllegalMove
from referee.games.cards import Card
from referee.games.deal import Deal
from referee.games.options import RulesError
from referee.games.registry import PACKAGES, find_game
from referee.games.solitaire.layouts import Layout, pysol_layout
from referee.games.solitaire.state import SolitaireState
from referee.games.zheng_fen.bits import cards_in
from referee.protocol import TimeControl
from referee.protocol.questions import Questioner, for_a_file
from referee.protocol.v1 import referee_pb2 as pb
from referee.protocol.v1.lazy_pb2 import LazyTurn
from referee.sdk.turn import read_turn
from referee.tools.reproduce import SavedTurn

CARD = "[2-9TJQKA][CDHS]|[BR]J"
DEALS = 3
STOPS = 12


@dataclasses.dataclass(frozen=True)
class Traits:
    held: Callable = lambda view: view.hand
    """The cards that a seat has before it."""
    covered: Callable = lambda view: 0
    """How many cards are neither held nor played."""
    spent: str = rf"(?<!\S)({CARD})(?!\S)"
    """Finds the cards that a move's text takes out of play."""
    card_of: Callable = lambda item: item
    """The card behind an item that the game hands to `Deal.shuffled`."""
    points: Callable | None = None
    """The points of all seats together in a hand that has ended, under the default rules."""
    start: Callable = lambda game, deal: game.start(deal)


def start_solitaire(game, deal):
    """PySolFC's layouts use no shuffle of ours, so there the cards are changed afterwards."""
    if not game.pysol_deals:
        return game.start(deal)
    instead = getattr(deal, "instead", {})
    change = bytes.maketrans(bytes(instead.keys()), bytes(instead.values()))
    parts = [
        tuple(column.translate(change) for column in part) for part in pysol_layout(deal.number)
    ]
    return SolitaireState(game, Layout(*parts))


TRAITS = {
    "zheng-fen": Traits(card_of=lambda item: cards_in(item)[0], points=lambda hand: 100),
    "yukon": Traits(covered=lambda view: view.stock_size, points=lambda hand: 125),
    "yukon-solitaire": Traits(
        held=lambda view: tuple(chain(*view.columns)),
        covered=lambda view: sum(view.face_down),
        spent=rf"({CARD})-F",
        points=lambda hand: sum(move.endswith("-F") for move in hand.moves),
        start=start_solitaire,
    ),
}


def traits(game):
    return TRAITS.get(game.name, Traits())


def variants(kind):
    """The game for every player count, as it comes and with each value of each option.

    `make quick` tries the options for the usual count alone.
    """
    changes = [{}]
    for key, option in kind.options.items():
        values = [True, False, 2, *re.findall(r'"(.*?)"', option.expected)]
        changes += [{key: value} for value in values if option.accepts(value)]
    games = {}
    for players in kind.player_counts:
        for change in changes:
            try:
                game = kind.create(players, change)
            except RulesError:
                continue
            label = "-".join([kind.name, str(players), *(f"{k}={v}" for k, v in change.items())])
            marks = [pytest.mark.slow] if change and players != kind.create().players else []
            games.setdefault(game, pytest.param(game, id=label, marks=marks))
    return list(games.values())


KINDS = [find_game(name) for name in PACKAGES]
every_variant = pytest.mark.parametrize("game", [game for k in KINDS for game in variants(k)])
every_game = pytest.mark.parametrize("game", [kind.create() for kind in KINDS], ids=list(PACKAGES))


def random_move(state, rng):
    return rng.choice([move for move in state.legal if str(move) != "resign"])


@functools.cache
def playouts(game):
    """A few whole games, each as its deal, its last state and copies from along the way."""
    games = []
    for number in range(1, DEALS + 1):
        deal, rng = Deal.from_seed("conformance", [repr(game)], number), random.Random(number)
        state, seen = game.start(deal), []
        while not state.over:
            assert len(seen) < 20_000, "the game does not end"
            seen.append(state.copy())
            state.play(random_move(state, rng))
        games.append((deal, state, seen[:1] + rng.sample(seen, min(STOPS, len(seen)))))
    return games


def positions(game):
    return [state for _, _, stops in playouts(game) for state in stops]


def snapshot(game, state):
    views = [state.view_of(seat) for seat in range(game.players)]
    return state.seat, state.over, state.scores, state.legal, views


def question(game, state):
    return Questioner(game, state, b"a key", TimeControl(1.5, 60)).question(1)


def as_message(game, state):
    return for_a_file(question(game, state))


def as_text(game, state):
    return question(game, state).text(state.events())


def cards_named(pattern, texts):
    return [Card(text) for text in re.findall(pattern, " ".join(texts))]


def replay(game, deal, hands):
    state = traits(game).start(game, deal)
    for hand in hands:
        for seat, text in zip(hand.seats, hand.moves, strict=True):
            if state.seat != seat:
                raise IllegalMove(f"seat {seat} is not to move")
            state.play(text)
    return state


@every_variant
def test_no_card_appears_or_vanishes(game):
    known = traits(game)
    for state in positions(game):
        first, *_ = hands = state.hands()
        dealt = cards_named(CARD, [*hands[-1].cards, hands[-1].stock])
        assert sorted(dealt) == sorted(set(cards_named(CARD, [*first.cards, first.stock])))
        held = [card for seat in range(game.players) for card in known.held(state.view_of(seat))]
        found = held + cards_named(known.spent, hands[-1].moves)
        assert len(found) == len(set(found)) == len(dealt) - known.covered(state.view)
        assert set(found) <= set(dealt)


@pytest.mark.parametrize(
    "game", [kind.create(players) for kind in KINDS for players in kind.player_counts], ids=repr
)
def test_the_points_of_every_hand_add_up_under_default_rules(game):
    hands = [hand for _, end, _ in playouts(game) for hand in end.hands()]
    expected = list(map(traits(game).points, hands))
    assert [sum(hand.points) for hand in hands] == expected
    assert any(expected)


@every_variant
def test_a_score_is_the_points_of_its_side(game):
    for _, end, _ in playouts(game):
        totals = dict.fromkeys(game.sides, 0)
        for hand in end.hands():
            # A lone seat's record just repeats its score, so its points are counted from its moves.
            earned = hand.points if game.players > 1 else [traits(game).points(hand)]
            for side, points in zip(game.sides, earned, strict=True):
                totals[side] += points
        assert end.scores == tuple(totals[side] for side in game.sides)


@every_variant
def test_a_game_ends_and_then_takes_no_move(game):
    for _, end, stops in playouts(game):
        assert end.over and end.legal == ()
        for state in stops[:1]:
            with pytest.raises(IllegalMove, match="over"):
                end.play(state.legal[0])


@every_variant
def test_the_stand_in_can_finish_a_game(game):
    state = positions(game)[-1].copy()
    for _ in range(20_000):
        if state.over:
            return
        state.play(game.stand_in(state.legal))
    pytest.fail("the game does not end")


@every_variant
def test_every_listed_move_is_accepted_and_survives_text_and_pickle(game):
    for state in positions(game):
        assert len(set(state.legal)) == len(state.legal) > 0
        for move in state.legal[:: 1 + len(state.legal) // 20]:
            assert game.parse_move(str(move)) == move == pickle.loads(pickle.dumps(move))
            assert state.readings(str(move)) == (move,)
            state.copy().play(move)


@every_variant
def test_any_other_move_is_refused_with_a_reason_that_tells_no_secret(game):
    rng = random.Random(0)
    elsewhere = [move for state in positions(game) for move in state.legal[:20]]
    for state in positions(game):
        before, twin = snapshot(game, state), game.sample(state.view, rng)
        others = [move for move in rng.sample(elsewhere, 8) if move not in state.legal]
        for move in [*others, *map(str, others[:2]), "", "nonsense", None, 1]:
            with pytest.raises(IllegalMove, match=r"\w+ \w+ \w+") as refusal:
                state.play(move)
            with pytest.raises(IllegalMove) as twins:
                twin.play(move)
            assert str(refusal.value) == str(twins.value)
        assert snapshot(game, state) == before


@every_variant
def test_a_turn_survives_the_trip_through_protobuf(game):
    for state in positions(game):
        data = question(game, state).message()
        # Going through the library's own encoder shows that the joined pieces are a true Turn.
        message = pb.Turn.FromString(data)
        message.DiscardUnknownFields()
        for sent in (data, message.SerializeToString()):
            turn = read_turn(LazyTurn.FromString(sent))
            assert (turn.rules, turn.view, turn.legal) == (game, state.view, state.legal)


@every_game
def test_a_saved_turn_has_the_events_and_the_text_of_the_live_one(game):
    for state in positions(game):
        saved = SavedTurn(as_message(game, state))
        assert saved.text(saved.events(0)) == as_text(game, state)
        assert list(saved.turn.events) == state.events()


@every_game
def test_the_events_are_the_moves_the_ends_of_hands_and_the_result(game):
    for _, end, stops in playouts(game):
        expected = []
        for hand in end.hands():
            expected += [("move", *play, ()) for play in zip(hand.seats, hand.moves, strict=True)]
            expected += [("hand", None, None, hand.points)] * (game.players > 1)
        expected.append(("result", None, None, end.scores))
        assert end.events() == expected
        for skip in (*range(0, len(expected), 50), *range(len(expected) - 3, len(expected) + 2)):
            assert end.events(skip) == expected[skip:]
        for so_far in (state.events() for state in stops):
            assert so_far == expected[: len(so_far)]


@every_game
def test_a_move_equals_its_own_text_and_no_other(game):
    for first, *others in (state.legal[:9] for state in positions(game)):
        assert first == str(first) and not first != str(first)  # noqa: SIM202
        assert all(other != str(first) and str(first) not in [other] for other in others)


@every_variant
def test_recorded_hands_replay_to_the_same_scores(game):
    for deal, end, _ in playouts(game):
        again = replay(type(game).create(game.players, game.settings), deal, end.hands())
        assert (again.over, again.scores, again.hands()) == (True, end.scores, end.hands())


@every_variant
def test_a_sample_shows_the_same_turn_and_plays_on(game):
    rng = random.Random(0)
    for state in positions(game):
        sample = game.sample(state.view, rng)
        assert (sample.seat, sample.view, sample.legal) == (state.seat, state.view, state.legal)
        assert (sample.over, sample.scores) == (False, state.scores)
        assert question(game, sample).message() == question(game, state).message()
    while not sample.over:
        sample.play(random_move(sample, rng))


@every_game
def test_a_sample_depends_only_on_the_view_and_the_generator(game):
    for state in positions(game):
        one, two = (game.sample(state.view, random.Random(5)) for _ in range(2))
        for _ in range(80):
            assert snapshot(game, one) == snapshot(game, two)
            if not one.over:
                two.play(one.legal[0])
                one.play(one.legal[0])


@every_variant
def test_a_copy_goes_on_alike_and_leaves_the_original_alone(game):
    for deal, _, stops in playouts(game):
        for hands in [state.hands() for state in stops[-1:]]:
            original = replay(game, deal, hands)
            before, twin = snapshot(game, original), original.copy()
            for state in (twin, original):
                assert (snapshot(game, original), original.hands()) == (before, hands)
                rng = random.Random(1)
                while not state.over:
                    state.play(random_move(state, rng))
            assert twin.hands() == original.hands()


@every_game
def test_views_are_read_only(game):
    view = positions(game)[0].view
    hash(view)
    with pytest.raises(AttributeError):
        view.seat = 1


@every_variant
@pytest.mark.slow
def test_the_largest_turn_is_one_that_a_bot_can_be_asked(game):
    state = game.largest_turn()
    assert len(state.legal) > 1
    assert game.sample(state.view, random.Random(0)).legal == state.legal
    assert len(question(game, state).message()) < 4_000_000


@dataclasses.dataclass(frozen=True)
class Restacked(Deal):
    """A deal in which some cards of one hand change places, and all later hands are others."""

    hand: int = 0
    instead: dict = dataclasses.field(default_factory=dict)
    card_of: Callable = None

    def shuffled(self, items, hand):
        if hand > self.hand:
            return Deal(b"another future").shuffled(items, hand)
        deck = Deal.shuffled(self, items, hand)
        if hand < self.hand:
            return deck
        item_of = {self.card_of(item): item for item in items}
        return [item_of[self.instead.get(card, card)] for card in map(self.card_of, deck)]


def restack(game, deal, state, rng):
    """The same moves played on a deal in which cards that the seat has not seen lie elsewhere.

    What is unseen comes from the record and the seat's own cards. Neither the rest of the view nor
    `Game.sample` has a say, so a leak that the two have in common still shows.
    """
    *_, hand = hands = state.hands()
    seen = {*traits(game).held(state.view), *cards_named(rf"(?<!/)({CARD})", hand.moves)}
    unseen = sorted(set(cards_named(CARD, [*hand.cards, hand.stock])) - seen)
    # The moves made may be illegal on most other deals, so ever fewer cards are disturbed.
    for count in (len(unseen), 8, 3, 2, 2):
        cards = rng.sample(unseen, min(count, len(unseen)))
        instead = dict(zip(cards, cards[1:] + cards[:1], strict=True))
        other = Restacked(deal.key, deal.number, len(hands) - 1, instead, traits(game).card_of)
        try:
            return replay(game, other, hands)
        except IllegalMove:
            continue
    return state


def compare_restacked_turns(game, write):
    """Assert that no restacking changes a turn, and return the share that really moved cards."""
    rng, moved = random.Random(0), []
    for deal, _, stops in playouts(game):
        for state in stops[:6]:
            twin = restack(game, deal, state, rng)
            assert write(game, twin) == write(game, state), "a hidden card changed the turn"
            moved.append(twin.hands() != state.hands())
    return sum(moved) / len(moved)


@every_variant
def test_moving_the_cards_that_a_seat_cannot_see_leaves_its_turn_unchanged(game):
    def in_both_protocols_with_events(game, state):
        return as_message(game, state), as_text(game, state)

    assert compare_restacked_turns(game, in_both_protocols_with_events) >= 0.5


@every_game
def test_the_hidden_card_check_catches_a_leak(game):
    def leak_one_card(game, state):
        dealt = state.hands()[-1].cards[state.seat - 1]
        return as_text(game, state) + re.search(CARD, dealt)[0]

    with pytest.raises(AssertionError, match="a hidden card changed the turn"):
        compare_restacked_turns(game, leak_one_card)
