"""Chooses the method for a game, and checks what it finds."""

import functools
import weakref
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from arena.core.game import Game, Profile
from arena.core.matrix_game import MatrixGame
from arena.core.numerics import Floats
from arena.equilibria import by_nashpy, minimax, n_player, verification, vertex_enumeration
from arena.equilibria.continua import Members, find_components, find_continua
from arena.equilibria.correlated import Correlated, maximise_welfare
from arena.errors import InputError
from arena.inputs.games import resolve_game

MAX_PURE_NUMBERS = 10**7  # in the list of pure equilibria
ARRAY_OVERHEAD = 15  # numbers that take as much memory as an empty array
SAME_CHANCE = 1e-7  # nashpy's answer is an exact one if no probability differs by more
ENUMERATION = "exact enumeration"


@dataclass(frozen=True, eq=False)
class Solution:
    """A game's Nash equilibria, each a tuple with a vector of probabilities for each seat.

    In a game of sites a vector holds each site's chance of being picked. `complete` says that these are all the
    extreme equilibria: any other lies in one of the `continua`. `exact` has them as fractions, where they are known so.
    """

    game: Game = field(repr=False)
    equilibria: list[Profile]
    complete: bool
    method: str
    exact: Sequence[vertex_enumeration.Exact] | None = field(default=None, repr=False)
    _solver: str = field(default="", repr=False)

    @functools.cached_property
    def sources(self) -> tuple[str, ...]:
        """Where each equilibrium comes from: "nashpy" if nashpy finds it, and otherwise the method that adds it.

        nashpy is slow to import, so a small game is handed to it when this is first read.
        """
        sources = [self._solver] * len(self.equilibria)
        if self._solver == ENUMERATION:
            listed = np.array([np.concatenate(profile) for profile in self.equilibria])
            for profile in by_nashpy.find_equilibria(verification.normalised(self._table())):
                distances = np.abs(listed - np.concatenate(profile)).max(axis=1)
                if distances.min() <= SAME_CHANCE:
                    sources[distances.argmin()] = "nashpy"
        return tuple(sources)

    @functools.cached_property
    def continua(self) -> list[Members] | None:
        """The largest groups of equilibria, by number, whose mixtures are all equilibria too. Groups may overlap.

        None for more than two seats, or if there are too many groups to list.
        """
        return find_continua(self.equilibria)

    @functools.cached_property
    def components(self) -> list[Members] | None:
        """The equilibria, by number, in groups that continua connect. One that stands alone is a group of its own.

        None unless the list is `complete`, since an equilibrium that was not found might connect two groups.
        """
        return find_components(self.equilibria) if self.complete else None

    def expected(self, profile: Profile) -> tuple[float, ...] | None:
        """Each seat's expected payoff when all play a profile, if the game tells."""
        payoffs = self.game.best_response_payoffs(profile)
        if payoffs is None:
            return None
        return tuple(float(own @ shares) + 0.0 for own, shares in zip(payoffs, profile, strict=True))

    @functools.cached_property
    def values(self) -> tuple[float, ...] | None:
        """What each seat can guarantee itself in a two-player constant-sum game; None in any other."""
        if not (self.game.constant_sum and len(self.game.seats) == 2 and self.equilibria):
            return None
        values = self.expected(self.equilibria[0])
        if values is None:
            return None
        rounding = 1e-14 * max(seat.span for seat in self.game.seats)
        return tuple(0.0 if abs(value) < rounding else value for value in values)

    @functools.cached_property
    def correlated(self) -> Correlated:
        """The correlated equilibrium with the highest sum of payoffs."""
        return maximise_welfare(self._table(), coarse=False)

    @functools.cached_property
    def coarse_correlated(self) -> Correlated:
        """The coarse correlated equilibrium with the highest sum of payoffs."""
        return maximise_welfare(self._table(), coarse=True)

    def _table(self) -> Floats:
        if not isinstance(self.game, MatrixGame):
            raise InputError(f"Correlated equilibria need a table of payoffs, which {self.game.label} does not have.")
        return self.game.payoffs


class _Answer(NamedTuple):
    """A solution without its game, which the cache must not keep alive."""

    equilibria: list[Profile]
    method: str
    solver: str
    complete: bool = False
    exact: Sequence[vertex_enumeration.Exact] | None = None


_cache: weakref.WeakKeyDictionary[Game, _Answer] = weakref.WeakKeyDictionary()


def solve(game: object) -> Solution:
    """The Nash equilibria of a game, given as to `arena.game`. Each has passed a check of the gain from deviating."""
    solution = solve_cached(resolve_game(game)._snapshot())
    if not isinstance(solution.game, MatrixGame) and not solution.equilibria:
        raise InputError(f"{solution.game.label} cannot be solved: it has no table of payoffs, and no equilibria().")
    return solution


def solve_cached(game: Game) -> Solution:
    """As `solve`, but a game that cannot be solved has no equilibria."""
    if game not in _cache:
        _cache[game] = _solve_matrix(game) if isinstance(game, MatrixGame) else _solve_by_structure(game)
    answer = _cache[game]
    equilibria = [tuple(strategy.copy() for strategy in profile) for profile in answer.equilibria]
    return Solution(game, equilibria, answer.complete, answer.method, answer.exact, answer.solver)


def _solve_by_structure(game: Game) -> _Answer:
    profiles = [tuple(np.array(strategy, float) for strategy in profile) for profile in game.equilibria() or ()]
    for profile in profiles:
        for seat, payoffs, shares in zip(game.seats, game.best_response_payoffs(profile) or (), profile, strict=False):
            gain = np.sort(payoffs)[-seat.n_picks :].sum() - payoffs @ shares
            if not gain <= 1e-7 * np.abs(payoffs).max(initial=seat.span):
                raise InputError(f"{game.label} lists an equilibrium from which the {seat.role} gains {gain:g}.")
    return _Answer(profiles, "from the game's structure", "the game's structure")


def _solve_matrix(game: MatrixGame) -> _Answer:
    return _enumerate(game.payoffs) or _search_pure(game.payoffs) or _search_mixed(game)


def _enumerate(payoffs: Floats) -> _Answer | None:
    if len(payoffs) != 2:
        return None
    try:
        exact = vertex_enumeration.extreme_equilibria(payoffs)
    except vertex_enumeration.TooMany:
        return None
    profiles = [tuple(np.array(strategy, float) for strategy in pair) for pair in exact]
    normalised = verification.normalised(payoffs)
    tolerance = verification.TOLERANCE + 4 * verification.rounding(payoffs)
    if profiles and all(verification.is_equilibrium(normalised, profile, tolerance) for profile in profiles):
        return _Answer(profiles, "by exact enumeration", ENUMERATION, complete=True, exact=exact)
    return None


def _search_pure(payoffs: Floats) -> _Answer | None:
    pure = n_player.pure_equilibria(payoffs)
    if not len(pure):
        return None
    sizes = payoffs.shape[1:]
    numbers_each = sum(sizes) + ARRAY_OVERHEAD * len(sizes)
    listed = pure[: max(1, MAX_PURE_NUMBERS // numbers_each)]
    profiles = [tuple(np.eye(1, size, action)[0] for size, action in zip(sizes, cell, strict=True)) for cell in listed]
    if len(listed) < len(pure):
        return _Answer(profiles, f"the first of {len(pure):,} that are pure", "pure search")
    return _Answer(profiles, "all that are pure", "pure search", complete=len(sizes) == 1)


def _search_mixed(game: MatrixGame) -> _Answer:
    normalised = verification.normalised(game.payoffs)
    for candidate in _propose_mixed(normalised, game.constant_sum):
        if verification.is_equilibrium(normalised, candidate.equilibria[0]):
            return candidate
    return _Answer([], "none is pure, and the search for a mixed one ended without finding it", "")


def _propose_mixed(normalised: Floats, constant_sum: bool) -> Iterator[_Answer]:
    if len(normalised) > 2:
        for profile in n_player.mixed_candidates(normalised):
            yield _Answer([profile], "by Newton's method; none is pure", "Newton's method")
        return
    from arena.equilibria import lemke_howson

    if constant_sum or verification.is_opposed(normalised):
        for solver, profile in minimax.candidates_by_solver(normalised[0]):
            yield _Answer([profile], "by linear program", solver)
    for profile in lemke_howson.candidates(normalised):
        yield _Answer([profile], "by Lemke-Howson pivoting", "Lemke-Howson")
