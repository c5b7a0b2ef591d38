"""What the opponents from other libraries share. Each library is an optional extra, imported on first use."""

import importlib
from collections.abc import Iterable
from types import ModuleType

import arena


def import_library(module: str, extra: str) -> ModuleType:
    """A library, or an error that says how to install it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise arena.InputError(
            f"The {extra}: players need a library that cannot be imported ({error}). "
            f'In the arena\'s folder, run: pip install ".[{extra}]"'
        ) from None


def match_name(name: str, known: Iterable[str], what: str) -> str:
    """The library's own spelling of a name. Case, spaces, hyphens and underscores do not matter."""

    def bare(text: str) -> str:
        return "".join(filter(str.isalnum, text.lower()))

    names = list(known)
    if name in names:
        return name
    for option in names:
        if bare(option) == bare(name):
            return option
    raise arena.unknown(what, name, names)


class LibraryPlayer(arena.Strategy):
    """A player of another library. It plays in a worker process, and is disqualified if it fails there."""

    isolated = True

    member: str  # its name in the library
    version: str  # the library's, so that a stored run does not mix two

    def __repr__(self) -> str:
        return self.label
