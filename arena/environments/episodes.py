"""An environment's episodes, one after another."""

import dataclasses
from collections.abc import Mapping
from typing import Annotated, Any

from arena.engine.batch import BatchResult
from arena.environments.episode import Outcome
from arena.environments.hosts import LocalHost, WorkerHost
from arena.environments.planning import Plan
from arena.environments.seat_view import SeatView
from arena.errors import InputError
from arena.parallel.run_log import RunLog
from arena.parallel.single_match import make_batch
from arena.specs.parameters import Interval, validate

Repetition = Annotated[int, Interval(0, 10**18)]


class Episodes:
    """What both kinds of environment share. `views` holds the agents' seats, by role."""

    def __init__(self, plan: Plan) -> None:
        self._schedule = plan.schedule
        self._players = plan.players
        self._job = plan.schedule.make_job(plan.players)
        self._next_repetition = 0
        self._is_running = False
        self.views = {seat.role: SeatView(seat, plan.schedule.seats) for seat in plan.agents}
        is_contained = any(player.isolated for player in plan.players.values())
        self._host = WorkerHost(plan.options) if is_contained else LocalHost()

    def reset(self, seed: int | None, options: Mapping[str, Any] | None) -> Outcome:
        """Begin the next repetition, the first of a new `seed`, or the one that the options name."""
        if seed is not None:
            settings = dataclasses.replace(self._schedule.settings, seed=seed)
            self._schedule = dataclasses.replace(self._schedule, settings=settings)
            self._job = self._schedule.make_job(self._players)
            self._next_repetition = 0
        repetition = validate("repetition", (options or {}).get("repetition", self._next_repetition), Repetition)
        self._next_repetition = repetition + 1
        batch = make_batch(self._schedule, repetition)
        self._is_running = False
        return self._check(self._host.begin(self._job, batch, [view.seat.index for view in self.views.values()]))

    def step(self, actions: Mapping[str, Any]) -> Outcome:
        """Play a round with the agents' actions, by role."""
        if not self._is_running:
            raise InputError("No episode is under way; call reset() first.")
        if not isinstance(actions, Mapping) or actions.keys() != self.views.keys():
            raise InputError(f"A step needs one action for each of {', '.join(self.views)}, not {actions!r:.60}.")
        picks = {view.seat.index: view.picks_of(actions[role]) for role, view in self.views.items()}
        self._is_running = False
        return self._check(self._host.step(picks))

    def find_ending(self, outcome: Outcome) -> tuple[bool, bool]:
        """Whether the episode is terminated, and whether it is truncated: cut off at a time that it did not observe."""
        settings = self._schedule.settings
        is_cut_off = settings.length != "geometric" and outcome.played == settings.rounds > 1
        return outcome.is_over and not is_cut_off, outcome.is_over and is_cut_off

    def _check(self, outcome: Outcome | BatchResult) -> Outcome:
        if isinstance(outcome, BatchResult):
            RunLog("raise", silent=True).raise_if_fatal(outcome, self._players)
        assert isinstance(outcome, Outcome)
        self._is_running = not outcome.is_over
        return outcome

    def close(self) -> None:
        """End the episode, and any worker. A reset starts them anew."""
        self._is_running = False
        self._host.close()
