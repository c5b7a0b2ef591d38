import copy
import pickle

import numpy as np
import pytest
from scipy import special, stats

import arena


def probabilities(weights):
    return np.array([weights.probability(action) for action in range(weights.size)])


@pytest.mark.parametrize("size", [1, 2, 16, 17, 37, 300])
@pytest.mark.parametrize("scale", [0.1, 1000])
def test_the_probabilities_are_a_softmax_mixed_with_uniform_play(size, scale):
    weights = arena.ExponentialWeights(size, rate=0.7, mixing=0.2)
    rng = np.random.default_rng(0)
    scores = scale * rng.normal(size=size)
    weights.add_each(scores)
    for action in rng.integers(size, size=50):
        amount = scale * rng.normal()
        scores[action] += amount
        weights.add(action, amount)
        assert probabilities(weights) == pytest.approx(0.8 * special.softmax(0.7 * scores) + 0.2 / size)


@pytest.mark.parametrize("size", [2, 16, 17, 37, 300])
def test_draws_come_in_proportion_to_the_weights_after_any_history(size):
    weights = arena.ExponentialWeights(size, mixing=0.1)
    rng = np.random.default_rng(0)
    shares = np.arange(1.0, size + 1)
    for action, share in enumerate(shares):
        weights.add(action, 60.0)
        weights.add(action, np.log(share) - 60.0)
    counts = np.bincount([weights.draw(rng) for _ in range(10_000)], minlength=size)
    assert stats.chisquare(counts, 10_000 * (0.9 * shares / shares.sum() + 0.1 / size)).pvalue > 0.001


def test_a_new_rate_applies_to_the_scores_so_far():
    weights = arena.ExponentialWeights(2)
    weights.add(0, np.log(3))
    weights.tune(2.0, 0.0)
    assert probabilities(weights) == pytest.approx([0.9, 0.1])


def test_a_weight_that_has_underflowed_can_be_divided_by_and_comes_back():
    weights = arena.ExponentialWeights(2)
    weights.add(0, 1e6)
    assert weights.probability(1) > 0
    weights.add(1, 1e6)
    assert probabilities(weights) == pytest.approx([0.5, 0.5])


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda weights: pickle.loads(pickle.dumps(weights))])
def test_a_copy_learns_apart_from_its_original(duplicate):
    original = arena.ExponentialWeights(2)
    twin = duplicate(original)
    twin.add(0, np.log(3))
    assert probabilities(twin) == pytest.approx([0.75, 0.25])
    assert probabilities(original) == pytest.approx([0.5, 0.5])


@pytest.mark.parametrize("arguments", [(0,), (2, -1.0), (2, float("nan")), (2, 1.0, 1.5)])
def test_weights_that_give_no_distribution_are_refused(arguments):
    with pytest.raises(arena.InputError, match="Exponential weights need"):
        arena.ExponentialWeights(*arguments)


def test_a_users_exp3_compiles_and_plays_as_the_built_in_does(in_both_engines):
    class Mine(arena.Strategy, compiled=True):
        def start(self, seat):
            self.weights = arena.ExponentialWeights(seat.n_actions, rate=0.5, mixing=0.1)

        def act(self):
            return self.weights.draw(self.rng)

        def observe(self, turn):
            self.weights.add(turn.action, turn.reward / self.weights.probability(turn.action))

    mine = in_both_engines("testbed(arms=20)", [Mine(name="same")], 300, 3)
    built_in = arena.tournament("testbed(arms=20)", ['exp3(gamma=0.1, eta=0.5, name="same")'], 300, 3)
    assert mine.matches.payoff.tolist() == built_in.matches.payoff.tolist()


def test_a_users_hedge_with_a_falling_rate_compiles_and_finds_the_dominant_action(in_both_engines):
    class Hedge(arena.Strategy, compiled=True):
        def start(self, seat):
            self.weights = arena.ExponentialWeights(seat.n_actions)

        def act(self):
            return self.weights.draw(self.rng)

        def observe(self, turn):
            self.weights.add_each(turn.rewards)
            self.weights.tune(2 / (turn.round + 1) ** 0.5, 0)

    matches = in_both_engines("matrix(row=[[0], [1]])", {"row": [Hedge], "column": ["constant"]}, 300, 3).matches
    assert matches.query("role == 'row'").payoff.min() > 0.97
