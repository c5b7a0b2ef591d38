"""Tells the code whose every source of chance the arena can see. Where none of those was used, no chance was."""

from arena.bots.seeding import uses_own_seeds
from arena.compiler.bytecode import OuterNames

_RANDOM_PACKAGES = {"random", "numpy", "statistics"}  # which draw from the global generators
_PLAIN_PACKAGES = {
    *("future", "abc", "builtins", "dataclasses", "enum", "types", "typing", "arena"),
    *("bisect", "collections", "fractions", "functools", "heapq", "itertools", "math", "operator", "re", "string"),
}
# The ways out of those packages: to files, the clock, addresses, unset memory, other modules or copies of generators.
_WAYS_OUT = {
    *("open", "input", "id", "hash", "__hash__", "breakpoint", "eval", "exec", "compile", "__import__"),
    *("getattr", "attrgetter", "methodcaller", "globals", "locals", "vars", "__dict__", "__getattribute__"),
    *("__builtins__", "__globals__", "__subclasses__", "__loader__", "__spec__", "sys", "_sys", "os", "_os"),
    *("SystemRandom", "_urandom", "_random", "_inst", "SeedSequence", "bit_generator", "mtrand"),
    *("getstate", "setstate", "get_state", "set_state", "__getstate__", "__reduce__", "__reduce_ex__"),
    *("empty", "empty_like", "ndarray", "datetime64", "ctypes", "ctypeslib", "lib", "testing", "memmap"),
    *("load", "loadtxt", "genfromtxt", "fromfile", "read_text", "read_table", "tournament", "replay", "Evaluator"),
}


def is_closed(names: OuterNames) -> bool:
    """Whether code can get chance only from `self.rng`, `random` and `np.random`. In doubt, it is not."""
    is_plain = _packages(names) <= _PLAIN_PACKAGES | _RANDOM_PACKAGES
    return is_plain and names.mentioned.isdisjoint(_WAYS_OUT) and not uses_own_seeds(names)


def may_draw_globally(names: OuterNames, has_own_random: bool = False) -> bool:
    """Whether code may draw from the global `random`, unless it is given one of its own, or from `np.random`."""
    drawing = _RANDOM_PACKAGES - {"random"} if has_own_random else _RANDOM_PACKAGES
    return not is_closed(names) or not drawing.isdisjoint(_packages(names))


def _packages(names: OuterNames) -> set[str]:
    """Of a package's part in C, such as `_random`, the package."""
    return {module.partition(".")[0].strip("_") for module in names.imported}
