"""A run's folder. `docs/stored-runs.md` describes the format."""

import contextlib
import dataclasses
import io
import json
import sqlite3
import uuid
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import filelock
import numpy as np

from arena.bots.faults import Fault, LeftOut
from arena.bots.opened_files import file_digest
from arena.core.numerics import Floats, Ints
from arena.engine.metrics import N_COLUMNS
from arena.errors import InputError, note
from arena.scheduling.schedule import Schedule
from arena.scheduling.settings import ExecutionOptions
from arena.scheduling.tally import GameResult, ResultArrays, Run, Tally, ranges
from arena.storage import serialization
from arena.storage.digests import arena_digest, is_users, rules_digest
from arena.storage.experiment import LIMITS, moved

FORMAT = 2
APPLICATION = 0x4152454E  # "AREN"
DATABASE, LOCK = "arena.sqlite", "arena.lock"
EXPORTS = ("leaderboard.csv", "matches.csv", "faults.csv", "report.html", "experiment.toml")
_TABLES = f"""
    BEGIN;
    CREATE TABLE facts (name TEXT PRIMARY KEY, value);
    CREATE TABLE pieces (id INTEGER PRIMARY KEY, game TEXT NOT NULL, arrays BLOB NOT NULL);
    PRAGMA application_id = {APPLICATION};
    PRAGMA user_version = {FORMAT};
    COMMIT;
"""


@dataclasses.dataclass(frozen=True)
class Keys:
    """The names under which the blocks of one schedule are stored: its game's, and each of its players'."""

    game: str
    players: Sequence[str]


class Store:
    """The database in a run's folder. Each write is one transaction, so a run that is killed loses only a batch."""

    def __init__(self, folder: Path, connection: sqlite3.Connection) -> None:
        self.folder, self._connection = folder, connection

    def _get(self, name: str) -> Any:
        found = self._connection.execute("SELECT value FROM facts WHERE name = ?", [name]).fetchone()
        return found[0] if found else None

    def _put(self, name: str, value: str | bytes) -> None:
        self._connection.execute("INSERT OR REPLACE INTO facts VALUES (?, ?)", [name, value])

    def claim(self, schedules: Sequence[Schedule]) -> None:
        """Make sure that the folder holds this experiment, or an earlier form of it, and no other."""
        settings = dataclasses.asdict(schedules[0].settings)
        del settings["repetitions"]
        games = {rules_digest(schedule.game): schedule.game.label for schedule in schedules}
        own_games = {schedule.game.label for schedule in schedules if is_users(schedule.game)}  # may be edited
        new = json.loads(json.dumps({"settings": settings, "games": games}))
        old = json.loads(self._get("experiment") or "null")
        if old and self._connection.execute("SELECT 1 FROM pieces").fetchone():
            changes = [
                f"{name}={value!r}, not {new['settings'][name]!r}"
                for name, value in old["settings"].items()
                if value != new["settings"][name]
            ]
            for key, label in old["games"].items():
                if key not in games and label not in own_games:
                    changes.append(f"other rules for {label}" if label in games.values() else f"the game {label}")
            if changes:
                raise InputError(
                    f"{self.folder} holds a different experiment, with {' and '.join(changes)}. "
                    "Choose another folder, or delete that one."
                )
        with self._connection:
            self._put("experiment", json.dumps(new))
            self._connection.execute(f"PRAGMA user_version = {FORMAT}")

    def _mapping(self, name: str) -> dict[str, str]:
        return dict(json.loads(self._get(name) or "{}"))

    def keys_of(self, identities: Sequence[str]) -> dict[str, str]:
        """The key of each of these users' games and players. One that has none gets a new one."""
        keys = {identity: uuid.uuid4().hex for identity in identities} | self._mapping("keys")
        with self._connection:
            self._put("keys", json.dumps(keys))
        return keys

    def forget(self, identities: Collection[str]) -> None:
        """Take their keys from users' games and players, so that their stored blocks are no longer found."""
        keys = {identity: key for identity, key in self._mapping("keys").items() if identity not in identities}
        with self._connection:
            self._put("keys", json.dumps(keys))

    def forget_if_files_changed(self) -> list[str]:
        """Forget all keys if a file that users' code opened has changed. Returns those files."""
        changed = [path for path, digest in self._mapping("files").items() if file_digest(path) != digest]
        if changed:
            with self._connection:
                self._put("keys", "{}")
                self._put("files", "{}")
        return changed

    def keep(self, keys: Keys, files: Mapping[str, str], tally: Tally, blocks: Ints) -> None:
        """Store blocks of a tally, with the digests of the `files` that have been opened so far."""
        schedule, sheets, counts = tally.schedule, tally.sheets, tally.done[blocks]
        match, first, _ = schedule.locate(blocks)
        seated, seating = np.unique(schedule.seating[match], return_inverse=True)
        rows = tally.rows(blocks, np.zeros_like(counts), counts)
        piece = _to_bytes(
            players=np.array([keys.players[index] for index in seated], "S"),
            seating=seating.reshape(len(blocks), -1),
            first=first,
            counts=counts,
            engines=tally.engines[blocks],
            marks=schedule.points.curve_rounds,
            records=sheets.records[rows],
            plays=sheets.frequencies[rows],
            curves=sheets.curves[blocks],
        )
        with self._connection:
            self._connection.execute("INSERT INTO pieces (game, arrays) VALUES (?, ?)", [keys.game, piece])
            if files:
                self._put("files", json.dumps(dict(files) | self._mapping("files")))

    def fill(self, keys: Keys, tally: Tally) -> None:
        """Put into a tally whatever is stored of it."""
        schedule, index = tally.schedule, {key.encode(): place for place, key in enumerate(keys.players)}
        order = np.argsort(seatings := _as_keys(schedule.seating))
        seatings = seatings[order]
        for (blob,) in self._connection.execute("SELECT arrays FROM pieces WHERE game = ? ORDER BY id", [keys.game]):
            piece = _from_bytes(blob)
            if (
                not np.isin(schedule.points.curve_rounds, piece["marks"]).all()
                or piece["curves"].shape[2] < schedule.curve_width
            ):
                continue  # thin curves cannot serve a small field
            stored = _as_keys(np.array([index.get(key, -1) for key in piece["players"].tolist()])[piece["seating"]])
            found = np.minimum(np.searchsorted(seatings, stored), len(order) - 1)
            place = np.minimum(np.searchsorted(schedule.bounds, piece["first"]), len(schedule.bounds) - 2)
            blocks, counts = order[found] * (len(schedule.bounds) - 1) + place, piece["counts"]
            _, first, last = schedule.locate(blocks)
            useful = (seatings[found] == stored) & (first == piece["first"])
            useful &= (tally.done[blocks] < counts) & (counts <= last - first)
            rows = ranges((np.cumsum(counts) - counts)[useful], counts[useful])
            curves = piece["curves"][useful][
                :, np.isin(piece["marks"], schedule.points.curve_rounds), : schedule.curve_width
            ]
            sheets = ResultArrays(_with_all_columns(piece["records"][rows]), piece["plays"][rows], curves)
            engines = piece.get("engines", np.zeros_like(counts))[useful]
            tally.enter(blocks[useful], np.zeros_like(counts[useful]), counts[useful], sheets, engines)

    def finish(self, games: Sequence[tuple[Schedule, Keys]], run: Run) -> None:
        """Record what `load` is to give: each schedule with its keys, and the rest of the run."""
        described = []
        with self._connection:
            for schedule, keys in games:
                facts, arrays = serialization.describe(schedule)
                described.append({**facts, "key": keys.game, "player_keys": list(keys.players)})
                self._put(f"arrays of {keys.game}", _to_bytes(**arrays))
            result = {
                "games": described,
                "faults": list(map(dataclasses.asdict, run.faults)),
                "left_out": list(map(dataclasses.asdict, run.left_out)),
                "specs": run.specs,
                "recipe": moved(run.recipe, Path(), self.folder),
                "identities": list(run.identities),
                "arena": arena_digest(),
            }
            self._put("result", json.dumps(result))

    def load(self) -> Run:
        """The last run that finished."""
        result = json.loads(self._get("result") or "null")
        if result is None:
            raise InputError(f"The run in {self.folder} has not finished; give its command again to resume it.")
        faults, played = [Fault(**fault) for fault in result["faults"]], []
        dropped = {fault.player for fault in faults}
        for facts in result["games"]:
            schedule = serialization.restore(facts, _from_bytes(self._get(f"arrays of {facts['key']}")))
            tally = Tally(schedule)
            self.fill(Keys(facts["key"], facts["player_keys"]), tally)
            out = np.array([label in dropped for label in schedule.labels])
            if not out[schedule.seating[schedule.locate(tally.pending())[0]]].any(axis=1).all():
                raise InputError(f"The run in {self.folder} is damaged: blocks are missing. Give its command again.")
            played.append(GameResult.of(tally, dropped))
        identities = result["identities"] if result.get("arena") == arena_digest() else ()
        left_out = [LeftOut(**entry) for entry in result.get("left_out", ())]
        recipe = moved(result["recipe"], self.folder, Path())
        options = ExecutionOptions(**{name: recipe[name] for name in LIMITS if name in recipe})
        return Run(played, faults, [], {}, options, recipe, left_out, result.get("specs", {}), identities)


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
                connection.executescript(_TABLES)
            if connection.execute("PRAGMA application_id").fetchone()[0] != APPLICATION:
                raise InputError(f"{file} is not a stored run; choose another folder.")
            if (version := connection.execute("PRAGMA user_version").fetchone()[0]) > FORMAT:
                raise InputError(f"{file} has format {version}, which needs a newer arena; this one reads {FORMAT}.")
            yield Store(folder, connection)
    except (sqlite3.Error, _Unreadable) as error:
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
        if not (folder / DATABASE).exists():
            for name in EXPORTS:
                if (folder / name).exists() and not (folder / DATABASE).exists():
                    raise InputError(
                        f"{folder / name} exists and is not from a stored run; move it, or choose another folder."
                    )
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


class _Unreadable(Exception):
    """Stored arrays do not pass their checksum."""


def _to_bytes(**arrays: Any) -> bytes:
    np.savez(file := io.BytesIO(), **arrays)
    return file.getvalue()


def _from_bytes(blob: bytes) -> dict[str, Any]:
    try:
        return dict(np.load(io.BytesIO(blob), allow_pickle=False))
    except Exception as error:
        raise _Unreadable(error) from None


def _with_all_columns(records: Floats) -> Floats:
    """Records with NaN in the columns that their format did not have."""
    return np.pad(records, [(0, 0), (0, 0), (0, N_COLUMNS - records.shape[2])], constant_values=np.nan)


def _as_keys(seating: Ints) -> Any:
    """Each row as one value that sorts."""
    return np.ascontiguousarray(seating + 1, ">u4").view(f"S{4 * seating.shape[1]}").ravel()
