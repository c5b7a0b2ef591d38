"""Attacks on the players of a run, each made once."""

import dataclasses

from arena.analysis.revival import revive
from arena.attacks.attacker import Attacker
from arena.attacks.listing.states import ALLOWANCE
from arena.attacks.model import Model
from arena.attacks.problem import Goal, Problem, check_attackable
from arena.attacks.result import Attack
from arena.errors import InputError, note
from arena.scheduling.tally import GameResult
from arena.session import Session
from arena.specs.parameters import PositiveCount, validate
from arena.storage.run import Run

THOROUGHNESS = 0.2  # of a single attack's default effort, since there are many players
BRIEF = 0.02  # likewise, and of the allowance for listing states


class BestReplies:
    """The best adversaries for a `goal`, against the players of one game of a run."""

    def __init__(
        self, run: Run, result: GameResult, goal: Goal, effort: int | None = None, is_brief: bool = False
    ) -> None:
        self._effort = validate("effort", effort, PositiveCount | None) or 0
        with Session(run.options) as session:
            self.schedule, self._players = revive(run, result, result.schedule.labels, session)
        check_attackable(self.schedule.game, self.schedule.settings)
        self.result = result
        self._goal = goal
        self._options = run.options
        self._limits = (BRIEF, int(BRIEF * ALLOWANCE)) if is_brief else (THOROUGHNESS, ALLOWANCE)
        self._attacks: dict[tuple[str, int], Attack | None] = {}
        self._models: dict[tuple[str, int], Model] = {}

    def against(self, label: str, seat: int) -> Attack | None:
        """The attack on a player in a seat. None, with a note, for a file that fails under attack."""
        if (label, seat) not in self._attacks:
            self._attacks[label, seat] = self._attack(label, seat)
        return self._attacks[label, seat]

    def model(self, label: str, seat: int) -> Model | None:
        """The listed states of a player that has been attacked, if they can be relied on."""
        return self._models.get((label, seat))

    def _attack(self, label: str, seat: int) -> Attack | None:
        victim = self._players[label]
        settings = dataclasses.replace(self.schedule.settings, points=1)
        role = self.schedule.seats[seat].role
        problem = Problem(self.schedule.game, victim, role, self._goal, settings, self._effort, self._options)
        attacker = Attacker(problem, *self._limits)
        try:
            attack = attacker.run()
        except InputError as reason:
            if not victim.isolated:
                raise
            note(str(reason))
            return None
        if attack.interrupted:
            raise KeyboardInterrupt
        if attacker.plan and attacker.plan.is_solved:
            self._models[label, seat] = attacker.plan.model
        return attack
