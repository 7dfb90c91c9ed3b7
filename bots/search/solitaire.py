"""Yukon solitaire by rollouts: try the likeliest moves on many guesses at the face-down cards.

Neither the bot nor a rollout repeats a move until a card has been turned up or founded, so
neither can go round in circles.
"""

from referee import sdk
from referee.sdk.solitaire import Move, View

DEFAULT_BUDGET = 100
"""Rollouts a move."""
CANDIDATES = 4
PATIENCE = 20
"""A rollout gives up after this many moves without progress."""

State = sdk.State[Move, View]
Card = sdk.Card

RANKS = "A23456789TJQK"
DECK = [Card(rank + suit) for rank in RANKS for suit in "CDHS"]
HEIGHT = {card: RANKS.index(card.rank) for card in DECK}
FOUNDATION = {card: "CDHS".index(card.suit) for card in DECK}
FITS_ON = {
    base: [
        card
        for card in DECK
        if HEIGHT[card] + 1 == HEIGHT[base] and (card.suit in "DH") != (base.suit in "DH")
    ]
    for base in DECK
}


def choose(turn: sdk.Turn[Move, View], budget: int) -> Move:
    view = turn.view
    tried = set(view.history[-view.stall :] if view.stall else ())
    worths = rate(view, turn.legal, tried)
    moves = sorted(worths, key=worths.__getitem__, reverse=True)[:CANDIDATES]
    if not moves:
        return turn.legal[-1]  # Resign.
    # Every move meets the same guesses, so luck cancels out. A hunch counts for a little.
    totals = {move: worths[move] * budget / 1300 for move in moves}
    while budget > 0 and len(moves) > 1 and any(view.face_down):
        sample = turn.sample_state()
        for move in moves:
            totals[move] += roll_out(sample.copy(), move, set(tried))
        budget -= len(moves)
    return max(moves, key=totals.__getitem__)


def roll_out(state: State, move: Move, tried: set[Move]) -> float:
    """Play on by rules of thumb. The more cards that turns up the better, and best if all."""
    while True:
        state.play(move)
        view = state.view
        if not any(view.face_down):
            return 1.3
        if view.stall:
            tried.add(move)
        else:
            tried.clear()
        worths = rate(view, state.legal, tried)
        if not worths or view.stall >= PATIENCE:
            return 1 - sum(view.face_down) / 21
        move = max(worths, key=worths.__getitem__)


def rate(view: View, legal: tuple[Move, ...], tried: set[Move]) -> dict[Move, float]:
    """How promising each move looks, leaving out those tried and all but one empty column."""
    columns, foundations = view.columns, view.foundations
    first_cards: dict[Card, int] = {}
    beneath: dict[Card, Card] = {}
    for column, face_down in zip(columns, view.face_down, strict=True):
        if column:
            first_cards[column[0]] = face_down
            beneath.update(zip(column[1:], column, strict=False))

    def is_wanted(base: Card) -> bool:
        """Whether a face-up card that is not yet in a run could go on this one."""
        for card in FITS_ON[base]:
            if card in first_cards or (card in beneath and card not in FITS_ON[beneath[card]]):
                return True
        return False

    worths = {}
    for move in legal:
        card, target = move.card, move.target
        if card is None or move in tried:
            continue
        if target is None:
            ahead = max(0, HEIGHT[card] - 1 - min(foundations))
            worth = 2.5 - 0.4 * ahead - 4.5 * is_wanted(card)
        elif columns[target]:
            worth = (HEIGHT[card] + 1) / 6.5
        elif target == columns.index(()):
            worth = -2 if card.rank == "K" else -7
        else:
            continue
        if card in first_cards:
            worth += 24 + 1.8 * first_cards[card] if first_cards[card] else 14
        else:
            uncovered = beneath[card]
            if target is not None and card in FITS_ON[uncovered]:
                worth -= 2.8
            if HEIGHT[uncovered] == foundations[FOUNDATION[uncovered]]:
                worth += 2
            if first_cards.get(uncovered):
                worth += 2.4
            if is_wanted(uncovered):
                worth += 5
        worths[move] = worth
    return worths
