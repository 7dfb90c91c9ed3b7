"""Zheng Fen by sampled rollouts: try a few promising moves, and play the hand out after each."""

import heapq
from collections import defaultdict
from collections.abc import Callable
from functools import lru_cache

from referee import sdk
from referee.sdk.zheng_fen import Kind, Move, Rank, View

State = sdk.State[Move, View]
Turn = sdk.Turn[Move, View]

DEFAULT_BUDGET = 240
"""Rollouts a move."""
CANDIDATES = 8
POOL = 2
"""Samples drawn for each rollout. Only those that best explain the play so far are used."""
TRUST = 0.1
"""How much a move's appeal counts beside its rollouts, which are few enough to be unlucky."""
EFFORT = 1000
"""Legal moves that a rollout may meet on average. Rare hands with thousands get fewer rollouts."""

CARDS = {rank: {sdk.Card(f"{rank}{s}") for s in "CDHS"} for rank in Rank if rank <= Rank.TWO}
CARDS |= {rank: {sdk.Card(f"{rank}")} for rank in (Rank.BJ, Rank.RJ)}
# What it is worth to keep a card: low ones are a burden, and high ones take tricks.
KEEP = {rank: 1.7 * (rank - Rank.NINE) - 0.5 for rank in Rank}
KEEP |= {Rank.ACE: 10, Rank.TWO: 16, Rank.BJ: 23, Rank.RJ: 25}


def choose(turn: Turn, budget: int) -> Move:
    """Successive halving: each round gives the moves equal rollouts, and drops the worse half."""
    appeal = appeal_for(turn.view)
    moves = shortlist(turn.legal, appeal)[:budget]
    if len(moves) == 1 or len(moves[0].cards) == len(turn.view.hand):
        return moves[0]
    merit = {move: TRUST * appeal(move) for move in moves}
    samples = likeliest_last(turn, POOL * budget)
    rounds = (len(moves) - 1).bit_length()
    for _ in range(rounds):
        effort = EFFORT * budget // rounds
        for _ in range(max(1, budget // rounds // len(moves))):
            sample = samples.pop()  # All moves meet the same cards, so that luck cancels out.
            for move in moves:
                state = sample.copy()
                state.play(move)
                effort -= play_out(state, sample.seat, sample.scores)
                merit[move] += standing(state, sample.seat)
            if effort < 0:
                break
        moves = heapq.nlargest((len(moves) + 1) // 2, moves, key=merit.__getitem__)
    return moves[0]


def shortlist(legal: tuple[Move, ...], appeal: Callable[[Move], float]) -> list[Move]:
    """The most appealing moves, with no two that have the same kind, rank and size."""
    best: dict[tuple[Kind, Rank | None, int], Move] = {}
    for move in sorted(thinned(legal, 1000), key=appeal, reverse=True):
        best.setdefault((move.kind, move.rank, len(move.cards)), move)
    return list(best.values())[:CANDIDATES]


def thinned(legal: tuple[Move, ...], few: int) -> tuple[Move, ...]:
    """The first few moves, and up to as many again from the rest, which are much alike."""
    if len(legal) <= 2 * few:
        return legal
    return legal[:few] + legal[: few - 1 : -(len(legal) // few)]  # Backwards, to keep the last.


def likeliest_last(turn: Turn, count: int) -> list[State]:
    """Sampled states, sorted by how well they explain what the others have played."""
    doubtful = doubtful_cards(turn.view)
    others = turn.rules.players - len(turn.view.out) - 1

    def doubts(sample: State) -> int:
        # Any play, and then passes, take the turn round the table and show each hand.
        state, move, found = sample.copy(), turn.legal[0], 0
        for _ in range(others):
            state.play(move)
            found += len(doubtful[state.seat].intersection(state.view.hand))
            move = state.legal[-1]
        return found

    return sorted((turn.sample_state() for _ in range(count)), key=doubts, reverse=True)


def doubtful_cards(view: View) -> dict[int, set[sdk.Card]]:
    """For each seat, the cards that it probably lacks, as it would have played them first."""
    doubtful = defaultdict[int, set[sdk.Card]](set)
    last_seat, last = None, None
    for seat, move in view.history:
        skipped = range(0)
        if last is None or seat == last_seat:
            skipped = range(Rank.THREE, Rank.of(move.cards[0]))
        elif last.kind is Kind.SINGLE:
            skipped = range(Rank.of(last.cards[0]) + 1, move.rank or Rank.RJ + 1)
        doubtful[seat].update(*(CARDS[Rank(rank)] for rank in skipped))
        if move.cards:
            last_seat, last = seat, move
    return doubtful


def play_out(state: State, me: int, scores: tuple[float, ...]) -> int:
    """Finish the hand that began on `scores`, and count the legal moves met on the way."""
    met = 0
    while state.scores == scores and not state.over:
        legal = state.legal
        met += len(legal)
        if len(legal) == 1:
            state.play(legal[0])
        elif state.seat == me:
            state.play(max(thinned(legal, 40), key=appeal_for(state.view)))
        # The others are expected to answer as cheaply as they can, and to lead their low cards.
        elif legal[-1].kind is Kind.PASS:
            state.play(legal[0])
        else:
            state.play(min(thinned(legal, 40), key=lead_order))
    return met


def standing(state: State, me: int) -> float:
    """Up to 1 for each seat that is behind, and down to -1 for each that is ahead."""
    narrow = 10 if state.over else 150  # In the end any lead will do. Until then, more is safer.
    leads = [state.scores[me] - score for score in state.scores]
    return sum(lead / (abs(lead) + narrow) for lead in leads)


@lru_cache(maxsize=20_000)
def lead_order(move: Move) -> tuple[bool, int, int]:
    has_joker = Rank.of(move.cards[-1]) >= Rank.BJ
    return has_joker or move.rank is None, move.rank or 0, -len(move.cards)


def appeal_for(view: View) -> Callable[[Move], float]:
    """A rule of thumb for how good each move looks in this position."""
    hand = frozenset(view.hand)
    # Passing gives up the points in the trick and a chance to go out, the more so near the end.
    passing = -2 - 3 * view.trick_points - 55 / len(hand) - 12 * len(view.out)

    def appeal(move: Move) -> float:
        cost, size, kin = weigh(move)
        if size == 0:
            return passing
        return 1000 if size == len(hand) else -cost - 4 * len(kin & hand)

    return appeal


@lru_cache(maxsize=20_000)
def weigh(move: Move) -> tuple[float, int, frozenset[sdk.Card]]:
    """A move's cost, its size, and the other cards of its ranks, which it would leave stranded."""
    ranks = [Rank.of(card) for card in move.cards]
    at_risk = 15 if move.rank is None else move.points  # A special mostly brings its points home.
    kin = frozenset(card for rank in ranks for card in CARDS[rank]).difference(move.cards)
    return sum(KEEP[rank] for rank in ranks) + at_risk, len(ranks), kin
