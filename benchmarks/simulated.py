"""Simulates duplicate play between bots of known strength, for the rating benchmarks.

A side performs at its strength plus Gumbel noise, which is the Bradley–Terry model. Part of that
noise is the luck of the cards, and is the same for whoever holds them.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import log_ndtr

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]


def name_of(bot: int) -> str:
    return f"bot{bot:03}"


def rotations(table: Sequence[int]) -> list[list[int]]:
    return [[*table[shift:], *table[:shift]] for shift in range(len(table))]


def performances(
    rng: np.random.Generator, strengths: Floats, luck: float, suited: Floats | None = None
) -> Floats:
    """How each side does, given its strength by deal, rotation and side.

    `luck` is the part of the noise that a side's cards fix in all rotations. `suited` is standard
    normal noise to use for the rest, in place of noise that is new in each game.
    """
    deals, _, sides = strengths.shape
    cards = rng.standard_normal((deals, 1, sides))
    rest = rng.standard_normal(strengths.shape) if suited is None else suited
    normal = np.sqrt(luck) * cards + np.sqrt(1 - luck) * rest
    return np.asarray(strengths - np.log(-log_ndtr(normal)))


def table_games(
    rng: np.random.Generator,
    strength: Floats,
    seated: Ints,
    *,
    sides: int,
    luck: float,
    suit: float = 0,
) -> pd.DataFrame:
    """Seat rows for the bots `seated` by deal, rotation and seat. Seat s is on side s % `sides`.

    `suit` is the part of the remaining noise that stays with a bot throughout a deal, as when a
    deal suits its style.
    """
    deals, games, _ = seated.shape
    by_side = seated.reshape(deals, games, -1, sides)
    suited = None
    if suit:
        style = rng.standard_normal((deals, len(strength)))
        held = style[np.arange(deals)[:, None, None, None], by_side].sum(axis=2)
        fresh = rng.standard_normal(held.shape)
        suited = np.sqrt(suit / by_side.shape[2]) * held + np.sqrt(1 - suit) * fresh
    score = performances(rng, strength[by_side].mean(axis=2), luck, suited)
    place = (-score).argsort(axis=2).argsort(axis=2) + 1
    deal, rotation, seat = np.indices(seated.shape).reshape(3, -1)
    side = seat % sides
    at = (deal, rotation, side)
    return seat_rows(deal * games + rotation, deal, side, seated.ravel(), score[at], place[at])


def solitaire_games(rng: np.random.Generator, strength: Floats, deals: int) -> pd.DataFrame:
    """Every bot plays every deal, and a deal is equally hard for all."""
    hardness = 2 * rng.standard_normal((deals, 1))
    score = strength + rng.gumbel(size=(deals, len(strength))) - hardness
    deal, bot = np.indices(score.shape).reshape(2, -1)
    zeros = np.zeros_like(deal)
    return seat_rows(np.arange(len(deal)), deal, zeros, bot, score.ravel(), zeros + 1)


def seat_rows(
    game: Ints, deal: Ints, side: Ints, bot: Ints, score: Floats, place: Ints
) -> pd.DataFrame:
    names = pd.Index([name_of(number) for number in range(bot.max() + 1)])
    return pd.DataFrame(
        {
            "game": game,
            "deal": deal,
            "side": side,
            "bot": pd.Categorical.from_codes(bot.tolist(), names),
            "score": score,
            "place": place,
            "forfeit": False,
            "withdrawn": False,
        }
    )
