"""Exponential weights over all subsets of the sites, for a player that sees only its total."""

import math
from typing import Annotated

import numpy as np

import arena

MAX_CELLS = 4_000_000
WIDEST_EXPONENT = 200.0  # a site this far above, or below, the k-th is as good as certain, or as ruled out
TOLERANCE = 1e-20  # of the squared residual, relative to its first value


class ProductLaw:
    """The law on subsets of one size in which a subset's chance is in proportion to the product of its weights.

    It walks through the sites: with `left` picks to go, it takes a site with chance `take[site, left]`.
    """

    def __init__(self, sites: int, picks: int) -> None:
        self.sites = sites
        self.picks = picks
        self.take = np.zeros((sites, picks + 1))
        self.ahead = np.zeros((sites + 1, picks + 1))
        self.ratios = np.zeros(picks + 1)
        self.reach = np.zeros(picks + 1)
        self.behind = np.zeros(picks + 1)

    def weigh(self, weights: arena.Floats) -> None:
        """Set the law from positive weights.

        `ratios[n]` is `e(n) / e(n − 1)`, for the elementary symmetric polynomials e of the later sites' weights.
        Unlike those, the ratios cannot overflow.
        """
        self.ratios[:] = 0.0
        for site in range(self.sites - 1, -1, -1):
            skipped = 1.0
            for left in range(1, self.picks + 1):
                later = self.ratios[left]
                whole = weights[site] + later
                self.take[site, left] = weights[site] / whole
                self.ratios[left] = whole * skipped
                skipped = later / whole

    def draw(self, out: arena.Ints, rng: np.random.Generator) -> None:
        """Fill `out` with a subset."""
        site = 0
        left = self.picks
        while left > 0:
            if rng.random() < self.take[site, left]:
                left -= 1
                out[left] = site
            site += 1

    def multiply(self, vector: arena.Floats, out: arena.Floats) -> None:
        """Fill `out` with `E[v·vᵀ]·vector`, where v is the subset as 0s and 1s, without forming the matrix.

        `ahead` is the expected sum of `vector` over the picks from a site on. `reach` is the chance of coming to a
        site with so many picks left, and `behind` is that chance times the expected sum over the picks before it.
        """
        take = self.take
        ahead = self.ahead
        reach = self.reach
        behind = self.behind
        for site in range(self.sites - 1, -1, -1):
            for left in range(1, self.picks + 1):
                skipping = ahead[site + 1, left]
                taking = vector[site] + ahead[site + 1, left - 1]
                ahead[site, left] = skipping + take[site, left] * (taking - skipping)
        reach[:] = 0.0
        reach[self.picks] = 1.0
        behind[:] = 0.0
        for site in range(self.sites):
            entry = 0.0
            value = vector[site]
            for left in range(1, self.picks + 1):
                chance = take[site, left] * reach[left]
                before = take[site, left] * behind[left]
                entry += before + chance * (value + ahead[site + 1, left - 1])
                reach[left] -= chance
                behind[left] -= before
                reach[left - 1] += chance
                behind[left - 1] += before + chance * value
            out[site] = entry


def dot(one: arena.Floats, other: arena.Floats) -> float:
    """The inner product."""
    result = 0.0
    for index in range(len(one)):
        result += one[index] * other[index]
    return result


@arena.register(groups=["seekers"], examples=["comband(gamma=0.25, eta=5)"])
class Comband(arena.Strategy, compiled=True):
    """Exponential weights over all N subsets of k of K sites, learning only from its total loss.

    It plays `p = (1 − gamma)·softmax(S) + gamma/N`, and its loss is 1 less the mean reward of its picks. With v a
    subset as 0s and 1s, and `C = Σ p(v)·v·vᵀ`, each score S(v) then falls by `eta·loss·vᵀ·C⁻¹·played`. Scores are sums
    over sites, so no subset is listed: a round costs O(K·k) for each of a few steps of conjugate gradients.

    With `λ = k·(K − k) / (K·(K − 1))`, the least eigenvalue of C under uniform play, the learning rate `eta` defaults
    to `gamma·λ/k`, and the mixing rate `gamma` to `min(1, (k/λ)·sqrt(ln N / (T·(K + 2k/λ))))`. Where the length is
    hidden, T is the round. `gamma` is at least 1e-9, so that C has an inverse. In a large game the default is 1,
    which is uniform play, unless the match is long: about 5,000 rounds for 20 of 200 sites.

    Cesa-Bianchi and Lugosi, Combinatorial bandits, 2012.
    """

    gamma: Annotated[float, arena.Interval(1e-9, 1)] | None = None
    eta: Annotated[float, arena.Interval(0, 1e100)] | None = None

    def fits(self, seat: arena.Seat) -> str | None:
        if seat.n_sites * seat.n_picks > MAX_CELLS:
            return f"it keeps tables of sites times picks, which may be at most {MAX_CELLS:,}"
        return None

    def start(self, seat: arena.Seat) -> None:
        sites, picks = seat.n_sites, seat.n_picks
        self.law = ProductLaw(sites, picks)
        self.order = np.arange(sites)
        self.picks = np.zeros(picks, np.int64)
        self.losses = np.zeros(sites)
        self.weights = np.ones(sites)
        self.estimate = np.zeros(sites)
        self.residual = np.zeros(sites)
        self.direction = np.zeros(sites)
        self.image = np.zeros(sites)
        self.scaling = np.zeros(sites)
        self.law.weigh(self.weights)
        # Under uniform play, C is `least` times the identity plus `together` in every entry.
        self.together = picks * (picks - 1) / (sites * max(1, sites - 1))
        self.least = picks / sites - self.together if picks < sites else 0.0
        reach = picks / self.least if picks < sites else 0.0
        self.tuning = reach * reach * math.log(seat.n_actions) / (sites + 2 * reach)
        self.rounds = seat.rounds
        self.played = 0
        self.tune(seat.rounds or 1)

    def tune(self, rounds: int) -> None:
        self.mixing = min(1.0, math.sqrt(self.tuning / rounds)) if self.gamma is None else self.gamma
        self.rate = self.mixing * self.least / len(self.picks) if self.eta is None else self.eta

    def pick(self) -> arena.Ints:
        if self.rng.random() < self.mixing:
            arena.shuffle(self.order, len(self.picks), self.rng)
            return self.order[: len(self.picks)]
        self.law.draw(self.picks, self.rng)
        return self.picks

    def probabilities(self) -> arena.Floats:
        """Every subset has k sites, so C times a vector of 1/k gives each site's chance."""
        self.direction[:] = 1 / len(self.picks)
        self.multiply()
        return self.image

    def observe(self, turn: arena.Turn) -> None:
        loss = 1.0 - arena.total(turn.pick_rewards) / len(self.picks)
        has_changed = loss > 0 and self.least > 0
        if has_changed:
            self.solve(turn.picks)
            for site in range(len(self.losses)):
                self.losses[site] += loss * self.estimate[site]
        self.played += 1
        if self.gamma is None and self.rounds is None:
            self.tune(self.played + 1)
            has_changed = True
        if has_changed and self.mixing < 1:
            self.weigh()

    def weigh(self) -> None:
        """Set the law from the losses, with the k-th best site at weight 1."""
        for site in range(len(self.losses)):
            self.weights[site] = -self.rate * self.losses[site]
        arena.top_k(self.weights, self.picks, self.rng)
        centre = math.inf
        for leader in self.picks:
            centre = min(centre, self.weights[leader])
        for site in range(len(self.losses)):
            self.weights[site] = math.exp(min(WIDEST_EXPONENT, max(-WIDEST_EXPONENT, self.weights[site] - centre)))
        self.law.weigh(self.weights)

    def multiply(self) -> None:
        """Set `image` to C times `direction`."""
        if self.mixing < 1:
            self.law.multiply(self.direction, self.image)
        shared = self.together * arena.total(self.direction)
        for site in range(len(self.image)):
            uniform = self.least * self.direction[site] + shared
            self.image[site] = (1 - self.mixing) * self.image[site] + self.mixing * uniform

    def precondition(self) -> None:
        """Set `scaling` to about one over each site's variance: C is near those on a diagonal, plus a low rank."""
        chances = self.probabilities()
        for site in range(len(chances)):
            chance = chances[site]
            variance = chance * (1 - chance) if len(self.picks) > 1 else chance
            self.scaling[site] = 1 / max(variance, self.mixing * self.least / 2)

    def solve(self, played: arena.Ints) -> None:
        """Set `estimate` to C⁻¹·played, by conjugate gradients."""
        self.precondition()
        estimate = self.estimate
        residual = self.residual
        direction = self.direction
        scaling = self.scaling
        estimate[:] = 0.0
        residual[:] = 0.0
        direction[:] = 0.0
        for pick in played:
            residual[pick] = 1.0
            direction[pick] = scaling[pick]
        first_error = dot(residual, direction)
        error = first_error
        for _ in range(2 * len(estimate)):
            self.multiply()
            curvature = dot(direction, self.image)
            if curvature <= 0:
                break
            step = error / curvature
            previous_error = error
            error = 0.0
            for site in range(len(estimate)):
                estimate[site] += step * direction[site]
                residual[site] -= step * self.image[site]
                error += residual[site] * residual[site] * scaling[site]
            if error <= TOLERANCE * first_error:
                break
            for site in range(len(estimate)):
                direction[site] = scaling[site] * residual[site] + error / previous_error * direction[site]
