"""Finds out, in worker processes, which players each file holds."""

import dataclasses
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

from arena.bots.faults import Fault
from arena.bots.sources import PlayerSource
from arena.core.seat import Seat
from arena.engine.batch import BatchResult
from arena.engine.status import BEFORE_PLAY
from arena.errors import InputError
from arena.inputs.players import Entry
from arena.parallel.pool import WorkerPool
from arena.parallel.run_log import RunLog
from arena.parallel.tasks import Discovery


def discover_players(entries: Sequence[Entry], seats: Sequence[Seat], pool: WorkerPool, log: RunLog) -> list[Entry]:
    """The entries with each file replaced by what it holds. A file that cannot enter is a fault."""
    files = {entry.player.label: entry.player for entry in entries if entry.player.needs_discovery}
    found = _discover_all(list(files.values()), seats, pool)
    held: dict[str, list[PlayerSource]] = {label: [] for label in files}
    for label, file in files.items():
        discovery = found[label]
        if isinstance(discovery, BatchResult):
            _disqualify(file, discovery, log)
            continue
        players, left_out = discovery
        held[label] = [player for player in players if _admit(player, seats, log)]
        log.left_out += left_out
    return [
        dataclasses.replace(entry, player=player)
        for entry in entries
        for player in (held[entry.player.label] if entry.player.needs_discovery else [entry.player])
    ]


def _discover_all(
    files: Sequence[PlayerSource], seats: Sequence[Seat], pool: WorkerPool
) -> dict[str, Discovery | BatchResult]:
    executors = pool.contained[: len(files)]
    found = {}

    def discover_share(index: int) -> None:
        for file in files[index :: len(executors)]:
            found[file.label] = executors[index].discover(file, seats)

    threads = ThreadPoolExecutor(max(1, len(executors)))  # in no `with` block, which would wait on after Ctrl-C
    list(threads.map(discover_share, range(len(executors))))
    threads.shutdown()
    return found


def _admit(player: PlayerSource, seats: Sequence[Seat], log: RunLog) -> bool:
    reasons = [player.why_unfit(seat) for seat in seats]
    if not all(reasons):
        return True
    message = f"it cannot play this game: {reasons[0]}"
    _disqualify(player, BatchResult(fault=Fault.at(player, BEFORE_PLAY, message), error=InputError(message)), log)
    return False


def _disqualify(player: PlayerSource, result: BatchResult, log: RunLog) -> None:
    log.raise_if_fatal(result, {player.label: player})
    assert result.fault
    log.faults.append(result.fault)
