"""Following the leader, with and without perturbation. An action counts as a site, so all of these play any game."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

import numpy as np

import arena

from ..feedback import check_sees_rewards
from .leader_chances import LeaderChances
from .prior import check_prior

Scale = Annotated[float, arena.Interval(0, 1e100, open=True)]


@arena.register
class Ftl(arena.Strategy, compiled=True):
    """Follows the leader: plays the action, or the sites, with the highest summed reward so far.

    Ties are broken at random. It has no guarantee: an opponent that knows the rule can make it lose every round.

    This is fictitious play; see Brown, Iterative solution of games by fictitious play, 1951.
    """

    def fits(self, seat: arena.Seat) -> str | None:
        return check_sees_rewards(seat)

    def start(self, seat: arena.Seat) -> None:
        self.scores = np.zeros(seat.n_sites)
        self.picks = np.zeros(seat.n_picks, np.int64)
        self.chances = np.zeros(seat.n_sites)

    def pick(self) -> arena.Ints:
        arena.top_k(self.scores, self.picks, self.rng)
        return self.picks

    def probabilities(self) -> arena.Floats:
        arena.top_k_chances(self.scores, len(self.picks), self.chances)
        return self.chances

    def observe(self, turn: arena.Turn) -> None:
        self.scores += turn.site_rewards


class PerturbedLeader(arena.Strategy):
    """Picks the sites that lead in `score + spread·(Z − complexity)`, or with chance `mixing` a uniform subset."""

    if TYPE_CHECKING:  # parameters, which each subclass declares in an order of its own
        scale: float | None = None
        resamples: int | None = None

    def start(self, seat: arena.Seat) -> None:
        """Set up the state. A subclass then changes what it must, and calls `tune`."""
        sites, picks = seat.n_sites, seat.n_picks
        self.scores = np.zeros(sites)
        self.complexities = np.zeros(sites)
        self.perturbed = np.zeros(sites)
        self.order = np.arange(sites)
        self.picks = np.zeros(picks, np.int64)
        self.redrawn = np.zeros(picks, np.int64)
        self.steps = np.zeros(sites)  # what each redraw adds, for the sites that have yet to come up again
        self.waits = np.zeros(picks)  # the sum of those steps, for each pick
        self.tuning = 2 * sites / (math.log(sites / picks) + 1)  # the square of the default scale, per round
        self.redraws_per_scale = 1 / (2 * math.e * picks)
        self.mixing = 0.0
        self.horizon = seat.rounds  # if None, it is tuned anew for every round
        self.played = 0
        self.leader_chances = LeaderChances(seat)

    def tune(self, rounds: int) -> None:
        default_scale = math.sqrt(self.tuning * rounds)
        self.spread = default_scale if self.scale is None else self.scale
        self.redraws = math.ceil(self.redraws_per_scale * default_scale) if self.resamples is None else self.resamples

    def count_round(self) -> None:
        self.played += 1
        if self.horizon is None:
            self.tune(self.played + 1)

    def perturb(self, site: int) -> float:
        value: float = self.scores[site] + self.spread * (self.rng.standard_exponential() - self.complexities[site])
        self.perturbed[site] = value
        return value

    def try_exploring(self, out: arena.Ints) -> bool:
        """With chance `mixing`, fill `out` with a uniform subset."""
        if self.mixing == 0 or self.rng.random() >= self.mixing:
            return False
        arena.shuffle(self.order, len(out), self.rng)
        for place in range(len(out)):
            out[place] = self.order[place]
        return True

    def pick(self) -> arena.Ints:
        if not self.try_exploring(self.picks):
            for site in range(len(self.scores)):
                self.perturb(site)
            arena.top_k(self.perturbed, self.picks, self.rng)
        return self.picks

    def probabilities(self) -> arena.Floats:
        return self.leader_chances.compute(self.scores, self.complexities, self.spread, self.mixing)

    def resample(self, turn: arena.Turn, baseline: float) -> None:
        """Add `reward − baseline` to each picked site's score, once for each redraw until the site comes up again.

        The number of redraws stands in for one over the site's chance, which is costly to work out.
        """
        picks = turn.picks
        rewards = turn.pick_rewards
        waiting = 0
        for place in range(len(picks)):
            self.steps[picks[place]] = rewards[place] - baseline
            self.waits[place] = 0.0
            waiting += int(rewards[place] != baseline)  # counting, where an `if` would mispredict a branch
        for redraw in range(1, self.redraws + 1):
            if waiting == 0:
                break
            for place in range(len(picks)):
                self.waits[place] += self.steps[picks[place]]
            if redraw < self.redraws and (self.try_exploring(self.redrawn) or self.redraw(picks)):
                for site in self.redrawn:
                    waiting -= int(self.steps[site] != 0)
                    self.steps[site] = 0.0
        for place in range(len(picks)):
            self.scores[picks[place]] += self.waits[place]
            self.steps[picks[place]] = 0.0

    def redraw(self, picks: arena.Ints) -> bool:
        """Fill `redrawn` with new leaders, or give up as soon as no site that still waits can be among them."""
        best = -math.inf
        ahead = 0
        for site in picks:
            if self.steps[site] != 0:
                best = max(best, self.perturb(site))
        for site in range(len(self.scores)):
            if self.steps[site] == 0:
                ahead += int(self.perturb(site) > best)
                if ahead == len(picks):
                    return False
        arena.top_k(self.perturbed, self.redrawn, self.rng)
        return True


@arena.register(groups=["learners"], examples=["fpl(scale=2, prior=[0.9, 0.1])"])
class Fpl(PerturbedLeader, compiled=True):
    """Follows the perturbed leader: plays the highest `summed reward + scale·(Z + ln prior)`, with fresh Z ~ Exp(1).

    `scale` is the size of the noise, which is one over the learning rate. By default it grows as `sqrt(t / (2 ln K))`;
    for k of K sites, `ln C(K, k) / k` takes the place of `ln K`. `prior` has a weight for each action, or each site.
    Only its ratios count, and it is uniform by default.

    In a seat that sees only its own rewards it plays as `fpl_gr`, with that strategy's defaults and `resamples`.

    Kalai and Vempala, Efficient algorithms for online decision problems, 2005. The prior and a rate that falls as
    `1/sqrt(t)` are from Hutter and Poland, Adaptive online prediction by following the perturbed leader, 2005. The
    constant in the default `scale` is the arena's own choice.
    """

    scale: Scale | None = None
    prior: Sequence[arena.Positive] | None = None
    resamples: arena.PositiveCount | None = None

    def fits(self, seat: arena.Seat) -> str | None:
        return check_prior(self.prior, seat.n_sites, "sites" if seat.picks else "actions")

    def start(self, seat: arena.Seat) -> None:
        super().start(seat)
        if self.prior is not None:
            self.complexities = -np.log(self.prior)
        self.informed = seat.sees_rewards
        if self.informed:
            self.tuning = seat.n_picks / (2 * math.log(max(2, seat.n_actions)))
            self.horizon = None if self.scale is None else 1  # a given scale suits any horizon
        self.tune(self.horizon or 1)

    def observe(self, turn: arena.Turn) -> None:
        if self.informed:
            self.scores += turn.site_rewards
        else:
            self.resample(turn, 1.0)
        self.count_round()


@arena.register(groups=["seekers"], examples=["fpl_gr(scale=10, resamples=50)"])
class FplGr(PerturbedLeader, compiled=True):
    """Follows the perturbed leader on its own rewards alone, estimating losses by geometric resampling.

    It picks the k of K sites that lead in `scale·Z − L`, with fresh Z ~ Exp(1). It then draws again, until each
    picked site has come up, and adds the number of draws that took, at most `resamples`, times `1 − reward` to its L.

    `scale` is the size of the noise, which is one over the learning rate. With `c = ln(K/k) + 1` it defaults to
    `sqrt(2·K·T/c)`, and `resamples` to `ceil(sqrt(K·T/(2c)) / (e·k))`. Where the length is hidden, T is the round.

    Neu and Bartók, Importance weighting without importance weights, 2016.
    """

    scale: Scale | None = None
    resamples: arena.PositiveCount | None = None

    def start(self, seat: arena.Seat) -> None:
        super().start(seat)
        self.tune(seat.rounds or 1)

    def observe(self, turn: arena.Turn) -> None:
        self.resample(turn, 1.0)
        self.count_round()


@arena.register(groups=["seekers"], examples=["fpl_ue(scale=10, gamma=0.1, resamples=50)"])
class FplUe(PerturbedLeader, compiled=True):
    """Follows the perturbed leader in estimated rewards, and with chance `gamma` explores a uniform subset.

    Otherwise it picks the k of K sites that lead in `R + scale·Z`, with fresh Z ~ Exp(1). It then draws from that
    whole mixture again, until each picked site has come up, and adds the number of draws that took, at most
    `resamples`, times the reward to its R.

    With `s = sqrt(K·T / (ln(K/k) + 1))`, `scale` defaults to s, `gamma` to `min(1, K/(k·s))` and `resamples` to
    `ceil(3s)`, so that one round seldom moves a score by more than the noise does. Where the length is hidden, T is
    the round. These defaults are not the paper's, which need the number of attacks.

    Xu, Tran-Thanh and Jennings, Playing repeated security games with no prior knowledge, 2016.
    """

    scale: Scale | None = None
    gamma: arena.Probability | None = None
    resamples: arena.PositiveCount | None = None

    def start(self, seat: arena.Seat) -> None:
        super().start(seat)
        self.tuning /= 2
        self.redraws_per_scale = 3.0
        self.tune(seat.rounds or 1)

    def tune(self, rounds: int) -> None:
        super().tune(rounds)
        if self.gamma is None:
            self.mixing = min(1.0, len(self.scores) / (len(self.picks) * math.sqrt(self.tuning * rounds)))
        else:
            self.mixing = self.gamma

    def observe(self, turn: arena.Turn) -> None:
        self.resample(turn, 0.0)
        self.count_round()
