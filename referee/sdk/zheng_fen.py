"""What a Zheng Fen bot may use beyond `referee.sdk`."""

from collections.abc import Iterable

from referee.games.base import Rules
from referee.games.cards import Card, parse_cards
from referee.games.zheng_fen import Kind, Move, Rank, View, ZhengFen, bits

__all__ = ["Kind", "Move", "Rank", "View", "combinations", "strength"]


def strength(card: Card) -> Rank:
    """Return a card's rank: 3 to 14 from three to ace, 15 for a two, and 16 and 17 for jokers."""
    return Rank.of(card)


def combinations(
    cards: Iterable[Card] | str, rules: Rules[Move, View], to_beat: Move | None = None
) -> tuple[Move, ...]:
    """Return every combination in `cards`, or those that beat `to_beat`, ordered as legal moves.

    `cards` may be text such as "3C 3D 4H", and `rules` is `turn.rules`. Raises ValueError if the
    cards hold too many runs to list, or if `to_beat` is a pass.
    """
    if not isinstance(rules, ZhengFen):
        raise TypeError(f"the second argument is turn.rules, not {rules!r}")
    held = bits.card_set(set(parse_cards(cards) if isinstance(cards, str) else cards))
    if to_beat is None:
        return rules.combinations.leads(held)
    if to_beat.kind is Kind.PASS:
        raise ValueError("a pass is no play to beat")
    return rules.combinations.answers(held, to_beat)[:-1]
