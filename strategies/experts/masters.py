"""Masters, which hand play to one expert for ever longer blocks, and so learn how an opponent reacts to each."""

import math
from collections.abc import Sequence
from typing import Annotated, Literal

import numpy as np

import arena

from .classes import ActionExperts, AutomatonExperts, StrategyExperts

Experts = Sequence[arena.Strategy]
History = Literal["real", "own"]

MAX_INPUTS = 16  # with more, no automaton of two states would enter in 10^10 blocks


class Master(arena.Strategy):
    """Plays in blocks. `choose` sets the `expert` and `length` of block number `block`; `learn` takes in its `loss`."""

    def convene(self, panel: ActionExperts | StrategyExperts) -> None:
        self.panel, self.active = panel, panel.size
        self.block, self.expert, self.length, self.played, self.loss = 1, 0, 0, 0, 0.0

    def choose(self) -> None:
        raise NotImplementedError

    def learn(self) -> None:
        raise NotImplementedError

    def begin(self) -> None:
        self.choose()

    def act(self) -> int:
        return self.panel.act(self.expert)

    def pick(self) -> arena.Ints:
        return self.panel.pick(self.expert)

    def report(self, picks: arena.Ints, hits: arena.Ints) -> None:
        self.panel.report(self.expert, picks, hits)

    def observe(self, turn: arena.Turn) -> None:
        self.panel.observe(self.expert, self.active, turn)
        self.loss += 1.0 - turn.reward
        self.played += 1
        if self.played == self.length:
            self.learn()
            self.block, self.played, self.loss = self.block + 1, 0, 0.0
            self.choose()


def _misfit(experts: Experts | str | None, seat: arena.Seat) -> str | None:
    if experts is not None and experts != "automata":
        return None if experts else "its list of experts is empty"
    if not seat.enumerable:
        return "there are too many subsets for each to be an expert; give it experts that pick sites"
    if experts == "automata" and not (seat.sees_rewards and seat.n_seats > 1):
        return "its automata must see the others' moves"
    if experts == "automata" and seat.n_opponent_actions > MAX_INPUTS:
        return f"its automata tell at most {MAX_INPUTS} moves of the others apart, not {seat.n_opponent_actions:,}"
    return None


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
        if reason := _misfit(self.experts, seat):
            return reason
        count = seat.n_actions if self.experts is None else len(self.experts)
        for name, values in (("prior", self.prior), ("entering_times", self.entering_times)):
            if values is not None and self.experts == "automata":
                return f"automata bring their own {name}"
            if values is not None and len(values) != count:
                return f"its {name} has {len(values)} entries for {count} experts"
        return None if min(self.entering_times or [1]) == 1 else "one of its entering_times must be 1"

    def start(self, seat: arena.Seat) -> None:
        self.fast, self.most_tries = self.schedule == "fast", self.resamples or 0
        if isinstance(self.experts, str):
            self.convene(automata := AutomatonExperts(seat, self.max_automata))
            prior = automata.prior
        else:
            self.convene(StrategyExperts(self.experts, self.history == "real") if self.experts else ActionExperts(seat))
            prior = np.array(self.prior) if self.prior else np.ones(self.panel.size)
        handicaps = np.log(prior.max() / prior)
        # A little early, or rounding could put an entry off by one block.
        usual = np.exp(np.minimum(handicaps * (1 if self.fast else 16), 100)) * (1 - 1e-12)
        times = np.array(self.entering_times, float) if self.entering_times else usual
        # All arrays are in the order of entry, so that the active experts are the first ones.
        self.order = np.argsort(times, kind="stable")
        self.times, self.weights, self.handicaps = times[self.order], prior[self.order], handicaps[self.order]
        for constant in (self.order, self.times, self.weights, self.handicaps):
            arena.read_only(constant)
        self.losses, self.scores = np.zeros(len(prior)), np.zeros(len(prior))
        self.active, self.active_weight, self.least_weight, self.entry_loss = 0, 0.0, math.inf, 0.0
        self.chosen, self.exploring, self.exploration, self.least_score = 0, False, 1.0, 0.0

    def choose(self) -> None:
        self.admit()
        root = math.sqrt(self.block)
        fourth_root = math.sqrt(root)
        if self.fast:
            self.length, self.exploration, rate = int(4 * fourth_root), 1 / root, 2 / root
        else:
            self.length = int(math.sqrt(math.sqrt(fourth_root)))
            self.exploration, rate = 1 / fourth_root, fourth_root / self.block
        least = math.inf
        for place in range(self.active):
            self.scores[place] = rate * self.losses[place] + self.handicaps[place]
            least = min(least, self.scores[place])
        self.least_score = least
        self.exploring = self.rng.random() < self.exploration
        self.chosen = arena.draw(self.weights[: self.active], self.rng) if self.exploring else self.perturbed_leader()
        self.expert = int(self.order[self.chosen])

    def admit(self) -> None:
        veterans = self.active
        while self.active < len(self.times) and self.times[self.active] <= self.block:
            if self.fast and self.active == veterans > 0:
                self.entry_loss = math.inf
                for place in range(veterans):
                    self.entry_loss = min(self.entry_loss, self.losses[place])
            self.losses[self.active] = self.entry_loss
            self.active_weight += self.weights[self.active]
            self.least_weight = min(self.least_weight, self.weights[self.active])
            self.active += 1

    def perturbed(self, place: int) -> float:
        return float(self.scores[place]) - self.rng.standard_exponential()

    def perturbed_leader(self) -> int:
        leader, least = 0, math.inf
        for place in range(self.active):
            score = self.perturbed(place)
            if score < least:
                leader, least = place, score
        return leader

    def learn(self) -> None:
        if self.fast:
            tries, most = 1, self.most_tries or max(100, int(math.sqrt(self.block * self.active)))
            while tries < most and not self.comes_up_again():
                tries += 1
            self.losses[self.chosen] += tries * self.loss / self.length
        else:
            inflation = self.active_weight / self.exploration
            self.entry_loss += self.length * inflation / self.least_weight
            if self.exploring:
                self.losses[self.chosen] += self.loss * inflation / self.weights[self.chosen]

    def comes_up_again(self) -> bool:
        """Whether a new choice gives the same expert. It draws only until that is decided, which is mostly at once."""
        if self.rng.random() < self.exploration:
            return bool(self.rng.random() * self.active_weight < self.weights[self.chosen])
        score = self.perturbed(self.chosen)
        if score > self.least_score:
            return False
        for rival in range(self.active):  # noqa: SIM110 (generators do not compile)
            if rival != self.chosen and self.perturbed(rival) < score:
                return False
        return True


@arena.register(groups=["learners"], examples=['eee(experts=[uniform, constant], history="own")'])
class Eee(Master, compiled=True):
    """Explores and exploits experts: gives each phase to the one with the best record, for longer every time.

    In phase t it takes a random expert with chance `t^(−1/2)`, and otherwise the one with the least mean loss over
    the rounds that it has played (0 before the first). An expert's n-th phase lasts n rounds. With few experts it
    learns sooner than `foe`; with many, an expert that began badly can wait very long for another chance.

    `experts` is a list of strategies; by default there is one for each action. With `history="real"` they see every
    round, and with "own" only the phases that they play, which suits learners like `exp3`.

    De Farias and Megiddo, How to combine expert (or novice) advice when actions impact the environment, 2003.
    """

    experts: Experts | None = None
    history: History = "real"

    def fits(self, seat: arena.Seat) -> str | None:
        return _misfit(self.experts, seat)

    def start(self, seat: arena.Seat) -> None:
        self.convene(StrategyExperts(self.experts, self.history == "real") if self.experts else ActionExperts(seat))
        self.phases, self.losses = np.zeros(self.active, np.int64), np.zeros(self.active)
        self.mean_rewards = np.ones(self.active)

    def choose(self) -> None:
        exploring = self.rng.random() * math.sqrt(self.block) < 1
        self.expert = arena.below(self.active, self.rng) if exploring else arena.argmax(self.mean_rewards, self.rng)
        self.phases[self.expert] += 1
        self.length = int(self.phases[self.expert])

    def learn(self) -> None:
        self.losses[self.expert] += self.loss
        rounds = self.length * (self.length + 1) // 2
        self.mean_rewards[self.expert] = 1.0 - self.losses[self.expert] / rounds
