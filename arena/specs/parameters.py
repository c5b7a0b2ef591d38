"""Annotated fields as checked parameters, and the label that they give."""

import contextlib
import copy
import hashlib
import inspect
import math
import numbers
import re
import sys
import types
import typing
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, Literal, Self, dataclass_transform

import numpy as np

from arena.errors import InputError, unknown
from arena.specs import registry
from arena.specs.parser import Spec, format_value, parse

REQUIRED = inspect.Parameter.empty
LONGEST_LABEL = 200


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


@dataclass_transform(kw_only_default=True)
class _Declared:
    """Tells type checkers that annotated fields are the arguments of the constructor."""

    _spec: Spec
    _bound: tuple[Any, ...] = ()  # the parameters' first values
    _is_snapshot = False


class Parametrized(_Declared):
    """What strategies and games share: annotated fields are parameters, and `compiled=True` asks for machine code."""

    _kind: ClassVar[registry.Kind]
    compiled: ClassVar[bool] = False
    _entry_points: ClassVar[tuple[str, ...]]  # the methods that are called during play
    _reserved: ClassVar[tuple[str, ...]] = ()  # attributes that the arena sets on a started copy
    _registered: ClassVar[str]
    _parameters: ClassVar[dict[str, Parameter]] = {}

    name: str | None = None

    def __init_subclass__(cls, compiled: bool = False) -> None:
        in_body = vars(cls).get("compiled", False)
        cls.compiled = compiled or in_body is True
        cls._registered = snake_case(cls.__name__)
        annotations = {key: found.annotation for key, found in cls._parameters.items()}
        for base in reversed(cls.__mro__):
            if not issubclass(base, Parametrized) or base is cls:
                annotations |= _declared_fields(base)
        annotations.pop("compiled", None)
        _check_names(cls, annotations)
        cls._parameters = {key: Parameter(hint, getattr(cls, key, REQUIRED)) for key, hint in annotations.items()}

    def __new__(cls, *positional: Any, **keywords: Any) -> Self:
        # Here and not in `__init__`, so that a class with an `__init__` of its own gets its label too.
        self = super().__new__(cls)
        own_init = cls.__init__ is not Parametrized.__init__
        names = list(inspect.signature(cls.__init__).parameters)[1:] if own_init else cls._parameters
        self._spec = as_spec(cls._registered, dict(zip(names, positional, strict=False)) | keywords)
        return self

    def __init__(self, *positional: Any, **keywords: Any) -> None:
        values = bind(self._registered, self._parameters, positional, keywords)
        vars(self).update(values)
        self._bound = tuple(
            copy.copy(value) if isinstance(value, list) else value for value in map(values.get, self._parameters)
        )

    def _edits(self) -> dict[str, Any]:
        """The parameters that were set anew after it was made."""
        edits = {}
        for key, bound in zip(self._parameters, self._bound, strict=False):
            value = getattr(self, key)
            if value is not bound and format_value(value) != format_value(bound):
                edits[key] = value
        return edits

    def _current_spec(self) -> Spec:
        if edits := self._edits():
            return as_spec(self._registered, self._own_arguments() | edits)
        return self._spec

    def _own_arguments(self) -> dict[str, Any]:
        """The arguments of its class. Its spec may name a function that made it, and that function's arguments."""
        if self._spec.name == self._registered:
            return dict(self._spec.keywords)
        return dict(zip(self._parameters, self._bound, strict=False))

    def _snapshot(self) -> Self:
        """A copy with the parameters as they are now, checked again. Later edits do not reach it."""
        if self._is_snapshot:
            return self
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), _spec=self._current_spec(), _bound=(), _is_snapshot=True)
        for key, value in self._edits().items():
            vars(twin)[key] = validate(f"{self._registered}: {key}", value, self._parameters[key].annotation)
        for key in self._parameters.keys() & vars(twin).keys():
            if isinstance(vars(twin)[key], list | dict | np.ndarray):
                vars(twin)[key] = copy.copy(vars(twin)[key])
        return twin

    @property
    def label(self) -> str:
        """Its `name`, else its registered name with the arguments that were given."""
        if isinstance(self.name, str):
            return self.name
        text = str(self._current_spec())
        if len(text) > LONGEST_LABEL:
            return f"{text[:40]}... #{hashlib.sha256(text.encode()).hexdigest()[:8]})"
        return text

    def __repr__(self) -> str:
        return str(self._current_spec())

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        twin = memo[id(self)] = object.__new__(type(self))
        vars(twin).update(
            (key, value if type(value) in _IMMUTABLE or key == "_bound" else copy.deepcopy(value, memo))
            for key, value in vars(self).items()
        )
        return twin


_IMMUTABLE = {int, float, bool, str, type(None), Spec}


def _check_names(cls: type[Parametrized], parameters: Iterable[str]) -> None:
    """Refuse a parameter that would hide a method or a property which the arena uses."""
    [*_, base, _] = [ancestor for ancestor in cls.__mro__ if issubclass(ancestor, Parametrized)]
    for name in parameters:
        member = inspect.getattr_static(base, name, None)
        is_taken = inspect.isfunction(member) or name in ("label", *cls._reserved)
        if is_taken and base is not cls:
            raise InputError(f"{cls.__name__} cannot have a parameter {name}, as the arena uses that name; rename it.")


def snake_case(name: str) -> str:
    """`TitForTat` as `tit_for_tat`."""
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", name).lower()


def as_spec(name: str, arguments: Mapping[str, Any]) -> Spec:
    """The spec of a call."""
    return Spec(name, keywords=tuple(arguments.items()))


def _declared_fields(cls: type) -> dict[str, Any]:
    found = {}
    for key, annotation in inspect.get_annotations(cls).items():
        if isinstance(annotation, str):
            with contextlib.suppress(Exception):  # an annotation that cannot be resolved checks nothing
                holder = types.SimpleNamespace(__annotations__={key: annotation})
                scope = vars(sys.modules.get(cls.__module__, sys.modules["arena"]))
                annotation = typing.get_type_hints(holder, scope, include_extras=True)[key]
        if not key.startswith("_") and key != "name" and "ClassVar" not in str(annotation):
            found[key] = annotation
    return found


def bind(
    owner: str, parameters: Mapping[str, Parameter], positional: Sequence[Any], keywords: Mapping[str, Any]
) -> dict[str, Any]:
    """Every parameter's checked value, and `name` if it was given."""
    if len(positional) > len(parameters):
        raise InputError(f"{owner} takes at most {len(parameters)} arguments ({', '.join(parameters) or 'none'}).")
    given = dict(zip(parameters, positional, strict=False))
    for key in keywords:
        if key in given:
            raise InputError(f"{owner}: {key} is given twice.")
        if key not in parameters and key != "name":
            if not parameters:
                raise InputError(f"{owner} has no parameter {key}, nor any other; a class's are its annotated fields.")
            raise unknown(f"parameter of {owner}", key, [*parameters, "name"])
    given |= keywords
    values = {}
    for key, parameter in parameters.items():
        if given.get(key, parameter.default) is REQUIRED:
            raise InputError(f"{owner} needs a value for {key}, as in {owner}({key}=...).")
        if key in given:
            values[key] = validate(f"{owner}: {key}", given[key], parameter.annotation)
        else:
            values[key] = parameter.default
            with contextlib.suppress(InputError):  # `limit: int = None` is its author's business
                values[key] = validate(key, parameter.default, parameter.annotation)
    if given.get("name") is not None:
        values["name"] = validate(f"{owner}: name", given["name"], str)
        if not values["name"].strip():
            raise InputError(f"{owner}: name must not be empty.")
    return values


class _Mismatch(Exception):
    """A value is not of the annotated type."""


def validate(place: str, value: Any, annotation: Any) -> Any:
    """The value as the annotated type, or an error that names the place."""
    try:
        return _convert(value, annotation)
    except (_Mismatch, OverflowError):
        raise InputError(f"{place} must be {describe_type(annotation)}, not {value!r:.80}.") from None


def _convert(value: Any, annotation: Any) -> Any:
    origin, parts = typing.get_origin(annotation), typing.get_args(annotation)
    if origin is Annotated:
        value = _convert(value, parts[0])
        if all(value in part for part in parts if isinstance(part, Interval)):
            return value
    elif origin in (typing.Union, types.UnionType):
        for part in parts:
            with contextlib.suppress(_Mismatch):
                return _convert(value, part)
    elif origin is Literal:
        if isinstance(word := _word(value), str | int) and word in parts:
            return word
    elif origin in (Sequence, list, tuple):
        if isinstance(value, list | tuple | range | np.ndarray):
            element = parts[0] if parts and (origin is not tuple or parts[-1] is ...) else Any
            return (list if origin is list else tuple)(_convert(item, element) for item in value)
    elif origin in (Mapping, dict) and parts:
        if isinstance(value, Mapping):
            return {_convert(key, parts[0]): _convert(item, parts[1]) for key, item in value.items()}
    elif isinstance(annotation, type) and issubclass(annotation, Parametrized):
        if isinstance(value, str) and len(specs := parse(value)) == 1:
            value = specs[0]
        if isinstance(value, Spec):
            value = registry.build(annotation._kind, value)
        if isinstance(value, type) and issubclass(value, annotation):
            value = value()
        if isinstance(value, annotation):
            return value
    elif annotation in (int, float):
        is_number = isinstance(value, numbers.Real) and not isinstance(value, bool) and math.isfinite(value)
        if is_number and (annotation is float or (value == int(value) and abs(value) < 2**63)):
            return annotation(value)
    elif annotation in (bool, str, type(None)):
        if isinstance(word := _word(value), annotation):
            return word
    else:
        return _word(value)
    raise _Mismatch


def _word(value: Any) -> Any:
    """A bare name in a spec is a word wherever no strategy is expected: `constant(action=D)`."""
    if isinstance(value, Spec) and not value.positional and not value.keywords:
        return value.name
    return value.item() if isinstance(value, np.generic) else value


def describe_type(annotation: Any) -> str:
    """What an annotation admits, in words."""
    origin, parts = typing.get_origin(annotation), typing.get_args(annotation)
    if origin is Annotated:
        return ", ".join([describe_type(parts[0]), *(str(part) for part in parts if isinstance(part, Interval))])
    if origin in (typing.Union, types.UnionType):
        described = list(map(describe_type, parts))
        return (", or " if any("," in text for text in described) else " or ").join(described)
    if origin is Literal:
        return " or ".join(f'"{part}"' for part in parts)
    if origin in (Sequence, list, tuple):
        return f"a list (each {describe_type(parts[0])})" if parts else "a list"
    words = {int: "a whole number", float: "a finite number", bool: "True or False", str: "a text", type(None): "None"}
    return words.get(annotation) or f"a {getattr(annotation, '_kind', 'value')}"
