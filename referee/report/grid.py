"""Lays columns of text out for a terminal or as Markdown, never cutting a cell."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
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
        rows = zip(*([column.heading, *column.cells] for column in columns), strict=True)
        for row, cells in enumerate(rows):
            for line in _lines(cells, columns, widths):
                print_line(console, line, style="" if row else "bold")
            if not row:
                print_line(console, (" " * GAP).join("─" * width for width in widths), style="dim")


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


def _lines(cells: Sequence[str], columns: Sequence[Column], widths: Sequence[int]) -> Iterator[str]:
    padded: list[str] = []
    for text, column, width in zip(map(printable, cells), columns, widths, strict=True):
        padding = " " * (width - cell_len(text))
        padded.append(text + padding if column.left else padding + text)
        if cell_len(text) > width:
            yield (" " * GAP).join(padded)
            padded = [" " * earlier for earlier in widths[: len(padded)]]
    yield (" " * GAP).join(padded)
