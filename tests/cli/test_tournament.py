"""The command as a user meets it, from the file to the exports."""

import csv
import io
import json
import os
import pty
import re
import subprocess
import sys

import pandas as pd
import pytest

import referee as package
from referee.spreadsheet import inert
from tests.cups import REFEREE, Cup, bot, builtin, referee

HOSTILE = "=1+1 [red]\x1b[2J<b>"
PAIR = [builtin("greedy"), builtin("random")]


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    bots = [*PAIR, bot("misbehaving", "raise_error", 0.01, name=HOSTILE)]
    folder = tmp_path_factory.mktemp("un dossier accentué")
    (folder / "random.py").write_text("raise SystemExit('the wrong random')")
    cup = Cup(folder, bots, deals=15, anchor={"bot": "random", "elo": 1000})
    return cup, cup.run(cwd=folder)


@pytest.mark.slow
def test_the_standings_go_to_standard_output_and_progress_to_standard_error(played):
    cup, done = played
    assert re.search(r"^1 +greedy ", done.stdout, re.MULTILINE)
    assert "45/45 games" in done.stderr
    assert re.search("Seed hash: [0-9a-f]{64}", done.stderr)
    assert "\x1b" not in done.stdout + done.stderr
    assert (cup.results / "report.html").exists()


@pytest.mark.slow
def test_every_form_of_the_standings_says_the_same(played):
    cup, _ = played
    text = referee("standings", cup.results, "--format", "csv").stdout
    assert text == (cup.results / "standings.csv").read_text()
    assert text.startswith("rank,bot,elo,elo_low,elo_high,games,win_rate,mean_score,faults,")
    rows, frame = cup.standings(), package.load_results(cup.results).standings
    assert list(rows) == frame["bot"].tolist()
    assert [row["elo"] for row in rows.values()] == pytest.approx(frame["elo"].tolist(), abs=0.1)
    assert rows["greedy"]["elo_low"] > rows["random"]["elo"] == 1000
    assert 0 < rows["greedy"]["mean_time"] <= rows["greedy"]["max_time"]


@pytest.mark.slow
def test_rate_reads_an_export_back_with_the_same_names_and_ratings(played, tmp_path):
    cup, _ = played
    referee("export", cup.results, "seats", "--output", tmp_path / "seats.csv")
    assert f"'{inert(HOSTILE)}" in (tmp_path / "seats.csv").read_text()
    flags = ("--format", "json", "--anchor", "random=1000")
    rated = json.loads(referee("rate", tmp_path / "seats.csv", *flags).stdout)
    expected = {inert(name): (row["elo"], row["elo_low"]) for name, row in cup.standings().items()}
    assert {row["bot"]: (row["elo"], row["elo_low"]) for row in rated} == expected


@pytest.mark.slow
def test_the_exports_agree_with_each_other(played):
    cup, _ = played
    seats, games, faults = map(cup.export, ("seats", "games", "faults"))
    assert " ".join(seats[0]).startswith(
        "game table deal rotation seat side bot score place forfeit"
    )
    assert [int(seat["score"]) for seat in seats] == [s for game in games for s in game["scores"]]
    assert (
        {f["game"] for f in faults} == {s["game"] for s in seats if s["forfeit"] == "true"} != set()
    )
    (hand,) = games[0]["hands"]
    assert (len(" ".join(hand["cards"]).split()), hand["points"]) == (54, games[0]["scores"])
    assert [time is not None for time in hand["seconds"]] == [by == "bot" for by in hand["by"]]
    assert {"bot", "rules"} <= set(hand["by"])


@pytest.mark.slow
@pytest.mark.parametrize("subject", ["seats", "games", "faults"])
def test_parquet_holds_the_same_rows(played, tmp_path, subject):
    cup, _ = played
    referee("export", cup.results, subject, "--output", tmp_path / "out.parquet")
    frame, rows = pd.read_parquet(tmp_path / "out.parquet"), cup.export(subject)
    assert list(frame.columns) == list(rows[0])
    assert frame["game"].tolist() == [int(row["game"]) for row in rows]


@pytest.mark.slow
def test_a_failed_export_leaves_the_old_file(played, tmp_path):
    (old := tmp_path / "old.csv").write_text("precious")
    assert "holds no results" in referee("export", tmp_path, "seats", "-o", old, status=2).stderr
    assert (
        "no folder"
        in referee("export", played[0].results, "seats", "-o", old / "x", status=2).stderr
    )
    assert old.read_text() == "precious"


@pytest.mark.slow
def test_turns_yields_every_move_that_a_bot_chose(played):
    cup, _ = played
    chosen = [
        (game["game"], seat, move, game["scores"][seat])
        for game in cup.games()
        for (seat, move), by in zip(game["hands"][0]["moves"], game["hands"][0]["by"], strict=True)
        if by == "bot"
    ]
    decisions = list(package.load_results(cup.results).turns())
    assert [(o.game, turn.view.seat, str(move), o.score) for turn, move, o in decisions] == chosen
    assert all(move in turn.legal for turn, move, _ in decisions)


@pytest.mark.slow
def test_a_dry_run_starts_nothing_and_foretells_the_run(tmp_path):
    (pids := tmp_path / "pids").mkdir()
    cup = Cup(tmp_path, [bot("misbehaving", "behave", 0, pids, name=name) for name in "abcd"])
    said = cup.run("--dry-run").stdout
    assert sorted(tmp_path.rglob("*")) == [cup.file, pids]
    assert "tables: 4\n" in said
    assert f"games: {cup.play().seats['game'].nunique()}\n" in said
    assert f"process starts: about {len(list(pids.iterdir()))}\n" in said


@pytest.mark.slow
def test_one_bot_alone_at_solitaire_gets_scores_and_no_elo(tmp_path):
    cup = Cup(tmp_path, [builtin("greedy")], game="yukon-solitaire", deals=6)
    assert "Solved" in cup.run().stdout
    (row,) = csv.DictReader(io.StringIO((cup.results / "standings.csv").read_text()))
    scores = [game["scores"][0] for game in cup.games()]
    assert (row["elo"], row["games"]) == ("", "6")
    assert float(row["solved"]) == pytest.approx(scores.count(52) / 6, abs=1e-3)


def test_mixed_seating_rates_four_bots(tmp_path):
    bots = [builtin("greedy"), *(builtin("random", name) for name in "abc")]
    results = Cup(tmp_path, bots, game="yukon", players=4, seating="mixed").simulate(workers=2)
    assert results.standings["games"].tolist() == [24] * 4
    assert results.standings["elo"].notna().all()


@pytest.mark.slow
def test_on_a_terminal_progress_is_a_bar(tmp_path):
    cup = Cup(tmp_path, [builtin("random")], game="yukon-solitaire")
    ours, theirs = pty.openpty()
    command = [*REFEREE, "tournament", cup.file]
    with subprocess.Popen(command, stderr=theirs, env=os.environ | {"TERM": "xterm"}):
        os.close(theirs)
        shown = b""
        while b"Results are in" not in shown:
            shown += os.read(ours, 4096)
    os.close(ours)
    assert "━".encode() in shown


@pytest.mark.slow
def test_a_bot_may_have_an_interpreter_of_its_own(tmp_path):
    (python := tmp_path / "python").write_text(
        f'#!/bin/sh\necho mine\nexec "{sys.executable}" "$@"'
    )
    python.chmod(0o755)
    bots = [bot("misbehaving", "behave", 0) | {"python": "./python"}]
    cup = Cup(tmp_path, bots, game="yukon-solitaire")
    cup.play()
    assert (cup.results / "logs/misbehaving.log").read_text() == "mine\n"


@pytest.mark.slow
def test_a_whole_duel_imports_nothing_heavy(tmp_path):
    command = [sys.executable, "-X", "importtime", "-m", "referee", "duel", "greedy", "random"]
    done = subprocess.run(
        [*command, "--game=zheng-fen", "--rule=hands=1"],
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert "greedy is better" in done.stdout
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert loaded & {"typer", "numpy", "pandas", "scipy"} == {"typer"}


@pytest.mark.slow
def test_help_and_the_sdk_import_nothing_heavy():
    assert referee("--version").stdout == f"referee {package.__version__}\n"
    for module, unwanted in [
        ("referee.cli.app", {"pandas", "numpy", "pydantic", "grpc", "jinja2"}),
        ("referee.sdk", {"pandas", "numpy", "pydantic", "typer", "rich", "statistics", "difflib"}),
        ("referee.runner.worker", {"pandas", "numpy", "pydantic"}),
        ("referee.tournament.duel", {"pandas", "scipy"}),
    ]:
        code = f"import sys, {module}; print(*sys.modules)"
        loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
        assert not unwanted & set(loaded)
