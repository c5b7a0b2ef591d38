"""Optimal strategies of two-player constant-sum games, by linear program."""

from collections.abc import Iterator

import numpy as np

from arena.core.game import Profile
from arena.core.numerics import Floats
from arena.equilibria import by_nashpy
from arena.equilibria.verification import as_distribution

TIGHT = {"primal_feasibility_tolerance": 1e-10, "dual_feasibility_tolerance": 1e-10}


def candidates(table: Floats) -> Iterator[Profile]:
    """Answers for the row player's normalised table, to be checked."""
    return (profile for _, profile in candidates_by_solver(table))


def candidates_by_solver(table: Floats) -> Iterator[tuple[str, Profile]]:
    """The same, each after the name of its solver: nashpy, and then HiGHS."""
    if max(table.shape) <= by_nashpy.MAX_PROGRAMMED:
        yield "nashpy", by_nashpy.solve_program(table)
    for method in ("highs-ipm", "highs-ds"):
        yield "HiGHS", optimal(table, method)


def optimal(table: Floats, method: str = "highs-ipm") -> Profile:
    """Both players' optimal strategies, from one program and its dual; nothing if the solver fails."""
    from scipy.optimize import linprog

    rows, columns = table.shape
    # The variables are the rows' chances and the value, which is maximised, and which no column may undercut.
    answer = linprog(
        c=np.r_[np.zeros(rows), -1],
        A_ub=np.c_[-table.T, np.ones(columns)],
        b_ub=np.zeros(columns),
        A_eq=[np.r_[np.ones(rows), 0]],
        b_eq=[1],
        bounds=[(0, None)] * rows + [(None, None)],
        method=method,
        options={**TIGHT, "presolve": False},
    )
    if not answer.success:
        return ()
    return as_distribution(answer.x[:rows]), as_distribution(-answer.ineqlin.marginals)
