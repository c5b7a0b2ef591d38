"""What `arena list` and `arena explain` tell of a registered name."""

import inspect
from typing import TypedDict

from arena.specs import registry
from arena.specs.decorators import parameters_of
from arena.specs.parameters import REQUIRED, describe_type
from arena.specs.parser import format_value
from arena.specs.registry import Registration

KINDS: dict[str, registry.Kind] = {"games": "game", "strategies": "strategy", "libraries": "library"}


class ParameterDescription(TypedDict):
    """A parameter in words. One that is required has None for its default."""

    name: str
    type: str
    default: str | None


class Description(TypedDict):
    """A game, strategy or library, as --json prints it."""

    name: str
    kind: str
    summary: str
    description: str
    parameters: list[ParameterDescription]
    groups: list[str]
    examples: list[str]


def describe(registration: Registration) -> Description:
    """A registered name, from its docstring and its parameters."""
    docstring = inspect.cleandoc(registration.make.__doc__ or "")
    first_paragraph = docstring.partition("\n\n")[0]
    is_library = registration.kind == "library"
    return Description(
        name=f"{registration.name}:NAME" if is_library else registration.name,
        kind=registration.kind,
        summary=" ".join(first_paragraph.split()),
        description=docstring,
        parameters=[] if is_library else _describe_parameters(registration),
        groups=list(registration.groups),
        examples=list(registration.examples),
    )


def _describe_parameters(registration: Registration) -> list[ParameterDescription]:
    return [
        ParameterDescription(
            name=name,
            type=describe_type(parameter.annotation),
            default=None if parameter.default is REQUIRED else format_value(parameter.default),
        )
        for name, parameter in parameters_of(registration.make).items()
    ]
