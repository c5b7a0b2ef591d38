"""A game as noise makes it: each move is replaced, with the chance `noise`, by one of the other actions."""

import dataclasses
import weakref
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from arena.core.game import Game, Profile
from arena.core.matrix_game import MatrixGame
from arena.core.numerics import Floats
from arena.core.seat import Seat
from arena.equilibria.solution import Solution, solve_cached

MAX_EXACT_PAYOFFS = 1_000
TOLERANCE = 1e-7  # of a seat's payoff range

_noisy_games: weakref.WeakKeyDictionary[MatrixGame, dict[float, MatrixGame]] = weakref.WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class Targets:
    """The equilibria of the one-shot game that play is compared with.

    `equilibria` are the frequencies as played, after noise. Those of a matrix game are in the order of `solution`.
    """

    solution: Solution
    equilibria: list[Profile]


def find_targets(game: Game, noise: float) -> Targets:
    """The equilibria under noise. With contexts there are none, since a strategy is then no list of frequencies."""
    if has_contexts(game):
        return Targets(Solution(game, [], False, ""), [])
    if noise == 0:
        solution = solve_cached(game)
        return Targets(solution, solution.equilibria)
    if isinstance(game, MatrixGame):
        solution = solve_cached(noisy_game(game, noise))
        return Targets(solution, [add_noise(game, profile, noise) for profile in solution.equilibria])
    solution = solve_cached(game)
    return Targets(solution, _surviving_equilibria(solution, noise))


def has_contexts(game: Game) -> bool:
    """Whether any seat sees a context before it moves."""
    return any(seat.n_contexts > 1 for seat in game.seats)


def noisy_game(game: MatrixGame, noise: float) -> MatrixGame:
    """The game whose payoffs are those that the players can expect from the actions that they choose."""
    if noise == 0:
        return game
    by_noise = _noisy_games.setdefault(game, {})
    if noise not in by_noise:
        by_noise[noise] = MatrixGame.of(_noisy_payoffs(game.payoffs, noise), actions=game.actions, roles=game.roles)
    return by_noise[noise]


def _noisy_payoffs(payoffs: Floats, noise: float) -> Floats:
    chance: float | Fraction = noise
    if payoffs.size <= MAX_EXACT_PAYOFFS:  # in fractions, ties stay ties
        payoffs = np.array([Fraction(repr(payoff)) for payoff in payoffs.ravel().tolist()]).reshape(payoffs.shape)
        chance = Fraction(repr(float(noise)))
    for axis, n_actions in enumerate(payoffs.shape[1:], start=1):
        if n_actions > 1:
            of_other_actions = (payoffs.sum(axis=axis, keepdims=True) - payoffs) / (n_actions - 1)
            payoffs = payoffs + (of_other_actions - payoffs) * np.array(chance)
    return payoffs.astype(float)


def add_noise(game: Game, chosen: Profile, noise: float) -> Profile:
    """The frequencies that are played when these are chosen."""
    frequencies = []
    for seat, shares in zip(game.seats, chosen, strict=True):
        fidelity = _fidelity(seat, noise)
        frequencies.append(fidelity * shares + (1 - fidelity) * seat.n_picks / seat.n_sites)
    return tuple(frequencies)


def _fidelity(seat: Seat, noise: float) -> float:
    return dataclasses.replace(seat, noise=noise).fidelity


def _surviving_equilibria(solution: Solution, noise: float) -> list[Profile]:
    """A game without a table cannot be solved anew. So try its equilibria, as the chosen moves and as the played."""
    survivors = []
    for profile in solution.equilibria:
        for candidate in (profile, add_noise(solution.game, profile, noise)):
            if _is_equilibrium(solution.game, candidate, noise):
                survivors.append(candidate)
                break
    return survivors


def _is_equilibrium(game: Game, frequencies: Profile, noise: float) -> bool:
    """Whether noise allows these frequencies, and no seat gains by choosing otherwise."""
    deviation_payoffs = game.best_response_payoffs(frequencies)
    if deviation_payoffs is None:
        return False
    for seat, shares, payoffs in zip(game.seats, frequencies, deviation_payoffs, strict=True):
        fidelity = _fidelity(seat, noise)
        from_noise = (1 - fidelity) * seat.n_picks / seat.n_sites
        least, most = sorted([from_noise, from_noise + fidelity])
        if shares.min() < least - TOLERANCE or shares.max() > most + TOLERANCE:
            return False
        best = np.sort(fidelity * payoffs)[-seat.n_picks :].sum() + from_noise * payoffs.sum()
        span = seat.span
        if best - shares @ payoffs > TOLERANCE * span:
            return False
    return True
