"""Sharing a worker with bots that turn slow, on a clock that only their thinking moves."""

import pytest

from referee import load_results
from referee.hosting.dialogue.link import Reply
from tests import scripted_pool
from tests.ladders import ScriptedLadder
from tests.scripted import ScriptedBot, compute


class Thinkers:
    """Plays the first legal move, in `seconds[name]` or else in a millisecond."""

    def __init__(self):
        self.now, self.seconds = 0.0, {}

    def player(self, host, program, pacing):
        def script(turns):
            for _ in turns:
                self.now += (seconds := self.seconds.get(program.name, 0.001))
                yield from (compute(seconds), Reply([0]))

        return ScriptedBot(script).player(pacing)


@pytest.fixture
def club(tmp_path, monkeypatch):
    thinkers = Thinkers()
    monkeypatch.setattr(scripted_pool, "scripted_player", thinkers.player)
    with ScriptedLadder(tmp_path, rules={"hands": 3}, ladder={"min_deals": 10}) as ladder:
        for module in ("runner.game_loop", "contest.ladder.work"):
            ladder.enter_context(pytest.MonkeyPatch.context()).setattr(
                f"referee.{module}.monotonic", lambda: thinkers.now
            )
        ladder.thinkers = thinkers
        ladder.enter("slow")
        ladder.play(games=10, workers=1)
        thinkers.seconds["slow v1"] = 0.9
        yield ladder


def seconds_until_ranked(club, entry):
    """Enter a version once the slow bot has begun, and play until it has the deals for a rank."""
    thinkers, entered = club.thinkers, []
    began = thinkers.now

    def is_ranked():
        if not entered and thinkers.now > began + 5:
            entered.extend([thinkers.now, f"{entry} v{club.enter(entry).version}"])
        ended = (each for each in club.blocks() if each.ended and not each.abandoned)
        return entered and sum(len(each.deals) for each in ended if entered[1] in each.table) >= 10

    club.play(until=is_ranked, workers=1)
    return thinkers.now - entered[0]


@pytest.mark.parametrize("entry", ["other", "slow"])
def test_a_bot_that_turns_slow_holds_a_new_version_up_for_half_a_minute_at_most(club, entry):
    assert seconds_until_ranked(club, entry) < 35


@pytest.mark.parametrize("losses", [0, 0.2])
def test_a_block_that_is_played_in_slices_is_finished_and_verifies(club, losses):
    begun = len(club.blocks())
    club.play(until=lambda: club.blocks()[begun:] and club.blocks()[begun].ended, losses=losses)
    first_games = [unit.pairings[0].game for unit in club.pool.units]
    assert len(set(first_games)) < len(first_games)
    assert not club.blocks()[begun].abandoned
    assert load_results(club.folder).faults.empty
    assert not club.problems()
