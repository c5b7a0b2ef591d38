"""The notation for games and players: `lying_hider(budget={10, 50}, hider=exp3m)`. Parsed, never evaluated."""

import ast
import itertools
import json
import math
from dataclasses import dataclass
from typing import Any, TypeVar

from arena.errors import InputError

Value = TypeVar("Value")

MAX_SWEEP = 10_000
_CONSTANTS = {"true": True, "false": False, "none": None, "inf": math.inf, "nan": math.nan}


@dataclass(frozen=True, repr=False)
class Spec:
    """A name with its arguments. Arguments are numbers, strings, lists and other specs."""

    name: str
    positional: tuple[Any, ...] = ()
    keywords: tuple[tuple[str, Any], ...] = ()

    def __repr__(self) -> str:
        arguments = [
            *map(format_value, self.positional),
            *(f"{key}={format_value(value)}" for key, value in self.keywords),
        ]
        return f"{self.name}({', '.join(arguments)})" if arguments else self.name


def format_value(value: object) -> str:
    """The value in spec notation."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, str):
        return json.dumps(value, ensure_ascii=False)
    if isinstance(value, list | tuple | range):
        return f"[{', '.join(map(format_value, value))}]"
    if callable(value) or " at 0x" in repr(value):  # their text would hold a memory address
        return str(getattr(value, "__name__", type(value).__name__))
    return str(value)


def parse(text: str) -> list[Spec]:
    """The specs that the text stands for: one, or one for each combination of the values in its sets."""
    try:
        specs = _expand(ast.parse(text.strip(), mode="eval").body)
    except SyntaxError as error:
        raise InputError(
            f"Cannot read the spec {_quote(text)}: {error.msg}. Write name(parameter=value, ...)."
        ) from None
    except (RecursionError, MemoryError):
        raise InputError(f"The spec {_quote(text)} is nested too deeply.") from None
    except (ValueError, ArithmeticError) as error:
        raise InputError(f"Cannot read the spec {_quote(text)}: {error}.") from None
    if not all(isinstance(spec, Spec) for spec in specs):
        raise InputError(f"The spec {_quote(text)} must begin with a name, as in name(parameter=value, ...).")
    return specs


def _quote(text: str) -> str:
    return repr(text if len(text) <= 100 else text[:97] + "...")


def _expand(node: ast.expr) -> list[Any]:
    """The values that an expression stands for: several if it holds a set."""
    match node:
        case ast.Constant(value=int() | float() | str() | None):
            return [node.value]
        case ast.Name(id=name):
            return [_CONSTANTS.get(name.lower(), Spec(name))]
        case ast.UnaryOp(op=ast.UAdd(), operand=operand):
            return _expand_numbers(operand)
        case ast.UnaryOp(op=ast.USub(), operand=operand):
            return [-number for number in _expand_numbers(operand)]
        case ast.BinOp(left=left, op=ast.Div(), right=right):
            return [above / below for above, below in _combinations([_expand_numbers(left), _expand_numbers(right)])]
        case ast.Set(elts=items):
            return [value for item in items for value in _expand(item)]
        case ast.List(elts=items) | ast.Tuple(elts=items):
            return [list(values) for values in _combinations([_expand(item) for item in items])]
        case ast.Call(func=ast.Name(id=name), args=positional, keywords=keywords) if all(k.arg for k in keywords):
            return _expand_call(name, positional, keywords)
    raise ValueError(f"{ast.unparse(node)} is not a number, a quoted text, a list, a set of values or a name")


def _expand_call(name: str, positional: list[ast.expr], keywords: list[ast.keyword]) -> list[Spec]:
    """A spec for each combination of the arguments' values."""
    keys = [str(keyword.arg) for keyword in keywords]
    if len(set(keys)) < len(keys):
        raise ValueError(f"{max(keys, key=keys.count)} is given twice")
    arguments = positional + [keyword.value for keyword in keywords]
    specs = []
    for values in _combinations([_expand(argument) for argument in arguments]):
        by_keyword = zip(keys, values[len(positional) :], strict=True)
        specs.append(Spec(name, values[: len(positional)], tuple(by_keyword)))
    return specs


def _expand_numbers(node: ast.expr) -> list[float]:
    values = _expand(node)
    if not all(isinstance(value, int | float) for value in values):
        raise ValueError(f"{ast.unparse(node)} is not a number")
    return values


def _combinations(choices: list[list[Value]]) -> list[tuple[Value, ...]]:
    if math.prod(map(len, choices)) > MAX_SWEEP:
        raise ValueError(f"it sweeps more than {MAX_SWEEP:,} combinations")
    return list(itertools.product(*choices))
