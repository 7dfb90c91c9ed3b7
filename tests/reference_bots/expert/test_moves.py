"""The expert is a yardstick, so its moves never change."""

import hashlib

import pytest

from referee import sdk


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "players", "rules", "digest"),
    [
        ("zheng-fen", 3, {"hands": 2}, "50b729fceab8cd36"),
        ("zheng-fen", 5, {"hands": 1}, "64b8b633c91aa7e6"),
        ("yukon", 3, {"hands": 1}, "cbd2070fae690d6a"),
        ("yukon", 4, {"hands": 1}, "08dd9b9eb105e4f2"),
        ("yukon-solitaire", 1, {}, "b63e451dc3479abe"),
    ],
)
def test_it_plays_the_moves_that_it_was_released_with(game, players, rules, digest):
    moves = []

    def choose(turn):
        moves.append(str(sdk.player("expert")(turn)))
        return moves[-1]

    sdk.play_game(game, [choose] * players, rules=rules, seed=7)
    assert hashlib.sha256("\n".join(moves).encode()).hexdigest()[:16] == digest
