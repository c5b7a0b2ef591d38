"""Starts the players that may do anything, so that no repetition leaves anything to the next."""

from collections.abc import Collection, Hashable, Sequence

from arena.bots.checked import CheckedPlayer, SwitchingPlayer
from arena.bots.comparisons import ComparisonWatch, can_watch
from arena.bots.function import FunctionBot, Play
from arena.bots.outside_state import OutsideState, SeatVersions, shared_slots
from arena.bots.reach import Reach
from arena.bots.seeding import Generator, GlobalRandom, PrivateRandom, is_own_generator, uses_own_seeds
from arena.bots.slots import Slot
from arena.bots.sources import PlayerSource
from arena.compiler.rng import KeyedGenerator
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
        self._function_bots: dict[int, StartedPlayer] = {}  # by seat
        self._streams: list[KeyedGenerator] = []
        self._privates: list[PrivateRandom] = []
        self._classes: dict[int, tuple[PlayerSource, StartedPlayer, PrivateRandom]] = {}  # by seat

    def begin_batch(self, blocks: Blocks, called_back: Collection[tuple[int, int]] | None = None) -> None:
        """Take the blocks that the loop's status will point into.

        If the loop is compiled, only the players that are `called_back` run in Python. Each is given with its seat.
        """
        self._blocks = blocks
        self._called_back = called_back

    def begin_repetition(self) -> None:
        """Find the state outside the players and the game, before any of them runs."""
        job = self._parts.job
        has_users_game = self._called_back is None and not is_built_in(type(job.game))
        self._seeds_globals = has_users_game
        self._last_untrusted = NO_SEAT
        for seat, player in enumerate(self._blocks.players[self._status.block].tolist()):
            source = job.players[player]
            if source.is_trusted:
                continue
            self._last_untrusted = seat
            if self._called_back is None or (player, seat) in self._called_back:
                self._status.seat = seat
                self._in_use[seat] = self._state_of(player, source)
                self._seeds_globals |= source.may_draw_globally
        self._status.seat = NO_SEAT
        slots = shared_slots(self._in_use.values()) if self._known_slots else []
        if has_users_game:
            state = self._state_of(None, None)
            self._in_use[NO_SEAT] = state
            state.reseed(self._seed((job.game_key, 0, self._status.repetition)))
            slots = [slot for slot in slots if slot not in state.watched]  # which the game shows to all seats alike
        self._versions = SeatVersions(slots) if slots else None

    def _state_of(self, owner: int | None, source: PlayerSource | None) -> OutsideState:
        if owner not in self._states:
            reach = Reach(source.shared_code() if source else [type(self._parts.job.game)])
            self._states[owner] = OutsideState(reach, self._known_slots, source is not None and source.is_function)
        return self._states[owner]

    def _seed(self, key: tuple[int, ...]) -> PrivateRandom:
        if self._global_random.release():
            self._note_draw()
        if self._seeds_globals:
            self._global_random.seed(key)
        self._privates.append(PrivateRandom(key, self._note_draw))
        return self._privates[-1]

    def _key_of(self, seat: int) -> tuple[int, int, int]:
        return self._parts.job.game_key, int(self._blocks.seat_keys[self._status.block, seat]), self._status.repetition

    def _note_draw(self) -> None:
        self._status.drew = 1

    def start(self, seat: int) -> StartedPlayer:
        """The player of a seat in the present repetition, with its moves checked."""
        job = self._parts.job
        source = job.players[int(self._blocks.players[self._status.block, seat])]
        private = self._seed(self._key_of(seat))
        if self._versions:
            self._versions.switch_to(seat)
        self._in_use[seat].reseed(private)
        is_watched = self._status.repetition == 0 and can_watch(source.code_names)
        watch = ComparisonWatch(job.seats[seat]) if is_watched else None
        if source.is_function:
            started = self._start_function(source.make_function(private), seat, watch)
        else:
            self._restart_stream(seat)
            started = self._parts.start_player(source.instantiate(private), seat)
            started.player = CheckedPlayer(started.player, job.seats[seat], watch, job.needs_policies)
            self._classes[seat] = source, started, private
        if self._versions:
            started.player = SwitchingPlayer(started.player, seat, self._versions)
        return started

    def _start_function(self, play: Play, seat: int, watch: ComparisonWatch | None) -> StartedPlayer:
        if seat not in self._function_bots:
            self._function_bots[seat] = self._parts.start_player(FunctionBot(), seat)
        started = self._function_bots[seat]
        [bot] = started.members
        assert isinstance(bot, FunctionBot)
        bot.restart(play, watch)
        started.player = bot
        return started

    def _restart_stream(self, seat: int) -> None:
        """A compiled loop restarts only the streams in its own memory."""
        if self._called_back is not None:
            self._parts.streams.seats[seat].restart(*self._key_of(seat))
            self._streams.append(self._parts.streams.seats[seat])

    def after_begin(self) -> None:
        """Mix the repetition's key into the generators that classes have seeded for themselves.

        During play the global generators follow the key of the last seat that is not trusted, in either engine.
        """
        for source, started, private in self._classes.values():
            for generator in _generators_in(started.members, is_deep=uses_own_seeds(source.code_names)):
                private.reseed(generator)
        last = self._last_untrusted
        if last in self._classes:
            _, _, private = self._classes[last]
            self._global_random.mix_in(private)
        elif last != NO_SEAT and last not in self._in_use:  # it is compiled, and so was not started here
            self._seed(self._key_of(last))

    def end_repetition(self) -> None:
        """Note any draw that the loop cannot see, and undo what the repetition did outside the players."""
        if self._global_random.release() or any(stream.has_drawn() for stream in self._streams):
            self._note_draw()
        for state in self._in_use.values():
            state.restore()
        for private in self._privates:
            private.end()
        self._in_use.clear()
        self._privates.clear()
        self._classes.clear()
        self._streams.clear()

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
