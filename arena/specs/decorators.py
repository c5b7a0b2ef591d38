"""The decorators that give strategies, games, file readers and libraries of opponents their names."""

import functools
import inspect
import typing
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar, overload

from arena.errors import InputError
from arena.specs import registry
from arena.specs.parameters import Parameter, bind
from arena.specs.parametrized import Parametrized, as_spec, snake_case
from arena.specs.registry import Registration

Maker = TypeVar("Maker", bound=Callable[..., Parametrized])
Reader = TypeVar("Reader", bound=Callable[[Path], Parametrized])
Library = TypeVar("Library", bound=Callable[[str], Sequence[Parametrized]])


@overload
def register(target: Maker, /) -> Maker: ...
@overload
def register(
    target: str | None = None, /, *, groups: Sequence[str] = (), examples: Sequence[str] = ()
) -> Callable[[Maker], Maker]: ...
def register(target: Any = None, /, *, groups: Sequence[str] = (), examples: Sequence[str] = ()) -> Any:
    """Make a strategy or a game known to specs, under its own name in snake case or under the given one.

    It may be a class, or a function whose return annotation is a strategy or a game. `groups` are names that
    enter a whole family at once. `examples` are specs, which `arena explain` shows and the contract tests play.
    Registering it a second time gives it an alias.
    """
    if target is None or isinstance(target, str):
        return functools.partial(_register, name=target, groups=groups, examples=examples)
    return _register(target, None, groups, examples)


def _register(maker: Any, name: str | None, groups: Sequence[str], examples: Sequence[str]) -> Any:
    name = name or snake_case(maker.__name__)
    product = maker if isinstance(maker, type) else typing.get_type_hints(maker).get("return")
    if not (isinstance(product, type) and issubclass(product, Parametrized)):
        raise InputError(f"Cannot register {name}: it is no Strategy or Game, nor a function annotated to return one.")
    if not name.isidentifier():
        raise InputError(f"Cannot register {name!r}: a name holds only letters, digits and underscores.")
    is_alias = "_has_name" in vars(maker)
    make: Any = maker if maker is product and not is_alias else _with_label(name, maker)
    registry.add(Registration(product._kind, name, make, tuple(groups), tuple(examples)))
    if is_alias:
        return maker
    make._registered = name
    make._has_name = True
    return make


def _with_label(name: str, maker: Callable[..., Parametrized]) -> Any:
    """The maker with its arguments checked, and its product labelled by `name` and those arguments."""
    parameters = parameters_of(maker)

    @functools.wraps(maker, updated=())
    def make(*positional: Any, **keywords: Any) -> Parametrized:
        values = bind(name, parameters, positional, keywords)
        label = values.pop("name", None)
        product = maker(**values)
        product.name = label
        product._spec = as_spec(name, dict(zip(parameters, positional, strict=False)) | keywords)
        return product

    return make


def parameters_of(maker: Any) -> dict[str, Parameter]:
    """The parameters of a registered class or function."""
    maker = inspect.unwrap(maker)
    if isinstance(maker, type) and issubclass(maker, Parametrized):
        return maker._parameters
    hints = typing.get_type_hints(maker, include_extras=True)
    signature = inspect.signature(maker).parameters
    return {key: Parameter(hints.get(key, Any), parameter.default) for key, parameter in signature.items()}


def register_reader(*suffixes: str) -> Callable[[Reader], Reader]:
    """Let a function read games from the files that end in these suffixes, such as ".csv"."""

    def enter(reader: Reader) -> Reader:
        for suffix in suffixes:
            registry.add(Registration("reader", suffix.lower(), reader))
        return reader

    return enter


def register_library(prefix: str) -> Callable[[Library], Library]:
    """Let a function turn the NAME in `prefix:NAME` into strategies."""

    def enter(library: Library) -> Library:
        registry.add(Registration("library", prefix, library))
        return library

    return enter
