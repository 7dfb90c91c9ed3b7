"""Finds the rows that list a match a second time, from its other side."""

from __future__ import annotations

from collections import Counter

import numpy as np
from numpy.typing import NDArray

from referee.ratings.files.sheet import Sheet
from referee.ratings.files.vocabulary import OWN_AND_OPPONENT, PLACES


def second_listings(
    sheet: Sheet, a: NDArray[np.object_], b: NDArray[np.object_], share: NDArray[np.float64]
) -> NDArray[np.bool_]:
    """Mark one row of each match that has a row for each of its sides.

    Unless each match has a label, two rows may be mirror images by chance. They are then taken
    for one match only if all rows have such an image, but for those whose opponent has no rows.
    """
    header, games, none = sheet.header, sheet.columns.get("game"), np.zeros(len(a), bool)
    has_labels = games is not None and max(Counter(games).values()) <= 2
    is_meant = has_labels or header.sides == OWN_AND_OPPONENT or bool(header.chosen.get("game"))
    if header.sides in PLACES or not (is_meant or "date" in sheet.columns):
        return none
    dates = sheet.columns.get("date", [""] * len(a))
    occasions = zip(games or dates, dates, strict=True)
    again, with_rows, unmatched = none.copy(), set(a), Counter[tuple[object, ...]]()
    for row, (occasion, own, other, won) in enumerate(zip(occasions, a, b, share, strict=True)):
        if np.isnan(won) or own == other or other not in with_rows:
            continue
        if unmatched[mirror := (occasion, other, own, 1 - won)]:
            unmatched[mirror] -= 1
            again[row] = True
        else:
            unmatched[occasion, own, other, won] += 1
    if unmatched.total() and not has_labels:
        return none
    if not is_meant:
        sheet.refuse(
            again,
            "every match is there again with the sides swapped. If those are one match, add "
            f"{header.flag('game', 'date')}. If they are two, add --column date=.",
        )
    return again
