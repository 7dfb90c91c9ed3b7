"""`referee tournament --replay-faults`."""

import re
import shutil

import pytest

from referee.store.reader import open_store
from tests.cups import Cup, referee
from tests.store.test_store import change

pytestmark = pytest.mark.slow

FLAKY = """
import os, sys
from referee import sdk

def choose(turn):
    if os.path.exists(sys.argv[2]):
        os._exit(1) if sys.argv[1] == "crash" else 1 / 0
    return turn.legal[-1]

sdk.run(choose)
"""


@pytest.fixture(scope="module")
def spoilt(tmp_path_factory):
    """Two bots that failed every game, for a cause that has since gone."""
    folder = tmp_path_factory.mktemp("spoilt")
    (folder / "flaky.py").write_text(FLAKY)
    (cause := tmp_path_factory.mktemp("outside") / "full-disk").touch()
    bots = [
        {"name": name, "path": "flaky.py", "args": [how, str(cause)], "ignore": [cause.name]}
        for name, how in (("Ann B", "crash"), ("cy", "raise"))
    ]
    cup = Cup(folder, bots, game="yukon-solitaire", deals=3, limits={"max_faults": 2})
    assert cup.play().standings["withdrawn"].all()
    cause.unlink()
    return cup


@pytest.fixture
def cup(spoilt, tmp_path):
    shutil.copytree(spoilt.file.parent, tmp_path, dirs_exist_ok=True)
    return Cup(tmp_path, **spoilt.keys)


@pytest.mark.parametrize(
    ("words", "still_faulty"),
    [([], set()), (["crash"], {"cy"}), (["cy"], {"Ann B"}), (["timeout"], {"Ann B", "cy"})],
)
def test_the_chosen_faults_no_longer_count_and_their_withdrawals_are_lifted(
    cup, words, still_faulty
):
    told = cup.run("--replay-faults", *words).stderr
    standings = cup.standings()
    assert {bot for bot, row in standings.items() if row["faults"]} == still_faulty
    assert {bot for bot, row in standings.items() if row["withdrawn"]} == still_faulty
    reused = 3 * len(still_faulty)
    assert f"Played {6 - reused} games, and reused {reused} " in told


def test_the_first_playing_stays_and_verify_and_the_report_tell_of_it(cup):
    with open_store(cup.results) as store:
        before = [game.play for game in store.every_play()]
    assert "again for their faults: 4" in cup.run("--dry-run", "--replay-faults").stdout
    cup.run("--replay-faults")
    with open_store(cup.results) as store:
        assert set(before) < {game.play for game in store.every_play()}
    notice = "4 games were played again with --replay-faults: 1, 2, 4, 5. .*crash × 2 of Ann B"
    assert re.search(notice, referee("verify", cup.results).stdout)
    assert re.search(notice, (cup.results / "report.html").read_text())
    assert "Played 0 games, and reused 6" in cup.run().stderr

    change(cup.results, "DELETE FROM set_aside")
    assert (
        "game 1 was altered: it was played again" in referee("verify", cup.results, status=1).stdout
    )


def test_a_word_that_is_neither_kind_nor_bot_is_refused(cup):
    assert 'Did you mean "timeout"?' in cup.run("--replay-faults", "timeuot", status=2).stderr
