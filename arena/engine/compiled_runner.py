"""Plays blocks as machine code."""

import functools
from collections.abc import Callable, Collection, Sequence
from typing import Any

import numpy as np

from arena.bots.seeding import PrivateRandom, global_state
from arena.bots.sources import PlayerSource
from arena.compiler import cache
from arena.compiler.classes import class_fingerprint
from arena.compiler.instance import CompiledObject
from arena.compiler.layout import MemoryImage, Packed
from arena.compiler.reading import PLACE_LENGTH
from arena.compiler.rng import KeyedGenerator
from arena.compiler.types import CannotCompile, LayoutChanged
from arena.core.composition import walk
from arena.core.numerics import Ints
from arena.core.strategy import Strategy
from arena.engine.arrays import ResultArrays
from arena.engine.batch import COMPILED, PYTHON, Blocks
from arena.engine.bot_caller import BotCaller, can_call_back
from arena.engine.bot_starter import BotStarter
from arena.engine.callback import CallbackHooks
from arena.engine.parts import LoopParts
from arena.engine.probe import MemoryReader
from arena.engine.recording import POLICY
from arena.engine.seat_state import StartedPlayer
from arena.engine.status import NO_SEAT
from arena.notes import Note, interpreted
from arena.specs.registry import is_built_in


class StartFailed(CannotCompile):
    """A player's `start` raised. The interpreter will meet that again, and report it in its place."""

    def __init__(self) -> None:
        super().__init__("its start method raised")


class _Shared:
    """What the loop, the match and the players all refer to."""

    def __init__(self, parts: LoopParts) -> None:
        self.streams = parts.streams
        self.status = parts.status
        vars(self).update({f"context{seat}": context for seat, context in enumerate(parts.contexts)})


class CompiledRunner:
    """Starts the match and each player once. Machine code restores them for each repetition.

    A player that is not compiled stays in Python, and is `called_back`. `notes` tell of those that had asked to be.
    """

    def __init__(self, parts: LoopParts, bots: BotStarter) -> None:
        self._parts = parts
        self._status = parts.status
        self._bots = bots
        self.called_back: set[tuple[int, int]] = set()  # each player with its seat
        self.notes: list[Note] = []
        self._hooks = bots.begin_repetition, bots.after_begin, bots.end_repetition
        self._callers: dict[int, tuple[BotCaller, CompiledObject]] = {}  # by seat
        self._players: dict[tuple[int, int], CompiledObject] = {}  # by player and seat
        self._frozen: dict[tuple[type, ...], dict[int, object]] = {}
        self._is_users_game = not is_built_in(type(parts.job.game))

    @functools.cached_property
    def _shared(self) -> MemoryImage:
        return MemoryImage(_Shared(self._parts))

    @functools.cached_property
    def _match(self) -> CompiledObject:
        parts = self._parts
        if not self._is_users_game:
            return CompiledObject(parts.start_match(), self._shared)
        classes = (type(parts.job.game),)
        match = _start_watched(parts.start_match, classes, parts.streams.game)
        return CompiledObject(match, self._shared, self._find_frozen(parts.start_match, classes), checked=True)

    def lay_out(self, source: PlayerSource, seat: int) -> CompiledObject:
        """A started player in memory, not yet linked to its machine code."""
        template = source.instantiate(PrivateRandom((), on_use=_refuse_draw))
        start = functools.partial(self._start, template, seat)
        users_classes = tuple(type(member) for member in walk(template) if not is_built_in(type(member)))
        if not users_classes:
            return CompiledObject(start(), self._shared)
        started = _start_watched(start, users_classes, self._parts.streams.seats[seat])
        return CompiledObject(started, self._shared, self._find_frozen(start, users_classes))

    def _find_frozen(self, start: Callable[[], object], classes: tuple[type, ...]) -> Collection[int]:
        """The `id` of all that two objects of these classes share, such as a global. Machine code may only read it."""
        if classes not in self._frozen:
            first = MemoryImage(start(), self._shared).contents
            second = MemoryImage(start(), self._shared).contents
            self._frozen[classes] = {key: value for key, value in first.items() if key in second}
        return self._frozen[classes]

    def _start(self, template: Strategy, seat: int) -> StartedPlayer:
        try:
            started = self._parts.start_player(template, seat)
        except Exception as error:
            raise StartFailed from error
        for member in started.members:
            if not member.compiled:
                raise CannotCompile(f"it holds {member.label}, which is not compiled")
        return started

    def player(self, player: int, seat: int) -> CompiledObject:
        """One of the job's players in memory."""
        if (player, seat) not in self._players:
            source = self._parts.job.players[player]
            if source.asks_for_compiling:
                self._players[player, seat] = self.lay_out(source, seat)
            else:
                self._call_back(player, seat)
        return self._players[player, seat]

    def _call_back(self, player: int, seat: int) -> None:
        if seat not in self._callers:
            caller = BotCaller(self._parts.job.seats[seat], self._parts.start_match().seats[seat].turn, self._bots)
            started = self._parts.start_player(caller.make_player(), seat)
            self._callers[seat] = caller, CompiledObject(started, self._shared)
        _, self._players[player, seat] = self._callers[seat]
        self.called_back.add((player, seat))

    def link(self, player: int, seat: int) -> Packed:
        """One of the job's players as the loop takes it. Where that fails, the status names its seat."""
        job = self._parts.job
        try:
            self._status.seat = seat
            compiled = self.player(player, seat)
            self._status.seat = NO_SEAT  # compiling is not the player's time
            factory = compiled.link()
            self._locate_recorded(player, seat)
            return factory
        except CannotCompile as reason:
            has_tried = (player, seat) in self.called_back
            if has_tried or job.players[player].is_trusted or not can_call_back(job.game, job.seats[seat]):
                self._status.seat = seat
                raise
            if not isinstance(reason, StartFailed):
                self.notes.append(interpreted(job.players[player].label, reason))
        self._status.seat = NO_SEAT
        self._call_back(player, seat)
        return self.link(player, seat)

    def _locate_recorded(self, player: int, seat: int) -> Ints:
        """By name: where a player's recorded attributes lie. One that stays in Python has none in machine code."""
        recording = self._parts.job.recording
        compiled = self._players[player, seat]
        sizes = recording.player_sizes.get(self._parts.job.players[player].label)
        if sizes is None or (player, seat) in self.called_back:
            return np.zeros((len(recording.names), PLACE_LENGTH), np.int64)
        return _locate_all(compiled, compiled.value.player, recording.names, sizes[seat])

    def _make_reader(self, blocks: Blocks, arrays: ResultArrays) -> MemoryReader | None:
        job = self._parts.job
        python_reader = self._parts.make_reader(blocks, arrays)
        if python_reader is None:
            return None
        sizes = job.recorded_sizes(blocks)
        places = np.zeros((*sizes.shape, PLACE_LENGTH), np.int64)
        places[:, -1] = _locate_all(self._match, self._match.value.game, job.recording.names, job.recording.game_sizes)
        for seat, column in enumerate(blocks.players.T):
            for player in np.unique(column).tolist():
                places[column == player, seat] = self._locate_recorded(player, seat)

        def read_called_back() -> None:
            seated = enumerate(blocks.players[self._status.block].tolist())
            seats = [seat for seat, player in seated if (player, seat) in self.called_back]
            python_reader.read_players({seat: self._callers[seat][0].player for seat in seats})

        self._read_called_back = read_called_back  # which must outlive its `id`
        function = id(read_called_back) if self._calls_python(blocks) else 0
        return MemoryReader(job.recording, sizes, places, arrays.recorded, self._status, function)

    def read_back(self, player: int, seat: int) -> StartedPlayer:
        """A compiled player as the last repetition has left it. It must not play here again."""
        compiled = self._players[player, seat]
        compiled.read_back()
        started: StartedPlayer = compiled.value
        return started

    def _link_players(self, blocks: Blocks) -> tuple[Ints, list[list[Packed]]]:
        """For each block and seat the place of its player, and for each seat the players in that order."""
        seating = np.empty_like(blocks.players)
        players: list[list[Packed]] = []
        for seat, column in enumerate(blocks.players.T):
            seated, first_blocks, seating[:, seat] = np.unique(column, return_index=True, return_inverse=True)
            players.append([])
            for player, block in zip(seated.tolist(), first_blocks.tolist(), strict=True):
                self._status.block = block
                players[seat].append(self.link(player, seat))
        self._status.block = 0
        return seating, players

    def find_engines(self, blocks: Blocks) -> Ints:
        """By block, once its players are linked: `COMPILED`, with `PYTHON` added if any is called back."""
        has_python = np.zeros(len(blocks), bool)
        for seat in self._callers:
            has_python |= np.isin(blocks.players[:, seat], [player for player, its in self.called_back if its == seat])
        return np.asarray(COMPILED + PYTHON * has_python)

    def lay_out_loop(self, blocks: Blocks, seating: Ints, arrays: ResultArrays, players: Sequence[Any]) -> MemoryImage:
        """The loop in memory."""
        hooks = CallbackHooks(*map(id, self._hooks)) if self._calls_python(blocks) else CallbackHooks()
        matches: Any = self._match.factory
        loop = self._parts.build_loop(
            blocks, seating, arrays, matches, players, hooks, self._make_reader(blocks, arrays)
        )
        # The ledgers of a user's game are checked, and only checked code can read their arrays.
        return MemoryImage(loop, self._shared, checked=self._is_users_game)

    def _calls_python(self, blocks: Blocks) -> bool:
        return bool((self.find_engines(blocks) != COMPILED).any())

    def prepare(self, blocks: Blocks, arrays: ResultArrays) -> MemoryImage:
        """The loop in memory, with all its machine code loaded."""
        seating, players = self._link_players(blocks)
        while True:
            loop = self.lay_out_loop(blocks, seating, arrays, players)
            try:
                cache.entry_points(loop.struct)
            except LayoutChanged as change:
                self._match.widen(change.widening)
            else:
                return loop

    def run(self, blocks: Blocks, arrays: ResultArrays) -> bool:
        """Play the blocks. False if machine code raised; the exception of a player in Python is raised as it is."""
        loop = self.prepare(blocks, arrays)
        self._bots.begin_batch(blocks, self.called_back)
        return cache.run(loop, self._calls_python(blocks))


def _locate_all(compiled: CompiledObject, owner: object, names: Sequence[str], sizes: Sequence[int]) -> Ints:
    places = np.zeros((len(names), PLACE_LENGTH), np.int64)
    for index, (name, size) in enumerate(zip(names, sizes, strict=True)):
        if size > 0 and name != POLICY:
            places[index] = compiled.locate(owner, name)
    return places


def _start_watched(start: Callable[[], object], classes: Sequence[type], rng: KeyedGenerator) -> object:
    """Start an object of users' classes, and refuse it if restoring it would differ from starting it anew."""
    rng.restart(0, 0, 0)
    random_state = global_state()
    digests = [class_fingerprint(cls).digest for cls in classes]
    started = start()
    if rng.has_drawn() or global_state() != random_state:
        raise CannotCompile("start draws random numbers, which belongs in begin")
    if digests != [class_fingerprint(cls).digest for cls in classes]:
        raise CannotCompile("start changes a global that play reads")
    return started


def _refuse_draw() -> None:
    raise CannotCompile("its file draws from a global generator, where machine code needs self.rng")
