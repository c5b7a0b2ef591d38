"""A game whose class is in a `.py` file."""

import hashlib
import re
import sys
from pathlib import Path
from types import ModuleType

import arena


@arena.register_reader(".py")
def read_python(path: Path) -> arena.Game:
    """The last `arena.Game` that the file defines, with its default parameters. The file is run as any import is."""
    source = arena.read_text(path)
    if not re.search(r"^class \w+\([^)]*Game\b", source, re.MULTILINE):  # so that a bot in its place is never run
        raise arena.InputError(f"{path} defines no arena.Game; name the game first, and the players after it.")
    module = ModuleType(f"arena_game_{hashlib.sha256(bytes(path.resolve())).hexdigest()[:12]}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    exec(compile(source, path, "exec", dont_inherit=True), vars(module))
    own = [member for member in vars(module).values() if getattr(member, "__module__", None) == module.__name__]
    for member in reversed(own):
        if isinstance(member, type) and issubclass(member, arena.Game):
            return member()
    raise arena.InputError(f"{path} defines no class that extends arena.Game.")
