"""How hard a hand will be to get rid of, given what the others hold or may hold."""

from __future__ import annotations

import math

import numpy as np
from network import Array
from tricks.arrays import count

from zheng_fen import cardsets
from zheng_fen.cardsets import ALL, CLUBS, FIVE, JOKER, JOKERS, KING, OF_RANK, TEN, THREE

_WAYS = np.array([[math.comb(cards, size) for cards in range(7)] for size in range(5)], np.float32)
_FROM_RANK = np.append(OF_RANK[::-1].cumsum()[::-1], 0)
_COUNTING = OF_RANK[[FIVE, TEN, KING]].sum()


def threats(unseen: Array, sizes: Array) -> Array:
    """By size less one and by rank, about how many higher sets of that size the others hold."""
    counts = cardsets.by_rank(unseen)
    with_jokers = (counts[:JOKER] + count(unseen & JOKERS)) * (counts[:JOKER] > 0)
    sets = np.zeros((4, *counts.shape), np.float32)
    sets[0], sizes = counts, sizes.astype(np.float32)
    in_one_hand = sizes / sizes.sum(axis=0)
    for more in (1, 2, 3):
        in_one_hand *= np.maximum(sizes - more, 0) / np.maximum(sizes.sum(axis=0) - more, 1)
        sets[more, :JOKER] = _WAYS[more + 1].take(with_jokers) * in_one_hand.sum(axis=0)
    higher = np.zeros_like(sets)
    for rank in reversed(range(len(counts) - 1)):
        higher[:, rank] = higher[:, rank + 1] + sets[:, rank + 1]
    return higher


def likely_levels(threats: Array, unseen: Array) -> Array:
    """The `levels` of `shape`, for one who knows only which cards the others have among them."""
    singles, pairs, triples, _ = threats
    return _from_ranks(
        *(singles > most for most in (0, 1, 3)),
        *(4 * singles > quarters * count(unseen) for quarters in (1, 2, 3)),
        *(pairs > most for most in (0.3, 1, 2.5)),
        triples > 0.5,
    )


def known_levels(held: Array) -> Array:
    """The `levels` of `shape` for each seat, with all hands open."""
    once, twice, thrice, _ = cardsets.ranks_held(held)
    jokers = count(held & JOKERS)
    pairs = np.where(jokers, once, twice) | (jokers == 2) * JOKERS
    triples = np.choose(jokers, [thrice, twice, once])
    rivals = held.sum(axis=0) - held
    above = count(np.bitwise_and.outer(_FROM_RANK[1:], rivals))
    rival_pairs, rival_triples = (
        np.array([np.bitwise_or.reduce(np.delete(sets, seat, 0)) for seat in range(len(held))])
        for sets in (pairs, triples)
    )
    pairs_above = count(np.bitwise_and.outer(_FROM_RANK[1:], rival_pairs))
    return _from_ranks(
        *(above > most for most in (0, 1, 3)),
        *(4 * above > quarters * count(rivals) for quarters in (1, 2, 3)),
        *(pairs_above > most for most in (0, 1, 3)),
        np.bitwise_and.outer(_FROM_RANK[1:], rival_triples) > 0,
    )


def shape(hand: Array, levels: Array) -> list[Array]:
    """`levels` are sets of ever weaker cards: six for singles, three for pairs, one for triples."""
    once, twice, thrice, all_four = cardsets.ranks_held(hand)
    singles, pairs, jokers = once - twice | hand & JOKERS, twice - thrice, count(hand & JOKERS)
    size, sets = count(hand), count(once) + jokers
    high_singles, high_pairs = count(singles & levels[:6]), count(pairs & levels[6:9])
    high_triples = count(thrice & levels[9])
    losers = sets - high_singles[:3:2] - high_pairs[:2] - high_triples

    lone = hand & (once - twice) * 15
    pair_runs, nearly_pair_runs = cardsets.run_starts(twice, 3)
    suit_runs, nearly_suit_runs = cardsets.run_starts(hand, 5)
    in_suit_runs = np.where(suit_runs, suit_runs, nearly_suit_runs * (jokers > 0))
    in_suit_runs = (in_suit_runs & -in_suit_runs) * 0x11111 & hand
    extras = count(lone & OF_RANK[THREE]), count(lone & _COUNTING), count(lone & lone >> 4)
    return [
        *(size * 0.1, size == 0, size == 5, sets * 0.2, sets == 1, sets == 2, sets == 3),
        *(jokers, count(singles) * 0.3, count(pairs) * 0.5, count(thrice), count(all_four)),
        *(high_singles * 0.5, high_pairs * 0.5, high_triples, count(hand & levels[:4]) * 0.5),
        *(losers == 0, losers == 1, losers == 2, count(singles & ~levels[4]) == 0),
        *(count(once - 1 & ~once & CLUBS) * 0.1, count(singles - 1 & ~singles & CLUBS) * 0.1),
        *(count(pair_runs), (count(nearly_pair_runs & once & once >> 4 & once >> 8) * jokers) > 0),
        *(suit_runs > 0, count(in_suit_runs) * 0.2, count(in_suit_runs & lone) * 0.3),
        *(extras[0], extras[1] > 1, extras[2] > 0),
        *(cardsets.in_510k(once) > 0, cardsets.in_510k(hand) > 0),
        *(cardsets.points(hand) * 0.03, cardsets.points(lone) * 0.05),
    ]


def _from_ranks(*is_too_low: Array) -> Array:
    """The cards from the first rank on that is not."""
    return np.asarray(_FROM_RANK.take(np.sum(is_too_low, axis=1, dtype=np.uint8)) & ALL)
