"""Decides which games count, and for whom. Every figure of a bot rests on this."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    import pandas as pd

    from referee.ratings.arrays import Flags, Ints


def counted_seats(seats: pd.DataFrame) -> Flags:
    """Return whether each row counts for its bot. It reads game, side, forfeit and withdrawn."""
    game, side = (seats[name].factorize()[0] for name in ("game", "side"))
    return counted(game, side, seats["forfeit"].to_numpy(bool), seats["withdrawn"].to_numpy(bool))


def counted(game: Ints, side: Ints, forfeit: Flags, withdrawn: Flags) -> Flags:
    """Return whether each seat counts for its bot. Games and sides are numbered from 0.

    A side with a withdrawn bot does not count, and nor does a walkover: a side that is left
    without an opponent. A side's forfeit counts for the bot that failed, and not for its partner.
    """
    _, first_seat, side = np.unique(
        game * (side.max(initial=0) + 1) + side, return_index=True, return_inverse=True
    )
    dropped, forfeited = (np.bincount(side, flags) > 0 for flags in (withdrawn, forfeit))
    sides, remaining = np.bincount(game[first_seat]), np.bincount(game[first_seat], ~dropped)
    contested = (remaining > 1) | (sides == 1)
    return np.asarray(contested[game] & ~dropped[side] & (forfeit | ~forfeited[side]))
