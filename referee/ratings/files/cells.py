"""Reads a sheet's columns as labels, names, numbers and yes or no, however they were typed."""

from __future__ import annotations

import math
import re
import unicodedata
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from referee.ratings.files.headings import key_of, shortened
from referee.ratings.files.sheet import Sheet
from referee.spreadsheet import unguard

LARGEST_NUMBER = 1e15

# Spreadsheets save TRUE and FALSE in the language of their menus.
_YES = {"true", "yes", "y", "t", "x", "1", "1.0", "wahr", "vrai", "verdadero", "vero", "waar"}
_NO = {"false", "no", "n", "f", "", "0", "0.0", "falsch", "faux", "falso", "onwaar"}
_NAMES = ("bot", "player_a", "player_b", "partner_a", "partner_b", "winner", "loser")
MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "none", "-"}
DRAWS = {"draw", "drawn", "tie", "tied", "tiebothbad", "bothbad", "both", "equal", "d", "t", "x"}
_SHARES = {
    **dict.fromkeys(("w", "win", "wins", "won", "victory"), 1.0),
    **dict.fromkeys(("l", "loss", "lose", "loses", "lost", "defeat"), 0.0),
}
_SPELLINGS = str.maketrans({"−": "-", "–": "-", "\u2019": "'"})


def labels(sheet: Sheet, column: str) -> NDArray[np.intp]:
    """A number for each different label, such as a game's. No cell may be empty."""

    def label(cell: str) -> str:
        text = unicodedata.normalize("NFKC", _filled(cell.strip()))
        # People type sides, but a game's label may be a code in which the case matters.
        return text.casefold().removesuffix(".") if column == "side" else text

    return pd.factorize(_convert(sheet, column, label), sort=True)[0]


def names(sheet: Sheet, column: str, may_be_empty: bool = False) -> NDArray[np.object_]:
    """Text that stays text, be it `NA` or `007`. Only a guarded cell keeps its outer blanks.

    A name that is also in the file in its plain form is given that spelling.
    """
    spelled = {cell.strip() for role in _NAMES for cell in set(sheet.columns.get(role, ()))}

    def name(cell: str) -> str:
        text = plain if (plain := plain_name(cell)) in spelled else _name(cell)
        return text if may_be_empty else _filled(text)

    return _convert(sheet, column, name)


def plain_name(cell: str) -> str:
    return plain_form(_name(cell))


def plain_form(text: str) -> str:
    """Without what cannot be seen: no-break spaces, and accents kept apart from their letters."""
    return re.sub("[\xa0\u2007\u202f]", " ", unicodedata.normalize("NFC", text))


def are_flags(cells: list[str]) -> bool:
    """Whether a column holds only 0 and 1, or yes and no. Single letters may well be names."""
    words = {cell.strip().casefold() for cell in set(cells)} - MISSING
    return words <= (_YES | _NO) - set("ytxnf")


def share_won(text: str) -> float:
    """Return 1, ½ or 0 for a result as its own side tells it, such as "win" or "0.5", else NaN."""
    word = text.strip().casefold()
    number = _number(word.replace(",", "."), ".")
    if number is not None and number in (0, 0.5, 1):
        return number
    return _SHARES.get(word, 0.5 if key_of(word) in DRAWS else math.nan)


def flags(sheet: Sheet, column: str) -> NDArray[np.bool_]:
    """Yes or no; no where the column is missing."""

    def flag(cell: str) -> bool:
        word = cell.strip().casefold()
        if word not in _YES and word not in _NO:
            raise ValueError(f'is "{shortened(cell)}". Write true or false.')
        return word in _YES

    if column not in sheet.columns:
        return np.zeros(len(sheet.rows), bool)
    return _convert(sheet, column, flag).astype(bool)


def numbers(sheet: Sheet, column: str) -> NDArray[np.float64]:
    """Numbers with a decimal point or a decimal comma; NaN where the cell or column is missing."""
    if column not in sheet.columns:
        return np.full(len(sheet.rows), np.nan)
    mark = _decimal_mark(sheet, column)

    def number(cell: str) -> float:
        value = _number(cell, mark)
        if value is None and _number(cell, "," if mark == "." else ".") is not None:
            raise ValueError(f'is "{cell}", but other rows have "{mark}" as their decimal mark.')
        if value is None:
            raise ValueError(f'is "{shortened(cell)}", which is not a number.')
        if abs(value) > LARGEST_NUMBER:
            raise ValueError(f'is "{shortened(cell)}", which is too large.')
        return value

    return _convert(sheet, column, number).astype(float)


def _convert(sheet: Sheet, column: str, read: Callable[[str], Any]) -> NDArray[np.object_]:
    """Read each different cell once. A ValueError says what is wrong with it."""
    cells = sheet.columns[column]
    values = {}
    for cell in dict.fromkeys(cells):
        try:
            values[cell] = read(cell)
        except ValueError as error:
            raise sheet.error(cells.index(cell), f"{sheet.header.name(column)} {error}") from None
    return np.array([values[cell] for cell in cells], object)


def _decimal_mark(sheet: Sheet, column: str) -> str:
    """The first cell that makes sense with only one mark settles it for the column."""
    cells = sheet.columns[column]
    doubtful = []
    for cell in dict.fromkeys(cells):
        if "." in cell or "," in cell:
            marks = [mark for mark in ".," if _number(cell, mark) is not None]
            if len(marks) == 1:
                return marks[0]
            if marks:
                doubtful.append(cell)
    for cell in doubtful:
        # A program that separates cells by commas writes decimal points.
        if sheet.delimiter == ";" or (sheet.delimiter != "," and "," in cell):
            raise sheet.error(
                cells.index(cell),
                f'{sheet.header.name(column)} "{cell}" could be a fraction or a number of '
                "thousands. Save it without a thousands separator, or with other than three "
                "decimals.",
            )
    return "."


def _number(cell: str, mark: str) -> float | None:
    text = unicodedata.normalize("NFKC", re.sub(r"½|(?:^| )1/2$", f"{mark}5", cell.strip()))
    text = text.translate(_SPELLINGS).removeprefix("'").casefold()
    if text in MISSING:
        return math.nan
    text = re.sub(r"^\((.+)\)$|^(.+)-$", r"-\1\2", text)  # as accountants write a negative
    thousands = "[,' ]" if mark == "." else "[.' ]"
    whole = rf"\d+|[1-9]\d{{0,2}}(?:{thousands}\d{{3}})+"
    pattern = rf"[+-]?(?:(?:{whole})(?:[{mark}]\d*)?|[{mark}]\d+)(?:e[+-]?\d+)?"
    if re.fullmatch(pattern, text):
        return float(re.sub(thousands, "", text).replace(mark, "."))
    ordinal = re.fullmatch(r"(\d+)(?:st|nd|rd|th)", text)
    return float(ordinal[1]) if ordinal else None


def _name(cell: str) -> str:
    return cell.strip() if unguard(cell) == cell else unguard(cell)


def _filled(text: str) -> str:
    if not text:
        raise ValueError("is empty. Fill it in, or remove the row if it is not a result.")
    return text
