import math

import pytest

import arena

COINS = "bernoulli_bandit(means=[0.6, 0.7, 0.05, 0.65, 0])"


class Eager(arena.IndexPolicy, compiled=True):
    def index(self, action, level):
        return self.means[action] + 0.5 * math.sqrt(level) * self.widths[action]


class Lazy(Eager, compiled=True):
    monotone = True


@pytest.mark.parametrize("noise", [0, 0.05])
def test_a_users_policy_compiles_and_plays_the_same_with_and_without_the_promise(noise, in_both_engines):
    eager = in_both_engines(COINS, [Eager(name="same")], 1000, 3, noise=noise)
    lazy = in_both_engines(COINS, [Lazy(name="same")], 1000, 3, noise=noise)
    assert lazy.matches.regret.tolist() == eager.matches.regret.tolist()


def test_the_promise_spares_most_of_the_indices():
    asked = []

    class Counting(Eager):
        monotone = True

        def index(self, action, level):
            asked.append(action)
            return super().index(action, level)

    arena.replay("bernoulli_bandit(means=[1, 0, 0, 0, 0, 0, 0, 0, 0, 0])", [Counting], rounds=2000)
    assert 2000 <= len(asked) < 2 * 2000


def test_a_subclass_does_not_inherit_the_promise(in_both_engines):
    class Wavering(Lazy, compiled=True):
        def index(self, action, level):
            return 2.0 * (self.played % 10 == 9) if action == 1 else 1.0

    matches = in_both_engines("bernoulli_bandit(means=[0, 1])", [Wavering], 100, 1).matches
    assert matches.payoff.item() == pytest.approx(0.1)


@pytest.mark.filterwarnings("ignore:invalid value")
def test_an_index_that_divides_zero_by_zero_is_told_the_cure():
    class Careless(arena.IndexPolicy):
        def index(self, action, level):
            return self.means[action] + math.sqrt(level / self.pulls[action])

    with pytest.raises(Exception, match="give an action whose pulls are 0 the index"):
        arena.replay(COINS, [Careless], rounds=5)
