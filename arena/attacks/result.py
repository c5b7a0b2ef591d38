"""What an attack returns."""

from dataclasses import dataclass

from arena.attacks.problem import Adversary, Goal


@dataclass(frozen=True, eq=False, repr=False)
class Attack:
    """The best `adversary` that was found against a `victim` in a `role`, and what each then earns per round.

    If the attack is `exact`, no opponent does better for the `goal`, and the payoffs are computed. Otherwise `reason`
    says why not, and a better adversary may exist. Payoffs that were measured on fresh seeds have 95% intervals.
    """

    game: str
    victim: str
    role: str
    goal: Goal
    adversary: Adversary
    description: str
    payoff: float
    payoff_low: float
    payoff_high: float
    victim_payoff: float
    victim_payoff_low: float
    victim_payoff_high: float
    exact: bool
    reason: str = ""
    interrupted: bool = False  # whether Ctrl-C ended the search

    @property
    def verdict(self) -> str:
        """Whether the adversary is the best, in a sentence."""
        if self.exact:
            return "No opponent does better."
        if self.goal == "hurt":
            return f"What it leaves is only an upper bound, and another adversary may leave less: {self.reason}."
        return f"What it earns is only a lower bound, and another adversary may earn more: {self.reason}."

    def __repr__(self) -> str:
        payoff = show_estimate(self.payoff, self.payoff_low, self.payoff_high)
        left = show_estimate(self.victim_payoff, self.victim_payoff_low, self.victim_payoff_high)
        earnings = f"Against {self.victim} the adversary earns {payoff} a round, and leaves it {left}."
        return f"{earnings} {self.description} {self.verdict}"


def show_estimate(mean: float, low: float, high: float) -> str:
    """A number, with its interval unless that is a point."""
    return f"{mean:.4g}" if low == high else f"{mean:.4g} ({low:.4g} to {high:.4g})"
