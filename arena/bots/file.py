"""Players in `.py` files. Their code runs only in worker processes, afresh for each seat and repetition."""

import builtins
import codecs
import copy
import functools
import hashlib
import sys
import warnings
from collections.abc import Sequence
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

import numpy as np

from arena.bots import chance
from arena.bots.function import FunctionBot, Play
from arena.bots.seeding import PrivateRandom, uses_own_seeds
from arena.bots.sources import Location, PlayerSource
from arena.compiler.bytecode import OuterNames, outer_names
from arena.compiler.fingerprint import environment_read_by
from arena.core.composition import defines, why_unfit
from arena.core.seat import Seat
from arena.core.strategy import Strategy
from arena.errors import InputError
from arena.notes import LeftOut
from arena.specs.registry import BOT_MODULE

MAX_FILE_SIZE = 20_000_000
FUNCTION = "play"


class BotFile(PlayerSource):
    """A file and, once it is discovered, one `entry` in it: a class, or the function `play`.

    A submission is a file in a folder, and is one entry however many classes it has.
    """

    isolated = True
    needs_discovery = True
    shows_all_code = True

    def __init__(self, path: Path, source: bytes | None = None, is_submission: bool = False) -> None:
        self.label = path.stem
        self.path = path
        self._file_name = str(path)
        self.absolute_path = path.absolute()
        self.is_submission = is_submission
        self.source = _read(path) if source is None else source
        self.entry = FUNCTION
        self._environment: dict[str, str] = {}
        self._unfit: dict[tuple[str, int], str | None] = {}  # by the label of a game and the index of a seat

    def instantiate(self, private: PrivateRandom) -> Strategy:
        return self._make_strategy(self._execute(private))

    def make_function(self, private: PrivateRandom) -> Play:
        play: Play = vars(self._execute(private))[self.entry]
        return play

    def digest(self) -> str:
        return hashlib.sha256(repr((self.source, self.entry, self._environment)).encode()).hexdigest()

    def why_unfit(self, seat: Seat) -> str | None:
        return self._unfit[seat.game_label, seat.index]

    @functools.cached_property
    def code_names(self) -> OuterNames:
        return outer_names(self._code)

    @functools.cached_property
    def may_draw_globally(self) -> bool:
        return chance.may_draw_globally(self.code_names, has_own_random=True)

    def shared_code(self) -> Sequence[object]:
        return ()

    def location(self) -> Location:
        return str(self.path), None

    def discover(self, seats: Sequence[Seat]) -> tuple[list["BotFile"], list[LeftOut]]:
        module = self._execute_alone()
        classes = _playable_classes(module)
        if not classes and not callable(vars(module).get(FUNCTION)):
            raise InputError("it defines neither a function play(mine, theirs) nor an arena.Strategy with act")
        names = list(classes.values()) or [FUNCTION]
        others: list[str] = []
        if self.is_submission and classes:
            extended = {base for cls in classes for base in cls.__mro__[1:]}
            *others, last = [name for cls, name in classes.items() if cls not in extended]
            names = [last]
        entries = [self._make_entry(module, name, seats) for name in names]
        if len(entries) > 1:
            for entry in entries:
                entry.label = f"{self.label}:{entry.entry}"
        reason = "a file in a folder is one entry, its last class that nothing extends"
        return entries, [LeftOut(f"{self.label}:{name}", None, reason) for name in others]

    def _make_entry(self, module: ModuleType, name: str, seats: Sequence[Seat]) -> "BotFile":
        entry = copy.copy(self)
        entry.entry = name
        entry.needs_discovery = False
        strategy = entry._make_strategy(module)
        entry.asks_for_compiling = strategy.compiled
        entry.note_methods(strategy)
        entry.is_function = isinstance(strategy, FunctionBot)
        entry._environment = environment_read_by(self._code)
        entry._unfit = {(seat.game_label, seat.index): why_unfit(strategy, seat) or None for seat in seats}
        return entry

    @property
    def _code(self) -> CodeType:
        return _compile(self.source, self._file_name)

    def _execute_alone(self) -> ModuleType:
        return self._execute(PrivateRandom.unkeyed())

    def _execute(self, private: PrivateRandom) -> ModuleType:
        """The file as a new module, with a `random` of its own and, if it seeds anything, such a NumPy."""
        seeds_itself = uses_own_seeds(self.code_names)

        def import_module(*arguments: Any, **keywords: Any) -> Any:
            module = __import__(*arguments, **keywords)
            return private.substitute(module, seeds_itself) if seeds_itself or module.__name__ == "random" else module

        module = ModuleType(_module_name(self.source))
        vars(module)["__file__"] = str(self.absolute_path)
        vars(module)["__builtins__"] = vars(builtins) | {"__import__": import_module}
        sys.modules[module.__name__] = module
        private.on_end(vars(module).clear)  # frees its tables at once, which a reference cycle would put off
        with np.errstate(), warnings.catch_warnings():  # what it sets of these must not fail its opponent
            exec(self._code, vars(module))
        return module

    def _make_strategy(self, module: ModuleType) -> Strategy:
        bot = vars(module)[self.entry]
        return bot() if isinstance(bot, type) else FunctionBot()


def _read(path: Path) -> bytes:
    try:
        if path.stat().st_size > MAX_FILE_SIZE:
            raise InputError(f"{path} is larger than the {MAX_FILE_SIZE:,} bytes that a bot's file may have.")
        source = path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    if source.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):  # PowerShell's, which Python cannot read
        return source.decode("utf-16", "replace").encode()
    return source


def _playable_classes(module: ModuleType) -> dict[type, str]:
    """The public strategies that a module defines, with their names."""
    classes: dict[type, str] = {}
    for name, value in vars(module).items():
        is_strategy = isinstance(value, type) and issubclass(value, Strategy) and value.__module__ == module.__name__
        if is_strategy and not name.startswith("_"):
            instance = object.__new__(value)
            if defines(instance, "act") or defines(instance, "pick"):
                classes[value] = name
    return classes


@functools.lru_cache(maxsize=4096)
def _compile(source: bytes, path: str) -> CodeType:
    return compile(source, path, "exec", dont_inherit=True)


@functools.lru_cache(maxsize=4096)
def _module_name(source: bytes) -> str:
    return BOT_MODULE + hashlib.sha256(source).hexdigest()[:12]
