"""Entries that are `.py` files. Their code runs only in worker processes, afresh for each seat and repetition."""

import builtins
import codecs
import functools
import hashlib
import sys
import warnings
from collections.abc import Sequence
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

import numpy as np

from arena.bots.function import FunctionBot
from arena.bots.seeding import PrivateRandom
from arena.core.seat import Seat
from arena.core.strategy import Strategy, defines, why_unfit
from arena.errors import InputError
from arena.specs.registry import BOT_MODULE

MAX_FILE_SIZE = 20_000_000


class BotFile(Strategy):
    """Stands for one entry in a file: a class, by its name, or else the function `play`."""

    isolated = True

    path: str  # as it was given
    location: str
    source: bytes
    entry: str = "play"
    is_submission: bool = False  # whether it is in a folder of files that are one entry each
    unentered: Sequence[str] = ()  # the other classes of a submission
    is_function: bool = False
    asks_for_compiling: bool = False
    misfits: Any = None  # by `seat_key`, why the entry cannot play there

    @classmethod
    def read(cls, path: Path, label: str, is_submission: bool = False) -> "BotFile":
        """The file, before anyone knows what is in it."""
        try:
            if path.stat().st_size > MAX_FILE_SIZE:
                raise InputError(f"{path} is larger than the {MAX_FILE_SIZE:,} bytes that a bot's file may have.")
            source = path.read_bytes()
            if source.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):  # PowerShell's, which Python cannot read
                source = source.decode("utf-16", "replace").encode()
            return cls(
                path=str(path), location=str(path.absolute()), source=source, is_submission=is_submission, name=label
            )
        except OSError as error:
            raise InputError(f"Cannot read {path}: {error.strerror}.") from None

    def fits(self, seat: Seat) -> str | None:
        return self.misfits[seat_key(seat)]  # type: ignore[no-any-return]

    def pick(self) -> Any:
        raise NotImplementedError("`load` gives the strategy that plays")

    def run(self, private: PrivateRandom) -> ModuleType:
        """The file as a new module."""
        module = ModuleType(BOT_MODULE + hashlib.sha256(self.source).hexdigest()[:12])
        vars(module).update(__file__=self.location, __builtins__=vars(builtins) | {"__import__": private.import_module})
        sys.modules[module.__name__] = module
        with np.errstate(), warnings.catch_warnings():  # what it sets of these must not fail its opponent
            exec(_code(self.source, self.path), vars(module))
        private.reseed_all(vars(module).values())
        return module

    def load(self, module: ModuleType) -> Strategy:
        """The strategy that this stands for."""
        found = vars(module)[self.entry]
        return found() if isinstance(found, type) else FunctionBot(play=found)

    def survey(self, seats: Sequence[Seat]) -> list["BotFile"]:
        """The entries in the file, each knowing which of these seats it fits."""
        module = self.run(PrivateRandom((), on_use=lambda: None))
        classes = {
            found: name
            for name, found in vars(module).items()
            if isinstance(found, type) and issubclass(found, Strategy) and found.__module__ == module.__name__
            if not name.startswith("_") and any(defines(object.__new__(found), method) for method in ("act", "pick"))
        }
        if not classes and not callable(vars(module).get("play")):
            raise InputError("it defines neither a function play(mine, theirs) nor an arena.Strategy with act")
        names = list(classes.values()) or ["play"]
        unentered = []
        if self.is_submission and classes:
            extended = {base for cls in classes for base in cls.__mro__[1:]}
            *unentered, last = [name for cls, name in classes.items() if cls not in extended]
            names = [last]
        entries = []
        for name in names:
            label = f"{self.name}:{name}" if len(names) > 1 else self.name
            entry = BotFile(
                path=self.path, location=self.location, source=self.source, entry=name, unentered=unentered, name=label
            )
            strategy = entry.load(module)
            entry.asks_for_compiling, entry.is_function = strategy.compiled, not classes
            entry.misfits = {seat_key(seat): why_unfit(strategy, seat) for seat in seats}
            entries.append(entry)
        return entries


def seat_key(seat: Seat) -> tuple[str, int]:
    """Tells apart the seats of a tournament's games."""
    return seat.game_label, seat.index


@functools.lru_cache(maxsize=4096)
def _code(source: bytes, path: str) -> CodeType:
    return compile(source, path, "exec", dont_inherit=True)
