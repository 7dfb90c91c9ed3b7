"""Yukon by rollouts: try each card on many guesses at the unseen cards, and play the best.

A rollout looks two tricks ahead, as what lies further off is mostly the luck of the draw. Near
the end of the hand it plays all the tricks out.
"""

from collections.abc import Callable

from referee import sdk
from referee.sdk.yukon import Move, View, points, winning_card

DEFAULT_BUDGET = 600
"""Rollouts a move."""
TRICKS_AHEAD = 2
ENDGAME_TRICKS = 5

State = sdk.State[Move, View]

DECK = [sdk.Card(rank + suit) for rank in "23456789TJQKA" for suit in "CDHS"]
POINTS = {card: points(card) for card in DECK}


def by_card(low: float, **by_rank: float) -> dict[Move, float]:
    return {card: by_rank.get(str(card), by_rank.get(card.rank, low)) for card in DECK}


KEEP = by_card(0, T=3, Q=2, K=6.5, A=12, J=18.5)
"""How loath a player is to part with a card."""
HOLDS = by_card(0.4, T=0.47, Q=0.7, K=0.92, A=1, J=0.85, JS=1)
"""The chance that a card stays ahead of one more opponent."""
PROMISE = by_card(0, T=2.3, Q=1.4, K=2.8, A=8.2, J=16, JS=24)
"""The lead in points that a card in hand brings by the end, on average."""


def choose(turn: sdk.Turn[Move, View], budget: int) -> Move:
    view, sides = turn.view, turn.rules.sides
    players = len(sides)
    tricks = len(view.hand) + view.stock_size // players
    plays = players * (tricks if tricks <= ENDGAME_TRICKS else TRICKS_AHEAD) - len(view.trick)
    # What we gain from a point for each seat: our own count for us, and our rivals' against.
    stakes = [1 if side == sides[view.seat] else -1 / max(sides) for side in sides]

    def roll_out(state: State, card: Move) -> float:
        """Our lead from the tricks played, less the promise of the cards that they used up."""
        lead = 0.0
        trick = list(view.trick)
        seats = list(view.played_by[len(view.played) - len(trick) :])
        for left in reversed(range(plays)):
            seats.append(state.seat)
            trick.append(card)
            lead -= stakes[state.seat] * PROMISE[card]
            if len(trick) == players:
                winner = seats[trick.index(winning_card(trick))]
                lead += stakes[winner] * sum(map(POINTS.__getitem__, trick))
                seats, trick = [], []
            if left:
                state.play(card)
                legal = state.legal
                card = legal[0] if len(legal) == 1 else max(legal, key=rater(state, trick, sides))
        return lead

    # The rules of thumb get a small say, for they know what a short look ahead misses.
    samples = max(1, budget // len(turn.legal))
    hunch = rater(turn.sample_state(), list(view.trick), sides)
    totals = {card: 0.1 * samples * hunch(card) for card in turn.legal}
    for _ in range(samples):
        sample = turn.sample_state()  # Every card meets the same guesses, so luck cancels out.
        for card in totals:
            totals[card] += roll_out(sample.copy(), card)
    return max(totals, key=totals.__getitem__)


def rater(state: State, trick: list[Move], sides: tuple[int, ...]) -> Callable[[Move], float]:
    """Rules of thumb that rate a card for the seat to move. All seats use them in rollouts."""
    seat, players = state.seat, len(sides)
    to_come = [sides[(seat + n) % players] == sides[seat] for n in range(1, players - len(trick))]
    opponents, partners = to_come.count(False), to_come.count(True)
    at_stake = sum(map(POINTS.__getitem__, trick)) + len(to_come)
    suits = [card.suit for card in state.legal]
    ahead = winning_card(trick) if trick else None
    ours_ahead = ahead and sides[seat - len(trick) + trick.index(ahead)] == sides[seat]

    def worth(card: Move) -> float:
        best = winning_card((trick[0], ahead, card)) if ahead else card
        chance = HOLDS[best] ** opponents if best is card or ours_ahead else 0
        chance += 0.4 * partners * (1 - chance) * (1 - HOLDS[best])
        gain = (2 * chance - 1) * (at_stake + POINTS[card]) + 2.6 * (best is card)
        return gain - KEEP[card] - suits.count(card.suit)  # Running out of a suit frees the hand.

    return worth
