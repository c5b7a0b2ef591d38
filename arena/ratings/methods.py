"""The rating methods, each a function from a table by player and opponent to the players' scores.

To add one, write its function here and list its `Method` in `METHODS`. Intervals, ranks and the commands follow.
"""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Annotated

import numpy as np
from scipy.special import expit

from arena.core.numerics import Floats
from arena.errors import InputError, unknown
from arena.ratings import max_entropy
from arena.ratings.alpha_rank import weigh_players, weigh_profiles
from arena.ratings.board import without_self_play
from arena.specs.parameters import Interval, NonNegative, validate

DOUBT = 0.002  # the share of any pairing that Elo counts as drawn, which keeps an unbeaten player finite
ELO_MEAN = 1500
ELO_UNIT = 400 / math.log(10)
ALPHA = 100.0
POPULATION = 50
EXPLOITABILITY = "exploitability"

Parameters = dict[str, float]


def elo(win_margins: Floats, square: bool, games: Floats | None = None) -> Floats:
    """The Bradley–Terry fit, by Newton's method. A draw is half a win, and the players' mean is 1500."""
    players = len(win_margins)
    if not square:  # the opponents are rated along with the players
        both = np.full((sum(win_margins.shape),) * 2, np.nan)
        both[:players, players:] = win_margins
        both[players:, :players] = -win_margins.T
        win_margins = both
    met = ~np.isnan(win_margins)
    weights = met if games is None else np.nan_to_num(games / np.nanmax(games))
    shares = (1 + (1 - DOUBT) * _from_both_sides(np.nan_to_num(win_margins))) / 2
    ratings = np.zeros(len(shares))
    for _ in range(200):
        expected = expit(ratings[:, None] - ratings)
        slopes = weights * expected * (1 - expected)
        curvature = np.diag(slopes.sum(axis=1) + 1e-10) - slopes  # the ridge pins down what no match does
        step = np.linalg.solve(curvature, (weights * (shares - expected)).sum(axis=1))
        ratings += step / max(1, np.abs(step[:, None] - step)[met].max() / 3)
        if np.ptp(step) < 1e-6:
            break
    return np.asarray(ELO_MEAN + ELO_UNIT * (ratings[:players] - ratings[:players].mean()))


def worst_case(payoffs: Floats, square: bool) -> Floats:
    """The payoff against the worst opponent."""
    return np.asarray(np.nanmin(without_self_play(payoffs, square), axis=1))


def nash_average(margins: Floats, square: bool) -> Floats:
    """The margin against the equilibrium mixture of opponents (Balduzzi et al., Re-evaluating evaluation, 2018)."""
    own, theirs = _equilibrium(margins, square)
    if square:
        return np.where(own > 0, 0.0, np.minimum(_from_both_sides(margins) @ theirs, 0))
    scores = margins @ theirs
    return np.where(own > 0, own @ scores, scores)


def maximal_lottery(win_margins: Floats, square: bool) -> Floats:
    """The weight in the equilibrium of the win margins (Fishburn, Probabilistic social choice, 1984)."""
    return _equilibrium(win_margins, square)[0]


def _equilibrium(margins: Floats, square: bool) -> tuple[Floats, Floats]:
    if not square:
        return max_entropy.rectangular(require_complete(margins))
    weights = max_entropy.symmetric(require_complete(_from_both_sides(margins)))
    return weights, weights


def _from_both_sides(margins: Floats) -> Floats:
    """The mean of each margin as its two players see it, which differs with more than two seats. Self-play has none."""
    return np.where(np.eye(len(margins), dtype=bool), 0, (margins - margins.T) / 2)


def alpha_rank(payoffs: Floats, square: bool, alpha: float = ALPHA, population: int = POPULATION) -> Floats:
    """The share of time that one evolving population spends at each player."""
    return weigh_players(_fill_in_self_play(payoffs), alpha, population)


def alpha_rank_profiles(payoffs: Floats, alpha: float = ALPHA, population: int = POPULATION) -> Floats:
    """The share of time at each profile, with a population for each role."""
    return weigh_profiles(payoffs, alpha, population)


def _fill_in_self_play(payoffs: Floats) -> Floats:
    """The whole table. Where self-play is missing and all other matches have one total, it earns half of that."""
    missing = np.isnan(np.diag(payoffs))
    if missing.any():
        totals = require_complete((payoffs + payoffs.T)[~np.eye(len(payoffs), dtype=bool)])
        if np.ptp(totals) > 1e-9 * np.nanmax(np.abs(payoffs)):
            raise InputError(
                "Selection needs each player's payoff against itself; fill in the table's diagonal, or add an edge "
                "from each player to itself."
            )
        payoffs = np.where(np.diag(missing), totals.mean() / 2, payoffs)
    return require_complete(payoffs)


def require_complete(table: Floats) -> Floats:
    """The table, unless a pair in it never met. `Results.ratings` leaves out a method that refuses so."""
    if np.isnan(table).any():
        raise InputError("This needs every pair of players to have met; rank by payoff, wins, elo or worst_case.")
    return table


@dataclass(frozen=True)
class Method:
    """A way to score players by one `quantity`: "payoff", "margin", "wins", "win_margin" or "regret".

    `rate(table, square, **parameters)` gets the quantity's means by player and opponent, with NaN where two never
    met, and returns a score for each row. The table is `square` if the opponents are the players themselves, and not
    those of another role. Without `rate`, the score is the mean payoff or regret, or the total of the wins; the
    two margins need a `rate`.

    Scores within `resolution` of each other are tied. Without one, they are within `blur` times the payoffs' rounding.
    """

    name: str
    meaning: str
    quantity: str
    rate: Callable[..., Floats] | None = None
    rate_profiles: Callable[..., Floats] | None = None  # in a game with roles, weighs the profiles instead
    meaning_elsewhere: str | None = None  # for results that have neither rounds nor repetitions, if it differs
    parameters: Mapping[str, object] = field(default_factory=dict)  # the annotation of each
    sign: int = 1  # -1 where the lowest score is best
    resolution: float | None = None
    blur: float = 1
    is_total: bool = False  # the score is the sum of the wins against the opponents
    is_minimum: bool = False  # the score is the least cell of a row
    is_weight: bool = False  # the scores add up to 1, and a player with 0 has no rank
    weighs_games: bool = False  # `rate` also takes how often each cell was played


METHODS = {
    method.name: method
    for method in [
        Method("payoff", "mean payoff per round", "payoff", meaning_elsewhere="mean over its opponents"),
        Method(
            "wins",
            "matches won in a repetition",
            "wins",
            resolution=1e-9,
            is_total=True,
            meaning_elsewhere="wins, with each pair as one match",
        ),
        Method("elo", "Elo rating", "win_margin", elo, resolution=1e-3, weighs_games=True),
        Method("worst_case", "payoff against the worst opponent in this field", "payoff", worst_case, is_minimum=True),
        Method("regret", "regret in a match, lowest first", "regret", sign=-1, blur=100),
        Method("nash_average", "margin against the equilibrium of the field", "margin", nash_average, blur=100_000),
        Method(
            "maximal_lottery",
            "weight in the maximal lottery",
            "win_margin",
            maximal_lottery,
            resolution=1e-6,
            is_weight=True,
        ),
        Method(
            "alpha_rank",
            "share of time under selection",
            "payoff",
            alpha_rank,
            alpha_rank_profiles,
            parameters={"alpha": NonNegative, "population": Annotated[int, Interval(2, 100_000)]},
            resolution=1e-9,
            is_weight=True,
        ),
    ]
}


def is_exploitability(by: str) -> bool:
    """Whether a leaderboard is by the one score that comes from attacks, and not from the table of a field."""
    return str(by).lower() == EXPLOITABILITY


def choose_method(by: str, parameters: Mapping[str, object]) -> tuple[Method, Parameters]:
    """The method of that name, with its checked parameters."""
    if is_exploitability(by):
        raise InputError("Exploitability needs the players' code, and so a tournament; rank by another method.")
    method = METHODS.get(str(by).lower().replace("-", "_"))
    if method is None:
        raise unknown("rating method", str(by), [*METHODS, EXPLOITABILITY])
    owners = {name: other.name for other in METHODS.values() for name in other.parameters}
    for name in parameters:
        if name not in owners:
            raise unknown("parameter of a rating", name, owners)
        if name not in method.parameters:
            raise InputError(f"{name} is a parameter of {owners[name]}, not of {method.name}.")
    return method, {name: validate(name, value, method.parameters[name]) for name, value in parameters.items()}
