"""Keeps a spreadsheet from running a stranger's text in a CSV file as a formula."""

import re

# A spreadsheet skips leading blanks, and in East Asian locales obeys the full-width signs too.
# Apostrophes before a formula are matched so that text which only looks guarded also round-trips.
_FORMULA = re.compile(r"'*(?:[\t\r\n]|\s*[=+\-@\uff1d\uff0b\uff0d\uff20])")


def guard(cell: str) -> str:
    """`cell`, behind an apostrophe if it could pass for a formula. For text, not for numbers."""
    return f"'{cell}" if _FORMULA.match(cell) else cell


def unguard(cell: str) -> str:
    """The text that `guard` was given."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell
