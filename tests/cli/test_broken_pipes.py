"""Whoever reads the command's output may leave, and a run may be killed: no old result stays."""

import signal

import pytest

from tests.cups import PATIENCE, wait_until
from tests.tournament.test_interruptions import holdable, stored

pytestmark = pytest.mark.slow


@pytest.fixture
def cup(tmp_path):
    cup = holdable(tmp_path, free_turns=300, limits={"move_time": 100_000})
    cup.results.mkdir(parents=True)
    for name in ("standings.csv", "report.html"):
        (cup.results / name).write_text("stale")
    return cup


def summaries(cup):
    return [(cup.results / name).read_text() for name in ("standings.csv", "report.html")]


def test_under_head_the_run_ends_well_and_writes_its_files(cup):
    with cup.edit(deals=2).start() as run:
        run.stdout.close()
        run.stderr.close()
        assert run.wait(PATIENCE) == 0
    assert all("waiting" in text for text in summaries(cup))


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_ctrl_c_under_tee_writes_them_too_and_a_kill_leaves_no_old_ones(cup, tmp_path, number):
    (tmp_path / "hold").touch()
    with cup.start() as run:
        wait_until(lambda: (tmp_path / "held").exists() and stored(cup))
        run.stdout.close()
        run.stderr.close()
        run.send_signal(number)
        status = run.wait(PATIENCE)
    if number == signal.SIGINT:
        assert status == 130
        assert all("waiting" in text for text in summaries(cup))
    else:
        assert not [*cup.results.glob("*.csv"), *cup.results.glob("*.html")]
