"""Plays the matches in which a person takes part."""

import dataclasses

import numpy as np

from arena.bots.seeding import PrivateRandom
from arena.core.strategy import Strategy
from arena.engine.batch import Batch, BatchResult
from arena.engine.runner import Runner
from arena.engine.status import NO_SEAT
from arena.engine.stepper import SteppedMatch


class People:
    """The people in one match: each is asked for a move before a step, and shown the turn after it."""

    def __init__(self, runner: Runner, batch: Batch) -> None:
        self._runner = runner
        seated = [runner.job.players[player] for player in batch.blocks.players[0].tolist()]
        self._sources = {seat: source for seat, source in enumerate(seated) if source.interactive}
        self._players: dict[int, Strategy] = {}
        self.match = SteppedMatch(runner, batch, outside_seats=self._sources.keys())

    def reset(self, repetition: int) -> None:
        """Begin a repetition."""
        self.match.reset(repetition)
        for seat, source in self._sources.items():
            started = self._runner.parts.start_player(source.instantiate(PrivateRandom.unkeyed()), seat)
            started.begin()
            self._players[seat] = started.player

    def step(self) -> None:
        """Play a round."""
        status = self._runner.status
        picks = {}
        for seat, player in self._players.items():
            status.seat = seat
            status.round = self.match.round
            self._runner.parts.contexts[seat][0] = self.match.context(seat)
            picks[seat] = np.array(player.pick())
        status.seat = NO_SEAT
        turns = self.match.step(picks)
        for seat, player in self._players.items():
            player.observe(turns[seat])


class TerminalExecutor:
    """Plays one block at a time, in this process."""

    def __init__(self, runner: Runner) -> None:
        self._runner = runner
        self.status = runner.status

    def play(self, batch: Batch) -> BatchResult:
        batch = batch[:1]
        people = People(self._runner, batch)
        try:
            for repetition in range(batch.blocks.first[0], batch.blocks.last[0]):
                people.reset(repetition)
                while not people.match.is_over:
                    people.step()
        except BaseException as error:
            return dataclasses.replace(self._runner.blame(error, batch.blocks), arrays=people.match.arrays)
        finally:
            people.match.close()
        return BatchResult(done=1, arrays=people.match.arrays)
