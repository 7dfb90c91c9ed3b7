"""Names the kinds of file that `rate` does not read, and says how to recast them."""

from __future__ import annotations

import re

import filetype

from referee.ratings.files.headings import key_of

_BINARY_FORMATS = {
    b"PK\x03\x04": "a workbook or a zip file",
    b"\xd0\xcf\x11\xe0": "an Excel workbook",
    b"\x1f\x8b": "compressed",
    b"PAR1": "a Parquet file",
    b"SQLite format": "a database",
}
_ORDINALS = ({"1st", "2nd"}, {"first", "second", "third"}, {"place1", "place2"})


def binary_format(data: bytes) -> str:
    for start, kind in _BINARY_FORMATS.items():
        if data.startswith(start):
            return f"is {kind}. Save the results as CSV."
    return ""


def other_shape(data: bytes, rows: list[list[str]]) -> str:
    """What a file without a usable header is, if its first rows show that."""
    first = rows[0][0]
    if first.startswith(("{", "[")):
        return "looks like JSON. Save the results as CSV, one row per match."
    for at, row in enumerate(rows):
        if len(row) > 2 and set(row[1:]) == {below[0] for below in rows[at + 1 : at + len(row)]}:
            return (
                "is a cross table, whose cells could be wins, losses or points. Write one row per "
                "pair instead, under player_a, player_b, wins_a and wins_b."
            )
        if any(ordinals <= set(map(key_of, row)) for ordinals in _ORDINALS):
            return (
                "has a finishing order in each row. Write one row per player and game instead, "
                "under game, bot and place."
            )
    # Only now, because some signatures are so short that a heading can begin with one.
    if re.search(r"[\x00-\x08]", "".join(cell for row in rows for cell in row)):
        kind = filetype.guess_extension(data)
        return f"is not text{f', but a .{kind} file' if kind else ''}. Save the results as CSV."
    return ""
