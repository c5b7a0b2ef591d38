"""Checks on the tables and names that make up a game in normal form."""

import collections
import numbers
from collections.abc import Iterable, Sequence
from typing import Any, cast

import numpy as np

from arena.core.numerics import Floats
from arena.errors import InputError

MAX_PAYOFFS = 25_000_000
MAX_ACTIONS = 5_000
MAX_MAGNITUDE = 1e100  # so that sums of squares over any match stay finite


def two_tables(game: object) -> tuple[Any, Any]:
    """The two players' tables in a `nashpy.Game`, or in a pair of arrays or DataFrames. Anything else gets None."""
    if hasattr(game, "payoff_matrices"):
        row, column = game.payoff_matrices
        if getattr(game, "zero_sum", False):  # nashpy negates unsigned integers by wrapping
            return row, None
        return row, column
    if isinstance(game, list | tuple) and [getattr(part, "ndim", 0) for part in game] == [2, 2]:
        return game[0], game[1]
    return game, None


def as_payoffs(what: str, table: object) -> Floats:
    """A copy of the table as finite floats, or an error that names the entry."""
    if hasattr(table, "to_numpy"):
        table = table.to_numpy()
    if isinstance(table, np.ndarray) and table.dtype == object:
        table = table.tolist()
    try:
        array = np.asarray(table)
    except ValueError:
        raise InputError(
            f"The payoffs in {what} are ragged: {_describe_ragged(what, cast(Iterable[object], table))}."
        ) from None
    if array.size == 0 or array.ndim == 0:
        raise InputError(f"{what} holds no table of payoffs.")
    if array.size > MAX_PAYOFFS or max(array.shape) > MAX_ACTIONS:
        raise InputError(
            f"{what} has the shape {array.shape}; the limits are {MAX_ACTIONS:,} actions and {MAX_PAYOFFS:,} payoffs."
        )
    if array.dtype.kind not in "biuf":
        for place, value in np.ndenumerate(np.array(table, dtype=object)):
            if not isinstance(value, numbers.Real) or not -MAX_MAGNITUDE <= cast(float, value) <= MAX_MAGNITUDE:
                raise InputError(_describe_bad_payoff(what, place, value))
    array = array.astype(np.float64, order="C")
    in_range = np.abs(array) <= MAX_MAGNITUDE
    if not in_range.all():
        place = tuple(np.argwhere(~in_range)[0])
        raise InputError(_describe_bad_payoff(what, place, float(array[place])))
    return array


def _describe_bad_payoff(what: str, place: tuple[int, ...], value: object) -> str:
    entry = what + "".join(f"[{index}]" for index in place)
    rule = f"{entry} is {value!r:.40}, but a payoff must be a finite number (not NaN), within ±{MAX_MAGNITUDE:g}."
    if isinstance(value, str) and not any(place):
        return f"{rule} Labels belong in the index: pd.read_csv(file, index_col=0)."
    return rule


def _describe_ragged(what: str, table: Iterable[object]) -> str:
    sizes = [len(part) if hasattr(part, "__len__") else None for part in table]
    for index, size in enumerate(sizes):
        if size != sizes[0]:
            return f"{what}[{index}] has {size or 'no'} entries where {what}[0] has {sizes[0] or 'none'}"
    return "their rows are not all of one length"


def distinct_names(what: str, names: Sequence[object], count: int) -> tuple[str, ...]:
    """`count` different names, as text."""
    texts = tuple(map(str, names))
    if len(texts) != count:
        raise InputError(f"{what} needs {count} names, not {len(texts)}.")
    name, times = collections.Counter(texts).most_common(1)[0]
    if times > 1:
        raise InputError(f"{what} has the name {name!r} twice; give each its own.")
    return texts


def action_names(
    actions: Sequence[Sequence[object]] | None, roles: Sequence[str], shape: Sequence[int]
) -> tuple[tuple[str, ...], ...]:
    """Each seat's action names: as given, one list for all seats, or else numbers."""
    if actions is None:
        actions = [range(size) for size in shape]
    elif all(isinstance(name, str) for name in actions):
        actions = [actions] * len(roles)
    if len(actions) != len(roles):
        raise InputError(f"actions needs a list of names for each of the {len(roles)} players.")
    return tuple(
        distinct_names(f"The list of {role}'s actions", names, size)
        for role, names, size in zip(roles, actions, shape, strict=True)
    )
