"""Parameters, and the checks of their values against their annotations."""

import contextlib
import inspect
import math
import numbers
import types
import typing
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Literal

import numpy as np

from arena.errors import InputError, unknown
from arena.specs import registry
from arena.specs.parser import Spec, parse

REQUIRED = inspect.Parameter.empty


@dataclass(frozen=True)
class Interval:
    """The numbers that a parameter may take, as in `Annotated[float, Interval(0, 1)]`."""

    low: float = -math.inf
    high: float = math.inf
    open: bool = False  # whether `low` itself is excluded

    def __contains__(self, value: float) -> bool:
        return (self.low < value if self.open else self.low <= value) and value <= self.high

    def __str__(self) -> str:
        lower = f"above {self.low:,}" if self.open else f"at least {self.low:,}"
        return lower if self.high == math.inf else f"{lower} and at most {self.high:,}"


Probability = Annotated[float, Interval(0, 1)]
Positive = Annotated[float, Interval(0, open=True)]
NonNegative = Annotated[float, Interval(0)]
Count = Annotated[int, Interval(0)]
PositiveCount = Annotated[int, Interval(1)]


@dataclass(frozen=True)
class Parameter:
    """A parameter's annotation and default."""

    annotation: Any
    default: Any = REQUIRED


def bind(
    owner: str, parameters: Mapping[str, Parameter], positional: Sequence[object], keywords: Mapping[str, object]
) -> dict[str, Any]:
    """Every parameter's checked value, and `name` if it was given."""
    arguments = _name_arguments(owner, parameters, positional, keywords)
    values = {}
    for name, parameter in parameters.items():
        if name in arguments:
            values[name] = validate(f"{owner}: {name}", arguments[name], parameter.annotation)
        elif parameter.default is REQUIRED:
            raise InputError(f"{owner} needs a value for {name}, as in {owner}({name}=...).")
        else:
            values[name] = parameter.default
            with contextlib.suppress(InputError):  # `limit: int = None` is its author's business
                values[name] = validate(name, parameter.default, parameter.annotation)
    if arguments.get("name") is not None:
        values["name"] = validate(f"{owner}: name", arguments["name"], str)
        if not values["name"].strip():
            raise InputError(f"{owner}: name must not be empty.")
    return values


def _name_arguments(
    owner: str, parameters: Mapping[str, Parameter], positional: Sequence[object], keywords: Mapping[str, object]
) -> dict[str, object]:
    if len(positional) > len(parameters):
        raise InputError(f"{owner} takes at most {len(parameters)} arguments ({', '.join(parameters) or 'none'}).")
    arguments = dict(zip(parameters, positional, strict=False))
    for name in keywords:
        if name in arguments:
            raise InputError(f"{owner}: {name} is given twice.")
        if name in parameters or name == "name":
            continue
        if not parameters:
            raise InputError(f"{owner} has no parameter {name}, nor any other; a class's are its annotated fields.")
        raise unknown(f"parameter of {owner}", name, [*parameters, "name"])
    return arguments | dict(keywords)


class _Mismatch(Exception):
    """A value is not of the annotated type."""


def validate(place: str, value: object, annotation: object) -> Any:
    """The value as the annotated type, or an error that names the place."""
    try:
        return _convert(value, annotation)
    except (_Mismatch, OverflowError):
        raise InputError(f"{place} must be {describe_type(annotation)}, not {value!r:.80}.") from None


def _convert(value: object, annotation: Any) -> Any:
    if _kind_of(annotation):
        return _to_game_or_strategy(value, annotation)
    convert = _CONVERTERS.get(typing.get_origin(annotation) or (annotation if annotation in _SIMPLE_TYPES else None))
    return convert(value, annotation) if convert else _word(value)


def _kind_of(annotation: object) -> registry.Kind | None:
    """Whether an annotation is a class of games or of strategies."""
    return getattr(annotation, "_kind", None) if isinstance(annotation, type) else None


def _to_game_or_strategy(value: object, cls: Any) -> object:
    if isinstance(value, str) and len(specs := parse(value)) == 1:
        value = specs[0]
    if isinstance(value, Spec):
        value = registry.build(cls._kind, value)
    if isinstance(value, type) and issubclass(value, cls):
        value = value()
    if not isinstance(value, cls):
        raise _Mismatch
    return value


def _to_annotated(value: object, annotation: Any) -> object:
    plain_type, *conditions = typing.get_args(annotation)
    converted = _convert(value, plain_type)
    if not all(converted in condition for condition in conditions if isinstance(condition, Interval)):
        raise _Mismatch
    return converted


def _to_union(value: object, annotation: Any) -> object:
    for alternative in typing.get_args(annotation):
        with contextlib.suppress(_Mismatch):
            return _convert(value, alternative)
    raise _Mismatch


def _to_literal(value: object, annotation: Any) -> object:
    word = _word(value)
    if not isinstance(word, str | int) or word not in typing.get_args(annotation):
        raise _Mismatch
    return word


def _to_sequence(value: object, annotation: Any) -> object:
    if not isinstance(value, list | tuple | range | np.ndarray):
        raise _Mismatch
    origin = typing.get_origin(annotation)
    parts = typing.get_args(annotation)
    has_one_type = bool(parts) and (origin is not tuple or parts[-1] is ...)
    items = [_convert(item, parts[0] if has_one_type else Any) for item in value]
    return items if origin is list else tuple(items)


def _to_mapping(value: object, annotation: Any) -> object:
    if not isinstance(value, Mapping):
        raise _Mismatch
    key_type, item_type = typing.get_args(annotation) or (Any, Any)
    return {_convert(key, key_type): _convert(item, item_type) for key, item in value.items()}


def _to_number(value: Any, annotation: Any) -> object:
    if not isinstance(value, numbers.Real) or isinstance(value, bool) or not math.isfinite(value):
        raise _Mismatch
    if annotation is int and (value != math.floor(value) or abs(float(value)) >= 2**63):
        raise _Mismatch
    return annotation(value)


def _to_word(value: object, annotation: Any) -> object:
    word = _word(value)
    if not isinstance(word, annotation):
        raise _Mismatch
    return word


def _word(value: object) -> object:
    """A bare name in a spec is a word wherever no strategy is expected: `constant(action=D)`."""
    if isinstance(value, Spec) and not value.positional and not value.keywords:
        return value.name
    return value.item() if isinstance(value, np.generic) else value


_SIMPLE_TYPES = (int, float, bool, str, type(None))
_CONVERTERS: dict[object, Callable[[Any, Any], object]] = {
    Annotated: _to_annotated,
    Literal: _to_literal,
    **dict.fromkeys((typing.Union, types.UnionType), _to_union),
    **dict.fromkeys((Sequence, list, tuple), _to_sequence),
    **dict.fromkeys((Mapping, dict), _to_mapping),
    **dict.fromkeys((int, float), _to_number),
    **dict.fromkeys((bool, str, type(None)), _to_word),
}
_TYPE_NAMES: dict[object, str] = {
    int: "a whole number",
    float: "a finite number",
    bool: "True or False",
    str: "a text",
    type(None): "None",
}


def describe_type(annotation: object) -> str:
    """What an annotation admits, in words."""
    origin = typing.get_origin(annotation)
    parts = typing.get_args(annotation)
    if origin is Annotated:
        return ", ".join([describe_type(parts[0]), *(str(part) for part in parts if isinstance(part, Interval))])
    if origin in (typing.Union, types.UnionType):
        alternatives = list(map(describe_type, parts))
        separator = ", or " if any("," in text for text in alternatives) else " or "
        return separator.join(alternatives)
    if origin is Literal:
        return " or ".join(f'"{part}"' for part in parts)
    if origin in (Sequence, list, tuple):
        return f"a list (each {describe_type(parts[0])})" if parts else "a list"
    if origin in (Mapping, dict):
        return "a dictionary"
    return _TYPE_NAMES.get(annotation) or f"a {_kind_of(annotation) or 'value'}"
