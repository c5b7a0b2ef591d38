"""The numeric steps that learners share."""

import collections
import itertools
import math

import numpy as np
import pytest

import arena

DRAWS = 6_000


def assert_uniform(counts, outcomes):
    """Only these outcomes occurred, each within four standard errors of an equal share."""
    share = 1 / len(outcomes)
    assert set(counts) == set(outcomes)
    for count in counts.values():
        assert abs(count / DRAWS - share) <= 4 * math.sqrt(share * (1 - share) / DRAWS)


def top_k(values, count, rng):
    out = np.zeros(count, np.int64)
    arena.top_k(np.array(values, float), out, rng)
    return tuple(sorted(out.tolist()))


@pytest.mark.parametrize(
    ("values", "leaders"),
    [
        ([2, 2, 2, 2], [0, 1, 2, 3]),
        ([5, 1, 5, 0, 5, 4], [0, 2, 4]),
        ([1, 1, 3, 2, 3], [2, 4]),
        ([-math.inf, -math.inf], [0, 1]),
        ([0, math.inf, math.inf], [1, 2]),
    ],
)
def test_argmax_picks_each_of_the_tied_leaders_equally_often(values, leaders):
    rng = np.random.default_rng(0)
    assert_uniform(collections.Counter(arena.argmax(np.array(values, float), rng) for _ in range(DRAWS)), leaders)


@pytest.mark.parametrize(
    ("values", "sure", "tied", "places"),
    [
        ([0, 0, 0, 0], [], [0, 1, 2, 3], 2),
        ([1, 9, 1, 0, 1, 1], [1], [0, 2, 4, 5], 2),
        ([3, 3, 3, 7, 8], [3, 4], [0, 1, 2], 1),
        ([0, 0, 4, 4, 4], [], [2, 3, 4], 2),
    ],
)
def test_top_k_fills_its_last_places_with_each_set_of_tied_values_equally_often(values, sure, tied, places):
    rng = np.random.default_rng(0)
    counts = collections.Counter(top_k(values, len(sure) + places, rng) for _ in range(DRAWS))
    assert_uniform(counts, [tuple(sorted([*sure, *rest])) for rest in itertools.combinations(tied, places)])


@pytest.mark.parametrize("count", [1, 7, 30])
def test_top_k_of_distinct_values_agrees_with_a_sort(count):
    rng = np.random.default_rng(0)
    values = rng.random(30)
    assert top_k(values, count, rng) == tuple(sorted(np.argsort(values)[-count:]))


def test_a_tie_that_decides_nothing_draws_no_random_number():
    rng = np.random.default_rng(0)
    assert arena.argmax(np.array([1.0, 1, 2, 0, 0]), rng) == 2
    assert top_k([1, 1, 5, 5, 0], 2, rng) == (2, 3)
    assert rng.random() == np.random.default_rng(0).random()
