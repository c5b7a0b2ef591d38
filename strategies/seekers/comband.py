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
        self.sites, self.picks = sites, picks
        self.take, self.ahead = np.zeros((sites, picks + 1)), np.zeros((sites + 1, picks + 1))
        self.ratios, self.reach, self.behind = np.zeros(picks + 1), np.zeros(picks + 1), np.zeros(picks + 1)

    def weigh(self, weights: arena.Floats) -> None:
        """Set the law from positive weights.

        `ratios[n]` is `e(n) / e(n − 1)`, for the elementary symmetric polynomials e of the later sites' weights.
        Unlike those, the ratios cannot overflow.
        """
        for left in range(self.picks + 1):
            self.ratios[left] = 0.0
        for site in range(self.sites - 1, -1, -1):
            skipped = 1.0
            for left in range(1, self.picks + 1):
                later = self.ratios[left]
                whole = weights[site] + later
                self.take[site, left], self.ratios[left] = weights[site] / whole, whole * skipped
                skipped = later / whole

    def draw(self, out: arena.Ints, rng: np.random.Generator) -> None:
        """Fill `out` with a subset."""
        site, left = 0, self.picks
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
        take, ahead, reach, behind = self.take, self.ahead, self.reach, self.behind
        for site in range(self.sites - 1, -1, -1):
            for left in range(1, self.picks + 1):
                skipping, taking = ahead[site + 1, left], vector[site] + ahead[site + 1, left - 1]
                ahead[site, left] = skipping + take[site, left] * (taking - skipping)
        for left in range(self.picks + 1):
            reach[left], behind[left] = float(left == self.picks), 0.0
        for site in range(self.sites):
            entry, value = 0.0, vector[site]
            for left in range(1, self.picks + 1):
                chance, before = take[site, left] * reach[left], take[site, left] * behind[left]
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
        self.law, self.order, self.picks = ProductLaw(sites, picks), np.arange(sites), np.zeros(picks, np.int64)
        self.losses, self.weights, self.estimate = np.zeros(sites), np.ones(sites), np.zeros(sites)
        self.residual, self.direction, self.image, self.scaling = (np.zeros(sites) for _ in range(4))
        self.law.weigh(self.weights)
        # Under uniform play, C is `least` times the identity plus `together` in every entry.
        self.together = picks * (picks - 1) / (sites * max(1, sites - 1))
        self.least = picks / sites - self.together if picks < sites else 0.0
        reach = picks / self.least if picks < sites else 0.0
        self.tuning = reach * reach * math.log(seat.n_actions) / (sites + 2 * reach)
        self.anytime, self.rate_follows = self.gamma is None and seat.rounds is None, self.eta is None
        self.played, self.rate = 0, self.eta or 0.0
        self.mix(self.gamma or self.tuned(seat.rounds or 1))

    def tuned(self, rounds: int) -> float:
        return min(1.0, math.sqrt(self.tuning / rounds))

    def mix(self, gamma: float) -> None:
        self.mixing = gamma
        if self.rate_follows:
            self.rate = gamma * self.least / len(self.picks)

    def pick(self) -> arena.Ints:
        if self.rng.random() < self.mixing:
            arena.shuffle(self.order, len(self.picks), self.rng)
            return self.order[: len(self.picks)]
        self.law.draw(self.picks, self.rng)
        return self.picks

    def observe(self, turn: arena.Turn) -> None:
        loss = 1.0 - arena.total(turn.pick_rewards) / len(self.picks)
        learns = loss > 0 and self.least > 0
        if learns:
            self.solve(turn.picks)
            for site in range(len(self.losses)):
                self.losses[site] += loss * self.estimate[site]
        self.played += 1
        if self.anytime:
            self.mix(self.tuned(self.played + 1))
        if (learns or self.anytime) and self.mixing < 1:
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
        for site in range(len(self.direction)):
            self.direction[site] = 1 / len(self.picks)
        self.multiply()
        for site in range(len(self.image)):
            chance = self.image[site]
            variance = chance * (1 - chance) if len(self.picks) > 1 else chance
            self.scaling[site] = 1 / max(variance, self.mixing * self.least / 2)

    def solve(self, played: arena.Ints) -> None:
        """Set `estimate` to C⁻¹·played, by conjugate gradients."""
        self.precondition()
        estimate, residual, direction, scaling = self.estimate, self.residual, self.direction, self.scaling
        for site in range(len(estimate)):
            estimate[site] = residual[site] = direction[site] = 0.0
        for pick in played:
            residual[pick], direction[pick] = 1.0, scaling[pick]
        error = first = dot(residual, direction)
        for _ in range(2 * len(estimate)):
            self.multiply()
            curvature = dot(direction, self.image)
            if curvature <= 0:
                break
            step, previous, error = error / curvature, error, 0.0
            for site in range(len(estimate)):
                estimate[site] += step * direction[site]
                residual[site] -= step * self.image[site]
                error += residual[site] * residual[site] * scaling[site]
            if error <= TOLERANCE * first:
                break
            for site in range(len(estimate)):
                direction[site] = scaling[site] * residual[site] + error / previous * direction[site]
