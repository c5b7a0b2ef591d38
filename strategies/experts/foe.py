"""Follow or explore, the master of Poland and Hutter."""

import math
from collections.abc import Sequence
from typing import Annotated, Literal

import numpy as np

import arena

from ..feedback import check_sees_others
from .automata import AutomatonExperts
from .base import Experts, History, Master, check_experts, make_pool

MAX_INPUTS = 16  # with more, no automaton of two states would enter in 10^10 blocks


@arena.register(
    groups=["learners"],
    examples=['foe(experts=[uniform, constant], schedule="paper", prior=[10, 9])', 'foe(experts="automata")'],
)
class Foe(Master, compiled=True):
    """Follow or explore: gives each block of rounds to the perturbed leader among its experts, or to a random one.

    In block t it explores with chance γ, drawing an active expert from the prior w. Otherwise it follows the active
    expert with the least `η·L − ln w − Z`, where L estimates the expert's summed loss and Z is an exponential draw.
    The blocks grow, so it can learn to cooperate with tit-for-tat. It needs to see only its own payoff.

    `experts` is a list of strategies; by default there is one for each action. With "automata" they are all finite
    automata that answer the others' moves, smallest first and each behaviour once. One with n states, K actions and M
    inputs has the prior 2^−length, for a length of `n·(1 + log2 K + M·log2 n)` bits. At most `max_automata` (2,000)
    ever become active, which in a 2x2 game covers the 1,054 that have up to three states. Each one slows learning: in
    10^7 rounds against tit-for-tat it earns about 2.5 of a possible 3, and 2.9 with the 26 of up to two states.

    `schedule="fast"`, the default, has blocks of `4·t^(1/4)` rounds, `γ = t^(−1/2)` and `η = 2/sqrt(t)`. After each
    block it repeats the choice until the same expert comes up, and adds the block's mean loss to L once for each try.
    The tries are at most `resamples`, by default `max(100, sqrt(t·active experts))`. An expert enters in block
    `max w / w`, with the least L of the others. The paper's theorem does not cover this schedule.

    `schedule="paper"` has blocks of `t^(1/16)` rounds, `γ = t^(−1/4)` and `η = t^(−3/4)`. It learns only when it
    explores, adding the block's loss divided by the chance of exploring that expert. An expert enters in block
    `(max w / w)^16`, and until then is charged the most that any could be. Blocks reach two rounds at t = 65,536, so
    cooperation takes millions of rounds, and in practice only experts with nearly the greatest prior enter.

    `prior` has a weight for each expert (equal by default), and `entering_times` replaces the blocks in which they
    enter. With `history="real"` listed experts see every round, whoever played it. With "own" each sees only its
    own blocks, which suits learners like `exp3` that take every move for a draw of theirs.

    Poland and Hutter, Defensive universal learning with experts, 2005.
    """

    experts: Experts | Literal["automata"] | None = None
    schedule: Literal["fast", "paper"] = "fast"
    prior: Sequence[Annotated[float, arena.Interval(1e-100, 1e100)]] | None = None
    entering_times: Sequence[arena.PositiveCount] | None = None
    history: History = "real"
    resamples: arena.PositiveCount | None = None
    max_automata: Annotated[int, arena.Interval(1, 100_000)] = 2000

    def fits(self, seat: arena.Seat) -> str | None:
        if isinstance(self.experts, str):
            return self.check_automata(seat)
        if reason := check_experts(self.experts, seat):
            return reason
        count = seat.n_actions if self.experts is None else len(self.experts)
        for name, values in (("prior", self.prior), ("entering_times", self.entering_times)):
            if values is not None and len(values) != count:
                return f"its {name} has {len(values)} entries for {count} experts"
        if self.entering_times is not None and 1 not in self.entering_times:
            return "one of its entering_times must be 1"
        return None

    def check_automata(self, seat: arena.Seat) -> str | None:
        if reason := check_experts(None, seat) or check_sees_others(seat):
            return reason
        if seat.n_opponent_actions > MAX_INPUTS:
            return f"its automata tell at most {MAX_INPUTS} moves of the others apart, not {seat.n_opponent_actions:,}"
        if self.prior is not None:
            return "automata bring their own prior"
        if self.entering_times is not None:
            return "automata bring their own entering_times"
        return None

    def start(self, seat: arena.Seat) -> None:
        if isinstance(self.experts, str):
            automata = AutomatonExperts(seat, self.max_automata)
            self.set_experts(automata)
            prior = automata.prior
        else:
            self.set_experts(make_pool(self.experts, self.history, seat))
            prior = np.ones(self.pool.size) if self.prior is None else np.array(self.prior)
        self.line_up(prior)
        self.losses = np.zeros(len(prior))
        self.scores = np.zeros(len(prior))
        self.least_score = 0.0
        self.active = 0
        self.active_weight = 0.0
        self.least_weight = math.inf
        self.entry_loss = 0.0
        self.chosen = 0  # the expert's place in the order of entry
        self.exploring = False
        self.exploration = 1.0

    def line_up(self, prior: arena.Floats) -> None:
        """Put the experts in the order of entry, so that in every array the active ones come first."""
        handicaps = np.log(prior.max() / prior)
        if self.entering_times is None:
            power = 1 if self.schedule == "fast" else 16
            # A little early, or rounding could put an entry off by one block.
            times = np.exp(np.minimum(handicaps * power, 100)) * (1 - 1e-12)
        else:
            times = np.array(self.entering_times, float)
        self.order = np.argsort(times, kind="stable")
        self.times = times[self.order]
        self.weights = prior[self.order]
        self.handicaps = handicaps[self.order]
        for constant in (self.order, self.times, self.weights, self.handicaps):
            arena.read_only(constant)

    def choose(self) -> None:
        self.admit()
        root = math.sqrt(self.block)
        fourth_root = math.sqrt(root)
        if self.schedule == "fast":
            self.length = int(4 * fourth_root)
            self.exploration = 1 / root
            rate = 2 / root
        else:
            self.length = int(math.sqrt(math.sqrt(fourth_root)))
            self.exploration = 1 / fourth_root
            rate = fourth_root / self.block
        least = math.inf
        for place in range(self.active):
            self.scores[place] = rate * self.losses[place] + self.handicaps[place]
            least = min(least, self.scores[place])
        self.least_score = least
        self.exploring = self.rng.random() < self.exploration
        self.chosen = arena.draw(self.weights[: self.active], self.rng) if self.exploring else self.draw_leader()
        self.expert = int(self.order[self.chosen])

    def admit(self) -> None:
        veterans = self.active
        while self.active < len(self.times) and self.times[self.active] <= self.block:
            if self.schedule == "fast" and veterans > 0 and self.active == veterans:
                self.entry_loss = min(self.losses[:veterans])
            self.losses[self.active] = self.entry_loss
            self.active_weight += self.weights[self.active]
            self.least_weight = min(self.least_weight, self.weights[self.active])
            self.active += 1

    def perturb(self, place: int) -> float:
        return float(self.scores[place]) - self.rng.standard_exponential()

    def draw_leader(self) -> int:
        leader, least = 0, math.inf
        for place in range(self.active):
            score = self.perturb(place)
            if score < least:
                leader, least = place, score
        return leader

    def best_expert(self) -> int:
        return int(self.order[self.scores[: max(1, self.active)].argmin()])

    def learn(self) -> None:
        if self.schedule == "fast":
            self.losses[self.chosen] += self.count_tries() * self.loss / self.length
        else:
            inflation = self.active_weight / self.exploration
            self.entry_loss += self.length * inflation / self.least_weight
            if self.exploring:
                self.losses[self.chosen] += self.loss * inflation / self.weights[self.chosen]

    def count_tries(self) -> int:
        """Repeat the choice until the same expert comes up. The tries stand in for one over its chance."""
        most = max(100, int(math.sqrt(self.block * self.active))) if self.resamples is None else self.resamples
        tries = 1
        while tries < most and not self.comes_up_again():
            tries += 1
        return tries

    def comes_up_again(self) -> bool:
        """Whether a new choice gives the same expert. It draws only until that is decided, which is mostly at once."""
        if self.rng.random() < self.exploration:
            return bool(self.rng.random() * self.active_weight < self.weights[self.chosen])
        score = self.perturb(self.chosen)
        if score > self.least_score:
            return False
        for rival in range(self.active):  # noqa: SIM110 (generators do not compile)
            if rival != self.chosen and self.perturb(rival) < score:
                return False
        return True
