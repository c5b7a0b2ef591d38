"""Everything that one thread needs to play batches of one schedule, by either engine."""

import ctypes
import dataclasses
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from arena.bots.callback import CallbackPlayer, callback
from arena.bots.faults import Fault, fault_from
from arena.bots.file import BotFile
from arena.bots.seeding import PrivateRandom
from arena.compiler import cache
from arena.compiler.instance import CompiledObject
from arena.compiler.layout import MemoryImage
from arena.compiler.rng import KeyedGenerator
from arena.compiler.types import CannotCompile, LayoutChanged, Struct
from arena.core.game import Game
from arena.core.numerics import Floats, Ints, read_only
from arena.core.seat import Seat
from arena.core.strategy import Strategy, walk
from arena.engine.bots import Bots, NoBots
from arena.engine.loop import BlockLoop, Match, Stopped
from arena.engine.metrics import BLOCK, BLOCK_HEAD, N_COLUMNS, NO_SEAT, PULSE_SIZE, REPETITION, ROUND, SEAT, STOP
from arena.engine.sample_points import SamplePoints
from arena.engine.seat_state import StartedPlayer
from arena.scheduling.schedule import Schedule
from arena.scheduling.tally import ResultArrays
from arena.specs.registry import is_built_in


@dataclass(frozen=True, eq=False)
class Job:
    """What all batches of a schedule share. `players` are by their index in its labels."""

    game: Game
    seats: tuple[Seat, ...]
    players: Mapping[int, Strategy]
    rounds: int
    geometric: bool
    points: SamplePoints
    curve_width: int

    @classmethod
    def of(cls, schedule: Schedule, players: Mapping[int, Strategy]) -> "Job":
        """The setup for some of a schedule's players."""
        rounds, geometric = schedule.settings.rounds, schedule.settings.length == "geometric"
        return cls(schedule.game, schedule.seats, players, rounds, geometric, schedule.points, schedule.curve_width)


@dataclass(frozen=True)
class Batch:
    """Blocks to play, with the curves of the repetitions that they already have."""

    blocks: Ints
    curves: Floats
    compiled: bool

    def __getitem__(self, part: slice) -> "Batch":
        return Batch(self.blocks[part], self.curves[part], self.compiled)

    def player(self, block: int, seat: int) -> int:
        """Who sits in a seat of one of the blocks."""
        return int(self.blocks[block, BLOCK_HEAD + 2 * seat])


@dataclass(frozen=True)
class BatchResult:
    """The first `done` blocks of a batch. A `fault` lies in block `failed`; an `error` without one is the game's."""

    done: int = 0
    sheets: ResultArrays | None = None
    notes: tuple[str, ...] = ()
    fault: Fault | None = None
    failed: int = 0
    error: BaseException | None = None
    compiled: bool = False  # whether machine code played the blocks that are done
    files: Mapping[str, str] = dataclasses.field(default_factory=dict)  # that a worker has opened, with their digests


def engines_agree(player: Strategy) -> bool:
    """Whether a player is built in and compiled throughout, and so plays alike in both engines."""
    return all(member.compiled and is_built_in(type(member)) for member in walk(player))


def asks_for_compiling(player: Strategy) -> bool:
    """Whether a player and all its parts have `compiled=True`."""
    return player.asks_for_compiling if isinstance(player, BotFile) else all(m.compiled for m in walk(player))


def is_bridged(player: Strategy) -> bool:
    """Whether the compiled loop can call a player that stays in Python."""
    return isinstance(player, BotFile) and player.is_function


class StartFailed(CannotCompile):
    """A player's `start` raised. The interpreter will meet that again, and report it in its place."""

    def __init__(self) -> None:
        super().__init__("its start method raised")


def _refuse_draw() -> None:
    raise CannotCompile("its file draws from a global generator, where machine code needs self.rng")


class _Anew:
    def __init__(self, take: Callable[[], Any]) -> None:
        self.take = take


class Runner:
    """Plays batches. Only one thread at a time may use it; others may read and stop it through `pulse`."""

    def __init__(self, setup: Job, pulse: memoryview | None = None) -> None:
        self.setup, self._in_worker = setup, pulse is not None
        self.pulse = np.zeros(PULSE_SIZE, np.int64).data if pulse is None else pulse
        self._streams = [KeyedGenerator() for _ in range(2 + len(setup.seats))]  # the game's, the noise's, each seat's
        self._cues = [np.zeros(1, np.int64) for _ in setup.seats]
        self.bots = Bots(setup.players, self.pulse)
        self._commons: MemoryImage | None = None
        self._compiled: dict[tuple[int, int] | None, CompiledObject] = {}  # by player and seat; the match under None
        self._linked: set[tuple[int, int]] = set()
        self._callbacks: list[Any] = []  # kept for as long as machine code has their addresses

    def play(self, batch: Batch) -> BatchResult:
        """Play a batch, up to its first error."""
        self.pulse[BLOCK], self.pulse[ROUND], self.pulse[SEAT] = 0, -1, NO_SEAT
        sheets = self.blank_sheets(int((batch.blocks[:, 1] - batch.blocks[:, 0]).sum()), batch.curves)
        try:
            if not batch.compiled:
                self.interpreted(batch.blocks, sheets).run()
            elif not self._run_compiled(batch.blocks, sheets):
                return self._recover(batch, sheets)
        except CannotCompile as reason:
            return self._interpret(batch, f"{self._culprit(batch).label} is interpreted: {reason}.")
        except Stopped:
            return BatchResult(self.pulse[BLOCK], sheets, compiled=batch.compiled)
        except BaseException as error:
            failure = self.failure(error, batch)
            return dataclasses.replace(failure, done=0 if batch.compiled else failure.failed, sheets=sheets)
        finally:
            self.bots.end_repetition()
        return BatchResult(len(batch.blocks), sheets, compiled=batch.compiled)

    def failure(self, error: BaseException, batch: Batch) -> BatchResult:
        """An exception as the outcome of a batch, charged to whoever was running. An interruption is raised again."""
        if isinstance(error, KeyboardInterrupt) and not self._in_worker:
            raise error
        player = self._culprit(batch)
        fault = fault_from(error, player, self.pulse[ROUND]) if isinstance(player, Strategy) else None
        return BatchResult(fault=fault, failed=self.pulse[BLOCK], error=error)

    def _culprit(self, batch: Batch) -> Strategy | Game:
        seat = self.pulse[SEAT]
        return self.setup.game if seat == NO_SEAT else self.setup.players[batch.player(self.pulse[BLOCK], seat)]

    def _recover(self, batch: Batch, sheets: ResultArrays) -> BatchResult:
        """Machine code raised. The interpreter plays that block again, to give Python's own error or answer."""
        if self.pulse[STOP]:
            raise Stopped
        if self.pulse[BLOCK] > 0:
            return BatchResult(self.pulse[BLOCK], sheets, compiled=True)
        return self._interpret(batch, f"{self._culprit(batch).label} is interpreted where its machine code raises.")

    def _interpret(self, batch: Batch, note: str) -> BatchResult:
        if self.pulse[BLOCK] > 0:  # the blocks before the culprit's stay compiled
            return self.play(batch[: self.pulse[BLOCK]])
        outcome = self.play(dataclasses.replace(batch[:1], compiled=False))
        return outcome if outcome.error else dataclasses.replace(outcome, notes=(note,))

    def _loop(self, matches: Any, entrants: Any, bots: Bots | NoBots, blocks: Ints, sheets: ResultArrays) -> BlockLoop:
        setup = self.setup
        return BlockLoop(
            matches=matches,
            entrants=entrants,
            streams=self._streams,
            bots=bots,
            pulse=self.pulse,
            rounds=setup.rounds,
            geometric=setup.geometric,
            marks=_flat(setup.points.curve_rounds.copy()),
            gauged=_flat(np.isin(setup.points.curve_rounds, setup.points.gap_rounds).astype(np.int64)),
            curve_width=setup.curve_width,
            blocks=_flat(blocks),
            records=_flat(sheets.records),
            plays=_flat(sheets.frequencies),
            curves=_flat(sheets.curves),
        )

    def _match(self) -> Match:
        return Match(self.setup.game, self.setup.seats, self._streams, self._cues, self.pulse)

    def _entrant(self, template: Strategy, seat: int) -> StartedPlayer:
        read_only(cue := self._cues[seat].view())
        return StartedPlayer(template, self.setup.seats[seat], self._streams[2 + seat], cue)

    def interpreted(self, blocks: Ints, sheets: ResultArrays) -> BlockLoop:
        """The loop, as the interpreter runs it."""
        entrants = [
            {player: self._source(player, seat) for player in set(blocks[:, BLOCK_HEAD + 2 * seat].tolist())}
            for seat in range(len(self.setup.seats))
        ]
        return self._loop(_Anew(self._match), entrants, self.bots, blocks.copy(), sheets)

    def _source(self, player: int, seat: int) -> _Anew:
        template = self.setup.players[player]
        if engines_agree(template):
            return _Anew(lambda: self._entrant(template, seat))
        return _Anew(lambda: self._guarded(template, seat, self._streams[2 + seat].key))

    def _guarded(self, template: Strategy, seat: int, key: tuple[int, ...]) -> StartedPlayer:
        template, private = self.bots.prepare(template, self.setup.seats[seat], key)
        entrant = self._entrant(template, seat)
        self.bots.guard(entrant, self.setup.seats[seat], private, is_first=key[-1] == 0)
        return entrant

    def _bridge(self, template: Strategy, seat: int) -> CallbackPlayer:
        def start() -> Strategy:  # with the key that the interpreter would have given the seat's stream
            block = self._running[self.pulse[BLOCK]].tolist()
            key = block[2], block[BLOCK_HEAD + 2 * seat + 1], self.pulse[REPETITION]
            self.bots.forget_draws()
            return self._guarded(template, seat, key).player

        self._callbacks.append(callback(start))
        return CallbackPlayer(address=ctypes.cast(self._callbacks[-1], ctypes.c_void_p).value or 0)

    def laid_out(self, player: int, seat: int) -> CompiledObject:
        """A player in memory, not yet linked to its machine code."""
        if (player, seat) not in self._compiled:
            template = self.setup.players[player]
            if isinstance(template, BotFile):
                template = (
                    self._bridge(template, seat)
                    if template.is_function
                    else template.load(template.run(PrivateRandom((), _refuse_draw)))
                )
            suspects = [type(member) for member in walk(template) if not is_built_in(type(member))]

            def make() -> StartedPlayer:
                try:
                    entrant = self._entrant(template, seat)
                except Exception as error:
                    raise StartFailed from error
                for member in entrant.members:
                    if not member.compiled:
                        raise CannotCompile(f"it holds {member.label}, which is not compiled")
                return entrant

            self._compiled[player, seat] = CompiledObject(
                make, self._shared(), suspects, self._streams[2 + seat], False
            )
        return self._compiled[player, seat]

    def linked(self, player: int, seat: int) -> Any:
        """A player as the compiled loop takes it."""
        if (player, seat) not in self._linked:
            self.pulse[SEAT] = seat
            compiled = self.laid_out(player, seat)
            self.pulse[SEAT] = NO_SEAT  # compiling is not the player's time
            try:
                compiled.link()
            except CannotCompile:
                self.pulse[SEAT] = seat
                raise
            self._linked.add((player, seat))
        return self._compiled[player, seat].restored

    def _shared(self) -> MemoryImage:
        if self._commons is None:
            self._commons = MemoryImage(_Commons(self._streams, self._cues))
        return self._commons

    def compiled_loop(self, entrants: Any, blocks: Ints, sheets: ResultArrays) -> MemoryImage:
        """The loop in memory."""
        suspects = [] if is_built_in(type(self.setup.game)) else [type(self.setup.game)]
        if None not in self._compiled:
            self._compiled[None] = CompiledObject(
                self._match, self._shared(), suspects, self._streams[0], bool(suspects)
            )
        # The sides of a user's game are checked, and only checked code can read their arrays.
        loop = self._loop(self._compiled[None].restored, entrants, NoBots(), blocks, sheets)
        return MemoryImage(loop, self._shared(), checked=bool(suspects))

    def warm_up(self, blocks: Ints) -> None:
        """Compile the loop and the first block's players, without playing."""
        empty = blocks[:1].copy()
        empty[:, 1] = empty[:, 0]
        self._run_compiled(empty, self.blank_sheets(0))

    def blank_sheets(self, rows: int, curves: Floats | None = None) -> ResultArrays:
        """Sheets for that many repetitions."""
        seats, options = len(self.setup.seats), sum(seat.n_sites for seat in self.setup.seats)
        curves = (
            np.zeros((1, len(self.setup.points.curve_rounds), self.setup.curve_width))
            if curves is None
            else curves.copy()
        )
        return ResultArrays(np.empty((rows, seats, N_COLUMNS)), np.empty((rows, options)), curves)

    def _run_compiled(self, blocks: Ints, sheets: ResultArrays) -> bool:
        self._running, blocks, entrants = blocks, blocks.copy(), list[list[Any]]()
        for seat in range(len(self.setup.seats)):
            column = blocks[:, BLOCK_HEAD + 2 * seat]
            players, firsts, column[:] = np.unique(column, return_index=True, return_inverse=True)
            entrants.append([])
            for player, first in zip(players.tolist(), firsts.tolist(), strict=True):
                self.pulse[BLOCK] = first
                entrants[-1].append(self.linked(player, seat))
        self.pulse[BLOCK] = 0
        while True:
            loop = self.compiled_loop(entrants, blocks, sheets)
            assert isinstance(loop.root.kind, Struct)
            try:
                return cache.call(cache.entry_points(loop.root.kind)[0], loop.root.address)
            except LayoutChanged as widened:
                self._compiled[None].widen(widened.widening)


class _Commons:
    """What the game and the players share, and no repetition restores."""

    def __init__(self, streams: list[KeyedGenerator], cues: list[Ints]) -> None:
        self.streams = streams
        vars(self).update({f"cue{seat}": cue for seat, cue in enumerate(cues)})


def _flat(array: Floats | Ints) -> Any:
    return array.reshape(-1).data
