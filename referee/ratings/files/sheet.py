"""The columns of a file by their roles, read as labels, names, numbers and yes or no."""

from __future__ import annotations

import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from referee.errors import InputError
from referee.ratings.files import cells
from referee.ratings.files.headings import Header, shortened

LARGEST_NUMBER = 1e15

_NAMES = ("bot", "player_a", "player_b", "partner_a", "partner_b", "winner", "loser")
_EMPTY = "is empty. Fill it in, or remove the row if it is not a result."


@dataclass
class Sheet:
    file: str
    header: Header
    delimiter: str
    columns: dict[str, list[str]]
    """The cells of each role that the file has. Any other role reads as a column of blanks."""
    rows: list[int]
    """Each row's number in the file, from 1."""
    warnings: list[str]

    def error(self, index: int, cause: str) -> InputError:
        return InputError(f"{self.file}: row {self.rows[index]}: {cause}")

    def refuse(self, wrong: ArrayLike, cause: str, role: str = "") -> None:
        """Raise for the first row that is wrong. With `role`, {} in `cause` is its cell there."""
        if np.any(wrong):
            at = int(np.argmax(wrong))
            if role:
                cell = shortened(self.columns[role][at])
                cause = f"{self.header.name(role)} {cause.format(cell)}"
            raise self.error(at, cause)

    def warn(self, rows: ArrayLike, cause: str) -> None:
        """Warn once for all the rows that are marked, if any is."""
        if (marked := np.flatnonzero(rows)).size:
            more = f", like {len(marked) - 1:,} more," if len(marked) > 1 else ""
            self.warnings.append(f"{self.file}: row {self.rows[marked[0]]}{more} {cause}")

    def read(self, role: str, parse: Callable[[str], Any], dtype: type = object) -> NDArray[Any]:
        """Return a column with `parse` applied, which is called once for each different cell."""
        column = self.columns.get(role) or [""] * len(self.rows)
        values = {cell: parse(cell) for cell in set(column)}
        return np.array([values[cell] for cell in column], dtype)

    def labels(self, role: str, otherwise: ArrayLike | None = None) -> NDArray[np.intp]:
        """Return a number for each different label, or `otherwise` if the column is all blank."""

        def label(cell: str) -> str:
            text = unicodedata.normalize("NFKC", cell.strip())
            # People type sides, but a game's label may be a code in which the case matters.
            return text.casefold().removesuffix(".") if role == "side" else text

        blank = self.read(role, str.strip) == ""
        if otherwise is not None and blank.all():
            return np.full(len(blank), otherwise)
        self.refuse(blank, _EMPTY, role)
        return pd.factorize(self.read(role, label), sort=True)[0]

    def names(self, role: str) -> NDArray[np.object_]:
        """Return the names, each in its plain form if the file also has it in that form."""
        spelled = {cell.strip() for each in _NAMES for cell in set(self.columns.get(each, ()))}

        def name(cell: str) -> str:
            plain = cells.plain_form(cells.name(cell))
            return plain if plain in spelled else cells.name(cell)

        names = self.read(role, name)
        if not role.startswith("partner"):
            self.refuse(names == "", _EMPTY, role)
        return names

    def flags(self, role: str) -> NDArray[np.bool_]:
        yes = self.read(role, lambda cell: cells.word(cell) in cells.YES, bool)
        no = self.read(role, lambda cell: cells.word(cell) in cells.NO, bool)
        self.refuse(~yes & ~no, 'is "{}". Write true or false.', role)
        return yes

    def numbers(self, role: str) -> NDArray[np.float64]:
        """Return the numbers, with NaN for missing ones. A column has one decimal mark."""
        point = self.read(role, lambda cell: cells.number(cell, "."))
        comma = self.read(role, lambda cell: cells.number(cell, ","))
        no_point, no_comma = (np.equal(each, np.array(None)) for each in (point, comma))
        self.refuse(no_point & no_comma, 'is "{}", which is not a number.', role)
        # The first cell that makes sense with only one mark settles it.
        settling = np.flatnonzero(no_point | no_comma)[:1]
        mark, values, wrong = (
            (",", comma, no_comma) if no_point[settling].any() else (".", point, no_point)
        )
        self.refuse(wrong, f'is "{{}}", but other rows have "{mark}" as their decimal mark.', role)
        if not settling.size:
            # A program that separates cells by commas or tabs writes decimal points.
            doubtful = {",": "", ";": ".,"}.get(self.delimiter, ",")
            self.refuse(
                self.read(role, lambda cell: any(each in cell for each in doubtful), bool),
                '"{}" could be a fraction or a number of thousands. Save it without a thousands '
                "separator, or with other than three decimals.",
                role,
            )
        numbers = values.astype(float)
        self.refuse(abs(numbers) > LARGEST_NUMBER, 'is "{}", which is too large.', role)
        return numbers
