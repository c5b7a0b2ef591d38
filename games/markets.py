"""Oligopolies: firms that choose a quantity, or a price, from a grid."""

import math
from typing import Annotated

import numpy as np

import arena
from arena import MatrixGame

from .limits import MAX_ACTIONS, Players, check_size

Levels = Annotated[int, arena.Interval(2, MAX_ACTIONS)]
Amount = Annotated[float, arena.Interval(-1e6, 1e6)]
Scale = Annotated[float, arena.Interval(1e-6, 1e6)]


@arena.register(examples=["cournot(players=3, intercept=10, cost=2, levels=5)"])
def cournot(
    players: Players = 2, intercept: Amount = 14, slope: Scale = 1, cost: Amount = 2, levels: Levels = 13
) -> MatrixGame:
    """Each firm makes a quantity at `cost` a unit, and sells it at the price `max(0, intercept − slope·total)`.

    The actions are `levels` evenly spaced quantities, from 0 to the total at which the price falls to the cost. The
    game has them as `quantities`. It also has one firm's `nash_quantity`, `nash_profit`, `monopoly_quantity` and
    `monopoly_profit`, which hold off the grid: in the equilibrium, and where the firms share a monopoly equally.

    Cournot, Recherches sur les principes mathématiques de la théorie des richesses, 1838.
    """
    if not 0 <= cost < intercept:
        raise arena.InputError(f"cournot: cost is {cost:g}, but must be at least 0 and below intercept, {intercept:g}.")
    check_size([levels] * players, "cournot")
    most = (intercept - cost) / slope
    quantities = most * np.arange(levels) / (levels - 1)
    made = np.indices([levels] * players)  # in whole steps, so that the seats' sums agree to the last bit
    price = np.maximum(0, intercept - slope * most * made.sum(axis=0) / (levels - 1))
    game = MatrixGame.of(quantities[made] * (price - cost) + 0.0, actions=_name_numbers(quantities))
    game.quantities = quantities
    game.nash_quantity = most / (players + 1)
    game.nash_profit = slope * game.nash_quantity**2  # type: ignore[attr-defined]
    game.monopoly_quantity = most / (2 * players)
    game.monopoly_profit = slope * most**2 / (4 * players)
    return game


@arena.register(examples=["bertrand(players=3, levels=5)"])
def bertrand(
    players: Players = 2,
    quality: Amount = 2,
    outside: Amount = 0,
    cost: Amount = 1,
    mu: Scale = 0.25,
    levels: Levels = 15,
    margin: Annotated[float, arena.Interval(0, 100)] = 0.1,
) -> MatrixGame:
    """Each firm sets a price, and earns `price − cost` on its share of the buyers, whose demand is logit.

    The shares are in proportion to `exp((quality − price)/mu)` for each firm, and to `exp(outside/mu)` for buying
    nothing. So a small `mu` makes the goods close substitutes.

    The game has one firm's `nash_price`, `nash_profit`, `monopoly_price` and `monopoly_profit`, which hold off the
    grid: in the equilibrium, and where the firms together earn the most. The actions are `levels` evenly spaced
    `prices`, which reach beyond those two by `margin` times their gap.

    The defaults are those of Calvano, Calzolari, Denicolò and Pastorello, Artificial intelligence, algorithmic pricing,
    and collusion, 2020.
    """
    check_size([levels] * players, "bertrand")
    nash_markup, monopoly_markup = _solve_markups(players, (quality - outside - cost) / mu)
    nash_price = cost + mu * nash_markup
    monopoly_price = cost + mu * monopoly_markup
    gap = monopoly_price - nash_price
    if gap < 1e-9 * max(mu, abs(cost)):
        raise arena.InputError("bertrand: hardly anyone buys, so all prices would be alike; raise quality or mu.")
    prices = np.linspace(nash_price - margin * gap, monopoly_price + margin * gap, levels)
    posted = prices[np.indices([levels] * players)]
    shares = _logit_shares((quality - outside - posted) / mu)
    game = MatrixGame.of((posted - cost) * shares, actions=_name_numbers(prices))
    game.prices = prices
    for name, price in (("nash", nash_price), ("monopoly", monopoly_price)):
        share = _logit_shares(np.full(players, (quality - outside - price) / mu))[0]
        setattr(game, f"{name}_price", price)
        setattr(game, f"{name}_profit", float((price - cost) * share))
    return game


def _logit_shares(utilities: arena.Floats) -> arena.Floats:
    """Each firm's share of the buyers, by the first axis. Buying nothing has the utility 0."""
    highest = np.maximum(0, utilities.max(axis=0))
    weights = np.exp(utilities - highest)
    total = np.exp(-highest) + np.sort(weights, axis=0).sum(axis=0)  # sorted, so that the seats agree to the last bit
    return np.asarray(weights / total)


def _solve_markups(firms: int, surplus: float) -> tuple[float, float]:
    """`(price − cost)/mu` in the equilibrium and under monopoly. `surplus` is the utility of a good sold at cost.

    Where a firm's share is q, the first is `1/(1 − q)` and the second `1/(1 − firms·q)`.
    """
    from scipy.optimize import brentq
    from scipy.special import wrightomega

    def excess(markup: float) -> float:
        return float(markup * (1 - _logit_shares(np.full(firms, surplus - markup))[0]) - 1)

    return brentq(excess, 1, 3, xtol=1e-15), 1 + float(wrightomega(surplus - 1 + math.log(firms)))


def _name_numbers(numbers: arena.Floats) -> list[str]:
    """The numbers to five digits, or to as many as tell them apart."""
    for digits in range(5, 18):
        names = [f"{number:.{digits}g}" for number in numbers]
        if len(set(names)) == len(names):
            break
    return names
