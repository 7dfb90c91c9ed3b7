import html
import json

import pytest
from markdown_it import MarkdownIt

from referee.report.text import inert_json, markdown_cell, printable


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("\x1b[2Jred", r"\x1b[2Jred"),
        ("\x9b31m", r"\x9b31m"),
        ("a\rb\nc\x07", r"a\rb\nc\x07"),
        ("\u202eevil", r"\u202eevil"),
        ("bad\udcff", r"bad\udcff"),
        ("Zoë 争分 👩\u200d🔬", "Zoë 争分 👩\u200d🔬"),
    ],
)
def test_what_a_terminal_would_obey_is_spelled_out(text, shown):
    assert printable(text) == shown


def test_traceback_keeps_its_lines_but_not_its_escapes():
    assert printable("a\r\n\tb\x1b\rc", keep_newlines=True) == "a\n        b\\x1b\\rc"


@pytest.mark.parametrize(
    "name",
    ["a|b", "a\\|b", "**x**", "_x_", "`x`", "![x](y)", "<img src=x>", "&amp;", "~~x~~", "a_b_c"],
)
def test_markdown_shows_a_name_as_it_is(name):
    table = f"| Bot |\n| --- |\n| {markdown_cell(name)} |\n"
    page = MarkdownIt().enable(["table", "strikethrough"]).render(table)
    assert f"<td>{html.escape(name)}</td>" in page


def test_json_keeps_its_meaning_without_control_characters():
    names = ["\x9b31m\u202e", "Zoë"]
    document = inert_json(json.dumps(names, ensure_ascii=False, indent=1))
    assert json.loads(document) == names
    assert printable(document, keep_newlines=True) == document
