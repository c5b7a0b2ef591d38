"""Says in plain words at which line a class cannot be compiled, and what to write instead."""

import linecache
import re
import traceback
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numba

from arena.compiler.types import CannotCompile

_NOT_THE_USERS = (str(Path(__file__).parents[2]), str(Path(numba.__file__).parent))
_LONGEST_QUOTE = 70
_SIMPLER = "write it with loops, numbers and NumPy arrays"

# What Numba's messages mean. The first pattern that is found counts.
_REASONS = {
    r"yield in a closure": "has a generator expression; write a list comprehension or a loop",
    r"Cannot capture|make_function": "passes a function as a value; call it in a loop",
    r"Untyped global name '(\w+)': Cannot determine Numba type of <class '(?:type|builtin|function|numpy)": (
        f"calls {{}}, which machine code does not have; {_SIMPLER}"
    ),
    r"Untyped global name '(\w+)'|variable '(\w+)'.*reflected": (
        "reads the global {}, which machine code cannot hold; make it a tuple, or an attribute of the class"
    ),
    r"NameError: name '(\w+)'": "uses {}, which is not defined; define or import it",
    r"Unknown attribute '(\w+)' of type Module|NumPy function 'numpy\.([\w.]+)'": (
        f"calls {{}}, which machine code does not have; {_SIMPLER}"
    ),
    r"Unknown attribute '(\w+)' of type \w+_[0-9a-f]{24}": (
        "uses {}, which machine code does not know there; check its spelling, set it in start, or do without"
    ),
    r"Unknown attribute '(\w+)' of type none": "reads {} of None; give the object its first value in start",
    r"Unknown attribute '(\w+)'": f"uses .{{}}, which machine code does not have for such a value; {_SIMPLER}",
    r"Can't unify return type": "returns values of different types; return one type on every path",
    r"Cannot unify .* for '([A-Za-z]\w*)": "gives {} values of different types; use a variable for each type",
    r"Cannot unify": "has values of different types in one place; keep to one type",
    r"Cannot infer the type|imprecise type": "makes an empty container of unknown type; make it in start",
    r"BoundFunction\(arena\.method for [^)]*\.([a-z]\w*)\)": (
        "calls {} in a way that machine code cannot; give every argument, such as the default of get"
    ),
    r"BoundFunction\(\(<class '[\w.]+'>, '(\w+)'\)|BoundFunction\(\w+\.(\w+) for": (
        "calls {} with arguments that machine code does not take; pass plain numbers, one call at a time"
    ),
    r"Function\(<built-in function (?:getitem|setitem)>|static_[gs]etitem": (
        "indexes in a way that machine code cannot; index an array or a list by a whole number"
    ),
    r"Function\(<built-in function (?:eq|ne|lt|le|gt|ge|contains)>": (
        "compares values that machine code cannot compare; compare numbers, or two lists, or two tuples"
    ),
    r"Function\(<built-in function i?(?:add|sub|mul|truediv|floordiv|mod)>": (
        "computes with values that machine code cannot combine; use numbers and NumPy arrays"
    ),
    r"Function\(<(?:built-in function|function|class|ufunc) '?([A-Za-z]\w*)": (
        f"applies {{}} to values that machine code cannot apply it to; {_SIMPLER}"
    ),
    r"IMPORT_NAME": "imports during play; import at the top of the file",
    r"STORE_GLOBAL": "assigns a global; keep the value in an attribute",
}

# For what people often write, by the text of the line. These come first, as Numba's messages for them say little.
_HINTS = {
    r"\breversed\(": "calls reversed; write items[::-1] instead",
    r"\bCounter\(": "makes a Counter; count in a NumPy array, or with items.count(x)",
    r"rng\.shuffle\(": "shuffles a list; shuffle a NumPy array instead",
    r"\b(?:min|max)\(.*default=": "gives min or max a default; test for an empty list with if instead",
}


class Refusal(CannotCompile):
    """What a statement does that machine code cannot, and where it stands."""

    def __init__(self, reason: str, place: Any) -> None:
        super().__init__(reason)
        self.loc = place


def explain(error: Exception, method: Any) -> str:
    """The note for an error that compiling a method has raised."""
    code = method.__code__
    places = (place for place in _places(error) if place[1] > 0 and not place[0].startswith(_NOT_THE_USERS))
    file, line = next(places, (code.co_filename, code.co_firstlineno))
    source = linecache.getline(file, line).strip()
    hints = (hint for pattern, hint in _HINTS.items() if re.search(pattern, source))
    reason = str(error) if isinstance(error, CannotCompile) else next(hints, None) or _reason(error)
    if len(source) > _LONGEST_QUOTE:
        source = source[:_LONGEST_QUOTE] + "..."
    quote = f" ({source})" if source else ""
    return f"line {line}{quote} {reason}"


def _message(error: Exception) -> str:
    return re.sub(r"\x1b\[\d+m", "", str(error))


def _places(error: Exception) -> Iterator[tuple[str, int]]:
    """The files and lines that an error passed through, from the innermost call outwards."""
    for file, line in re.findall(r'File "([^"]*)", line (\d+)', _message(error)):
        yield str(Path(file).absolute()), int(line)
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    for holder in [error, *(frame.f_locals.get("self") for frame in reversed(frames))]:
        place = getattr(holder, "loc", None)
        if isinstance(getattr(place, "line", None), int):
            yield place.filename, place.line  # type: ignore[union-attr]


def _reason(error: Exception) -> str:
    message = re.sub(r'File "[^"]*", line \d+:\n(?:.*\n){1,3}?\s*\^', "", _message(error))
    for pattern, reason in _REASONS.items():
        if match := re.search(pattern, message):
            return reason.format(*filter(None, match.groups()))
    return f"does what machine code cannot; {_SIMPLER}"
