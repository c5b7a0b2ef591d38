import itertools

import numpy as np
import pytest

import arena

TRUTHFUL = "by_context([0, 1, 2, 3, 4, 5])"


def payoff(price, value, bid, rivals):
    if bid < max(rivals):
        return 0
    return (value - (bid if price == "first" else max(rivals))) / (1 + rivals.count(bid))


def test_bidding_ones_value_at_the_second_price_leaves_no_regret(agrees):
    matches = arena.tournament('auction(price="second")', [TRUTHFUL], 200, 30).matches
    agrees(matches.payoff, 35 / 36)  # the mean of max(0, value − rival's value)
    assert matches.regret.abs().max() < 1e-9


def test_bidding_ones_value_at_the_first_price_earns_nothing_and_regrets_each_values_best_bid():
    best = [
        max(np.mean([payoff("first", v, bid, [rival]) for rival in range(6)]) for bid in range(6)) for v in range(6)
    ]
    results = arena.tournament("auction", [TRUTHFUL], 5000, 2)
    assert results.matches.payoff.abs().max() == 0
    assert results.matches.regret.mean() / 5000 == pytest.approx(np.mean(best), abs=0.03)
    assert results.convergence().nash_gap.max() > 0.3


LOG = []


class Witness(arena.Strategy):
    def act(self):
        return arena.below(3, self.rng)

    def observe(self, turn):
        LOG.append((turn.context, turn.action, turn.payoff, turn.opponent_profile, turn.rewards.copy()))


@pytest.mark.parametrize("price", ["first", "second"])
def test_three_bidders_are_paid_and_shown_what_the_rules_say(price):
    LOG.clear()
    arena.replay(arena.games.Auction(price, levels=3, players=3), [Witness], rounds=200, noise=0.2)
    assert len(LOG) == 600
    for value, bid, paid, others, rewards in LOG:
        rivals = list(divmod(others, 3))
        assert paid == payoff(price, value, bid, rivals)
        assert 4 * rewards - 2 == pytest.approx([payoff(price, value, other, rivals) for other in range(3)])


@pytest.mark.parametrize(
    ("price", "levels", "players"), list(itertools.product(["first", "second"], [4, 6, 7], [2, 3]))
)
def test_bids_are_given_as_an_equilibrium_just_where_no_value_has_a_better_one(price, levels, players):
    bids = [value if price == "second" else value * (players - 1) // players for value in range(levels)]
    fields = [list(rivals) for rivals in itertools.product(bids, repeat=players - 1)]
    table = [[sum(payoff(price, v, bid, rivals) for rivals in fields) for bid in range(levels)] for v in range(levels)]
    holds = all(row[bid] >= max(row) - 1e-9 for row, bid in zip(table, bids, strict=True))
    assert arena.games.Auction(price, levels, players).equilibrium_bids() == (bids if holds else None)


@pytest.mark.slow
def test_both_engines_agree(in_both_engines):
    players = ["q_learning", "associative(learner=ewf)", TRUTHFUL]
    in_both_engines("auction", players, 40, 2, noise=0.1, length="geometric")
