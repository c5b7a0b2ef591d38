import numpy as np

from arena.attacks.budget import Budget
from arena.attacks.cross_entropy import cross_entropy


def bowl(budget, peak, interrupt_at=None):
    def score(vector):
        if budget.spent == interrupt_at:
            raise KeyboardInterrupt
        budget.spend(1)
        return -np.sum((vector - peak) ** 2)

    return score


def test_the_search_finds_the_peak_within_its_bounds_and_its_share():
    budget = Budget(4000)
    best = cross_entropy(bowl(budget, [1, -2, 5]), [0, 0, 0], 3, budget, np.random.default_rng(0), share=0.5, high=4)
    assert np.allclose(best.vector, [1, -2, 4], atol=0.01)
    assert budget.spent == 2000


def test_ctrl_c_keeps_the_best_so_far_and_leaves_no_budget():
    budget = Budget(4000)
    best = cross_entropy(bowl(budget, [1], interrupt_at=30), [0], 1, budget, np.random.default_rng(0))
    assert best.score > -0.1
    assert (budget.was_interrupted, budget.left) == (True, 0)
