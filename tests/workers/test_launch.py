"""Workers that are started before they are needed."""

import psutil
import pytest

from referee.workers import launch


def children():
    return {child.pid for child in psutil.Process().children()}


@pytest.mark.slow
def test_a_spare_worker_is_handed_out_and_an_unused_one_ends_with_the_command():
    before = children()
    with pytest.raises(KeyboardInterrupt), launch.head_start(2):
        spares = children() - before
        process, pipe = launch.start_worker()
        raise KeyboardInterrupt
    with process, pipe:
        assert len(spares) == 2
        assert children() - before == {process.pid} < spares
    assert process.returncode == 0
