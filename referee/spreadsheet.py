"""Keeps untrusted text in a CSV file from acting on a spreadsheet or a terminal."""

import csv
import io
import json
import re
from collections.abc import Iterable

# Spreadsheets in East Asian locales obey the full-width signs too. Blanks at either end are guarded
# as well, so that a reader can tell them from padding. Matching any apostrophes in front makes
# text that only looks guarded come back unchanged.
_NEEDS_GUARD = re.compile(r"'*[\s=+\-@\uff1d\uff0b\uff0d\uff20]|.*\s\Z", re.DOTALL)
_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]")


def guard(cell: str) -> str:
    """Return a cell of text with an apostrophe in front if it could pass for a formula."""
    return f"'{cell}" if _NEEDS_GUARD.match(cell) else cell


def unguard(cell: str) -> str:
    """Return a cell without the apostrophe that `guard` put in front of it."""
    return cell[1:] if cell.startswith("'") and _NEEDS_GUARD.match(cell) else cell


def inert(cell: str) -> str:
    r"""Return `cell` with control characters spelled out, as `\x1b`. Tabs and newlines stay."""
    return _CONTROL.sub(lambda found: f"\\x{ord(found[0]):02x}", cell)


def for_excel(text: str) -> bytes:
    """Return a CSV file in UTF-8, with a byte-order mark for Excel unless it is all ASCII."""
    return text.encode("ascii" if text.isascii() else "utf-8-sig")


def csv_line(values: Iterable[object]) -> str:
    """Return one row of a CSV file, with its text guarded and None left empty."""
    cells = [
        guard(inert(v)) if isinstance(v, str) else "" if v is None else json.dumps(v)
        for v in values
    ]
    # Only with both in its line ending does the writer quote both carriage returns and newlines.
    line = io.StringIO()
    csv.writer(line, lineterminator="\r\n").writerow(cells)
    return line.getvalue().removesuffix("\r\n") + "\n"
