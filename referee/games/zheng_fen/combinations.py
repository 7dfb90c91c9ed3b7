"""Which combinations a hand holds, and which of them beat a play."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache, partial
from itertools import combinations, product, starmap
from operator import or_

from referee.games.memo import Memo
from referee.games.zheng_fen import bits
from referee.games.zheng_fen.bits import ABOVE, JOKERS, NATURALS, OF_RANK, TWOS, CardSet
from referee.games.zheng_fen.moves import PASS, SPECIALS, Kind, Move, Rank, make_move, shape

Moves = tuple[Move, ...]

SETS = {2: Kind.PAIR, 3: Kind.TRIPLE, 4: Kind.QUARTET}
SET_RUNS = {2: Kind.PAIR_RUN, 3: Kind.TRIPLE_RUN, 4: Kind.QUARTET_RUN}
"""Kinds by how many cards they have of each rank."""

_WIDTHS = {kind: width for kinds in (SETS, SET_RUNS) for width, kind in kinds.items()}
_PASS_ONLY = (PASS,)
_RANK_OR_JOKER = {rank: cards | JOKERS for rank, cards in OF_RANK.items()}
_JOKER_PAIR = make_move(Kind.PAIR, Rank.BJ, JOKERS)
_FOUR_TWOS = make_move(Kind.FOUR_TWOS, 0, TWOS)
_FIRST_PAIR = shape(Kind.PAIR, 0, 0)


class Combinations:
    """Lists moves under one choice of the options, each once and always in their sorted order."""

    def __init__(self, *, twos_in_runs: bool, jokers_in_sets_only: bool) -> None:
        self.jokers_in_sets_only = jokers_in_sets_only
        self._consecutive = NATURALS if twos_in_runs else NATURALS ^ TWOS
        self._top_of_runs = int(Rank.TWO if twos_in_runs else Rank.ACE)
        self._beyond_sets = NATURALS if jokers_in_sets_only else bits.ALL
        self._extras = _full_house_extras(self._consecutive)

    def leads(self, hand: CardSet) -> Moves:
        """Every combination in a hand."""
        moves = _singles(hand)
        counts, jokers = bits.tally(hand), (hand & JOKERS).bit_count()
        if pairs := _sets(hand, counts, jokers, 2):
            moves += pairs
            if triples := _sets(hand, counts, jokers, 3):
                moves += triples + _sets(hand, counts, jokers, 4)
        else:
            triples = ()
        size = hand.bit_count()
        if size >= 5:
            if len(pairs) >= 3 and (starts := bits.pair_run_starts(counts, jokers)):
                for width in SET_RUNS:
                    moves += self._set_runs(hand, starts, width)
            moves += self._suit_runs(hand)
            if triples:
                moves += self._full_houses(hand, 0)
        return moves + _specials(hand)

    def answers(self, hand: CardSet, to_beat: Move) -> Moves:
        """The combinations in a hand that beat a play, and then the pass."""
        specials = _specials(hand) + _PASS_ONLY
        rank = to_beat.rank
        if rank is None:
            kind = to_beat.kind
            return tuple([move for move in specials if move > to_beat and move.kind is not kind])
        if to_beat < _FIRST_PAIR:
            higher = hand & ABOVE[rank]
            return _singles(higher) + specials if higher else specials
        return self._higher(hand, to_beat.kind, (to_beat & bits.ALL).bit_count(), rank) + specials

    def readings(self, cards: CardSet) -> Moves:
        """Every way to play exactly these cards."""
        return tuple([move for move in self.leads(cards) if move & cards == cards])

    def _higher(self, hand: CardSet, kind: Kind, size: int, rank: int) -> Moves:
        """The plays of an ordinary kind, other than singles, with `size` cards and above `rank`."""
        if hand.bit_count() < size:
            return ()
        jokers = (hand & JOKERS).bit_count()
        if rank > Rank.TWO:  # The two jokers, the highest pair.
            return ()
        if size in SETS:
            return _sets(hand, bits.tally(hand & ABOVE[rank]), jokers, size)
        if kind is Kind.FULL_HOUSE:
            return self._full_houses(hand, rank)
        if kind is Kind.SUIT_RUN:
            runs = self._suit_runs(hand)
        else:
            starts = bits.pair_run_starts(bits.tally(hand), jokers)
            runs = self._set_runs(hand, starts, _WIDTHS[kind])
        weakest = shape(kind, rank + 1, 0)
        return tuple(
            [run for run in runs if run > weakest and (run & bits.ALL).bit_count() == size]
        )

    def _set_runs(self, hand: CardSet, starts: bits.RankSet, width: int) -> Moves:
        runs: list[int] = []
        for start in bits.ranks_in(starts):
            runs += self._runs_from(start, hand, SET_RUNS[width], width, shortest=3)
        return _in_order(runs)

    def _suit_runs(self, hand: CardSet) -> Moves:
        jokers = hand & JOKERS & self._beyond_sets
        starts = bits.suit_run_starts(hand & self._consecutive, jokers.bit_count())
        if not starts:
            return ()
        runs: list[int] = []
        for place, suit in enumerate(bits.SUITS):
            for start in bits.ranks_in((starts & suit) >> place):
                runs += self._runs_from(start, hand & suit | jokers, Kind.SUIT_RUN, 1, shortest=5)
        return _in_order(runs)

    def _runs_from(
        self, start: int, cards: CardSet, kind: Kind, width: int, *, shortest: int
    ) -> list[int]:
        """The runs that begin at the rank `start` and have `width` cards for each rank."""
        runs: list[int] = []
        so_far = {0}
        for length, rank in enumerate(range(start, self._top_of_runs + 1), start=1):
            steps = _choices[width](cards & _RANK_OR_JOKER[rank])
            # A set, because two jokers that swap places make the same move.
            so_far = {run | step for run in so_far for step in steps if not run & step}
            if not so_far:
                break
            if length >= shortest:
                runs += map(shape(kind, rank, length * width).__or__, so_far)
        return runs

    def _full_houses(self, hand: CardSet, above: int) -> Moves:
        hand &= self._beyond_sets
        ranks = bits.at_least(bits.tally(hand & ABOVE[above]), 3 - (hand & JOKERS).bit_count())
        if not ranks:
            return ()
        extras = self._extras.intersection(starmap(or_, combinations(bits.split(hand), 2)))
        triples = [
            _FULL_HOUSE_OF[rank] | triple
            for rank in bits.ranks_in(ranks)
            for triple in _choices[3](hand & _RANK_OR_JOKER[rank])
        ]
        # A set, because the same five cards may divide into a triple and two more in several ways.
        return _in_order({three | two for three in triples for two in extras if not three & two})


def _in_order(moves: Iterable[int]) -> Moves:
    return tuple(map(Move, sorted(moves)))


@cache
def _full_house_extras(consecutive: CardSet) -> frozenset[CardSet]:
    """Every two cards that make a full house of a triple."""
    extras = set()
    for low, high in combinations(bits.DECK, 2):
        both = bits.card_set((low, high))
        in_a_row = low.suit == high.suit and Rank.of(high) - Rank.of(low) == 1
        if (
            low.rank == high.rank
            or both & JOKERS  # It copies the other card.
            or (in_a_row and both & consecutive == both)
            or both & bits.THREES
            or both & bits.COUNTING == both
        ):
            extras.add(both)
    return frozenset(extras)


def _sets(hand: CardSet, counts: int, jokers: int, size: int) -> Moves:
    """The pairs, triples or quartets of the ranks that are counted in `counts`."""
    moves: Moves = ()
    sets_among = _sets_among[size]
    for rank in bits.ranks_in(bits.at_least(counts, size - jokers or 1)):
        moves += sets_among(hand & _RANK_OR_JOKER[rank])
    return (*moves, _JOKER_PAIR) if jokers == size == 2 else moves


def _choose(size: int, cards: CardSet) -> tuple[CardSet, ...]:
    return tuple(map(sum, combinations(bits.split(cards), size)))


def _find_sets(size: int, cards: CardSet) -> Moves:
    """The sets among natural cards of one rank and jokers. Two kinds of set are something else."""
    rank = Rank.of(bits.cards_in(cards)[0])
    chosen = [some for some in _choose(size, cards) if some not in (JOKERS, TWOS)]
    return _in_order(make_move(SETS[size], rank, some) for some in chosen)


def _specials(hand: CardSet) -> Moves:
    specials = _five_ten_kings(hand & bits.COUNTING)
    return (*specials, _FOUR_TWOS) if hand & TWOS == TWOS else specials


def _find_five_ten_kings(cards: CardSet) -> Moves:
    specials = []
    ranks = (bits.split(cards & rank) for rank in (bits.FIVES, bits.TENS, bits.KINGS))
    for three in map(sum, product(*ranks)):
        suited = any(three & suit == three for suit in bits.SUITS)
        specials.append(make_move(SPECIALS[suited], 0, three))
    return _in_order(specials)


_FULL_HOUSE_OF = {int(rank): shape(Kind.FULL_HOUSE, rank, 5) for rank in Rank}
_singles = bits.speller(
    [(make_move(Kind.SINGLE, Rank.of(card), bit),) for card, bit in bits.BIT.items()]
)
_choices = {size: Memo(partial(_choose, size)).__getitem__ for size in (1, 2, 3, 4)}
_sets_among = {size: Memo(partial(_find_sets, size)).__getitem__ for size in SETS}
_five_ten_kings = Memo(_find_five_ten_kings).__getitem__
