"""The parameters of a strategy that are tuned, each as a number from 0 to 1."""

import types
import typing
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np

from arena.core.numerics import Floats
from arena.core.strategy import Strategy
from arena.errors import InputError, unknown
from arena.specs import registry
from arena.specs.decorators import parameters_of
from arena.specs.parameters import Interval, validate

REACH = 100  # a parameter without an upper limit is tried from its value over this, to its value times this
SIGNED_REACH = 10  # and one without a lower limit either, to so many times its value on each side of 0
LOGARITHMIC = 50  # the ratio of a range's ends from which it is searched on a logarithmic scale
LARGEST_LIMIT = 10_000  # a limit beyond this is taken for none
DIGITS = 4


@dataclass(frozen=True)
class Range:
    """The values that are tried for a parameter, or for each of the `size` numbers in it."""

    low: float
    high: float
    is_whole: bool
    size: int | None

    def decode(self, places: Floats) -> Any:
        """The parameter's value for places from 0 to 1."""
        if self.low > 0 and self.high / self.low >= LOGARITHMIC:
            numbers = self.low * (self.high / self.low) ** places
        else:
            numbers = self.low + (self.high - self.low) * places
        rounded = [round(number) if self.is_whole else float(f"{number:.{DIGITS}g}") for number in numbers.tolist()]
        values = [min(max(number, self.low), self.high) for number in rounded]
        return values[0] if self.size is None else values


class Variations:
    """Makes a strategy again with other values of some parameters: those named, or else its unset fractions."""

    def __init__(self, strategy: Strategy, tuned: Mapping[str, Any] | Iterable[str] | None) -> None:
        spec = strategy._current_spec()
        known = registry.registered("strategy")
        cls = type(strategy)
        is_registered = spec.name in known and (spec.name != cls._registered or registry.is_built_in(cls))
        self._maker: Any = known[spec.name].make if is_registered else cls
        self._parameters = parameters_of(self._maker)
        self._given = dict(spec.keywords)
        if tuned is None:
            tuned = [name for name in self._parameters if name not in self._given and self._has_fractions(name)]
        if not isinstance(tuned, Mapping):
            tuned = dict.fromkeys(validate("parameters", [tuned] if isinstance(tuned, str) else tuned, list[str]))
        if not tuned:
            raise InputError(f"{strategy.label} has no open parameter that is a fraction; name some with parameters=.")
        self._ranges = {name: self._find_range(name, ends) for name, ends in tuned.items()}
        self.size = sum(its.size or 1 for its in self._ranges.values())

    def decode(self, vector: Floats) -> dict[str, Any]:
        """The tuned parameters, by name."""
        parts = np.split(vector, np.cumsum([its.size or 1 for its in self._ranges.values()])[:-1])
        return {name: its.decode(part) for (name, its), part in zip(self._ranges.items(), parts, strict=True)}

    def make(self, values: Mapping[str, Any]) -> Strategy:
        """The strategy with these values, and its others as they were given."""
        strategy: Strategy = self._maker(**self._given | dict(values))
        return strategy

    def _has_fractions(self, name: str) -> bool:
        return _read_annotation(self._parameters[name].annotation)[0] is float and self._size_of(name) is None

    def _value_of(self, name: str) -> Any:
        return self._given.get(name, self._parameters[name].default)

    def _size_of(self, name: str) -> int | None:
        value = self._value_of(name)
        return len(value) if isinstance(value, list | tuple | np.ndarray) else None

    def _find_range(self, name: str, ends: object) -> Range:
        if name not in self._parameters:
            raise unknown("parameter to tune", str(name), self._parameters)
        kind, limits = _read_annotation(self._parameters[name].annotation)
        if kind is None:
            raise InputError(f"{name} is no number and no list of numbers, and cannot be tuned.")
        if ends is None:
            ends = self._guess_ends(name, limits, kind)
        numbers = validate(f"The range of {name}", ends, list[kind])  # type: ignore[valid-type]
        if len(numbers) != 2 or numbers[0] >= numbers[1] or not all(number in limits for number in numbers):
            within = "" if limits == Interval() else f", each {limits}"
            raise InputError(f"The range of {name} must be a lower and a higher number{within}, not {ends!r:.60}.")
        return Range(numbers[0], numbers[1], kind is int, self._size_of(name))

    def _guess_ends(self, name: str, limits: Interval, kind: type) -> tuple[float, float]:
        value = self._value_of(name)
        scale = abs(value) if isinstance(value, int | float) and value else 1
        high = limits.high if limits.high <= LARGEST_LIMIT else scale * REACH
        if limits.low < -LARGEST_LIMIT:
            return -SIGNED_REACH * scale, min(high, SIGNED_REACH * scale)
        if kind is int:
            return limits.low + limits.open, high
        if limits.open or high != limits.high:
            return limits.low + min(scale, high - limits.low) / REACH, high
        return limits.low, high


def _read_annotation(annotation: Any) -> tuple[type | None, Interval]:
    """The kind of number that a parameter holds, alone or in a list, and its limits."""
    if annotation in (int, float):
        return annotation, Interval()
    origin = typing.get_origin(annotation)
    parts = typing.get_args(annotation)
    if origin is Annotated:
        limits = next((part for part in parts if isinstance(part, Interval)), Interval())
        return _read_annotation(parts[0])[0], limits
    if origin in (typing.Union, types.UnionType, Sequence, list) and str not in parts:
        return _read_annotation(parts[0])
    return None, Interval()
