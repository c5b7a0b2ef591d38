import math

import numpy as np
import pytest
from scipy.integrate import quad

import arena
from arena.strategies.learners.leader_chances import LeaderChances


def chances(scores, spread=1.0, mixing=0.0):
    seat = arena.Seat("player", list(map(str, range(len(scores)))), 0, 1)
    return LeaderChances(seat).compute(np.array(scores, float), np.zeros(len(scores)), spread, mixing)


def test_of_two_actions_the_one_behind_leads_with_the_tail_of_a_laplace_law():
    assert chances([0, 3], spread=2, mixing=0.2)[0] == pytest.approx(0.1 + 0.8 * math.exp(-3 / 2) / 2)


@pytest.mark.parametrize("size", [3, 8, 200])
def test_the_chances_are_those_of_numerical_integration(size):
    scores = np.random.default_rng(size).normal(size=size)

    def density(height):
        return math.exp(scores[0] - height) * np.prod(1 - np.exp(scores[1:] - height))

    assert chances(scores)[0] == pytest.approx(quad(density, scores.max(), 50)[0], rel=1e-7)
    assert chances(scores).sum() == pytest.approx(1, abs=1e-11)
