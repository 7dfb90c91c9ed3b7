"""Lays columns of text out for a terminal or as Markdown, never cutting a cell."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from referee.report.text import markdown_cell, printable

GAP = 2


@dataclass(frozen=True)
class Column:
    heading: str
    cells: Sequence[str]
    left: bool = False

    @property
    def width(self) -> int:
        return max(cell_len(printable(text)) for text in (self.heading, *self.cells))


def width_of(columns: Sequence[Column]) -> int:
    return sum(column.width + GAP for column in columns) - GAP


def aligned(rows: Sequence[Sequence[str]], widest: int = sys.maxsize) -> list[str]:
    """Return rows as lines of left-aligned cells. A cell beyond `widest` shifts only its line."""
    widths = [min(max(map(cell_len, column)), widest) for column in zip(*rows, strict=True)]
    return [_joined(map(padded, row, widths)) for row in rows]


def padded(text: str, width: int, left: bool = True) -> str:
    """Return the text with as many blanks as make it `width` cells of a terminal wide."""
    padding = " " * (width - cell_len(text))
    return text + padding if left else padding + text


def print_grid(console: Console, number: Column, name: Column, *sections: Sequence[Column]) -> None:
    """Print one table if it fits. If not, print several that each begin with the names."""
    figures = [column for section in sections for column in section]
    if width_of([number, name, *figures]) <= console.width:
        sections = (figures,)
    # A name that would crowd the figures out gets a line of its own.
    room = max(console.width - width_of([number, *sections[0]]) - GAP, console.width // 4)
    lengths = (cell_len(printable(text)) for text in name.cells)
    name_width = max([len(name.heading), *(length for length in lengths if length <= room)])

    free = console.width - number.width - GAP - name_width - GAP
    parts = [part for section in sections for part in _parts(section, free)]
    for index, part in enumerate(parts):
        if index:
            console.print()
        columns = [number, name, *part]
        widths = [number.width, name_width, *(column.width for column in part)]
        lefts = [column.left for column in columns]
        rows = zip(*([column.heading, *column.cells] for column in columns), strict=True)
        for row, texts in enumerate(rows):
            cells = list(map(padded, map(printable, texts), widths, lefts))
            if cell_len(cells[1]) > name_width:
                print_line(console, _joined(cells[:2]))
                cells[:2] = " " * number.width, " " * name_width
            print_line(console, _joined(cells), style="" if row else "bold")
            if not row:
                print_line(console, _joined("─" * width for width in widths), style="dim")


def print_line(console: Console, line: str, style: str = "") -> None:
    encodable = printable(line).encode(console.encoding, "replace").decode(console.encoding)
    console.print(Text(encodable.rstrip(), style=style), soft_wrap=True)


def markdown_grid(columns: Sequence[Column]) -> str:
    rows = [
        [markdown_cell(column.heading) for column in columns],
        [":--" if column.left else "--:" for column in columns],
        *zip(*(map(markdown_cell, column.cells) for column in columns), strict=True),
    ]
    return "".join(f"| {' | '.join(row)} |\n" for row in rows)


def _parts(columns: Sequence[Column], width: int) -> Iterator[list[Column]]:
    part: list[Column] = []
    for column in columns:
        if part and width_of([*part, column]) > width:
            yield part
            part = []
        part.append(column)
    if part:
        yield part


def _joined(cells: Iterable[str]) -> str:
    return (" " * GAP).join(cells).rstrip()
