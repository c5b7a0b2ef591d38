"""The best reply to a model: by backward induction at a known length, and else by policy iteration."""

import dataclasses
import functools
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.linalg import spsolve

from arena.attacks.model import Model, slips
from arena.attacks.problem import Problem
from arena.core.numerics import Floats, Ints

TOLERANCE = 1e-8  # of the payoff range: a plan that comes so near to the bound is exact
TIE = 1e-13  # of the range of a whole match's payoffs
MAX_TABLE = 250_000_000  # of rounds times states, counting `ROUND_COST` more states
ROUND_COST = 2_000
MAX_IMPROVEMENTS = 30
SWEEPS = 100  # of value iteration before each improvement, which alone would carry news only one state further


@dataclass(frozen=True, eq=False)
class Plan:
    """An action for each round and state of a model; or one row of actions for all rounds.

    `visits` holds the share of the rounds that are spent in each state with each action, as played, and `payoffs`
    the attacker's and the victim's.
    """

    model: Model
    actions: NDArray[np.integer]
    visits: Floats
    payoffs: Floats
    is_solved: bool  # whether `payoffs` are right, and more states or a search could find nothing better
    doubt: str  # why it is not exact; empty if it is

    def trace(self, slips: Floats, rounds: int) -> Iterator[tuple[Ints, NDArray[np.integer]]]:
        """For each of the first rounds, the states that may be reached, and the action in each."""
        states = np.zeros(1, np.int64)
        for chosen in np.broadcast_to(self.actions[:rounds], (rounds, len(self.visits))):
            yield states, chosen[states]
            is_possible = (slips[chosen[states]] > 0)[:, :, None] & (self.model.chances[states] > 0)[:, None, :]
            states = np.flatnonzero(np.bincount(self.model.successors[states][is_possible]))


class Planner:
    """Works on the objective scaled to [0, 1]. The unlisted state is worth 0 to a plan, and 1 to the bound."""

    def __init__(self, problem: Problem, model: Model) -> None:
        self._problem = problem
        self._model = model
        self._rounds = problem.settings.rounds
        self._slips = slips(problem.attacker_seat)
        self._states = np.arange(len(model.chances))
        table = problem.objective(problem.payoffs)
        self._rewards = model.chances @ (table - table.min()).T / (np.ptp(table) or 1)
        self._discount = 1 - 1 / self._rounds

    def plan(self) -> Plan:
        """The best plan. One that is not told the length expects it to be geometric."""
        length = self._problem.settings.length
        can_count = self._rounds * (len(self._states) + ROUND_COST) <= MAX_TABLE
        if can_count and length == "fixed":
            actions, best = self._count_back(unlisted=0)
            bound = self._count_back(unlisted=1)[1] if self._may_leave_list else best
            return self._judge(actions, self._count_visits(actions), bound)
        policy, best = self._iterate(unlisted=0)
        bound = self._iterate(unlisted=1)[1] if self._may_leave_list else best
        plan = self._judge(policy[None], self._discount_visits(policy), bound)
        if length == "geometric":
            return plan
        if not can_count:
            return dataclasses.replace(plan, is_solved=False, doubt="the match is too long to work out")
        hidden = self._judge(plan.actions, self._count_visits(plan.actions), self._count_back(unlisted=1)[1])
        if plan.is_solved and not hidden.is_solved and hidden.visits[-1].sum() <= TOLERANCE:
            return dataclasses.replace(hidden, is_solved=True, doubt="this one does not use the hidden length")
        return hidden

    def _judge(self, actions: NDArray[np.integer], visits: Floats, bound: float) -> Plan:
        """The plan, which is exact if it keeps to the listed states and reaches the bound."""
        value = np.vdot(visits[:-1], self._rewards[:-1])
        payoffs = np.einsum("ba,pba->p", visits.T @ self._model.chances, self._problem.payoffs)
        is_solved = bool(visits[-1].sum() <= TOLERANCE and bound - value <= TOLERANCE)
        doubt = "" if is_solved else "the player has too many states to list"
        return Plan(self._model, actions, visits, payoffs, is_solved, doubt)

    @functools.cached_property
    def _may_leave_list(self) -> bool:
        return bool((self._model.transitions[: -len(self._slips)].indices == self._model.unlisted).any())

    def _look_ahead(self, values: Floats, unlisted: float) -> Floats:
        """By state and chosen action: this round's reward, and the value of the next state."""
        self._rewards[-1] = unlisted
        return np.asarray((self._rewards + (self._model.transitions @ values).reshape(len(values), -1)) @ self._slips.T)

    def _choose(self, worth: Floats) -> tuple[Ints, Floats]:
        """The first action that is best but for rounding, and the best worth."""
        best = _highest(worth)
        return (worth >= best[:, None] - TIE * self._rounds).argmax(axis=1), best

    def _count_back(self, unlisted: float) -> tuple[NDArray[np.integer], float]:
        actions = np.zeros((self._rounds, len(self._states)), np.min_scalar_type(len(self._slips)))
        values = np.zeros(len(self._states))
        for played in reversed(range(self._rounds)):
            actions[played], values = self._choose(self._look_ahead(values, unlisted))
        return actions, float(values[0] / self._rounds)

    def _count_visits(self, actions: NDArray[np.integer]) -> Floats:
        backwards = self._model.transitions.T.tocsr()
        visits = np.zeros_like(self._rewards)
        chances = (self._states == 0).astype(float)
        for chosen in np.broadcast_to(actions, (self._rounds, len(self._states))):
            played = chances[:, None] * self._slips.take(chosen, axis=0)
            visits += played
            chances = backwards @ played.ravel()
        return np.asarray(visits / self._rounds)

    def _iterate(self, unlisted: float) -> tuple[Ints, float]:
        """A policy, and a value per round that no policy passes."""
        values = np.zeros(len(self._states))
        for _ in range(MAX_IMPROVEMENTS):
            for _ in range(SWEEPS):
                values = _highest(self._look_ahead(self._discount * values, unlisted))
            policy, _ = self._choose(self._look_ahead(self._discount * values, unlisted))
            values = spsolve(self._chain_equations(policy), (self._rewards * self._slips[policy]).sum(axis=1))
            room = (_highest(self._look_ahead(self._discount * values, unlisted)) - values).max()
            if room < TOLERANCE / 10:
                break
        return policy, float(values[0] / self._rounds + room)

    def _chain_equations(self, policy: Ints) -> sparse.csc_array:
        """The identity, less the discounted chances of going from each state to each."""
        played = self._slips[policy]
        rows = self._states.repeat(len(self._slips))
        choices = sparse.csr_array((played.ravel(), (rows, np.arange(played.size))))
        identity = sparse.identity(len(self._states))
        return sparse.csc_array(identity - self._discount * (choices @ self._model.transitions))

    def _discount_visits(self, policy: Ints) -> Floats:
        shares = spsolve(self._chain_equations(policy).T.tocsc(), (self._states == 0) / self._rounds)
        return np.asarray(np.maximum(shares, 0)[:, None] * self._slips[policy])


def _highest(worth: Floats) -> Floats:
    """The maximum of each row. NumPy's own is far slower, along so short an axis."""
    return np.asarray(functools.reduce(np.maximum, worth.T))
