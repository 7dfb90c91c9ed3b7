"""A class whose submissions are as messy as real ones, and the platforms' downloads of them."""

import io
import json
import re
import tarfile
import zipfile
from typing import NamedTuple

from referee.games.registry import find_game, starter_of

PDF = b"%PDF-1.7\n"


class Sent(NamedTuple):
    name: str
    id: int
    files: dict[str, str | bytes]
    """By path. Without any, the entrant only typed some text into the platform."""
    says: str = ""
    """A part of the remarks, or of the reason for refusal."""
    plays: bool = True
    late: bool = False


def strategy(number):
    return f"def choose(turn):\n    return turn.legal[{number} % len(turn.legal)]\n"


def bot(number):
    """A working bot for any game. Each number gives other code."""
    return f"from referee import sdk\n\n{strategy(number)}\nsdk.run(choose)\n"


def zipped(files):
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        for name, data in files.items():
            # Without a time, the same files always give the same zip.
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    return stream.getvalue()


def tarred(files, compression="gz"):
    with tarfile.open(fileobj=(stream := io.BytesIO()), mode=f"w:{compression}") as archive:
        for name, data in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(_bytes(data))
            archive.addfile(entry, io.BytesIO(_bytes(data)))
    return stream.getvalue()


def notebook(*code):
    cells = [{"cell_type": "markdown", "source": ["# Our bot"]}]
    cells += [{"cell_type": "code", "source": cell.splitlines(keepends=True)} for cell in code]
    return json.dumps({"nbformat": 4, "cells": cells})


def _bytes(data):
    return data.encode() if isinstance(data, str) else data


def _class():
    main = "from referee import sdk\nfrom helpers import choose\n\nsdk.run(choose)\n"
    starter = starter_of(find_game("yukon").create(None, {}))
    from_a_mac = {"mine/bot.py": bot(3), "__MACOSX/mine/._bot.py": b"\0\5\x16\7"}
    playing = [
        ({"bot.py": bot(1)}, ""),
        ({"my player.py": bot(2)}, ""),
        ({"mine.zip": zipped(from_a_mac)}, ""),
        ({"outer.zip": zipped({"inner.zip": zipped({"bot.py": bot(4)})})}, ""),
        ({"bot.tar.gz": tarred({"./work/bot.py": bot(5)})}, ""),
        ({"Untitled.ipynb": notebook("!pip install referee", bot(6))}, 'took "Untitled.ipynb"'),
        ({"main.py": main, "helpers.py": strategy(7)}, 'took "main.py"'),
        ({"all.zip": zipped({"code/bot.py": bot(8), "report.pdf": PDF})}, "all.zip/code/bot.py"),
        ({"bot.py.txt": bot(9).replace("\n", "\r\n").encode("utf-16")}, 'took "bot.py.txt"'),
        ({"Bot.PY": bot(10)}, 'took "Bot.PY"'),
        ({"bot.py": bot(11), "bot_FINAL_v2.py": bot(111)}, 'took "bot.py", not "bot_FINAL_v2.py"'),
        ({"bot.py": starter}, "the starter, unchanged"),
        ({"bot.py": bot(13), "report.pdf": PDF}, "identical to"),
        ({"copy.py": bot(13).replace("\n", "\r\n")}, "identical to"),
        ({"bot.zip": zipped({"bot.py": bot(15)}), "report.pdf": PDF}, 'took "bot.zip/bot.py"'),
        ({"bot_v9.py": bot(116), "bot_v10.py": bot(16)}, 'took "bot_v10.py", not "bot_v9.py"'),
        ({"bot.py": strategy(17), "main.py": main.replace("helpers", "bot")}, 'took "main.py"'),
        ({"bot.toml": 'command = "python play.py"\n', "play.py": bot(18)}, ""),
    ]
    refused = [
        (
            {"bot.py": bot(19).replace("(turn):", "(turn)")},
            "SyntaxError: expected ':' (bot.py, line 3)",
        ),
        ({"bot.py": "import card_magic\n" + bot(20)}, 'imports "card_magic" (bot.py, line 1)'),
        ({"bot.py": "from referee import sdk\n" + strategy(21)}, "without calling sdk.run"),
        ({"bot.py": "input('Your name? ')\n" + bot(22)}, "calls input() (bot.py, line 1)"),
        ({"bot.py": bot(23).replace("23 % len(turn.legal)", "99")}, "IndexError"),
        ({"report.pdf": PDF}, 'it has no bot, only "report.pdf"'),
        ({"bot.zip": zipped({"bot.py": bot(25)})[:40]}, "bot.zip: it cannot be read as a zip"),
        ({"bot.rar": b"Rar!\x1a\7\0"}, "Pack it as a .zip"),
        ({}, "it has no bot, only"),
    ]
    rows = [(*row, True) for row in playing] + [(*row, False) for row in refused]
    return [
        *(Sent(f"Team {n:02}", 5000 + n, *row, late=n == 2) for n, row in enumerate(rows, 1)),
        Sent("Family, Given", 5028, {"bot.py": bot(28)}, "has the same name as another"),
        Sent("Family, Given", 5029, {"bot.py": bot(29)}, "has the same name as another"),
        Sent("Équipe 30", 5030, {"bot.py": bot(30)}),
    ]


CLASS = _class()
"""Thirty submissions, of which 21 play."""


def moodle(submissions=CLASS, folders=True):
    """A download's files by path, as are those of the other platforms."""
    files = {}
    for sent in submissions:
        start, joint = f"{sent.name}_{sent.id}_assignsubmission", "/" if folders else "_"
        files |= {f"{start}_file{joint}{name}": data for name, data in sent.files.items()}
        if sent.late or not sent.files:
            files[f"{start}_onlinetext{joint}onlinetext.html"] = "<p>Sorry!</p>"
    return files


def canvas(submissions=CLASS):
    files = {}
    for sent in submissions:
        start = re.sub(r"\W", "", sent.name.lower()) + "_LATE" * sent.late + f"_{sent.id}"
        for number, (name, data) in enumerate(sent.files.items(), 100 * sent.id):
            files[f"{start}_{number}_{name}"] = data
        if not sent.files:
            files[f"{start}_text.html"] = "<p>Sorry!</p>"
    return files


def blackboard(submissions=CLASS, time="2026-03-01-23-59-59"):
    files = {}
    for sent in submissions:
        start = f"Card_bot 1_u{sent.id}_attempt_{time}"
        files[f"{start}.txt"] = f"Name: {sent.name} (u{sent.id})\r\nAssignment: Card_bot 1\r\n"
        files |= {f"{start}_{name}": data for name, data in sent.files.items()}
    return files


def without_slow_exits(table):
    """On a busy machine any bot may be slow to exit, which its check remarks on."""
    return re.sub(r"(; | +)shutdown: was killed[^;\n]*", "", table)


def write(path, files):
    """As a zip if that is what `path` ends with, and otherwise as a folder."""
    whole = {path: zipped(files)} if path.suffix == ".zip" else {}
    for file, data in (whole or {path / name: data for name, data in files.items()}).items():
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(_bytes(data))
    return path
