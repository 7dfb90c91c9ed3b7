import numpy as np
import pytest

from referee.tools.tuning.peak import peak_near

CENTRE = np.array([0.5, 0.5])


def peak_of(lead, noise=0.0, centre=CENTRE):
    rng = np.random.default_rng(1)
    points = rng.normal(centre, 0.15, size=(20, 8, 2))
    luck_of_the_cards = rng.normal(0, 50, size=(20, 1))
    leads = lead(*points.transpose(2, 0, 1)) + luck_of_the_cards + rng.normal(0, noise, (20, 8))
    return peak_near(centre, points, leads)


def test_it_finds_the_top_through_the_luck_that_a_round_shares():
    peak = peak_of(lambda x, y: -20 * (x - 0.6) ** 2 - 40 * (y - 0.42) ** 2, noise=0.3)
    assert peak == pytest.approx([0.6, 0.42], abs=0.03)


def test_it_follows_a_slope_only_so_far_and_never_out_of_the_range():
    assert peak_of(lambda x, y: x + y, centre=np.array([0.5, 0.95])) == pytest.approx([0.65, 1])


def test_it_stays_where_it_is_if_all_do_alike():
    assert peak_of(lambda x, y: 0 * x) == pytest.approx(CENTRE, abs=1e-4)
