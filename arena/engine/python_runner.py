"""Plays blocks in the interpreter."""

import functools
from collections.abc import Callable, Mapping
from typing import Generic, TypeVar

from arena.bots.seeding import PrivateRandom
from arena.engine.arrays import ResultArrays
from arena.engine.batch import Blocks
from arena.engine.bot_starter import BotStarter
from arena.engine.loop import BlockLoop
from arena.engine.parts import LoopParts
from arena.engine.seat_state import StartedPlayer

Made = TypeVar("Made")


class Maker(Generic[Made]):
    """A factory that makes its object anew each time."""

    def __init__(self, make: Callable[[], Made]) -> None:
        self.take = make


class PythonRunner:
    """Starts every match and every player anew for each repetition."""

    def __init__(self, parts: LoopParts, bots: BotStarter) -> None:
        self._parts = parts
        self._bots = bots

    def build_loop(
        self, blocks: Blocks, arrays: ResultArrays, stand_ins: Mapping[int, StartedPlayer] | None = None
    ) -> BlockLoop:
        """The loop for these blocks. `stand_ins` take the place of the players in some seats."""
        self._bots.begin_batch(blocks)
        players = [
            {player: Maker(functools.partial(self._start, player, seat, stand_ins or {})) for player in set(column)}
            for seat, column in enumerate(blocks.players.T.tolist())
        ]
        matches = Maker(self._parts.start_match)
        reader = self._parts.make_reader(blocks, arrays)
        return self._parts.build_loop(blocks, blocks.players, arrays, matches, players, self._bots, reader)

    def _start(self, player: int, seat: int, stand_ins: Mapping[int, StartedPlayer]) -> StartedPlayer:
        if seat in stand_ins:
            return stand_ins[seat]
        source = self._parts.job.players[player]
        if source.is_trusted:
            return self._parts.start_player(source.instantiate(PrivateRandom.unkeyed()), seat)
        return self._bots.start(seat)
