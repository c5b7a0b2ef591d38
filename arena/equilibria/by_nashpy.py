"""nashpy's equilibria of a two-player game, from rescaled payoffs and checked."""

import contextlib
import warnings

from arena.equilibria import gains
from arena.interfaces.game import Profile
from arena.interfaces.numerics import Floats

MAX_ENUMERATED = 14  # actions of both players together; each further pair takes nashpy about six times as long
MAX_PROGRAMMED = 150  # actions of one player; beyond these its two simplex runs are far slower than one of HiGHS

# What nashpy, and SciPy under it, raise on degenerate games.
_FAILURES = (TypeError, ValueError, IndexError, RuntimeError)


def is_quick(normalised: Floats) -> bool:
    """Whether nashpy solves the game in about a second at most."""
    return len(normalised) == 2 and (_can_enumerate(normalised) or _can_program(normalised))


def find_equilibria(normalised: Floats) -> list[Profile]:
    """Those of nashpy's answers that are equilibria. It may miss some, and is not asked where it would be slow."""
    if not is_quick(normalised):
        return []
    answers = _enumerate(normalised) if _can_enumerate(normalised) else [solve_program(normalised[0])]
    return [profile for profile in answers if gains.is_equilibrium(normalised, profile)]


def solve_program(table: Floats) -> Profile:
    """The answer of nashpy's linear program for the row player's normalised table; nothing if it fails."""
    with contextlib.suppress(*_FAILURES), warnings.catch_warnings(action="ignore"):
        import nashpy

        return tuple(map(gains.as_distribution, nashpy.Game(table + 1).linear_program()))
    return ()


def _can_enumerate(normalised: Floats) -> bool:
    return sum(normalised.shape[1:]) <= MAX_ENUMERATED


def _can_program(normalised: Floats) -> bool:
    return gains.is_opposed(normalised) and max(normalised.shape[1:]) <= MAX_PROGRAMMED


def _enumerate(normalised: Floats) -> list[Profile]:
    answers = []
    with contextlib.suppress(*_FAILURES), warnings.catch_warnings(action="ignore"):
        import nashpy

        game = nashpy.Game(*(normalised + 1))  # its polytopes need positive payoffs, and two actions each
        search = game.vertex_enumeration if min(normalised.shape[1:]) > 1 else game.support_enumeration
        for profile in search():
            answers.append(tuple(map(gains.as_distribution, profile)))
    return answers
