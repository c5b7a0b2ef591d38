"""The learners take short cuts for speed. Each must still choose as its formula, worked out in full, would."""

import math

import numpy as np
import pytest
from scipy import optimize, special

import arena

COINS = "bernoulli_bandit(means=[0.6, 0.7, 0.05, 0.65, 0])"


def kl_index(mean, limit):
    def excess(q):
        return special.rel_entr(mean, q) + special.rel_entr(1 - mean, 1 - q) - limit

    top = 1 - 1e-12
    return 1.0 if mean >= 1 or excess(top) < 0 else optimize.brentq(excess, mean, top)


@pytest.mark.parametrize("noise", [0, 0.05])
@pytest.mark.parametrize(
    ("game", "player", "index"),
    [
        (COINS, "ucb1", lambda mean, pulls, t: mean + math.sqrt(2 * math.log(t - 1) / pulls)),
        (COINS, "kl_ucb", lambda mean, pulls, t: kl_index(mean, math.log(t) / pulls)),
        ("testbed(arms=4)", "ucb(c=1.5)", lambda mean, pulls, t: mean + 1.5 * math.sqrt(math.log(t) / pulls)),
        ("testbed(arms=4)", "epsilon_greedy(epsilon=0, initial=1e9)", lambda mean, pulls, t: mean),
    ],
)
def test_an_index_policy_always_chooses_a_highest_index(game, player, index, noise):
    size = arena.game(game).seats[0].n_actions
    sums, pulls, checked = np.zeros(size), np.zeros(size), []

    class Examiner(arena.Strategy):
        learner: arena.Strategy

        def act(self):
            action, t = self.learner.act(), pulls.sum() + 1
            indices = [index(total / n, n, t) if n else math.inf for total, n in zip(sums, pulls, strict=True)]
            checked.append(indices[action] >= max(indices) - 1e-7)
            return action

        def observe(self, turn):
            self.learner.observe(turn)
            sums[turn.action] += turn.payoff
            pulls[turn.action] += 1

    arena.replay(game, [Examiner(learner=player)], rounds=1200, noise=noise)
    assert checked == [True] * 1200


@pytest.mark.parametrize("player", ["ucb1", "ucb", "kl_ucb", "epsilon_greedy(epsilon=0)", "thompson"])
def test_equal_arms_are_equally_likely_to_be_played_first(player, agrees):
    matches = arena.tournament("bernoulli_bandit(means=[1, 0, 0, 0])", [player], 1, 2000, engine="compiled").matches
    agrees(matches.optimal, 0.25)


def test_an_exp3_weight_that_has_underflowed_comes_back():
    game = f"reward_table(rewards={[[1, 0]] * 2000 + [[0, 1]]}, repeat_from=2000)"
    log = arena.replay(game, ["exp3(gamma=0.2, eta=1)"], rounds=7000)
    assert log.payoff[-1000:].mean() == pytest.approx(0.9, abs=0.04)


@pytest.mark.parametrize(
    "player",
    ["epsilon_greedy(epsilon=1.1)", "epsilon_greedy(step_size=0)", "ucb(c=-1)", "exp3(gamma=1.27)", "exp3ix(eta=-1)"],
)
def test_a_parameter_out_of_range_is_refused_by_name(player):
    with pytest.raises(arena.InputError, match=player.partition("(")[2].partition("=")[0]):
        arena.tournament(COINS, [player])


def test_a_subclass_of_an_index_policy_always_plays_its_highest_index():
    class Wavering(arena.strategies.Ucb):
        def index(self, action, level):
            return float(action == self.played // 7 % 2)

    log = arena.replay("bernoulli_bandit", [Wavering], rounds=70)
    assert log.action.tolist() == [str(number // 7 % 2) for number in range(70)]
