import random
from statistics import fmean

import pytest
from scipy import stats

from referee.means import Mean, student
from referee.ratings import LeadTest, Verdict


def decided(leads, swing=0):
    test = LeadTest(0, 3, 0.05, 0.05)
    for deals, lead in enumerate(leads, 1):
        test.add(lead, swing := max(swing, abs(lead)))
        if test.verdict:
            return test.verdict, deals
    return None


def test_mean_has_the_interval_of_students_t():
    values = [3, -1, 4, 1, -5, 9]
    mean, interval = Mean(values), stats.ttest_1samp(values, 0).confidence_interval()
    assert (mean.value - mean.margin, mean.value + mean.margin) == pytest.approx(tuple(interval))


@pytest.mark.parametrize(("truth", "wrong"), [(0, Verdict.BETTER), (3, Verdict.NOT_BETTER)])
@pytest.mark.parametrize("rare", [False, True])
def test_wrong_verdicts_are_no_commoner_than_asked(truth, wrong, rare):
    rng = random.Random(1)

    def leads():
        """With `rare`, the bots mostly play alike, as two versions do. Leads reach about 90."""
        while True:
            yield (rng.random() < 0.1) * rng.gauss(10 * truth, 30) if rare else rng.gauss(truth, 12)

    assert fmean(decided(leads(), swing=90)[0] is wrong for _ in range(400)) <= 0.06


def test_equal_deals_prove_less_in_a_game_with_wide_margins():
    (narrow, soon), (wide, late) = (decided([0] * 1000, swing) for swing in (10, 100))
    assert narrow is wide is Verdict.NOT_BETTER
    assert 10 <= soon < late / 5


@pytest.mark.parametrize("bounds", [(3, 3), (1, 0), (0, float("nan")), (0, float("inf"))])
def test_bounds_must_be_in_order(bounds):
    with pytest.raises(ValueError, match="points0 must be less"):
        LeadTest(*bounds, 0.05, 0.05)


def test_students_t_is_right_to_six_digits():
    freedoms = [*range(1, 200), 10**6]
    assert list(map(student, freedoms)) == pytest.approx(stats.t.ppf(0.975, freedoms), rel=2e-6)
