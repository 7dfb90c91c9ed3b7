"""A plain table with one line for each row, however long its last cell."""

from __future__ import annotations

from collections.abc import Sequence

from referee.report.text import printable

_WIDEST_COLUMN = 30


def print_columns(rows: Sequence[Sequence[object]]) -> None:
    from rich.cells import cell_len

    texts = [[printable(str(cell)) for cell in row] for row in rows]
    widths = [min(max(map(cell_len, cells)), _WIDEST_COLUMN) for cells in zip(*texts, strict=True)]
    for row in texts:
        padded = (cell + " " * (w - cell_len(cell)) for cell, w in zip(row, widths, strict=True))
        print("  ".join(padded).rstrip())
