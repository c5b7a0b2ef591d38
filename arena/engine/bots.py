"""Starts the players that may do anything, so that no repetition leaves anything to the next."""

from collections.abc import Mapping
from types import ModuleType

from arena.bots.comparisons import ComparisonWatch, can_watch
from arena.bots.file import BotFile
from arena.bots.fresh_state import AssignedVariables, FunctionCopier
from arena.bots.function import CheckedPlayer, FunctionBot
from arena.bots.seeding import GlobalRandom, PrivateRandom
from arena.core.seat import Seat
from arena.core.strategy import Strategy, walk
from arena.engine.metrics import OTHER_DRAWS
from arena.engine.seat_state import StartedPlayer


class Bots:
    """Gives each bot a fresh state and its own generators, and notes in the `pulse` when one draws."""

    def __init__(self, players: Mapping[int, Strategy], pulse: memoryview) -> None:
        self._pulse = pulse
        self._global_random = GlobalRandom()
        self._modules: dict[int, ModuleType] = {}  # by seat
        self._copiers: dict[int, FunctionCopier] = {}  # by the `id` of a player
        self._assigned = AssignedVariables(
            _code_of(player) for template in players.values() for player in walk(template)
        )
        self._started: list[tuple[StartedPlayer, PrivateRandom]] = []

    def _note_draw(self) -> None:
        self._pulse[OTHER_DRAWS] = 1

    def prepare(self, template: Strategy, seat: Seat, key: tuple[int, ...]) -> tuple[Strategy, PrivateRandom]:
        """The template for one repetition, and its generators."""
        if self._global_random.was_used():
            self._note_draw()
        self._global_random.seed(key)
        private = PrivateRandom(key, self._note_draw)
        if isinstance(template, BotFile):
            if seat.index in self._modules:
                vars(self._modules[seat.index]).clear()  # frees its tables now, which a reference cycle would put off
            self._modules[seat.index] = template.run(private)
            return template.load(self._modules[seat.index]), private
        if isinstance(template, FunctionBot):
            if id(template) not in self._copiers:
                self._copiers[id(template)] = FunctionCopier(template.play)
            return FunctionBot(play=self._copiers[id(template)].copy(private)), private
        return template, private

    def guard(self, entrant: StartedPlayer, seat: Seat, private: PrivateRandom, is_first: bool) -> None:
        """Check a started bot's moves and, in the first repetition of a match, what it compares them with."""
        player = entrant.player
        watch = ComparisonWatch(seat) if is_first and can_watch(_code_of(player)) else None
        if isinstance(player, FunctionBot):
            player.watch = watch
        else:
            entrant.player = CheckedPlayer(player, seat, watch)  # type: ignore[assignment]
            self._started.append((entrant, private))

    def after_begin(self) -> None:
        """Mix the repetition's key into the generators that classes have seeded for themselves."""
        for entrant, private in self._started:
            for member in entrant.members:
                private.reseed_all(vars(member).values())
        if self._started and self._global_random.was_used():
            self._global_random.reseed(self._started[-1][1])

    def forget_draws(self) -> None:
        """Begin a repetition of the compiled loop, which does not tell when the last one ended."""
        self._global_random.forget()

    def end_repetition(self) -> None:
        """Note any draw from the global generators, and undo what the repetition did to globals."""
        if self._global_random.was_used():
            self._note_draw()
        self._global_random.forget()
        self._assigned.restore()
        self._started.clear()


class NoBots:
    """Takes the place of `Bots` in machine code."""

    def after_begin(self) -> None:
        """There is nothing to do."""

    def end_repetition(self) -> None:
        """There is nothing to do."""


def _code_of(player: Strategy) -> object:
    return player.play if isinstance(player, FunctionBot) else player
