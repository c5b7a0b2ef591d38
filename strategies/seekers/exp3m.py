"""EXP3 with a weight for each site, and the rounding that turns the sites' chances into a subset."""

import math

import numpy as np

import arena

RECENTRE_ABOVE = 64.0
LEAST_EXPONENT = -500.0  # keeps every weight above 0; the estimates behind the weights stay exact


def round_dependently(chances: arena.Floats, order: arena.Ints, out: arena.Ints, rng: np.random.Generator) -> None:
    """Fill `out` with distinct sites, each with its own chance of being there. The chances add up to `len(out)`.

    The one undecided site meets each of the others in turn, and they trade chance until one of them has 0 or 1.
    `order` is any ordering of the sites. It is shuffled, as in a fixed order neighbours would seldom come together.
    """
    if len(out) == 1:
        out[0] = arena.draw(chances, rng)
        return
    arena.shuffle(order, len(order) - 1, rng)
    undecided, carried, taken = order[0], chances[order[0]], 0
    for place in range(1, len(order)):
        site = order[place]
        chance = chances[site]
        carried += chance
        if carried <= 1.0:
            undecided = site if rng.random() * carried < chance else undecided
        elif taken < len(out):
            swap = rng.random() * (2.0 - carried) < 1.0 - chance
            out[taken] = undecided if swap else site
            undecided = site if swap else undecided
            carried -= 1.0
            taken += 1
    if taken < len(out):
        out[taken] = undecided


def cap(weights: arena.Floats, mass: float) -> float:
    """The level at which `min(1, weight / level)` adds up to `mass`, which is above 0 and at most the length."""
    level, capped = arena.total(weights) / mass, 0
    while True:
        above, rest = 0, 0.0
        for weight in weights:
            above += int(weight > level)
            rest += 0.0 if weight > level else weight
        if not capped < above < mass:
            return level
        level, capped = rest / (mass - above), above


def share_out(weights: arena.Floats, floor: float, picks: int, chances: arena.Floats) -> None:
    """Give each site the chance `floor`, and the rest of the `picks` in proportion to its weight, but none above 1."""
    rest = picks - floor * len(weights)
    if rest <= 0 or picks == len(weights):  # the weights have no say, and the chances stay uniform
        return
    slope = (1 - floor) / cap(weights, rest / (1 - floor))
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
        self.anytime = self.gamma is None and seat.rounds is None
        self.horizon, self.played = seat.rounds or 1, 0
        self.estimates, self.centre = np.zeros(sites), 0.0  # S is `floor` times the estimates
        self.weights, self.chances = np.ones(sites), np.full(sites, picks / sites)
        self.order, self.picks = np.arange(sites), np.zeros(picks, np.int64)
        self.mix(self.tuned() if self.gamma is None else self.gamma)

    def tuned(self) -> float:
        return min(1.0, math.sqrt(self.tuning / self.horizon))

    def mix(self, gamma: float) -> None:
        """Set `floor`, the least chance of a site."""
        self.floor = gamma * len(self.picks) / len(self.weights)

    def pick(self) -> arena.Ints:
        round_dependently(self.chances, self.order, self.picks, self.rng)
        return self.picks

    def observe(self, turn: arena.Turn) -> None:
        picks, rewards, highest, learnt = turn.picks, turn.pick_rewards, 0.0, False
        for place in range(len(picks)):
            site = picks[place]
            if rewards[place] > 0 and self.chances[site] < 1:
                self.estimates[site] += rewards[place] / self.chances[site]
                self.weigh(site)
                highest, learnt = max(highest, self.estimates[site]), True
        self.played += 1
        if self.anytime and self.played == self.horizon:
            self.horizon *= 2
            self.mix(self.tuned())
            self.recentre()
            learnt = True
        elif self.floor * (highest - self.centre) > RECENTRE_ABOVE:
            self.recentre()
        if learnt:
            share_out(self.weights, self.floor, len(picks), self.chances)

    def weigh(self, site: int) -> None:
        self.weights[site] = math.exp(max(LEAST_EXPONENT, self.floor * (self.estimates[site] - self.centre)))

    def recentre(self) -> None:
        for estimate in self.estimates:
            self.centre = max(self.centre, estimate)
        for site in range(len(self.weights)):
            self.weigh(site)
