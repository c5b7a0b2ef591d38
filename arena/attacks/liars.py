"""Searches for the liar that does best against a seeker."""

import contextlib
import functools
import math
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from arena.attacks.budget import Budget
from arena.attacks.built_ins import make, make_holder
from arena.attacks.cross_entropy import cross_entropy
from arena.attacks.descriptions import count
from arena.attacks.file_copies import try_copy_of_file
from arena.attacks.problem import Adversary, Candidate, Problem
from arena.attacks.scorer import Scorer
from arena.bots.reach import Reach
from arena.bots.sources import StrategySource
from arena.core.numerics import Floats
from arena.core.strategy import Strategy

Numbers = Mapping[str, float]  # parameters of a `steering_liar`

TRIALS = 500  # that the effort is divided into
SAMPLES = 24
STAGES = (1.0, 0.8, 0.6, 0.45)  # the spreads of the cross-entropy searches, between which the luck changes
WAITS = (0.0, 0.05, 0.1, 0.2, 0.3, 0.45)  # of an imitator, as shares of the match
BAITS = (0.0, 0.1)  # likewise
GAMMAS = (0.25, 0.17, 0.1, 0.05, 0.02, 0.4, 0.6)
LOSS_RATES = (0.06, 0.025, 0.25, 1.0)
LEAST_DOUBT = 0.01  # of a model that is taken to be exact, and so is not tuned
AGAINST_LOSSES = {"lure": 1.5, "fade": 0.25, "hunger": 0.0, "price": -0.5, "thrift": 0.0, "confirm": 0.4}


class Dial(NamedTuple):
    """How a parameter is searched: by steps of about `spread`, in its logarithm if it `is_scale`."""

    spread: float
    is_scale: bool = False
    low: float = -1e3
    high: float = 1e3


DIALS = {
    "lure": Dial(0.4),
    "fade": Dial(0.25, is_scale=True, low=1e-3),
    "hunger": Dial(0.6),
    "price": Dial(0.4),
    "thrift": Dial(0.4),
    "confirm": Dial(0.4, is_scale=True, low=1e-3),
}
MODEL_DIALS = {
    "gamma": Dial(0.3, is_scale=True, low=1e-3, high=1),
    "rate": Dial(0.4, is_scale=True, low=1e-4),
    "doubt": Dial(0.8, is_scale=True, low=1e-4),
}
BIAS = Dial(3.0)


def find_liars(problem: Problem, budget: Budget, rng: np.random.Generator) -> list[Candidate]:
    """A few good liars, found with what is left of the budget. There are none unless the attacker's seat may lie."""
    search = LiarSearch(problem, budget, rng)
    return search.run() if search.fits(make("imitating_liar")) else []


class LiarSearch:
    """Tries the ready-made liars, and models of several kinds of seeker, and then tunes the best of those."""

    def __init__(self, problem: Problem, budget: Budget, rng: np.random.Generator) -> None:
        self._problem = problem
        self._budget = budget
        self._rng = rng
        self._seat = problem.attacker_seat
        self._rounds = problem.settings.rounds
        self._repetitions = max(2, budget.left // (TRIALS * self._rounds))
        self._lies = problem.horizon if self._seat.max_lies is None else self._seat.max_lies

    def fits(self, liar: Adversary) -> bool:
        return isinstance(liar, Strategy) and not StrategySource(liar).why_unfit(self._seat)

    def run(self) -> list[Candidate]:
        """The finalists. Ctrl-C ends the search with those so far."""
        finalists: list[Candidate] = []
        found: list[Numbers] = []  # the best start, and what each stage has made of it
        with self._budget.until_interrupted():
            with self._new_scorer() as scorer:
                finalists += self._budget.rank(lambda liar: scorer(liar.strategy), self._list_ready_made(), 0.1)[:2]
                finalists += self._try_tracking(scorer)
                if self.fits(make("steering_liar")):
                    models = self._rank(scorer, self._list_models(), 0.15)[:2]
                    found += self._rank(scorer, (plan for its in models for plan in self._list_plans(its)), 0.15)[:1]
            for stage, spread in enumerate(STAGES):
                if found and self._budget.left:
                    with self._budget.part(1 / (len(STAGES) - stage)):
                        found.append(self._tune(found[-1], spread))
        return finalists + [self._describe(numbers) for numbers in found[:1] + found[-2:]]

    def _new_scorer(self) -> Scorer:
        """One with luck of its own."""
        return Scorer(self._problem, self._budget, self._repetitions, seed=int(self._rng.integers(2**32)))

    def _rank(self, scorer: Scorer, tried: Iterable[Numbers], share: float) -> list[Numbers]:
        return self._budget.rank(lambda numbers: scorer(self._make(numbers)), tried, share)

    def _list_ready_made(self) -> list[Candidate]:
        lies = self._lies
        pretence = "hides elsewhere while it reports that it has not moved" if lies else "hides elsewhere"
        liars = [
            Candidate(make("strategic_liar", budget=lies), "It learns how the seeker learns, and steers it to decoys."),
            Candidate(make("imitating_liar", budget=lies), f"It sits still, and then {pretence}."),
        ]
        for wait in sorted({round(share * self._rounds) for share in WAITS}):
            told = f"It sits still for {count(wait, 'round')}, and then {pretence}." if wait else f"It {pretence}."
            for manner in ({}, {"patience": 0}):
                liars.append(Candidate(make("imitating_liar", budget=lies, wait=wait, **manner), told))
        return [liar for liar in liars if self.fits(liar.strategy)]

    def _try_tracking(self, scorer: Scorer) -> list[Candidate]:
        """The hider that runs a copy of the seeker, unless the two would share a state."""
        victim = self._problem.victim
        make_hider = functools.partial(make_holder, "tracking_hider", "seeker", spite=int(self._problem.goal == "hurt"))
        description = f"It runs a copy of {victim.label}, and hides where that is unlikely to check."
        if not isinstance(victim, StrategySource):
            return try_copy_of_file(scorer, make_hider, description)
        if victim.isolated or not self._budget.left or Reach(victim.shared_code()).slots:
            return []
        hider = make_hider(victim.strategy)
        with contextlib.suppress(Exception):  # a copy may not bear being shown picks that it did not choose
            scorer(hider)
            return [Candidate(hider, description)]
        return []

    def _list_models(self) -> list[Numbers]:
        """Seekers that learn from gains, exactly as `exp3m` does or loosely, and seekers that learn from losses."""
        usual = {name: getattr(make("steering_liar"), name) for name in DIALS}
        exact = [usual | {"gamma": gamma, "rate": gamma, "doubt": LEAST_DOUBT} for gamma in GAMMAS]
        loose = [usual | {"gamma": 0.1, "rate": rate, "doubt": 1.0} for rate in (0.05, 0.25)]
        losses = [AGAINST_LOSSES | {"gamma": 0.04, "rate": rate, "doubt": 3.0, "baseline": 1} for rate in LOSS_RATES]
        models = [exact[0], *losses, *exact[1:], *loose]
        if np.ptp(self._seat.rules["values"]) == 0:
            return list(models)
        aims = {"spite": 1, "bias": 0} if self._problem.goal == "hurt" else {"bias": BIAS.spread}
        return [{**model, **aims} for model in models]

    def _list_plans(self, model: Numbers) -> list[Numbers]:
        """The model with several numbers of decoys, and with or without rounds of pure bait."""
        sites, flags, checks = self._seat.n_sites, self._seat.n_picks, self._seat.rules["checks"]
        decoys = dict.fromkeys([(sites + 1) // 2, checks, max(1, sites - flags)])
        return [{**model, "decoys": n, "bait": round(share * self._rounds)} for share in BAITS for n in decoys]

    def _tune(self, start: Numbers, spread: float) -> Numbers:
        """The centre of the best samples of a short search. It is less lucky than the very best."""
        dials = dict(DIALS)
        if start["doubt"] > LEAST_DOUBT:
            dials |= MODEL_DIALS
        if "bias" in start:
            dials["bias"] = BIAS
        if start["bait"]:
            dials["bait"] = Dial(0.4, is_scale=True, low=1, high=self._problem.horizon)
        tried: list[tuple[float, Floats]] = []

        def turn(steps: Floats) -> Numbers:
            turned = {
                name: _turn(dial, start[name], step) for (name, dial), step in zip(dials.items(), steps, strict=True)
            }
            return {**start, **turned, "bait": round(turned.get("bait", 0))}

        def score(steps: Floats) -> float:
            tried.append((scorer(self._make(turn(steps))), steps))
            return tried[-1][0]

        with self._new_scorer() as scorer:
            cross_entropy(score, np.zeros(len(dials)), spread, self._budget, self._rng, samples=SAMPLES)
        leaders = sorted(tried, key=lambda trial: -trial[0])[: math.ceil(len(tried) / 8)]
        return turn(np.mean([steps for _, steps in leaders], axis=0)) if leaders else start

    def _make(self, numbers: Numbers) -> Strategy:
        liar: Strategy = make("steering_liar", budget=self._lies, **numbers)
        return liar

    def _describe(self, numbers: Numbers) -> Candidate:
        learner = "losses" if numbers.get("baseline") else "gains"
        lies = ", and lies to deny the finds there and to confirm the decoys" if self._lies else ""
        return Candidate(
            self._make(numbers),
            f"It takes the seeker for a learner from {learner}, steers it to {count(int(numbers['decoys']), 'decoy')}, "
            f"hides elsewhere{lies}.",
        )


def _turn(dial: Dial, value: float, step: float) -> float:
    """The value after so many spreads, to three digits."""
    turned = value * math.exp(dial.spread * step) if dial.is_scale else value + dial.spread * step
    return float(f"{min(dial.high, max(dial.low, turned)):.3g}")
