"""Putting into words the rule that a move breaks. The list of legal moves alone decides."""

from __future__ import annotations

from referee.games.cards import cards_text
from referee.games.zheng_fen import bits
from referee.games.zheng_fen.bits import CardSet
from referee.games.zheng_fen.combinations import Combinations
from referee.games.zheng_fen.moves import PASS, SPECIALS, Kind, Move, title_of

_USUAL = Combinations(twos_in_runs=True, jokers_in_sets_only=False)
_DEFINITIONS = {
    Kind.SINGLE: "one card at its own rank",
    Kind.PAIR: "two cards of one rank",
    Kind.TRIPLE: "three cards of one rank",
    Kind.QUARTET: "four cards of one rank, other than the four twos",
    Kind.PAIR_RUN: "three or more pairs in consecutive ranks",
    Kind.TRIPLE_RUN: "three or more triples in consecutive ranks",
    Kind.QUARTET_RUN: "three or more quartets in consecutive ranks",
    Kind.SUIT_RUN: "five or more consecutive cards of one suit",
    Kind.FULL_HOUSE: "a triple with a pair, with two consecutive cards of one suit, "
    "with a three and any card, or with two counting cards",
    Kind.MIXED_510K: "a five, a ten and a king that are not all of one suit, with no joker",
    Kind.SUITED_510K: "the five, ten and king of one suit, with no joker",
    Kind.FOUR_TWOS: "all four twos, with no joker",
}


def why_not_held(cards: CardSet, hand: CardSet) -> str | None:
    missing = cards & ~hand
    return f"you do not hold {_text(missing)}" if missing else None


def why_no_reading(cards: CardSet, combinations: Combinations) -> str:
    """Return why these cards make no combination."""
    if usual := _USUAL.readings(cards):
        return _option_against(usual[0], combinations)
    return f"{_text(cards)} is not a combination"


def why_no_combination(move: Move, combinations: Combinations) -> str | None:
    """Return why a move's cards are not what it says they are, or None if they are."""
    cards = move & bits.ALL
    readings = combinations.readings(cards)
    if move == PASS or move in readings:
        return None
    if move in _USUAL.readings(cards):
        return _option_against(move, combinations)
    reason = f"{_text(cards)} is not a {title_of(move)}"
    if all(other.kind is not move.kind for other in readings):
        reason += f": a {move.kind} is {_DEFINITIONS[move.kind]}"
    if readings:
        reason += f"; it can be played as {' or '.join(map(title_of, readings))}"
    return reason


def why_not_now(move: Move, to_beat: Move | None) -> str:
    """Return why a pass, or a true combination of cards that are held, may not be played."""
    if to_beat is None:
        return "you lead this trick, and the leader may not pass"
    if to_beat.kind in SPECIALS:
        return f"only a higher special beats {to_beat}, and {title_of(move)} is not one"
    if move.kind is not to_beat.kind:
        return f"only a higher {to_beat.kind} or a special beats {to_beat}, not a {move.kind}"
    if len(move.cards) != len(to_beat.cards):
        return (
            f"a {move.kind} must have as many cards as the one it beats: "
            f"{len(to_beat.cards)}, not {len(move.cards)}"
        )
    return f"{title_of(move)} does not beat {title_of(to_beat)}: it takes a higher rank"


def _option_against(move: Move, combinations: Combinations) -> str:
    """Return which option forbids a combination that the default rules allow."""
    wild = move & bits.JOKERS and move.kind in (Kind.FULL_HOUSE, Kind.SUIT_RUN)
    if wild and combinations.jokers_in_sets_only:
        return f'a joker may not be part of a {move.kind}, because wild_jokers is "sets"'
    return "consecutive ranks end at the ace, because twos_in_runs is false"


def _text(cards: CardSet) -> str:
    return cards_text(bits.cards_in(cards))
