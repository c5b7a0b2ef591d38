"""Checks the parameters of a draw, as NumPy does and Numba does not. NumPy then gives the error itself."""

import math
from collections.abc import Callable

import numba

# Whether the parameters are surely allowed, under NumPy's names for them.
_DOMAINS: dict[str, Callable[..., bool]] = {
    "beta": lambda a, b, size=None: a > 0 and b > 0,
    "chisquare": lambda df, size=None: df > 0,
    "exponential": lambda scale=1.0, size=None: scale >= 0,
    "gamma": lambda shape, scale=1.0, size=None: shape >= 0 and scale >= 0,
    "geometric": lambda p, size=None: 1e-15 < p <= 1,
    "laplace": lambda loc=0.0, scale=1.0, size=None: scale >= 0,
    "logistic": lambda loc=0.0, scale=1.0, size=None: scale >= 0,
    "lognormal": lambda mean=0.0, sigma=1.0, size=None: sigma >= 0,
    "normal": lambda loc=0.0, scale=1.0, size=None: scale >= 0,
    "pareto": lambda a, size=None: a > 0,
    "poisson": lambda lam, size=None: 0 <= lam < 1e18,
    "power": lambda a, size=None: a > 0,
    "rayleigh": lambda scale=1.0, size=None: scale >= 0,
    "standard_gamma": lambda shape, size=None: shape >= 0,
    "standard_t": lambda df, size=None: df > 0,
    "triangular": lambda left, mode, right, size=None: left <= mode <= right and left < right,
    "uniform": lambda low=0.0, high=1.0, size=None: 0 <= high - low < math.inf,
    "weibull": lambda a, size=None: a > 0,
    "binomial": lambda n, p, size=None: n >= 0 and 0 <= p <= 1,
}
_WITHOUT_PARAMETERS = ("random", "standard_normal", "standard_exponential", "standard_cauchy", "shuffle", "permutation")
_CHECKED_WHEN_DRAWN = ("integers", "choice")
DRAWS = (*_DOMAINS, *_WITHOUT_PARAMETERS, *_CHECKED_WHEN_DRAWN)
DOMAINS = {name: numba.njit(is_allowed) for name, is_allowed in _DOMAINS.items()}


@numba.njit
def require(is_allowed: bool) -> None:
    """Raise, unless a draw's parameters are allowed."""
    if not is_allowed:
        raise ValueError
