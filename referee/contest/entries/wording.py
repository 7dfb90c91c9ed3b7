"""Fitting names and strangers' words into one line of a table."""

from __future__ import annotations

from collections.abc import Sequence


def some_of(names: Sequence[str], most: int = 4) -> str:
    """Return a list of the first few names, each in quotation marks since it may hold a comma."""
    shown = [f'"{name[:100]}"' for name in names[:most]]
    if len(names) > most:
        shown.append(f"{len(names) - most:,} more")
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def storable(text: str) -> str:
    """Return the text with "?" for what cannot be encoded, such as stray bytes in a file's name."""
    return text.encode(errors="replace").decode()


def one_line(text: str) -> str:
    return storable("; ".join(filter(None, map(str.strip, text.splitlines()))))


def joined(remarks: Sequence[str]) -> str:
    remarks = [remark for remark in remarks if remark]
    return "; ".join([*(remark.removesuffix(".") for remark in remarks[:-1]), *remarks[-1:]])
