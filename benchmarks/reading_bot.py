"""The bot that tournaments are timed with. It thinks as little as `random`, but reads its view."""

from typing import Any

from referee import sdk


def choose(turn: sdk.Turn[Any, Any]) -> object:
    assert turn.view.seat == turn.seat
    resigning = turn.rules.name == "yukon-solitaire"
    return turn.rng.choice(turn.legal[:-1] if resigning else turn.legal)


if __name__ == "__main__":
    sdk.run(choose)
