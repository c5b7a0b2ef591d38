"""Opens a run's folder: its lock, its database, and the errors that either can give."""

import contextlib
import sqlite3
from collections.abc import Iterator
from pathlib import Path

import filelock

from arena.errors import InputError, note
from arena.storage.database import APPLICATION, FORMAT, TABLES, Store, UnreadableArrays

DATABASE = "arena.sqlite"
LOCK = "arena.lock"
EXPORTS = ("leaderboard.csv", "matches.csv", "faults.csv", "recorded.csv", "report.html", "experiment.toml")


@contextlib.contextmanager
def open_store(folder: Path, writing: bool) -> Iterator[Store]:
    """The store in a folder. One process at a time may write; another waits for it."""
    file = folder / DATABASE
    try:
        with contextlib.ExitStack() as cleanup:
            if writing:
                cleanup.enter_context(_locked(folder))
            elif not file.is_file():
                raise InputError(f"{folder} holds no stored run; make one with --out, or with out= in Python.")
            connection = sqlite3.connect(file, timeout=600, check_same_thread=False)
            cleanup.callback(connection.close)
            if writing and not connection.execute("SELECT 1 FROM sqlite_master").fetchone():
                connection.executescript(TABLES)
            if connection.execute("PRAGMA application_id").fetchone()[0] != APPLICATION:
                raise InputError(f"{file} is not a stored run; choose another folder.")
            if (version := connection.execute("PRAGMA user_version").fetchone()[0]) > FORMAT:
                raise InputError(f"{file} has format {version}, which needs a newer arena; this one reads {FORMAT}.")
            yield Store(folder, connection)
    except (sqlite3.Error, UnreadableArrays) as error:
        raise InputError(f"Cannot use {file}: {error}. {_cure(error)} give the same command again.") from None


def _cure(error: Exception) -> str:
    code = getattr(error, "sqlite_errorname", "")
    if code.startswith(("SQLITE_FULL", "SQLITE_IOERR")):
        return "What was stored is kept: free some space, and"
    if code.startswith(("SQLITE_READONLY", "SQLITE_CANTOPEN", "SQLITE_PERM")):
        return "The file or its folder is read-only, or is not yours. Allow writing there, or copy the folder, and"
    if code.startswith(("SQLITE_BUSY", "SQLITE_LOCKED")):
        return "Another program has it open. Close that, and"
    return "If the file is damaged, delete it and"


@contextlib.contextmanager
def _locked(folder: Path) -> Iterator[None]:
    lock = filelock.FileLock(folder / LOCK)
    try:
        for export in (folder / name for name in EXPORTS):
            if export.exists() and not (folder / DATABASE).exists():
                raise InputError(f"{export} exists and is not from a stored run; move it, or choose another folder.")
        folder.mkdir(parents=True, exist_ok=True)
        try:
            lock.acquire(blocking=False)
        except filelock.Timeout:
            note(f"Another run is using {folder}; waiting for it.")
            lock.acquire()
    except PermissionError:
        raise InputError(f"Cannot store a run in {folder}: it is read-only, or is not yours.") from None
    except OSError as error:
        raise InputError(f"Cannot store a run in {folder}: {error.strerror}.") from None
    try:
        yield
    finally:
        lock.release()
