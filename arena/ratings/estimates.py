"""A board's scores by one method, with their uncertainty."""

import numpy as np

from arena.core.numerics import Floats
from arena.ratings.board import OUTCOMES, Board, quantity_range
from arena.ratings.intervals import TAIL
from arena.ratings.methods import Method, Parameters, worst_case
from arena.ratings.profiles import QUICK_PROFILES, Profiles
from arena.ratings.resampling import Estimate
from arena.ratings.tournament_board import TournamentBoard


def estimate(board: Board, method: Method, parameters: Parameters, intervals: bool = True) -> Estimate:
    """The scores. Without `intervals`, those that take time are left out."""
    if method.rate is None:
        return board.estimate_wins() if method.is_total else board.estimate_mean(method.quantity)
    intervals = intervals and board.repetitions > 1
    count = _count_draws(len(board.players)) if intervals and not board.is_exact else 0
    profiles = profiles_for(board, method)
    if profiles and isinstance(board, TournamentBoard):
        scores = _rate_role(profiles, board.seat, method, parameters, resample=count > 0)
    else:
        scores = _rate_draws(board, method, parameters, count)
    score = scores[0]
    draws = scores[1:]
    if not len(draws):
        return Estimate.exact(score) if intervals and board.is_exact else Estimate.without_interval(score)
    if method.is_minimum:
        return Estimate(score, *_bound_minimum(board, method.quantity), draws)
    low, high = np.quantile(draws, [TAIL, 1 - TAIL], axis=0, method="weibull")
    return Estimate(score, np.minimum(low, score), np.maximum(high, score), draws)


def profiles_for(board: Board, method: Method) -> Profiles | None:
    """The profiles of the board's game, if the method rates all roles at once."""
    return board.profiles if method.rate_profiles and isinstance(board, TournamentBoard) else None


def rate(table: Floats, square: bool, games: Floats | None, method: Method, parameters: Parameters) -> Floats:
    """The scores that a method with a `rate` gives to a table, whose cells were played `games` times."""
    assert method.rate
    if method.weighs_games:
        return method.rate(table, square, games, **parameters)
    return method.rate(table, square, **parameters)


def _count_draws(size: int) -> int:
    """Fewer where each takes longer."""
    for most, draws in ((12, 399), (50, 199), (120, 79)):
        if size <= most:
            return draws
    return 39


def _rate_draws(board: Board, method: Method, parameters: Parameters, count: int) -> Floats:
    """By table and player: the scores of the board's own table, and then of `count` resampled ones."""
    games = board.table_of_games()
    scores = [rate(board.table(method.quantity), board.square, games, method, parameters)]
    if count:
        for means in board.draw_cells(method.quantity, count):
            if method.quantity in OUTCOMES:
                means = np.clip(means, *quantity_range(method.quantity, board.payoff_range))
            scores.append(rate(board.spread_out(means), board.square, games, method, parameters))
    return np.array(scores)


def _rate_role(profiles: Profiles, seat: int, method: Method, parameters: Parameters, resample: bool) -> Floats:
    """As `_rate_draws`. A player's score is the weight of all profiles that it is in."""
    assert method.rate_profiles
    key = f"{method.name} {parameters} {resample}"
    if key not in profiles.weights:
        tables = [profiles.payoffs()]
        if resample and profiles.n_matches <= QUICK_PROFILES:
            tables += profiles.draw_payoffs(_count_draws(profiles.n_matches))
        profiles.weights[key] = np.array([method.rate_profiles(table, **parameters) for table in tables])
    others = tuple(1 + other for other in range(len(profiles.shape)) if other != seat)
    return np.asarray(profiles.weights[key].sum(axis=others))


def _bound_minimum(board: Board, quantity: str) -> tuple[Floats, Floats]:
    """The least of many noisy means is too low, so the upper end allows for the number of opponents."""
    low = board.spread_out(board.intervals(quantity).low)
    high = board.spread_out(board.intervals(quantity, TAIL / len(board.opponents)).high)
    return worst_case(low, board.square), worst_case(high, board.square)
