"""Models of a seeker, which a hider runs on the seeker's picks and on what it was told."""

import math

import numpy as np

import arena

from ..seekers.exp3m import LEAST_EXPONENT, share_out

STRAY = 1e-3  # the chance of a pick that a model rules out
MOST_VARIANCE = 4.0
GAMMAS = (0.25, 0.05, 0.1, 0.17, 0.4, 0.6)
LOSS_LEARNERS = ((0.1, 0.5), (0.03, 3.0), (0.01, 9.0))  # the rate and the doubt of each
HEAD_START = 4.0
HANDICAP = 10.0  # of the patterns: a slow learner looks like uniform play, but can be steered
PATTERNS = 2**6  # of checks at one site in the last six rounds


def log_likelihood(chances: arena.Floats, checked: arena.Ints) -> float:
    """Of the checks, as if each site were checked on its own. It multiplies, since logarithms are slow."""
    result = 0.0
    product = 1.0
    for site in range(len(chances)):
        product *= STRAY + (chances[site] if checked[site] else 1 - chances[site])
        if product < 1e-200:
            result += math.log(product)
            product = 1.0
    return result + math.log(product)


class SeekerModel:
    """A seeker that turns scores into chances as `exp3m` does, and adds `rate·(reward − baseline)/chance` to each.

    The real seeker may differ, so each score has a variance, which grows by `doubt` times the square of each step and
    by `drift` each round. As in a Kalman filter, a score moves towards the picks seen in proportion to its variance.
    `evidence` is the log-likelihood of those picks.
    """

    def __init__(
        self, sites: int, checks: int, gamma: float, rate: float, baseline: float, doubt: float, drift: float = 0.0
    ) -> None:
        self.rate = rate
        self.baseline = baseline
        self.doubt = doubt
        self.drift = drift
        self.checks = checks
        self.floor = gamma * checks / sites
        self.scores = np.zeros(sites)
        self.variances = np.zeros(sites)
        self.weights = np.ones(sites)
        self.chances = np.full(sites, checks / sites)
        self.evidence = 0.0

    def heeds(self, site: int) -> bool:
        """Whether a report on this site moves its score: a learner from gains ignores the sites that it caps."""
        return bool(self.baseline > 0 or self.chances[site] < 1)

    def follow(self, checked: arena.Ints, rewards: arena.Floats) -> None:
        """Take in a round: 1 for each site that was checked, and the reward that the seeker was told of there."""
        self.evidence += log_likelihood(self.chances, checked)
        best = -math.inf
        for site in range(len(checked)):
            chance = self.chances[site]
            variance = self.variances[site] + self.drift
            variance /= 1 + variance * (chance - self.floor) * (1 - chance)
            self.scores[site] += variance * (checked[site] - chance)
            if checked[site] and self.heeds(site):
                step = self.rate * (rewards[site] - self.baseline) / chance
                self.scores[site] += step
                variance += self.doubt * step * step * (1 - chance)
            self.variances[site] = min(variance, MOST_VARIANCE)
            best = max(best, self.scores[site])
        for site in range(len(checked)):
            self.weights[site] = math.exp(max(LEAST_EXPONENT, self.scores[site] - best))
        share_out(self.weights, self.floor, self.checks, self.chances)


class PatternModel:
    """A seeker that ignores reports: a site's chance is how often its `recent` pattern of checks has led to a check."""

    def __init__(self, sites: int, checks: int) -> None:
        self.recent = np.zeros(sites, np.int64)
        self.chances = np.full(sites, checks / sites)
        self.evidence = -HANDICAP
        self.seen = np.ones(PATTERNS)
        self.followed = np.full(PATTERNS, checks / sites)

    def follow(self, checked: arena.Ints) -> None:
        self.evidence += log_likelihood(self.chances, checked)
        for site in range(len(checked)):
            self.seen[self.recent[site]] += 1
            self.followed[self.recent[site]] += checked[site]
            self.recent[site] = (2 * self.recent[site] + checked[site]) % PATTERNS
        for site in range(len(checked)):
            self.chances[site] = self.followed[self.recent[site]] / self.seen[self.recent[site]]


def default_models(sites: int, checks: int) -> tuple[SeekerModel, ...]:
    """The kinds of seeker that a hider weighs against each other. The first has a head start."""
    from_gains = [
        SeekerModel(sites, checks, gamma, gamma * checks / sites, baseline=0.0, doubt=0.01) for gamma in GAMMAS
    ]
    from_losses = [SeekerModel(sites, checks, 0.04, rate, baseline=1.0, doubt=doubt) for rate, doubt in LOSS_LEARNERS]
    unknown = SeekerModel(sites, checks, gamma=0.05, rate=0.1, baseline=0.4, doubt=1.0, drift=0.02)
    from_gains[0].evidence = HEAD_START
    return (*from_gains, *from_losses, unknown)
