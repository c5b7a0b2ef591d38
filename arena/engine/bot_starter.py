"""Starts the players that may do anything, so that no repetition leaves anything to the next."""

from collections.abc import Hashable, Sequence

from arena.bots.checked import CheckedPlayer, SwitchingPlayer
from arena.bots.comparisons import ComparisonWatch, can_watch
from arena.bots.function import FunctionBot
from arena.bots.outside_state import OutsideState, SeatVersions, shared_slots
from arena.bots.reach import Reach
from arena.bots.seeding import Generator, GlobalRandom, PrivateRandom, is_own_generator, uses_own_seeds
from arena.bots.slots import Slot
from arena.bots.sources import PlayerSource
from arena.core.strategy import Strategy
from arena.engine.batch import Blocks
from arena.engine.parts import LoopParts
from arena.engine.seat_state import StartedPlayer
from arena.engine.status import NO_SEAT
from arena.specs.registry import is_built_in


class BotStarter:
    """Gives each bot, and a user's game, a fresh state and seeded generators. It serves the loop as its hooks."""

    def __init__(self, parts: LoopParts) -> None:
        self._parts = parts
        self._status = parts.status
        self._global_random = GlobalRandom()
        self._known_slots: dict[Hashable, Slot] = {}
        self._states: dict[int | None, OutsideState] = {}  # by player; the game's is under None
        self._in_use: dict[int, OutsideState] = {}  # by seat; the game's is under NO_SEAT
        self._versions: SeatVersions | None = None
        self._privates: list[PrivateRandom] = []
        self._classes: list[tuple[PlayerSource, StartedPlayer, PrivateRandom]] = []

    def begin_batch(self, blocks: Blocks, compiled: bool) -> None:
        """Take the blocks that the loop's status will point into."""
        self._blocks = blocks
        self._compiled = compiled

    def begin_repetition(self) -> None:
        """Find the state outside the players and the game, before any of them runs."""
        job = self._parts.job
        for seat, player in enumerate(self._blocks.players[self._status.block].tolist()):
            source = job.players[player]
            if source.is_called_back if self._compiled else not source.is_trusted:
                self._status.seat = seat
                self._in_use[seat] = self._state_of(player, source.shared_code(), source.has_own_random)
        self._status.seat = NO_SEAT
        slots = shared_slots(self._in_use.values())
        if not self._compiled and not is_built_in(type(job.game)):
            state = self._state_of(None, [type(job.game)], has_own_random=False)
            self._in_use[NO_SEAT] = state
            state.reseed(self._seed((job.game_key, 0, self._status.repetition)))
            slots = [slot for slot in slots if slot not in state.watched]  # which the game shows to all seats alike
        self._versions = SeatVersions(slots) if slots else None

    def _state_of(self, owner: int | None, code: Sequence[object], has_own_random: bool) -> OutsideState:
        if owner not in self._states:
            self._states[owner] = OutsideState(Reach(code), self._known_slots, has_own_random)
        return self._states[owner]

    def _seed(self, key: tuple[int, ...]) -> PrivateRandom:
        if self._global_random.was_used():
            self._note_draw()
        self._global_random.seed(key)
        self._privates.append(PrivateRandom(key, self._note_draw))
        return self._privates[-1]

    def _note_draw(self) -> None:
        self._status.drew = 1

    def start(self, seat: int) -> StartedPlayer:
        """The player of a seat in the present repetition, with its moves checked."""
        block = self._status.block
        job = self._parts.job
        source = job.players[int(self._blocks.players[block, seat])]
        private = self._seed((job.game_key, int(self._blocks.seat_keys[block, seat]), self._status.repetition))
        if self._versions:
            self._versions.switch_to(seat)
        self._in_use[seat].reseed(private)
        started = self._parts.start_player(source.instantiate(private), seat)
        is_watched = self._status.repetition == 0 and can_watch(source.code_names)
        watch = ComparisonWatch(job.seats[seat]) if is_watched else None
        if isinstance(started.player, FunctionBot):
            started.player.watch = watch
        else:
            started.player = CheckedPlayer(started.player, job.seats[seat], watch)
            self._classes.append((source, started, private))
        if self._versions:
            started.player = SwitchingPlayer(started.player, seat, self._versions)
        return started

    def after_begin(self) -> None:
        """Mix the repetition's key into the generators that classes have seeded for themselves."""
        for source, started, private in self._classes:
            for generator in _generators_in(started.members, uses_own_seeds(source.code_names)):
                private.reseed(generator)
        if self._classes and self._global_random.was_used():
            _, _, last_private = self._classes[-1]
            self._global_random.reseed(last_private)

    def end_repetition(self) -> None:
        """Note any draw from the global generators, and undo what the repetition did outside the players."""
        if self._global_random.was_used():
            self._note_draw()
        self._global_random.forget()
        for state in self._in_use.values():
            state.restore()
        for private in self._privates:
            private.end()
        self._in_use.clear()
        self._privates.clear()
        self._classes.clear()

    def undo_unwatched_changes(self) -> bool:
        """Whether a table that was taken for constant has changed. It is then set back, and watched from now on."""
        changed = {slot for state in self._states.values() for slot in state.find_changes()}
        for slot in changed:
            slot.restore()
        for state in self._states.values():
            state.watch(changed)
        return bool(changed)


def _generators_in(members: Sequence[Strategy], is_deep: bool) -> list[Generator]:
    """The generators among the attributes and, if the search `is_deep`, in all that the members reach."""
    values = [value for member in members for value in vars(member).values()]
    generators = [value for value in values if isinstance(value, Generator) and is_own_generator(value)]
    if is_deep:
        generators += Reach(members).generators
    return list({id(generator): generator for generator in generators}.values())
