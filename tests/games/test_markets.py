import numpy as np
import pytest
from scipy.optimize import minimize_scalar

import arena


def test_bertrands_defaults_have_the_prices_of_calvano_and_others():
    game = arena.game("bertrand")
    assert (game.nash_price, game.monopoly_price) == pytest.approx((1.4729, 1.9250), abs=5e-5)
    assert game.prices == pytest.approx(np.linspace(1.4729 - 0.04521, 1.9250 + 0.04521, 15), abs=1e-4)
    assert game.symmetric and game.actions[0][0] == "1.4277"


@pytest.mark.parametrize(("players", "quality", "outside", "mu"), [(2, 2, 0, 0.25), (3, 4, 1, 0.6), (4, 1, 0.5, 0.2)])
def test_bertrands_benchmarks_are_the_maxima_that_a_search_finds(players, quality, outside, mu):
    game = arena.games.bertrand(players, quality, outside, cost=0.5, mu=mu, levels=4)

    def profit(own, other):
        weights = np.exp(np.array([quality - own, *[quality - other] * (players - 1), outside]) / mu)
        return (own - 0.5) * weights[0] / weights.sum()

    reply = minimize_scalar(lambda price: -profit(price, game.nash_price), bounds=(0.5, 5))
    cartel = minimize_scalar(lambda price: -profit(price, price), bounds=(0.5, 5))
    assert (game.nash_price, game.nash_profit) == pytest.approx((reply.x, -reply.fun), abs=1e-4)
    assert (game.monopoly_price, game.monopoly_profit) == pytest.approx((cartel.x, -cartel.fun), abs=1e-4)
    assert game.payoffs[0][(0, *[2] * (players - 1))] == pytest.approx(profit(game.prices[0], game.prices[2]))
    assert game.symmetric


def test_close_substitutes_do_not_overflow():
    assert arena.game("bertrand(mu=1e-5)").nash_price == pytest.approx(1 + 2e-5)


@pytest.mark.parametrize(("players", "quantity", "profit"), [(2, 4, 16), (3, 3, 9)])
def test_cournots_equilibrium_is_the_textbooks(players, quantity, profit):
    game = arena.game(f"cournot(players={players}, intercept=14, cost=2)")
    others = (quantity,) * (players - 1)
    assert game.payoffs[0][(slice(None), *others)].argmax() == quantity == game.nash_quantity
    assert game.payoffs[0][(quantity, *others)] == profit == game.nash_profit
    assert game.payoffs.sum(axis=0).max() == 36 == players * game.monopoly_profit
    assert game.payoffs[0][(12,) * players] == -24  # the price does not fall below 0
    assert game.symmetric and game.monopoly_quantity == 6 / players


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("cournot(cost=14)", "below intercept"),
        ("bertrand(quality=-50)", "hardly anyone buys"),
        ("bertrand(players=12)", "too large"),
    ],
)
def test_a_market_that_makes_no_game_is_refused(spec, message):
    with pytest.raises(arena.InputError, match=message):
        arena.game(spec)


def test_the_share_of_hawks_is_the_value_over_the_cost():
    equilibria = arena.solve("hawk_dove(value=2, cost=5)").equilibria
    assert sorted(row[0] for row, _ in equilibria) == pytest.approx([0, 2 / 5, 1])
