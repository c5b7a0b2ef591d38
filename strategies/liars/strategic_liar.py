"""A hider that steers the seeker to decoys, and spends its lies on keeping it there."""

import math

import numpy as np

import arena

from .lying_hider import Liar
from .seeker_models import PatternModel, SeekerModel, default_models

# Found by search, on several sizes of game and several seekers.
DEPTH = 4.5  # the decoys' lead at which the seeker has all but left the other sites
HOLD = 0.65  # the share of a lead that is counted on to last
FEINT = 1.7  # the rounds of bait that a spare lie replaces
REACH = 0.8  # the share of the rounds that its denials could cover which is counted on
STAKE = 0.05  # the most that it risks, as a share of what the equilibrium concedes; the bait may cost half of that
RESERVE = 2.0  # the credit below which it grows cautious, in square roots of what a round concedes at equilibrium
HORIZON = 500  # the rounds that it expects to be left, where the length is hidden


@arena.register(groups=["liars"], examples=["strategic_liar(budget=5)"])
class StrategicLiar(Liar, compiled=True):
    """Baits the seeker to decoys, hides elsewhere, and spends its `budget` of lies (50) on denying what is found there.

    It runs ten models of the seeker on the picks that it sees and the reports that it gives, and trusts the likeliest.
    The decoys are the half of the sites that this model favours. It really hides on them until they lead far enough, if
    the seeker learns from gains and there are lies and rounds enough to use the lead. Otherwise it hides where it
    expects to keep the most: by the model or, if they predict the picks better, by the seeker's habits.

    A learner divides a reward by the chance of its pick, so a denied hit on a seldom checked site is worth several
    rounds. Each lie denies all such hits and confirms the decoys. Lies that denials will not need replace the bait.

    It keeps an account against the game's value, with a credit of 5% of what the equilibrium concedes in the match
    (so far, if the length is hidden). The bait stops when half of that is spent, and as the rest runs out it plays
    the equilibrium ever more often. So on average no seeker costs it more than about that credit.
    """

    def fits(self, seat: arena.Seat) -> str | None:
        if seat.reports_to is not None and not (seat.sees_opponent and seat.game):
            return "it must know the game, and see the seeker's picks"
        return super().fits(seat)

    def start(self, seat: arena.Seat) -> None:
        super().start(seat)
        sites, checks = seat.n_sites, seat.rules["checks"]
        self.models = default_models(sites, checks)
        self.likeliest = 0
        self.habits = PatternModel(sites, checks)
        self.checked = np.zeros(sites, np.int64)
        self.told = np.zeros(sites)

        self.worth = np.array(seat.rules["values"]) / seat.site_payoff
        self.merits = np.zeros(sites)
        self.picks = np.zeros(seat.n_picks, np.int64)
        self.claims = np.zeros(checks, np.int64)
        self.leverage = np.zeros(checks)
        self.start_plan(seat)
        self.open_account(seat)

    def start_plan(self, seat: arena.Seat) -> None:
        n_decoys = max(seat.rules["checks"], seat.n_sites // 2)
        self.decoys = np.zeros(n_decoys, np.int64)
        self.is_decoy = np.zeros(seat.n_sites, np.int64)
        self.n_others = max(1, seat.n_sites - n_decoys)
        self.depth = DEPTH + math.log(self.n_others / n_decoys)
        self.rounds = seat.rounds
        self.rounds_left = seat.rounds or HORIZON
        self.baiting = False
        self.uncovered = 0.0
        self.spare = 0.0

    def open_account(self, seat: arena.Seat) -> None:
        self.equilibrium, seeker = seat.game.equilibria()[0]
        self.rounding = arena.DependentRounding(seat.n_sites, seat.n_picks)
        self.value = float(self.equilibrium @ (self.worth * (1 - seeker)))
        self.conceded = max(1e-9, float(self.equilibrium @ (self.worth * seeker)))
        self.stake = STAKE * self.conceded * (seat.rounds or 1)
        self.lost = 0.0
        self.boldness = 0.0  # the chance of playing `picks`, and not the equilibrium

    def likeliest_model(self) -> SeekerModel:
        return self.models[self.likeliest]

    def pick(self) -> arena.Ints:
        self.plan()
        chances = self.likeliest_model().chances
        if self.habits.evidence > self.likeliest_model().evidence:
            chances = self.habits.chances
            self.baiting = False
        decoy_bonus = 2 if self.baiting else 0  # more than any site is worth
        for site in range(len(chances)):
            self.merits[site] = self.worth[site] * (1 - chances[site]) + decoy_bonus * self.is_decoy[site]
        arena.top_k(self.merits, self.picks, self.rng)
        self.boldness = max(0.0, min(1.0, (self.stake - self.lost) / (RESERVE * math.sqrt(self.conceded))))
        if self.rng.random() < self.boldness:
            return self.picks
        return self.rounding.draw(self.equilibrium, self.rng)

    def plan(self) -> None:
        """Choose the decoys, count the rounds that their lead leaves `uncovered` and the `spare` lies, and decide."""
        model = self.likeliest_model()
        flags = len(self.picks)
        arena.top_k(model.scores, self.decoys, self.rng)
        self.is_decoy[:] = 0
        for decoy in self.decoys:
            self.is_decoy[decoy] = 1
        lead = 0.0  # of the decoys' mean score over the others'
        exposure = 0.0  # the hits a round on the others
        for site in range(len(self.is_decoy)):
            lead += model.scores[site] * self.weight_in_lead(site)
            exposure += (1 - self.is_decoy[site]) * model.chances[site] * flags / self.n_others
        covered = HOLD * lead * self.n_others / (model.rate * flags) if model.rate > 0 else 0.0
        self.uncovered = self.rounds_left - covered
        # A learner from losses comes back to the other sites of itself, so against it no lie is spare.
        self.spare = self.lies_left - flags * model.floor * self.uncovered if model.baseline == 0 else 0.0
        self.baiting = (
            model.baseline == 0
            and self.lost < self.stake / 2
            and lead + FEINT * model.rate * max(0.0, self.spare) < self.depth
            and 0 < REACH * self.lies_left < exposure * self.uncovered
        )

    def weight_in_lead(self, site: int) -> float:
        return 1 / len(self.decoys) if self.is_decoy[site] else -1 / self.n_others

    def report(self, picks: arena.Ints, hits: arena.Ints) -> None:
        model = self.likeliest_model()
        if self.lies_left == 0 or model.rate == 0:
            return
        bought = 0.0
        helpful = 0
        exposed = False
        for place in range(len(picks)):  # `leverage` is the rounds of cover that a hit there adds
            site = picks[place]
            rounds = self.weight_in_lead(site) * self.n_others / (model.chances[site] * len(self.picks))
            self.leverage[place] = rounds * self.worth[site] if model.heeds(site) else 0.0
            bought -= hits[place] * self.leverage[place]
            if self.leverage[place] > 0:
                helpful += 1
            exposed = exposed or hits[place] > self.is_decoy[site]
        claims = self.claims[: max(self.fewest, min(self.most, helpful))]
        if len(claims) > 0:
            arena.top_k(self.leverage, claims, self.rng)
        for claim in claims:
            bought += self.leverage[claim]
        needed = not self.baiting and (exposed or self.spare > 0)
        if bought > 1e-9 and (needed or bought * self.lies_left >= self.uncovered):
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
        for index in range(len(self.models)):
            self.models[index].follow(self.checked, self.told)
        for index in range(len(self.models)):
            if self.models[index].evidence > self.likeliest_model().evidence:
                self.likeliest = index
        self.habits.follow(self.checked)
        self.checked[:] = 0
        self.told[:] = 0.0

        # The account has the loss to expect before the coin was tossed, so the equilibrium's luck is never staked.
        for site in self.picks:
            self.lost += self.boldness * (self.value / len(self.picks) - turn.site_rewards[site])
        if self.rounds is None:
            self.stake += STAKE * self.conceded
        else:
            self.rounds_left -= 1
