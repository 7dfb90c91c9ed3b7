"""Real bots under the limits that a tournament file has if it names none."""

import pytest

from tests.cups import Cup, builtin
from tests.tools.programs import script

pytestmark = pytest.mark.slow


def test_a_move_may_take_half_a_second_but_not_one_and_a_half(tmp_path):
    def pausing(name, seconds):
        body = f"turn.memory or __import__('time').sleep({seconds}); turn.memory[0] = 1"
        return {"path": str(script(tmp_path / f"{name}.py", f"{body}; return turn.legal[0]"))}

    bots = [pausing("brisk", 0.5), pausing("tardy", 1.5), builtin("greedy")]
    results = Cup(tmp_path / "cup", bots, game="yukon", deals=1, limits=None).play()
    assert results.faults[["bot", "kind"]].to_numpy().tolist() == [["tardy", "timeout"]] * 3
    assert "move_time = 1 s" in results.faults["message"][0]
