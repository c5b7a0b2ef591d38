"""Adversaries that are searched for."""

import numpy as np
import pytest

import arena
from arena.attacks.rehearsal import Rehearsal

RPS = "rock_paper_scissors"
TRAP = "matrix(row=[[0, -2, -2], [0, -2, 2]], column=[[0.25, -1, 0], [-1, 1, 0]])"

pytestmark = pytest.mark.slow


def test_a_mean_based_learner_gives_more_than_the_stackelberg_value_of_0():
    # Half the match builds a lead for column 0; in the other half, column 2 leads for 3/8 of the match and pays 2.
    attack = arena.attack(TRAP, "fictitious_play", rounds=1000, effort=1_000_000)
    assert attack.payoff == pytest.approx(0.75, abs=0.02)
    assert not attack.exact
    assert "lower bound" in repr(attack)
    assert arena.attack(TRAP, "no_swap_regret", rounds=1000, effort=500_000).payoff < 0.02


def test_the_spec_of_a_tracker_earns_what_was_measured_and_the_seed_decides_it(tmp_path, unlisted):
    settings = {"rounds": 100, "noise": 0.05, "feedback": "bandit"}
    attack, again = (arena.attack(RPS, "ucb1", role="row", effort=500_000, **settings) for _ in range(2))
    results = arena.tournament(RPS, {"row": "ucb1", "column": repr(attack.adversary)}, workers=1, **settings)
    assert attack.payoff > 0.75
    assert '"spec"' in arena.save(attack.adversary, tmp_path / "found.json").read_text()
    assert results.head_to_head(role="column").iloc[0, 0] == pytest.approx(attack.payoff, abs=0.03)
    assert (repr(attack.adversary), attack.payoff) == (repr(again.adversary), again.payoff)


def test_the_adversary_does_not_see_the_victims_draws(unlisted):
    attack = arena.attack(RPS, "fpl(scale=1e9)", rounds=50, effort=500_000)
    assert attack.payoff_low - 0.01 < 0 < attack.payoff_high + 0.01


class Counter(arena.Strategy):
    """Beats the opponent's most frequent move. It plays names, and its probabilities are false."""

    def start(self, seat):
        self.names = seat.actions
        self.turns = []
        self.counts = [0, 0, 0]

    def act(self):
        return self.names[(self.counts.index(max(self.counts)) + 1) % 3]

    def probabilities(self):
        return np.full(3, 1 / 3)

    def observe(self, turn):
        self.turns.append(turn)
        self.counts[turn.opponent_action] += 1


def test_a_users_class_is_tracked_whatever_its_probabilities_say(unlisted):
    assert arena.attack(RPS, Counter, rounds=30, effort=5_000).payoff == 1


def whole_history(mine, theirs):
    return "C" if sum(move == "D" for move in theirs) * 2 <= len(theirs) else "D"


def test_a_black_box_is_beaten_by_an_evolved_machine():
    attack = arena.attack("prisoners_dilemma", whole_history, rounds=40, effort=12_000)
    assert (attack.exact, attack.payoff) == (False, pytest.approx(4, abs=0.11))


def test_a_hider_that_stays_is_found(without_learners):
    attack = arena.attack("hide_and_seek", "constant(action=7)", role="hider", rounds=50, effort=50_000)
    assert attack.payoff == 2


def test_ctrl_c_gives_the_best_so_far(monkeypatch, unlisted):
    score = Rehearsal.score
    calls = []

    def score_until_interrupted(self, *arguments):
        calls.append(arguments)
        if len(calls) == 20:
            raise KeyboardInterrupt
        return score(self, *arguments)

    monkeypatch.setattr(Rehearsal, "score", score_until_interrupted)
    attack = arena.attack(RPS, "ucb1", rounds=100)
    assert (attack.interrupted, len(calls)) == (True, 20)
    assert attack.payoff > 0.9
