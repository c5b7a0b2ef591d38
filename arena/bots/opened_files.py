"""Notes the files that users' code reads or imports, so that a stored run can tell when one has changed."""

import contextlib
import functools
import hashlib
import importlib.util
import os
import sys
import traceback
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from arena.bots.user_code import is_user_file

_SYSTEM_FOLDERS = ("/proc/", "/sys/", "/dev/")
_SESSION = "arena.session"  # the user's own program lies beyond its frames

_watchers: dict[int, dict[str, str]] = {}


def file_digest(path: str) -> str:
    """A digest of a file's contents; empty if there is no such file."""
    with contextlib.suppress(OSError):
        if Path(path).is_file():
            with Path(path).open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()
    return ""


@contextlib.contextmanager
def watch_files(digests: dict[str, str]) -> Iterator[None]:
    """Enter each file that is opened, with its digest at that moment."""
    _install_hook()
    _watchers[id(digests)] = digests
    try:
        yield
    finally:
        del _watchers[id(digests)]


@functools.cache
def _install_hook() -> None:
    sys.addaudithook(_audit)


def _audit(event: str, arguments: tuple[Any, ...]) -> None:
    if not _watchers or event not in ("open", "sqlite3.connect"):
        return
    is_writing = event == "open" and arguments[2] & (os.O_WRONLY | os.O_TRUNC)
    if is_writing or not isinstance(arguments[0], str | bytes | os.PathLike) or not _is_asked_by_user():
        return
    path = _source_path(os.fsdecode(arguments[0]))
    if is_user_file(path) and not path.startswith(_SYSTEM_FOLDERS):
        for digests in list(_watchers.values()):
            if path not in digests:
                digests[path] = ""  # taking the digest opens the file again
                digests[path] = file_digest(path)


def _source_path(path: str) -> str:
    with contextlib.suppress(ValueError):
        path = importlib.util.source_from_cache(path)
    return str(Path(path).absolute())


def _is_asked_by_user() -> bool:
    for frame, _ in traceback.walk_stack(sys._getframe()):
        if frame.f_globals.get("__name__") == _SESSION:
            return False
        is_program = frame.f_back is None  # such as a worker's own command
        if not is_program and is_user_file(frame.f_code.co_filename):
            return True
    return False
