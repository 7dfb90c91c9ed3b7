"""Locates the bots, docs, examples and .proto files that ship with the package."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
# A wheel carries them inside the package; in a checkout they stand beside it.
_ROOT = PACKAGE / "bundled" if (PACKAGE / "bundled").is_dir() else PACKAGE.parent

BOTS = _ROOT / "bots"
DOCS = _ROOT / "docs"
PROTOS = _ROOT / "protos"
TOURNAMENTS = _ROOT / "tournaments"

BUILTIN_BOTS = ("random", "greedy", "search", "expert")
"""The names of the built-in bots, from the weakest to the strongest."""
