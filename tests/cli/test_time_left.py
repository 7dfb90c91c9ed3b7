import pytest

from referee.cli.time_left import TimeLeft
from referee.units import seconds_in


def estimates(played_by, seconds):
    """For each second of a run, the time that was said to be left over the time that was."""
    time_left, total = TimeLeft(), played_by(seconds)
    said = [time_left.estimate(now, played_by(now), total) for now in range(seconds)]
    return [left and left / (seconds - now) for now, left in enumerate(said)]


def test_a_run_that_gathers_speed_gives_no_time_until_it_has_settled():
    ratios = estimates(lambda now: int(2 ** (min(now, 50) / 5) + max(0, now - 50) * 140), 180)
    assert ratios[:50] == [None] * 50
    assert all(0.9 < ratio < 1.5 for ratio in ratios if ratio)
    assert None not in ratios[100:]


def test_slow_games_give_a_time_once_there_are_a_few():
    ratios = estimates(lambda now: now // 40, 8000)
    assert ratios[:800] == [None] * 800
    assert all(0.8 < ratio < 1.25 for ratio in ratios[1200:7000])


def test_stored_games_do_not_count_as_speed():
    assert estimates(lambda now: 9000 + 5 * now, 100)[50] == pytest.approx(1, abs=0.1)


@pytest.mark.parametrize(
    ("text", "seconds"),
    [("8h", 28_800), ("1h30min", 5400), ("1,5 Hours", 5400), ("2d 1s", 172_801), ("90m", 5400)]
    + [("1h30", 5400), ("2 min 30", 150), ("1d12", 129_600)]
    + [(text, None) for text in ("8", "", "h", "-1h", "1s5", "1,500s", "8 weeks", "8:00")],
)
def test_a_time_needs_its_unit(text, seconds):
    assert seconds_in(text) == seconds


def test_where_a_bare_number_is_seconds_one_after_hours_is_still_minutes():
    assert [seconds_in(text, bare_is_seconds=True) for text in ("30", "1h30")] == [30, 5400]
