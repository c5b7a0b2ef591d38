import numpy as np
import pytest
from scipy import stats

import arena


@pytest.mark.parametrize(("wins", "losses"), [(0, 0), (0, 6), (3, 1), (400, 90)])
def test_draws_have_the_beta_distribution_of_their_own_coin(wins, losses):
    sampler = arena.BetaSampler(2)
    rng = np.random.default_rng(0)
    for won in [True] * wins + [False] * losses:
        sampler.update(1, won)
        sampler.update(0, not won)
    draws = [sampler.draw(1, rng) for _ in range(20_000)]
    assert stats.kstest(draws, stats.beta(1 + wins, 1 + losses).cdf).pvalue > 0.001


def test_a_users_thompson_compiles_and_plays_as_the_built_in_does(in_both_engines):
    class Mine(arena.Strategy, compiled=True):
        def start(self, seat):
            self.beliefs = arena.BetaSampler(seat.n_actions)
            self.draws = np.zeros(seat.n_actions)

        def act(self):
            for action in range(len(self.draws)):
                self.draws[action] = self.beliefs.draw(action, self.rng)
            return arena.argmax(self.draws, self.rng)

        def observe(self, turn):
            self.beliefs.update(turn.action, self.rng.random() < turn.reward)

    mine = in_both_engines("bernoulli_bandit", [Mine(name="same")], 300, 3)
    built_in = arena.tournament("bernoulli_bandit", ['thompson(name="same")'], 300, 3)
    assert mine.matches.regret.tolist() == built_in.matches.regret.tolist()
