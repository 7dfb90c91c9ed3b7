"""Which combinations a hand holds, and which of them beat a play."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial
from itertools import combinations, product

from referee.games.memo import Memo
from referee.games.zheng_fen import bits
from referee.games.zheng_fen.bits import (
    ABOVE,
    COUNTING,
    FIVES,
    JOKERS,
    NATURALS,
    OF_RANK,
    TENS,
    TWOS,
    CardSet,
    at_least,
    ranks_in,
    tally,
)
from referee.games.zheng_fen.moves import (
    PASS,
    SPECIALS,
    Kind,
    Move,
    Rank,
    make_move,
    parts_of,
    shape,
)

Moves = tuple[Move, ...]

SETS = {2: Kind.PAIR, 3: Kind.TRIPLE, 4: Kind.QUARTET}
SET_RUNS = {2: Kind.PAIR_RUN, 3: Kind.TRIPLE_RUN, 4: Kind.QUARTET_RUN}
"""The kinds of run, by how many cards they have of each rank."""
ONLY_PASS = (PASS,)

_WIDTHS = {kind: width for width, kind in SET_RUNS.items()}
_LONGEST_RUN = 13
_MOST_RUNS = 100_000
"""The most runs of one kind, rank and length. No hand is near it, but half a deck has billions."""
_GO_WITH_ANY = bits.THREES | JOKERS
_RANK_OR_JOKER = {rank: cards | JOKERS for rank, cards in OF_RANK.items()}
_JOKER_PAIR_RANK = Rank.BJ
_JOKER_PAIR = make_move(Kind.PAIR, _JOKER_PAIR_RANK, JOKERS)
_FOUR_TWOS = make_move(Kind.FOUR_TWOS, 0, TWOS)


class Combinations:
    """A move generator for one choice of the options. It lists each move once, in sorted order."""

    def __init__(self, *, twos_in_runs: bool, jokers_in_sets_only: bool) -> None:
        self.jokers_in_sets_only = jokers_in_sets_only
        self._consecutive = NATURALS if twos_in_runs else NATURALS ^ TWOS
        self._top_of_runs = int(Rank.TWO if twos_in_runs else Rank.ACE)
        self._beyond_sets = NATURALS if jokers_in_sets_only else bits.ALL

    def legal(self, hand: CardSet, to_beat: Move | None) -> Moves:
        return self.leads(hand) if to_beat is None else self.answers(hand, to_beat)

    def leads(self, hand: CardSet) -> Moves:
        """Return every combination in a hand."""
        size, jokers = hand.bit_count(), (hand & JOKERS).bit_count()
        moves = singles(hand)
        if size == 1:
            return moves
        counts = tally(hand)
        pairs = _sets(hand, counts, jokers, 2)
        moves += pairs
        triples: Moves = ()
        # Counting rules most kinds out. A triple holds three pairs, and a quartet four triples.
        if len(pairs) >= 3:
            triples = _sets(hand, counts, jokers, 3)
            moves += triples
            if len(triples) >= 4:
                moves += _sets(hand, counts, jokers, 4)
            if size >= 6 and (starts := bits.pair_run_starts(counts, jokers)):
                moves += self._set_runs(hand, starts, 2)
                if len(triples) >= 3:
                    moves += self._set_runs(hand, starts, 3) + self._set_runs(hand, starts, 4)
        if size >= 5:
            if bits.suit_run_starts(hand & NATURALS, jokers):
                moves += self._suit_runs(hand)
            if triples:
                moves += self._full_houses(hand, 0)
        return moves + specials(hand)

    def answers(self, hand: CardSet, to_beat: Move) -> Moves:
        """Return the combinations in a hand that beat a play, and then the pass."""
        if (higher := _CARDS_THAT_BEAT.get(+to_beat)) is not None:
            return singles(hand & higher) + specials(hand) + ONLY_PASS
        kind, rank, size = parts_of(to_beat)
        if not rank:
            stronger = [move for move in specials(hand) if move > to_beat and move.kind is not kind]
            return (*stronger, PASS)
        return self._higher(hand, kind, rank, size) + specials(hand) + ONLY_PASS

    def readings(self, cards: CardSet) -> Moves:
        """Return every way to play exactly these cards."""
        return tuple([move for move in self.leads(cards) if move & cards == cards])

    def _higher(self, hand: CardSet, kind: Kind, rank: int, size: int) -> Moves:
        """Return the ordinary plays of a kind, but not singles, of `size` cards above `rank`."""
        if hand.bit_count() < size or rank == _JOKER_PAIR_RANK:
            return ()
        jokers = (hand & JOKERS).bit_count()
        if size in SETS:
            return _sets(hand, tally(hand & ABOVE[rank]), jokers, size)
        if kind is Kind.FULL_HOUSE:
            return self._full_houses(hand, rank)
        if kind is Kind.SUIT_RUN:
            runs = self._suit_runs(hand, longest=size)
        else:
            starts = bits.pair_run_starts(tally(hand), jokers)
            runs = self._set_runs(hand, starts, _WIDTHS[kind], longest=size // _WIDTHS[kind])
        weakest = shape(kind, rank + 1, 0)
        return tuple(
            [run for run in runs if run > weakest and (run & bits.ALL).bit_count() == size]
        )

    def _set_runs(
        self, hand: CardSet, starts: bits.RankSet, width: int, longest: int = _LONGEST_RUN
    ) -> Moves:
        runs: list[int] = []
        for start in ranks_in(starts):
            runs += self._runs_from(start, hand, SET_RUNS[width], width, range(3, longest + 1))
        return _in_order(runs)

    def _suit_runs(self, hand: CardSet, longest: int = _LONGEST_RUN) -> Moves:
        jokers = hand & JOKERS & self._beyond_sets
        starts = bits.suit_run_starts(hand & self._consecutive, jokers.bit_count())
        runs: list[int] = []
        lengths = range(5, longest + 1)
        for place, suit in enumerate(bits.SUITS):
            for start in ranks_in((starts & suit) >> place):
                runs += self._runs_from(start, hand & suit | jokers, Kind.SUIT_RUN, 1, lengths)
        return _in_order(runs)

    def _runs_from(
        self, start: int, cards: CardSet, kind: Kind, width: int, lengths: range
    ) -> list[int]:
        """Return the runs that begin at the rank `start` and have `width` cards for each rank."""
        runs: list[int] = []
        so_far = {0}
        ranks = range(start, self._top_of_runs + 1)[: lengths[-1]]
        for length, rank in enumerate(ranks, start=1):
            steps = _choices[width](cards & _RANK_OR_JOKER[rank])
            # A set, because two jokers that swap places make the same move.
            so_far = {run | step for run in so_far for step in steps if not run & step}
            if not so_far:
                break
            if len(so_far) > _MOST_RUNS:
                raise ValueError("these cards hold too many runs to list; give fewer, or to_beat")
            if length in lengths:
                runs += map(shape(kind, rank, length * width).__or__, so_far)
        return runs

    def _full_houses(self, hand: CardSet, above: int) -> Moves:
        hand &= self._beyond_sets
        ranks = at_least(tally(hand & ABOVE[above]), 3 - (hand & JOKERS).bit_count())
        if not ranks:
            return ()
        extras = self._extras(hand)
        houses: list[int] = []
        for rank in ranks_in(ranks):
            triples = _choices[3](hand & _RANK_OR_JOKER[rank])
            begun = map(_FULL_HOUSE_OF[rank].__or__, triples)
            found = [three | two for three in begun for two in extras if not three & two]
            # With a choice of triples, the same five cards may divide in several ways.
            houses += found if len(triples) == 1 else dict.fromkeys(sorted(found))
        return tuple(map(Move, houses))

    def _extras(self, hand: CardSet) -> list[CardSet]:
        """Return every two cards that would make a full house of a triple, in order."""
        extras = {*bits.neighbours(hand & self._consecutive), *_choices[2](hand & COUNTING)}
        for rank in ranks_in(at_least(tally(hand), 2)):
            extras.update(_choices[2](hand & OF_RANK[rank]))
        # A joker goes with any card as a three does, if only by copying it.
        for card in bits.split(hand & _GO_WITH_ANY):
            extras.update(map(card.__or__, bits.split(hand ^ card)))
        return sorted(extras)


def specials(hand: CardSet) -> Moves:
    found = _five_ten_kings(hand & COUNTING) if hand & FIVES and hand & TENS else ()
    return (*found, _FOUR_TWOS) if hand & TWOS == TWOS else found


def _in_order(moves: Iterable[int]) -> Moves:
    return tuple(map(Move, sorted(moves)))


def _sets(hand: CardSet, counts: int, jokers: int, size: int) -> Moves:
    """Return the pairs, triples or quartets of the ranks that are counted in `counts`."""
    moves: Moves = ()
    if ranks := at_least(counts, size - jokers or 1):
        sets_among = _sets_among[size]
        for rank in ranks_in(ranks):
            moves += sets_among(hand & _RANK_OR_JOKER[rank])
    return (*moves, _JOKER_PAIR) if jokers == size else moves


def _choose(size: int, cards: CardSet) -> tuple[CardSet, ...]:
    return tuple(map(sum, combinations(bits.split(cards), size)))


def _find_sets(size: int, cards: CardSet) -> Moves:
    """Return the sets among one rank's cards and the jokers, but not two jokers or four twos."""
    rank = Rank.of(bits.cards_in(cards)[0])
    chosen = [some for some in _choose(size, cards) if some not in (JOKERS, TWOS)]
    return _in_order(make_move(SETS[size], rank, some) for some in chosen)


def _find_five_ten_kings(cards: CardSet) -> Moves:
    found = []
    ranks = (bits.split(cards & rank) for rank in (FIVES, TENS, bits.KINGS))
    for three in map(sum, product(*ranks)):
        suited = any(three & suit == three for suit in bits.SUITS)
        found.append(make_move(SPECIALS[suited], 0, three))
    return _in_order(found)


_FULL_HOUSE_OF = {int(rank): shape(Kind.FULL_HOUSE, rank, 5) for rank in Rank}
singles = bits.speller(
    [(make_move(Kind.SINGLE, Rank.of(card), bit),) for card, bit in bits.BIT.items()]
)
_CARDS_THAT_BEAT = {+single: ABOVE[parts_of(single)[1]] for single in singles(bits.ALL)}
"""For each single, the cards that are higher."""
_choices = {size: Memo(partial(_choose, size)).__getitem__ for size in (1, 2, 3, 4)}
_sets_among = {size: Memo(partial(_find_sets, size)).__getitem__ for size in SETS}
_five_ten_kings = Memo(_find_five_ten_kings).__getitem__
