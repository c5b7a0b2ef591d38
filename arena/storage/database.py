"""The database of a stored run. `docs/stored-runs.md` describes the format."""

import dataclasses
import io
import json
import sqlite3
import uuid
from collections.abc import Callable, Collection, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from arena.bots.faults import Fault
from arena.bots.opened_files import file_digest
from arena.bots.user_code import arena_digest
from arena.core.numerics import Ints
from arena.errors import InputError
from arena.notes import LeftOut
from arena.scheduling.schedule import Schedule
from arena.scheduling.settings import ExecutionOptions, MatchSettings
from arena.scheduling.tally import GameResult, Tally
from arena.storage import pieces, serialization
from arena.storage.digests import is_users, rules_digest
from arena.storage.experiment import LIMITS, Experiment
from arena.storage.run import Run

FORMAT = 3
APPLICATION = 0x4152454E  # "AREN"
TABLES = f"""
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
        self.folder = folder
        self._connection = connection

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
            old_settings = vars(MatchSettings(**old["settings"]))
            changes = [
                f"{name}={old_settings[name]!r}, not {value!r}"
                for name, value in new["settings"].items()
                if value != old_settings[name]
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

    def keys_of(self, digests: Sequence[str]) -> dict[str, str]:
        """The key of each of these users' games and players. One that has none gets a new one."""
        keys = {digest: uuid.uuid4().hex for digest in digests} | self._mapping("keys")
        with self._connection:
            self._put("keys", json.dumps(keys))
        return keys

    def forget(self, digests: Collection[str]) -> None:
        """Take their keys from users' games and players, so that their stored blocks are no longer found."""
        keys = {digest: key for digest, key in self._mapping("keys").items() if digest not in digests}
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
        save = np.savez_compressed if tally.schedule.kept_rounds else np.savez
        piece = _to_bytes(pieces.make_piece(tally, blocks, keys.players), save)
        with self._connection:
            self._connection.execute("INSERT INTO pieces (game, arrays) VALUES (?, ?)", [keys.game, piece])
            if files:
                self._put("files", json.dumps(dict(files) | self._mapping("files")))

    def fill(self, keys: Keys, tally: Tally) -> None:
        """Put into a tally whatever is stored of it."""
        reader = pieces.PieceReader(tally, keys.players)
        for (blob,) in self._connection.execute("SELECT arrays FROM pieces WHERE game = ? ORDER BY id", [keys.game]):
            piece = _from_bytes(blob)
            reader.enter(piece if "metric_names" in piece else pieces.from_format_1(piece))

    def finish(self, schedules: Sequence[Schedule], keys: Sequence[Keys], run: Run) -> None:
        """Record what `load` is to give: each schedule with its keys, and the rest of the run."""
        games = []
        with self._connection:
            for schedule, its_keys in zip(schedules, keys, strict=True):
                facts, arrays = serialization.describe(schedule)
                games.append({**facts, "key": its_keys.game, "player_keys": list(its_keys.players)})
                self._put(f"arrays of {its_keys.game}", _to_bytes(arrays, np.savez))
            result = {
                "games": games,
                "faults": list(map(dataclasses.asdict, run.faults)),
                "left_out": list(map(dataclasses.asdict, run.left_out)),
                "specs": run.specs,
                "recipe": run.experiment.moved(Path(), self.folder).to_dict(),
                "identities": list(run.digests),
                "arena": arena_digest(),
            }
            self._put("result", json.dumps(result))

    def load(self) -> Run:
        """The last run that finished."""
        result = json.loads(self._get("result") or "null")
        if result is None:
            raise InputError(f"The run in {self.folder} has not finished; give its command again to resume it.")
        faults = [Fault(**fault) for fault in result["faults"]]
        experiment = Experiment.from_dict(result["recipe"]).moved(self.folder, Path())
        return Run(
            games=[self._load_game(facts, {fault.player for fault in faults}) for facts in result["games"]],
            experiment=experiment,
            options=ExecutionOptions(**{name: value for name, value in experiment.settings.items() if name in LIMITS}),
            faults=faults,
            left_out=[LeftOut(**entry) for entry in result.get("left_out", ())],
            specs=result.get("specs", {}),
            digests=result["identities"] if result.get("arena") == arena_digest() else (),
        )

    def _load_game(self, facts: Mapping[str, Any], dropped: Collection[str]) -> GameResult:
        schedule = serialization.restore(facts, _from_bytes(self._get(f"arrays of {facts['key']}")))
        tally = Tally(schedule)
        self.fill(Keys(facts["key"], facts["player_keys"]), tally)
        unfinished, _, _ = schedule.locate(tally.pending())
        if not schedule.involving([label in dropped for label in schedule.labels])[unfinished].all():
            raise InputError(f"The run in {self.folder} is damaged: blocks are missing. Give its command again.")
        return tally.result(dropped)


class UnreadableArrays(Exception):
    """Stored arrays do not pass their checksum."""


def _to_bytes(arrays: Mapping[str, Any], save: Callable[..., None]) -> bytes:
    save(file := io.BytesIO(), **arrays)
    return file.getvalue()


def _from_bytes(blob: bytes) -> dict[str, Any]:
    try:
        return dict(np.load(io.BytesIO(blob), allow_pickle=False))
    except Exception as error:
        raise UnreadableArrays(error) from None
