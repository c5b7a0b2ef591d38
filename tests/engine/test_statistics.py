"""Regret goes by context, and is measured in the game as noise makes it."""

import numpy as np
import pytest

import arena


class ByContext(arena.Strategy, compiled=True):
    """Plays, in each context, the arm with the highest mean so far."""

    def start(self, seat):
        self.pulls = np.ones((seat.n_contexts, seat.n_actions))
        self.wins = np.ones((seat.n_contexts, seat.n_actions))

    def act(self):
        return np.argmax(self.wins[self.context] / self.pulls[self.context])

    def observe(self, turn):
        self.pulls[self.context, turn.action] += 1
        self.wins[turn.context, turn.action] += turn.reward


@pytest.mark.slow
def test_the_context_in_observe_is_that_of_the_round_just_played(in_both_engines):
    matches = in_both_engines("contextual_bandit(means=[[1, 0], [0, 1]])", [ByContext], 100, 3).matches
    assert matches.payoff.tolist() == [0.99] * 3  # it misses once, in the second context
    assert matches.regret.tolist() == [1] * 3


def test_a_player_that_ignores_the_context_has_the_gap_of_the_best_arm_in_each(in_both_engines, agrees):
    results = in_both_engines("contextual_bandit(means=[[0.9, 0.1], [0.2, 0.6]])", ["constant(0)"], 200, 20)
    agrees(results.convergence(per_repetition=True).nash_gap, (0.6 - 0.2) / 2)


@pytest.mark.parametrize(
    ("game", "player", "noise", "regret"),
    [
        ("prisoners_dilemma", "defector", 0.1, 0),
        ("prisoners_dilemma", "cooperator", 0.1, 0.8 * (0.9 * 2 + 0.1 * 1)),
        ("prisoners_dilemma", "cooperator", 0.9, 0),  # noise reverses most moves
        ("bernoulli_bandit(means=[0.9, 0.3, 0.6])", "constant(1)", 0.2, 0.7 * 0.6),
    ],
)
def test_a_deviation_is_as_noisy_as_any_move(game, player, noise, regret, in_both_engines, agrees):
    matches = in_both_engines(game, [player], 200, 20, noise=noise).matches
    agrees(matches.regret / 200, regret)
