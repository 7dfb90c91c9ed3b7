import random

import pytest

from benchmarks.duel_errors import ELO0, ELO1, KINDS, duel
from referee.ratings import SequentialTest, Verdict


def after_pairs(counts, elo0=0, elo1=10):
    test = SequentialTest(elo0, elo1, 0.05, 0.05)
    for points, count in enumerate(counts):
        for _ in range(count):
            test.add(points / 4)
    return test


def until_verdict(share):
    test = SequentialTest(0, 10, 0.05, 0.05)
    while test.verdict is None:
        test.add(share)
    return test


# The next two rows of pair counts, and their answers, are from fastchess's test suite.
def test_elo_and_interval_equal_the_reference():
    estimate = after_pairs([34, 54, 63, 64, 75]).estimate
    assert round(estimate.elo, 2) == 55.58
    assert round((estimate.high - estimate.low) / 2, 2) == 27.65


def test_log_likelihood_ratio_equals_the_reference():
    assert round(after_pairs([223, 9863, 21279, 10037, 246], 0.5, 2.5).llr, 2) == -3.07


def test_identical_bots_end_as_not_better():
    test = until_verdict(0.5)
    assert (test.verdict, test.deals) == (Verdict.NOT_BETTER, 111)
    assert -10 < test.estimate.low < test.estimate.elo == 0 < test.estimate.high < 10


def test_perfect_score_ends_quickly_with_an_open_interval():
    won, lost = until_verdict(1), until_verdict(0)
    assert (won.verdict, lost.verdict) == (Verdict.BETTER, Verdict.NOT_BETTER)
    assert max(won.deals, lost.deals) <= 12
    assert 0 < won.estimate.low < won.estimate.elo
    assert won.estimate.high is lost.estimate.low is None


@pytest.mark.parametrize("share", [0, 0.25, 0.5, 0.51, 0.75, 1])
def test_a_few_equal_shares_decide_nothing(share):
    assert until_verdict(share).deals > 10


def test_first_verdict_stands():
    test = until_verdict(1)
    for _ in range(500):
        test.add(0)
    assert test.verdict is Verdict.BETTER


def test_there_is_no_estimate_before_the_first_deal():
    assert SequentialTest(0, 10).estimate is None


@pytest.mark.parametrize("deals", KINDS)
@pytest.mark.slow
def test_error_rates_hold_on_the_bounds(deals):
    rng = random.Random(3)
    for elo, wrong in [(ELO0, Verdict.BETTER), (ELO1, Verdict.NOT_BETTER)]:
        errors = sum(duel(rng, deals, elo, 0.2, 0.2).verdict is wrong for _ in range(100))
        assert errors <= 28  # 20, and two standard deviations


@pytest.mark.parametrize(
    "settings", [(5, 5, 0.05, 0.05), (0, 1e9, 0.05, 0.05), (0, 5, 0, 0.05), (0, 5, 0.05, 0.9)]
)
def test_impossible_settings_are_refused(settings):
    with pytest.raises(ValueError, match="must be"):
        SequentialTest(*settings)


@pytest.mark.parametrize("share", [-0.1, 1.1, float("nan")])
def test_impossible_share_is_refused(share):
    with pytest.raises(ValueError, match="between 0 and 1"):
        SequentialTest(0, 10).add(share)
