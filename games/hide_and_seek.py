"""One player hides flags among sites, and the other checks some of the sites."""

import math
from collections.abc import Sequence
from typing import Annotated

import numpy as np

import arena

HIDER = 0
SEEKER = 1


@arena.register
class HideAndSeek(arena.Game, compiled=True):
    """The hider puts `flags` on distinct `sites` (5, or one for each of `values`), and the seeker `checks` some sites.

    The seeker earns the flags found, and the hider those not found. With `values`, a flag is worth its site's value,
    which makes this a security game. The hider sees everything. The seeker is told only which of its own checks hit,
    by the hider, who may lie in at most `max_lies` rounds. Scores are always the true ones.
    """

    sites: Annotated[int, arena.Interval(1, 1_000_000)] | None = None
    flags: arena.PositiveCount = 2
    checks: arena.PositiveCount = 2
    values: Sequence[Annotated[float, arena.Interval(0, 1e100)]] | None = None
    max_lies: arena.Count | None = None

    hindsight = True
    field = ("seekers", "liars", "uniform")

    def describe(self) -> Sequence[arena.Seat]:
        worth = np.sort(self._worth())
        sites = len(worth)
        flags = self.flags
        checks = self.checks
        if self.sites not in (None, sites):
            raise arena.InputError(f"hide_and_seek: values has {sites} entries for {self.sites} sites; give one each.")
        for name, count in (("flags", flags), ("checks", checks)):
            if count > sites:
                raise arena.InputError(f"hide_and_seek: there are more {name} ({count}) than sites ({sites}).")
        if worth[-1] == 0:
            raise arena.InputError("hide_and_seek: at least one of the values must be above 0.")
        fewest_hits = max(0, flags + checks - sites)
        most_hits = min(flags, checks)
        rules = {"sites": sites, "flags": flags, "checks": checks, "values": self._worth(), "max_lies": self.max_lies}

        def seat(role: str, least: int, greatest: int, **particulars: object) -> arena.Seat:
            low = float(worth[:least].sum())
            high = float(worth[sites - greatest :].sum())
            names = [str(site) for site in range(sites)]
            return arena.Seat(role, names, low, high, site_payoff=worth[-1], rules=rules, game=self, **particulars)  # type: ignore[arg-type]

        return [
            seat(
                "hider", flags - most_hits, flags - fewest_hits, picks=flags, reports_to=SEEKER, max_lies=self.max_lies
            ),
            seat("seeker", fewest_hits, most_hits, picks=checks, feedback="bandit"),
        ]

    def _worth(self) -> arena.Floats:
        return np.ones(self.sites or 5) if self.values is None else np.array(self.values, float)

    @property
    def constant_sum(self) -> bool:
        return bool(np.ptp(self._worth()) == 0) or self.flags == len(self._worth())

    def start(self, ledgers: Sequence[arena.Ledger]) -> None:
        self.worth = self._worth()
        self.site_rewards = self.worth / self.worth.max()
        self.safe = self.site_rewards.reshape(1, -1).copy()  # the hider's reward at each site: 0 where checked
        self.hidden_in = np.full(len(self.worth), -1)  # the last round in which each site held a flag
        self.checked = np.zeros(self.checks, np.int64)
        self.rounds = 0
        arena.read_only(self.worth)
        arena.read_only(self.site_rewards)
        ledgers[HIDER].reveal(self.safe)

    def play(self, ledgers: Sequence[arena.Ledger]) -> None:
        hider = ledgers[HIDER]
        seeker = ledgers[SEEKER]
        for site in hider.picks:
            self.hidden_in[site] = self.rounds
        for site in self.checked:
            self.safe[0, site] = self.site_rewards[site]
        for place in range(self.checks):
            site = seeker.picks[place]
            self.checked[place] = site
            self.safe[0, site] = 0.0
            seeker.hits[place] = self.hidden_in[site] == self.rounds
        seeker.pay(self._tell(seeker, seeker.hits))
        kept = 0.0
        for place in range(self.flags):
            site = hider.picks[place]
            hider.show_pick(place, self.safe[0, site])
            kept += self.worth[site] * (self.safe[0, site] > 0)
        hider.pay(kept)
        hider.show(seeker.action, 0)
        hider.show_picks(seeker.picks)
        self.rounds += 1

    def _tell(self, seeker: arena.Ledger, hits: arena.Ints) -> float:
        payoff = 0.0
        for place in range(self.checks):
            site = seeker.picks[place]
            seeker.show_pick(place, self.site_rewards[site] * hits[place])
            payoff += self.worth[site] * hits[place]
        return payoff

    def retell(self, ledger: arena.Ledger, hits: arena.Ints) -> float:
        unfound = self.flags
        for hit in hits:
            unfound -= hit
        if not 0 <= unfound <= len(self.worth) - self.checks:
            return math.nan
        return self._tell(ledger, hits)

    def settle(self, ledgers: Sequence[arena.Ledger]) -> None:
        hider = ledgers[HIDER]
        seeker = ledgers[SEEKER]
        for site in range(len(self.worth)):
            hider.gains[site] = self.worth[site] * (self.rounds - seeker.plays[site])
            seeker.gains[site] = self.worth[site] * hider.plays[site]

    def best_response_payoffs(self, frequencies: arena.Profile) -> arena.Profile:
        return self._worth() * (1 - frequencies[SEEKER]), self._worth() * frequencies[HIDER]

    def equilibria(self) -> Sequence[arena.Profile]:
        """One equilibrium, as each site's chance of being picked.

        The seeker's payoff is the hider's loss plus a term that the seeker cannot change, so both play minimax.
        """
        worth = self._worth()
        if np.ptp(worth) == 0:
            return [(np.full(len(worth), self.flags / len(worth)), np.full(len(worth), self.checks / len(worth)))]
        worth = worth / worth.max()
        # The hider keeps sum(h·v) less the `checks` largest h·v; the seeker concedes the `flags` largest v·(1 - s).
        hider = _least_largest(worth, np.zeros_like(worth), -worth, self.checks, self.flags)
        seeker = _least_largest(-worth, worth, np.zeros_like(worth), self.flags, self.checks)
        return [(hider, seeker)]


def _least_largest(slope: arena.Floats, base: arena.Floats, cost: arena.Floats, count: int, mass: int) -> arena.Floats:
    """The x in [0, 1]^n with sum `mass` that minimises `cost @ x` plus the `count` largest of `base + slope * x`."""
    from scipy import sparse
    from scipy.optimize import linprog

    size = len(slope)  # the variables: x, each term's excess over a level, and that level
    excesses = sparse.hstack([sparse.diags(slope), -sparse.eye(size), -np.ones((size, 1))])
    objective = np.r_[cost, np.ones(size), count]
    chances = np.r_[np.ones(size), np.zeros(size + 1)]
    bounds = [(0, 1)] * size + [(0, None)] * size + [(None, None)]
    tight = {"primal_feasibility_tolerance": 1e-10, "dual_feasibility_tolerance": 1e-10}
    answer = linprog(objective, A_ub=excesses, b_ub=-base, A_eq=[chances], b_eq=[mass], bounds=bounds, options=tight)
    return np.asarray(np.clip(answer.x[:size], 0, 1))
