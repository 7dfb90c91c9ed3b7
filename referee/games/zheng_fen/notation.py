"""Reading the moves and cards that people and bots write."""

from __future__ import annotations

from referee.games.base import IllegalMove
from referee.games.cards import parse_cards
from referee.games.options import suggest
from referee.games.zheng_fen import bits
from referee.games.zheng_fen.bits import CardSet
from referee.games.zheng_fen.moves import PASS, RANK_BY_TEXT, SPECIALS, Kind, Move, make_move

LARGEST_HAND = 18

_KIND_BY_TEXT = {str(kind): kind for kind in Kind}


def is_bare_cards(text: str) -> bool:
    """Return whether the text begins with a card. No kind's name is that short, or a number."""
    first = text.replace(",", " ").split(maxsplit=1)[:1]
    return bool(first) and sum(letter.isalpha() for letter in first[0]) <= 2


def read_cards(text: str) -> CardSet:
    try:
        cards = parse_cards(text)
    except ValueError as error:
        raise IllegalMove(str(error)) from None
    if len(cards) > LARGEST_HAND:
        raise IllegalMove(f"no hand holds {len(cards)} cards")
    for card in cards:
        if cards.count(card) > 1:
            raise IllegalMove(f"there is only one {card}, so it cannot be played twice")
    return bits.card_set(cards)


def read_move(text: str) -> Move:
    """Return the move that the text claims, whether or not its cards make that combination."""
    if not text.strip() or is_bare_cards(text):
        raise IllegalMove(
            f'"{text}" is not a move; a move is "pass", or a kind, a rank and cards: "pair/7 7H BJ"'
        )
    title, *rest = text.split(maxsplit=1)
    name, slash, rank = title.partition("/")
    kind = _KIND_BY_TEXT.get(name.lower())
    if kind is None:
        if not slash and not rest:
            raise IllegalMove(f'"{name}" is not a move. Give cards, such as "7H 7S", or "pass"')
        raise IllegalMove(f'"{name}" is not a kind of move. {suggest(name, _KIND_BY_TEXT)}')
    if kind is Kind.PASS:
        if slash or rest:
            raise IllegalMove('a pass has no rank and no cards: write just "pass"')
        return PASS
    cards = read_cards("".join(rest))
    if not cards:
        raise IllegalMove(f'"{title}" must be followed by its cards')
    if kind in SPECIALS:
        if slash:
            raise IllegalMove(f'a special has no rank: write "{kind}" and then its cards')
        return make_move(kind, 0, cards)
    rank = rank.upper().replace("10", "T")
    if rank not in RANK_BY_TEXT:
        raise IllegalMove(f'a {kind} needs a rank, as in "{kind}/9": {" ".join(RANK_BY_TEXT)}')
    return make_move(kind, RANK_BY_TEXT[rank], cards)
