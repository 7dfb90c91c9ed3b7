"""The pages for bot authors, followed from top to bottom as a reader would follow them."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import referee
from tests.cups import PATIENCE

pytestmark = pytest.mark.slow

DOCS = Path(__file__).parents[2] / "docs"
BLOCK = re.compile(r"^```(sh|python|toml)\n(.*?)^```", re.MULTILINE | re.DOTALL)
NAMES_A_FILE = re.compile(r"# (\S+\.(?:py|toml))\n")


def follow(page, folder):
    """Save each block that names a file, run the others, and return all that they printed."""
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    printed = ""
    for language, text in BLOCK.findall((DOCS / page).read_text(encoding="utf-8")):
        if named := NAMES_A_FILE.match(text):
            with (folder / named[1]).open("a" if language == "toml" else "w") as file:
                file.write(text)
        elif language != "toml":
            command = ["sh", "-ec", text] if language == "sh" else [sys.executable, "-c", text]
            done = subprocess.run(
                command,
                cwd=folder,
                env=environment,
                capture_output=True,
                encoding="utf-8",
                timeout=PATIENCE,
            )
            assert done.returncode == 0, text + done.stdout + done.stderr
            printed += done.stdout
    return printed


def test_tutorial_leads_from_nothing_to_a_rated_bot(tmp_path):
    printed = follow("tutorial.md", tmp_path)
    assert "alice is better than random" in printed
    assert "Now: it plays" in printed
    results = referee.load_results(tmp_path / "cup/results/tournament")
    elo = results.standings.set_index("bot")["elo"]
    assert set(elo.index) == {"alice", "my-bot", "greedy", "random"}
    assert elo["alice"] > elo["random"]


def test_examples_of_the_sdk_run(tmp_path):
    assert re.search(r"[1-9]\d* moves by winners", follow("sdk.md", tmp_path))


def test_bot_written_from_the_protocol_page_alone_passes_its_check(tmp_path):
    assert "Passed." in follow("protocol.md", tmp_path)


def test_first_example_of_the_bots_page_passes_its_check(tmp_path):
    assert "Passed." in follow("bots.md", tmp_path)
