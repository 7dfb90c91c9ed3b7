"""The expert is a program of its own, whose modules import each other by their bare names."""

import importlib
import sys

import pytest

from referee import bundle


@pytest.fixture
def folder():
    return bundle.BOTS / "expert"


@pytest.fixture
def its(folder, monkeypatch):
    """Imports one of its modules for the length of a test."""
    monkeypatch.syspath_prepend(folder)
    yield importlib.import_module
    own = {path.stem for path in folder.iterdir()}
    for name in [name for name in sys.modules if name.partition(".")[0] in own]:
        del sys.modules[name]
