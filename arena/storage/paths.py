"""The paths among an experiment's specs, which are relative to the folder of its file."""

import ast
import os
import re
from pathlib import Path

from arena.specs import registry
from arena.specs.decorators import parameters_of
from arena.specs.parser import format_value

_PATH = re.compile(r"(?!\w\w+:)([^(]*[/\\].*|.*\.[A-Za-z]\w*|.*/|\.\.?)", re.DOTALL)
_PATH_IN_SPEC = re.compile(r"""\s*(?P<name>\w+)\s*\(\s*(path\s*=\s*)?(?P<path>"[^"]*"|'[^']*')""")


def move_paths(text: str, old: Path, new: Path) -> str:
    """A path, or a spec such as `table("game.csv")`, that was relative to one folder, made relative to another."""
    if _is_path(text, old):
        return _move(text, old, new)
    if spec := _PATH_IN_SPEC.match(text):
        registration = registry.registered("game").get(spec["name"])
        if registration and next(iter(parameters_of(registration.make)), None) == "path":
            path = format_value(_move(ast.literal_eval(spec["path"]), old, new))
            return text[: spec.start("path")] + path + text[spec.end("path") :]
    return text


def _is_path(text: str, folder: Path) -> bool:
    if not text or text in {*registry.groups(), *registry.registered("strategy"), *registry.registered("game")}:
        return False
    return bool(_PATH.fullmatch(text)) or os.path.exists(folder / text)  # noqa: PTH110 (a spec may be too long for Path)


def _move(text: str, old: Path, new: Path) -> str:
    if Path(text).is_absolute():
        return text
    path = Path(os.path.relpath(old.resolve() / text, new.resolve())).as_posix()
    if _PATH.fullmatch(path):
        return path
    return f"./{path}" if ":" in path else f"{path}/"
