"""nashpy's equilibria of a two-player game, from rescaled payoffs and checked."""

import contextlib
import warnings

from arena.core.game import Profile
from arena.core.numerics import Floats
from arena.equilibria import verification

MAX_ENUMERATED = 12  # actions of both players together; 7x7 can take nashpy a second, and 9x9 over eight
MAX_PROGRAMMED = 150  # actions of one player; beyond these its two simplex runs are far slower than one of HiGHS

# What nashpy, and SciPy under it, raise on degenerate games.
_FAILURES = (TypeError, ValueError, IndexError, RuntimeError)


def find_equilibria(normalised: Floats) -> list[Profile]:
    """Those of nashpy's answers that are equilibria. It may miss some, and is not asked where it would be slow."""
    sizes = normalised.shape[1:]
    answers = []
    if sum(sizes) <= MAX_ENUMERATED:
        answers = _enumerate(normalised)
    elif verification.is_opposed(normalised) and max(sizes) <= MAX_PROGRAMMED:
        answers = [solve_program(normalised[0])]
    return [profile for profile in answers if verification.is_equilibrium(normalised, profile)]


def solve_program(table: Floats) -> Profile:
    """The answer of nashpy's linear program for the row player's normalised table; nothing if it fails."""
    with contextlib.suppress(*_FAILURES), warnings.catch_warnings(action="ignore"):
        import nashpy

        return tuple(map(verification.as_distribution, nashpy.Game(table + 1).linear_program()))
    return ()


def _enumerate(normalised: Floats) -> list[Profile]:
    answers = []
    with contextlib.suppress(*_FAILURES), warnings.catch_warnings(action="ignore"):
        import nashpy

        game = nashpy.Game(*(normalised + 1))  # its polytopes need positive payoffs, and two actions each
        search = game.vertex_enumeration if min(normalised.shape[1:]) > 1 else game.support_enumeration
        for profile in search():
            answers.append(tuple(map(verification.as_distribution, profile)))
    return answers
