"""Zheng Fen states made from given cards."""

from referee.games.cards import parse_cards
from referee.games.deal import Deal
from referee.games.zheng_fen import ZhengFen, ZhengFenState, bits

DEAL = Deal(b"zheng fen tests")


def card_set(text):
    return bits.card_set(parse_cards(text))


def table(*hands, dealer=0, **options):
    """A first hand in which the seats hold these cards. One of them must hold 3H, and leads."""
    game = ZhengFen.create(len(hands), options)
    return ZhengFenState(game, DEAL, dealer, [card_set(hand) for hand in hands])


def play(state, moves):
    """Make moves that are set apart by commas. Bare cards will do where they have one reading."""
    for typed in moves.split(","):
        (move,) = state.readings(typed)
        state.play(move)
    return state


def texts(moves):
    return [str(move) for move in moves]
