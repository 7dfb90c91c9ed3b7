"""Escapes untrusted text, such as a bot's name or output, for a terminal, Markdown or JSON."""

import re

_CONTROLS = r"\x00-\x1f\x7f-\x9f\u2028\u2029"
_DIRECTION_MARKS = r"\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069"
_INVISIBLE = r"\u200b\u2060\ufeff\ufff9-\ufffb"
_SURROGATES = r"\ud800-\udfff"  # what undecodable bytes become; printing one raises
_UNPRINTABLE = re.compile(f"[{_CONTROLS}{_DIRECTION_MARKS}{_INVISIBLE}{_SURROGATES}]")

# An underscore within a word means nothing to Markdown, and names are full of them.
_MARKDOWN = re.compile(r"[\\`*\[\]|~$@]|(?<![^\W_])_|_(?![^\W_])|:(?=\S)|(?<=www)\.", re.I)
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})


def printable(text: str, *, keep_newlines: bool = False) -> str:
    r"""Return the text with control characters spelled out, so that an escape reads `\x1b`.

    `keep_newlines` is for a log or a traceback, which keeps its lines and its indentation.
    """
    if keep_newlines:
        return "\n".join(printable(line.expandtabs()) for line in re.split(r"\r?\n", text))
    return _UNPRINTABLE.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def markdown_cell(text: str) -> str:
    """Return the text escaped as one cell of a Markdown table, with no emphasis, link or HTML."""
    return _MARKDOWN.sub(r"\\\g<0>", printable(text)).translate(_ENTITIES)


def inert_json(document: str) -> str:
    """Return the same JSON with every character escaped that a terminal would obey."""

    def escape(found: re.Match[str]) -> str:
        return "\n" if found[0] == "\n" else f"\\u{ord(found[0]):04x}"

    return _UNPRINTABLE.sub(escape, document)
