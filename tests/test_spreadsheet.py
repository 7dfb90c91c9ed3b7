import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from referee.spreadsheet import csv_line, guard, unguard


@pytest.mark.parametrize("cell", ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", "\r=1", " =1", "\uff1d1"])
def test_formula_is_put_behind_an_apostrophe(cell):
    assert guard(cell) == f"'{cell}"


@pytest.mark.parametrize("cell", ["alice", "a=b", "007", "'tis", "two words", ""])
def test_plain_text_is_left_alone(cell):
    assert guard(cell) == unguard(cell) == cell


@settings(derandomize=True, max_examples=300)
@given(st.text("'= a\n-"))
def test_unguard_undoes_guard(cell):
    assert unguard(guard(cell)) == cell


def test_a_cell_holds_nothing_that_a_terminal_would_obey():
    assert csv_line(["\x1b[2Ja\x9b\x07", "Zoë\tb"]) == "\\x1b[2Ja\\x9b\\x07,Zoë\tb\n"
