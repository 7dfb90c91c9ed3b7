"""Reads one cell as a name, a number, a result or yes or no, however it was typed."""

from __future__ import annotations

import math
import re
import unicodedata

from referee.ratings.files.headings import key_of
from referee.spreadsheet import unguard

# Spreadsheets save TRUE and FALSE in the language of their menus.
YES = {"true", "yes", "y", "t", "x", "1", "1.0", "wahr", "vrai", "verdadero", "vero", "waar"}
NO = {"false", "no", "n", "f", "", "0", "0.0", "falsch", "faux", "falso", "onwaar"}
MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "none", "-"}
DRAWS = {"draw", "drawn", "tie", "tied", "tiebothbad", "bothbad", "both", "equal", "d", "t", "x"}
_SHARES = {
    **dict.fromkeys(("w", "win", "wins", "won", "victory"), 1.0),
    **dict.fromkeys(("l", "loss", "lose", "loses", "lost", "defeat"), 0.0),
}
_SIGNS = str.maketrans({"−": "-", "–": "-", "\u2019": "'"})
_POINTS = r"(\d{1,9}(?:\.\d+)?)"
_SCORE = re.compile(rf"'?{_POINTS}\s*[-–—−:]\s*{_POINTS}(?:\s*\([^\d)]*\))?")


def word(cell: str) -> str:
    return cell.strip().casefold()


def name(cell: str) -> str:
    """Return the name in a cell, be it `NA` or `007`. Only a guarded one keeps its outer blanks."""
    return cell.strip() if unguard(cell) == cell else unguard(cell)


def plain_form(text: str) -> str:
    """Return the text with ordinary spaces, and with accents joined to their letters."""
    return re.sub("[\xa0\u2007\u202f]", " ", unicodedata.normalize("NFC", text))


def share_won(cell: str) -> float:
    """Return 1, ½ or 0 for a result as its own side tells it, such as "win" or "0.5", else NaN."""
    share = number(cell.replace(",", "."), ".")
    if share is not None and share in (0, 0.5, 1):
        return share
    return _SHARES.get(word(cell), 0.5 if key_of(cell) in DRAWS else math.nan)


def score(cell: str) -> tuple[float, float]:
    """Return both sides' points in a score such as 2-1, or NaN twice for any other text."""
    found = _SCORE.fullmatch(re.sub(r"(\d*)(?:½|\b1/2\b)", r"0\1.5", cell.strip()))
    return (float(found[1]), float(found[2])) if found else (math.nan, math.nan)


def number(cell: str, mark: str) -> float | None:
    """Return the number with this decimal mark, NaN if it is missing, or None for other text."""
    text = unicodedata.normalize("NFKC", re.sub(r"½|(?:^| )1/2$", f"{mark}5", cell.strip()))
    text = text.translate(_SIGNS).removeprefix("'").casefold()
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
