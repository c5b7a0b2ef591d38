"""EXP3 with a weight for each site."""

import math

import numpy as np

import arena

RECENTRE_ABOVE = 64.0
LEAST_EXPONENT = -500.0  # keeps every weight above 0; the estimates behind the weights stay exact


def find_cap(weights: arena.Floats, mass: float) -> float:
    """The level at which `min(1, weight / level)` adds up to `mass`, which is above 0 and at most the length."""
    level = arena.total(weights) / mass
    capped = 0
    while True:
        above = 0
        rest = 0.0
        for weight in weights:
            above += int(weight > level)  # counting, where an `if` would mispredict a branch
            rest += 0.0 if weight > level else weight
        if not capped < above < mass:
            return level
        level = rest / (mass - above)
        capped = above


def share_out(weights: arena.Floats, floor: float, picks: int, chances: arena.Floats) -> None:
    """Give each site the chance `floor`, and the rest of the `picks` in proportion to its weight, but none above 1."""
    rest = picks - floor * len(weights)
    if rest <= 0 or picks == len(weights):  # the weights have no say, and the chances stay uniform
        return
    slope = (1 - floor) / find_cap(weights, rest / (1 - floor))
    for site in range(len(weights)):
        chances[site] = min(1.0, floor + slope * weights[site])


@arena.register(groups=["seekers"], examples=["exp3m(gamma=0.25)", "exp3m(gamma=1)"])
class Exp3m(arena.Strategy, compiled=True):
    """EXP3 by site: picks k of K sites with chances `p = k·((1 − gamma)·w/Σw + gamma/K)`, where `w = exp(S)`.

    The largest weights are capped, so that no chance exceeds 1, and the subset is drawn by dependent rounding. Each
    picked site that was not capped then adds `(k·gamma/K)·reward/p` to its score S. A round costs O(K).

    The mixing rate `gamma` defaults to `min(1, sqrt(K·ln(K/k) / ((e − 1)·k·T)))`. Where the length is hidden, T is the
    next power of two. The rate sets the pace of learning too, so both 0 and 1 give uniform play.

    Uchiya, Nakamura and Kudo, Algorithms for adversarial bandit problems with multiple plays, 2010.
    """

    gamma: arena.Probability | None = None

    def start(self, seat: arena.Seat) -> None:
        sites, picks = seat.n_sites, seat.n_picks
        self.tuning = sites * math.log(sites / picks) / ((math.e - 1) * picks)
        self.rounds = seat.rounds
        self.horizon = seat.rounds or 1
        self.played = 0
        self.estimates = np.zeros(sites)  # S is `floor` times the estimates
        self.centre = 0.0
        self.weights = np.ones(sites)
        self.chances = np.full(sites, picks / sites)
        self.n_picks = picks
        self.rounding = arena.DependentRounding(sites, picks)
        self.tune()

    def tune(self) -> None:
        """Set `floor`, the least chance of a site."""
        gamma = min(1.0, math.sqrt(self.tuning / self.horizon)) if self.gamma is None else self.gamma
        self.floor = gamma * self.n_picks / len(self.weights)

    def pick(self) -> arena.Ints:
        return self.rounding.draw(self.chances, self.rng)

    def probabilities(self) -> arena.Floats:
        return self.chances

    def observe(self, turn: arena.Turn) -> None:
        picks, rewards = turn.picks, turn.pick_rewards
        highest = 0.0
        has_changed = False
        for place in range(len(picks)):
            site = picks[place]
            if rewards[place] > 0 and self.chances[site] < 1:
                self.estimates[site] += rewards[place] / self.chances[site]
                self.weigh(site)
                highest = max(highest, self.estimates[site])
                has_changed = True
        self.played += 1
        if self.gamma is None and self.rounds is None and self.played == self.horizon:
            self.horizon *= 2
            self.tune()
            self.recentre()
            has_changed = True
        elif self.floor * (highest - self.centre) > RECENTRE_ABOVE:
            self.recentre()
        if has_changed:
            share_out(self.weights, self.floor, self.n_picks, self.chances)

    def weigh(self, site: int) -> None:
        self.weights[site] = math.exp(max(LEAST_EXPONENT, self.floor * (self.estimates[site] - self.centre)))

    def recentre(self) -> None:
        self.centre = max(self.estimates)
        for site in range(len(self.weights)):
            self.weigh(site)
