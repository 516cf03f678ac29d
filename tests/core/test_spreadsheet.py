import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.spreadsheet import from_cell, to_cell


@pytest.mark.parametrize("name", ["=1+1", "+A1", "-2+3", "@SUM(A1)", " =1", "\t=1", "'a", '"a"'])
def test_a_formula_becomes_text(name):
    assert to_cell(name).startswith("'")


@pytest.mark.parametrize("name", ["goal", "0,1", "1@3", "故障", "a\\x41", "it's"])
def test_an_ordinary_name_is_left_alone(name):
    assert to_cell(name) == name == from_cell(name)


def test_an_apostrophe_that_we_did_not_add_stays():
    assert from_cell("'tis") == "'tis"


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text("=+-@'\"\\x015cab \t\n\r\x1b\x9b"))
def test_every_name_comes_back_and_no_cell_holds_a_control_character(name):
    assert from_cell(to_cell(name)) == name
    assert to_cell(name).isprintable()
