"""Workers that are started before they are needed."""

import psutil
import pytest

from referee.cli.haste import head_start
from referee.workers import launch


def children():
    return {child.pid for child in psutil.Process().children()}


@pytest.mark.slow
def test_a_spare_worker_is_handed_out_and_an_unused_one_ends_with_the_command(monkeypatch):
    monkeypatch.setattr(launch.cores, "usable_cores", lambda: 3)
    before = children()
    with pytest.raises(KeyboardInterrupt), launch.spare_workers():
        spares = children() - before
        launch.end_spares(but=2)
        kept = children() - before
        process, pipe = launch.start_worker()
        raise KeyboardInterrupt
    with process, pipe:
        assert (len(spares), len(kept)) == (3, 2)
        assert children() - before == {process.pid} < spares
    assert process.returncode == 0


@pytest.mark.parametrize("command", ["", "verify duel", "duel -h", "tournament a --scheduler=b"])
def test_a_command_that_plays_nothing_here_starts_none(command):
    before = children()
    with head_start(command.split()):
        assert children() == before
