"""A class's contest from the download to the grades, by commands alone."""

import base64
import re

import pytest

from referee.games.registry import find_game, starter_of
from tests.contest.grading.contests import grades_in, words_of
from tests.contest.intake import downloads
from tests.cups import referee
from tests.report.cast import everything_in

pytestmark = pytest.mark.slow

# A solitaire takes one process for each bot, where any other game takes four or more.
GAME = "yukon-solitaire"
SETTINGS = f"""
game = "{GAME}"
deals = 1
sandbox = false
rules = {{ stall_limit = 3 }}
limits = {{ move_time = 60, start_time = 120 }}
"""
# It passes the check, in a folder of its own, and fails once it is kept as a version.
FAILS_LATER = """
import os
from referee import sdk

def choose(turn):
    return turn.legal[99 * (os.path.basename(os.getcwd()) == "v1")]

sdk.run(choose)
"""


def test_download_goes_through_heats_and_a_final_to_grades(tmp_path):
    def run(command, *more, status=0):
        return referee(*command.split(), *more, status=status, cwd=tmp_path).stdout

    (tmp_path / "heats.toml").write_text(SETTINGS + 'seed = 7\nbots = [{ builtin = "random" }]')
    (tmp_path / "final.toml").write_text(SETTINGS + 'entrants_from = "heats.toml"\ntop = 2')
    sent = {each.id: each for each in downloads.CLASS}
    sent[5012] = sent[5012]._replace(files={"bot.py": starter_of(find_game(GAME).create(None, {}))})
    downloads.write(tmp_path / "download.zip", downloads.moodle(sent.values()))
    run("submit download.zip --each --to heats.toml", status=1)
    run("tournament heats.toml --workers 1")
    run("feedback results/heats --output first")
    first = grades_in(tmp_path / "first")
    assert {row["id"]: row["state"] for row in first.values()} == {
        str(each.id): "played" if each.plays else "refused" for each in sent.values()
    }
    for each in (each for each in sent.values() if not each.plays):
        assert each.says in words_of(tmp_path / "first" / first[each.name]["page"])

    again = [
        sent[5001]._replace(files={"bot.py": downloads.bot(101)}),
        sent[5019]._replace(files={"bot.py": FAILS_LATER}),
    ]
    downloads.write(tmp_path / "again.zip", downloads.moodle(again))
    run("submit again.zip --each --replace --to heats.toml")
    run("entries heats.toml --withdraw", "Team 14", "--why", "A copy of Team 13")
    run("tournament heats.toml --workers 1")
    run("feedback results/heats --output heats")
    grades = grades_in(tmp_path / "heats")
    assert grades["Team 01"]["version"] == "2"
    assert [grades[f"Team {n}"]["state"] for n in (14, 19)] == ["withdrawn", "played"]
    assert all(grades[name]["alias"] == row["alias"] for name, row in first.items() if row["alias"])
    assert "Team 13" in grades["Team 14"]["remarks"]
    assert "Team 13" not in everything_in(tmp_path / "heats" / grades["Team 14"]["page"])

    # What the entrant does with their page and their own code.
    page = (tmp_path / "heats" / grades["Team 19"]["page"]).read_text("utf-8")
    assert "IndexError" in page
    file, turn = re.findall(r'download="(.*?)" href="data:[^,]*,(.*?)"', page)[0]
    (home := tmp_path / "v1").mkdir()
    (home / file).write_bytes(base64.b64decode(turn))
    (home / "bot.py").write_text(FAILS_LATER)
    (command,) = re.findall(r"<code>referee (reproduce .*?)</code>", page)
    failed = referee(*command.replace("YOUR_BOT", "bot.py").split(), status=1, cwd=home)
    assert "IndexError" in failed.stderr

    public = everything_in(tmp_path / run("report results/heats --anonymous").strip())
    assert [name for name in grades if name in public] == []
    ranked = {name: int(row["rank"]) for name, row in grades.items() if row["rank"]}
    assert len(ranked) == 21
    assert all(grades[name]["alias"] in public for name in ranked)

    run("tournament final.toml --workers 1")
    run("feedback results/final --output final")
    final = grades_in(tmp_path / "final")
    assert final.keys() == grades.keys()
    finalists = [name for name, row in final.items() if row["state"] == "played"]
    assert sorted(ranked[name] for name in finalists) == sorted(ranked.values())[:2]
    assert {final[name]["state"] for name in ranked.keys() - finalists} == {"absent"}
