"""Plays any legal move, each as likely as the next."""

from typing import Any

from referee import sdk


def choose(turn: sdk.Turn[Any, Any]) -> object:
    legal = turn.legal
    if turn.rules.name == "yukon-solitaire":
        legal = legal[:-1]  # The last move is `resign`, which would end most games at once.
    return turn.rng.choice(legal)


if __name__ == "__main__":
    sdk.run(choose)
