"""One repetition of an environment's match, in the process that plays it."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from arena.engine.batch import Batch, BatchResult
from arena.engine.runner import Runner
from arena.engine.stepper import SteppedMatch
from arena.environments.seat_view import Info, Observation, SeatView

Picks = Mapping[int, Sequence[int]]  # by seat


class Outcome(NamedTuple):
    """What the agents are told after a reset or a round, by role."""

    observations: dict[str, Observation]
    rewards: dict[str, float]
    infos: dict[str, Info]
    played: int  # rounds
    is_over: bool


class Episode:
    """Plays the one repetition of a batch. Where a player or the game fails, it gives that result instead."""

    def __init__(self, runner: Runner, batch: Batch, agents: Sequence[int]) -> None:
        job = runner.job
        self._runner = runner
        self._batch = batch
        self._views = [SeatView(job.seats[seat], job.seats) for seat in agents]
        self._match = SteppedMatch(runner, batch, agents)

    def advance(self, picks: Picks | None) -> Outcome | BatchResult:
        """Play a round with these picks; without them, begin."""
        try:
            return self._begin() if picks is None else self._step(picks)
        except BaseException as error:
            self.close()
            return self._runner.blame(error, self._batch.blocks)

    def close(self) -> None:
        """Undo what the repetition has done outside its players."""
        self._match.close()

    def _begin(self) -> Outcome:
        self._match.reset(int(self._batch.blocks.first[0]))
        outcome = Outcome({}, {}, {}, played=0, is_over=False)
        for view in self._views:
            outcome.observations[view.seat.role] = view.observe(self._match.context(view.seat.index), None)
            outcome.infos[view.seat.role] = {"round": 0}
        return outcome

    def _step(self, picks: Picks) -> Outcome:
        match = self._match
        turns = match.step(picks)
        outcome = Outcome({}, {}, {}, match.round, bool(match.is_over))
        for view in self._views:
            role = view.seat.role
            seat = view.seat.index
            outcome.observations[role] = view.observe(match.context(seat), turns[seat])
            outcome.rewards[role] = float(turns[seat].payoff)
            outcome.infos[role] = {"round": match.round} | view.describe(turns[seat])
            if outcome.is_over:
                outcome.infos[role]["total_payoff"] = float(match.match.ledgers[seat].total)
        return outcome
