"""What strategies and games share: annotated fields are parameters, and those give a label."""

import contextlib
import copy
import functools
import hashlib
import inspect
import re
import sys
import types
import typing
from collections.abc import Callable, Iterable, Mapping
from typing import Any, ClassVar, Self, dataclass_transform

import numpy as np

from arena.errors import InputError
from arena.specs import registry
from arena.specs.parameters import REQUIRED, Parameter, bind, validate
from arena.specs.parser import Spec, format_value

LONGEST_LABEL = 200


class _FirstValues:
    """The parameters as they were given, by which later edits are seen."""

    __slots__ = ("by_name",)

    def __init__(self, values: Mapping[str, object]) -> None:
        self.by_name = {name: list(value) if isinstance(value, list) else value for name, value in values.items()}


_NEVER_COPIED = {int, float, bool, str, type(None), Spec, _FirstValues}


@dataclass_transform(kw_only_default=True)
class _Declared:
    """Tells type checkers that annotated fields are the arguments of the constructor."""

    _spec: Spec
    _first_values = _FirstValues({})
    _is_snapshot = False


class Parametrized(_Declared):
    """Annotated fields are parameters, and `compiled=True` asks for machine code."""

    compiled: ClassVar[bool] = False
    _kind: ClassVar[registry.Kind]
    _entry_points: ClassVar[tuple[str, ...]]  # the methods that are called during play
    _inquiries: ClassVar[tuple[str, ...]] = ()  # optional methods, whose names a class may use for something else
    _reserved: ClassVar[tuple[str, ...]] = ()  # names that no parameter may have
    _registered: ClassVar[str]
    _parameters: ClassVar[dict[str, Parameter]] = {}

    name: str | None = None

    def __init_subclass__(cls, compiled: bool = False) -> None:
        cls.compiled = compiled or vars(cls).get("compiled") is True
        cls._registered = snake_case(cls.__name__)
        annotations = {name: parameter.annotation for name, parameter in cls._parameters.items()}
        for base in reversed(cls.__mro__):
            if not issubclass(base, Parametrized) or base is cls:
                annotations |= _declared_fields(base)
        _check_names(cls, annotations)
        cls._parameters = {name: Parameter(hint, _default(cls, name)) for name, hint in annotations.items()}

    def __new__(cls, *positional: Any, **keywords: Any) -> Self:
        # Here and not in `__init__`, so that a class with an `__init__` of its own gets its label too.
        self = super().__new__(cls)
        names = _argument_names(cls.__init__) if _has_own_init(cls) else cls._parameters
        self._spec = as_spec(cls._registered, dict(zip(names, positional, strict=False)) | keywords)
        return self

    def __init__(self, *positional: Any, **keywords: Any) -> None:
        values = bind(self._registered, self._parameters, positional, keywords)
        vars(self).update(values)
        if not _has_own_init(type(self)):
            self._first_values = _FirstValues({name: values[name] for name in self._parameters})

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

    def __deepcopy__(self, memo: dict[int, object]) -> Self:
        twin = object.__new__(type(self))
        memo[id(self)] = twin
        for name, value in vars(self).items():
            vars(twin)[name] = value if type(value) in _NEVER_COPIED else copy.deepcopy(value, memo)
        return twin

    def _edits(self) -> dict[str, object]:
        """The parameters that were set anew after it was made."""
        edits = {}
        for name, first in self._first_values.by_name.items():
            value = getattr(self, name)
            if value is not first and format_value(value) != format_value(first):
                edits[name] = value
        return edits

    def _current_spec(self) -> Spec:
        edits = self._edits()
        if not edits:
            return self._spec
        is_made_by_function = self._spec.name != self._registered
        arguments = self._first_values.by_name if is_made_by_function else dict(self._spec.keywords)
        return as_spec(self._registered, arguments | edits)

    def _snapshot(self) -> Self:
        """A copy with the parameters as they are now, checked again. Later edits do not reach it."""
        if self._is_snapshot:
            return self
        twin = object.__new__(type(self))
        attributes = vars(twin)
        attributes.update(vars(self), _spec=self._current_spec(), _is_snapshot=True)
        attributes.pop("_first_values", None)
        for name, value in self._edits().items():
            attributes[name] = validate(f"{self._registered}: {name}", value, self._parameters[name].annotation)
        for name in self._parameters:
            value = attributes.get(name)
            if isinstance(value, list | dict) or (isinstance(value, np.ndarray) and value.flags.writeable):
                attributes[name] = copy.copy(value)
        return twin


def snake_case(name: str) -> str:
    """`TitForTat` as `tit_for_tat`."""
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", name).lower()


def as_spec(name: str, arguments: Mapping[str, object]) -> Spec:
    """The spec of a call."""
    return Spec(name, keywords=tuple(arguments.items()))


@functools.lru_cache(maxsize=256)
def _argument_names(method: Callable[..., None]) -> list[str]:
    return list(inspect.signature(method).parameters)[1:]


def _has_own_init(cls: type[Parametrized]) -> bool:
    return cls.__init__ is not Parametrized.__init__


def _declared_fields(cls: type) -> dict[str, object]:
    fields = {}
    for name, annotation in inspect.get_annotations(cls).items():
        if isinstance(annotation, str):
            with contextlib.suppress(Exception):  # an annotation that cannot be resolved checks nothing
                holder = types.SimpleNamespace(__annotations__={name: annotation})
                scope = vars(sys.modules.get(cls.__module__, sys.modules["arena"]))
                annotation = typing.get_type_hints(holder, scope, include_extras=True)[name]
        if not name.startswith("_") and name not in ("name", "compiled") and "ClassVar" not in str(annotation):
            fields[name] = annotation
    return fields


def _default(cls: type[Parametrized], name: str) -> object:
    default = getattr(cls, name, REQUIRED)
    return REQUIRED if name in cls._inquiries and inspect.isfunction(default) else default


def _check_names(cls: type[Parametrized], parameters: Iterable[str]) -> None:
    """Refuse a parameter that would hide a method or a property which the arena uses."""
    [base] = [ancestor for ancestor in cls.__mro__ if Parametrized in ancestor.__bases__]
    for name in parameters:
        is_method = inspect.isfunction(inspect.getattr_static(base, name, None)) and name not in cls._inquiries
        if is_method or name in ("label", *cls._reserved):
            raise InputError(f"{cls.__name__} cannot have a parameter {name}, as the arena uses that name; rename it.")
