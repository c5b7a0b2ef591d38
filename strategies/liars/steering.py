"""How a hider with a model of the seeker steers it to decoys, and which lies it pays for."""

import math
from dataclasses import dataclass

import numpy as np

import arena

from .lying_hider import Liar
from .seeker_models import SeekerModel

PAR = 5.5  # the rounds for each lie at which lies are neither scarce nor plenty
SLOW = 8.5  # a seeker that could learn only this lead in the rounds left is worth half of the bait
FEW_CHECKS = 3  # with more, the price of a lie grows with their number, as what it buys does
HORIZON = 500  # the rounds that it expects to be left, where the length is hidden


@dataclass
class Tactics:
    """The numbers of the rule; `steering_liar` says what each means. The defaults suit seekers that learn from gains.

    They were found by search, on several sizes of game and several seekers.
    """

    lure: float = 1.1
    fade: float = 0.105
    hunger: float = 3.3
    price: float = -0.35
    thrift: float = 1.7
    confirm: float = 0.26


class ModellingLiar(Liar):
    """Follows its `model` of the seeker by its `tactics`. A subclass defines those, `plan` and `follow`."""

    def fits(self, seat: arena.Seat) -> str | None:
        if seat.reports_to is not None and not (seat.sees_opponent and seat.game):
            return "it must know the game, and see the seeker's picks"
        return super().fits(seat)

    def prepare(self, seat: arena.Seat, n_decoys: int) -> None:
        """In `start`: set up the state."""
        sites, checks = seat.n_sites, seat.rules["checks"]
        self.worth = np.array(seat.rules["values"]) / seat.site_payoff
        self.coverage = checks / sites
        self.usual_gain = max(1.0, checks / FEW_CHECKS)
        self.rounds = seat.rounds
        self.rounds_left = seat.rounds or HORIZON
        self.checked = np.zeros(sites, np.int64)
        self.told = np.zeros(sites)  # the rewards that the seeker is told of in this round
        self.favourites = np.zeros(n_decoys, np.int64)
        self.is_decoy = np.zeros(sites, np.int64)
        self.merits = np.zeros(sites)
        self.picks = np.zeros(seat.n_picks, np.int64)
        self.claims = np.zeros(checks, np.int64)
        self.leverage = np.zeros(checks)

    def model(self) -> SeekerModel:
        raise NotImplementedError

    def tactics(self) -> Tactics:
        raise NotImplementedError

    def plan(self) -> None:
        """Prepare the next round, by `choose_decoys` and `aim`."""
        raise NotImplementedError

    def follow(self, turn: arena.Turn) -> None:
        """Take in a round, of which `checked` and `told` say what the seeker saw."""
        raise NotImplementedError

    def begin(self) -> None:
        self.plan()

    def scarcity(self) -> float:
        """How short it is of lies for the rounds that are left, from −1 to 1."""
        rounds_per_lie = max(1.0, self.rounds_left / (self.lies_left + 1))
        return (rounds_per_lie - PAR) / (rounds_per_lie + PAR)

    def choose_decoys(self, bias: float) -> float:
        """Take the sites that lead in `score − bias·worth`. Returns the lead of their mean score over the others'."""
        scores = self.model().scores
        for site in range(len(scores)):
            self.merits[site] = scores[site] - bias * self.worth[site]
        arena.top_k(self.merits, self.favourites, self.rng)
        self.is_decoy[:] = 0
        for decoy in self.favourites:
            self.is_decoy[decoy] = 1
        lead = 0.0
        for site in range(len(scores)):
            lead += scores[site] * self.weight_in_lead(site)
        return lead

    def weight_in_lead(self, site: int) -> float:
        n_decoys = len(self.favourites)
        return 1 / n_decoys if self.is_decoy[site] else -1 / (len(self.is_decoy) - n_decoys)

    def attraction(self, lead: float) -> float:
        """The extra chance of a check that it accepts for hiding on a decoy, which teaches the seeker to go there."""
        if self.lies_left == 0:
            return 0.0
        tactics = self.tactics()
        n_decoys = len(self.favourites)
        eagerness = max(0.0, tactics.lure + tactics.hunger * self.scarcity())
        reach = self.model().rate * self.rounds_left * len(self.picks) / n_decoys
        return eagerness * max(0.0, 1 - tactics.fade * lead) * reach / (reach + SLOW) * len(self.claims) / n_decoys

    def aim(self, chances: arena.Floats, attraction: float, spite: float) -> None:
        """Set `picks`, for a seeker that checks the sites with these chances."""
        for site in range(len(chances)):
            self.merits[site] = self.worth[site] * (1 - spite - chances[site] + attraction * self.is_decoy[site])
        arena.top_k(self.merits, self.picks, self.rng)

    def report(self, picks: arena.Ints, hits: arena.Ints) -> None:
        model = self.model()
        tactics = self.tactics()
        if self.lies_left == 0:
            return
        bought = 0.0
        helpful = 0
        for place in range(len(picks)):  # `leverage` is in proportion to what a hit there adds to the lead
            site = picks[place]
            weight = len(self.worth) * self.weight_in_lead(site) * (tactics.confirm if self.is_decoy[site] else 1.0)
            step = self.worth[site] * self.coverage / model.chances[site] if model.heeds(site) else 0.0
            self.leverage[place] = weight * step
            bought -= hits[place] * self.leverage[place]
            helpful += int(self.leverage[place] > 0)
        claims = self.claims[: max(self.fewest, min(self.most, helpful))]
        if len(claims) > 0:
            arena.top_k(self.leverage, claims, self.rng)
        for claim in claims:
            bought += self.leverage[claim]
        if bought > 1e-9 and math.log(bought / self.usual_gain) > tactics.price + tactics.thrift * self.scarcity():
            self.lie(picks, hits, claims)

    def lie(self, picks: arena.Ints, hits: arena.Ints, claims: arena.Ints) -> None:
        """Report hits at exactly those places, and keep in `told` how that differs from the truth."""
        self.lies_left -= 1
        for place in range(len(picks)):
            self.told[picks[place]] = -hits[place] * self.worth[picks[place]]
            hits[place] = 0
        for claim in claims:
            self.told[picks[claim]] += self.worth[picks[claim]]
            hits[claim] = 1

    def observe(self, turn: arena.Turn) -> None:
        for site in turn.opponent_picks:
            self.checked[site] = 1
        for site in turn.picks:
            self.told[site] += self.worth[site]
        if self.rounds is not None:
            self.rounds_left -= 1
        self.follow(turn)
        self.checked[:] = 0
        self.told[:] = 0.0
        self.plan()
