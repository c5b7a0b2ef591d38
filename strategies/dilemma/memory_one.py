"""Strategies of the prisoner's dilemma that look back one round. Each is four chances and an opening."""

import functools
from collections.abc import Callable, Sequence
from typing import Annotated, Literal

import numpy as np

import arena

from .base import C, D, DilemmaStrategy, payoff_tables

OUTCOMES = ("CC", "CD", "DC", "DD")  # own move first
ROUNDING = 1e-12


class MemoryOne(DilemmaStrategy, compiled=True):
    """Cooperates with a chance for each of the `OUTCOMES`. `chances` may be a function that suits them to a seat."""

    chances: Sequence[float] | Callable[[arena.Seat], Sequence[float]]
    opening: float = 1.0
    in_groups: bool = False

    def plays_groups(self) -> bool:
        return self.in_groups

    def chances_in(self, seat: arena.Seat) -> Sequence[float]:
        return self.chances(seat) if callable(self.chances) else self.chances

    def fits(self, seat: arena.Seat) -> str | None:
        if reason := super().fits(seat):
            return reason
        for outcome, chance in zip(OUTCOMES, self.chances_in(seat), strict=True):
            if not 0 <= chance <= 1:
                return f"at these payoffs its chance of C after {outcome} would be {chance:.3g}"
        return None

    def start(self, seat: arena.Seat) -> None:
        super().start(seat)
        self.after = np.array(self.chances_in(seat), float)
        self.chance = self.opening
        self.is_random = any(0 < chance < 1 for chance in (self.opening, *self.after))

    def choose(self) -> int:
        coin = self.rng.random() if self.is_random else 0.0
        return C if coin < self.chance else D

    def chance_of_c(self) -> float:
        return float(self.chance)

    def learn(self, own: int, other: int) -> None:
        self.chance = self.after[2 * own + other]


@arena.register(examples=["memory_one(chances=[0.9, 0.1, 0.8, 0.3], opening=0.5)"])
def memory_one(chances: Sequence[arena.Probability], opening: arena.Probability = 1.0) -> MemoryOne:
    """Cooperates with a chance that depends on the last round alone.

    `chances` holds the chance of C after (own, other) = CC, CD, DC and DD, as the moves were played after noise.
    `opening` is the chance of C in the first round, 1 by default.

    Nowak and Sigmund, A strategy of win-stay, lose-shift that outperforms tit-for-tat, 1993.
    """
    if len(chances) != len(OUTCOMES):
        raise arena.InputError(f"memory_one needs four chances, after {', '.join(OUTCOMES)}; it has {len(chances)}.")
    return MemoryOne(chances=chances, opening=opening)


@arena.register(groups=["classics"])
def cooperator() -> MemoryOne:
    """Always cooperates, in a dilemma of any number of seats."""
    return MemoryOne(chances=(1, 1, 1, 1), in_groups=True)


@arena.register(groups=["classics"])
def defector() -> MemoryOne:
    """Always defects, in a dilemma of any number of seats."""
    return MemoryOne(chances=(0, 0, 0, 0), opening=0, in_groups=True)


@arena.register(groups=["classics"])
def alternator() -> MemoryOne:
    """Cooperates, and from then on plays the opposite of its own last move."""
    return MemoryOne(chances=(0, 0, 1, 1))


@arena.register(groups=["classics"])
def suspicious_tit_for_tat() -> MemoryOne:
    """Defects, and from then on copies the opponent's last move."""
    return MemoryOne(chances=(1, 0, 1, 0), opening=0)


@arena.register(groups=["classics"])
def anti_tit_for_tat() -> MemoryOne:
    """Cooperates, and from then on plays the opposite of the opponent's last move."""
    return MemoryOne(chances=(0, 1, 0, 1))


@arena.register(groups=["classics"])
def bully() -> MemoryOne:
    """Defects, and from then on plays the opposite of the opponent's last move.

    Nachbar, Evolution in the finitely repeated prisoner's dilemma, 1992.
    """
    return MemoryOne(chances=(0, 1, 0, 1), opening=0)


@arena.register(groups=["classics"])
def win_stay_lose_shift() -> MemoryOne:
    """Cooperates, then repeats its move after the opponent's C and changes it after a D. Also known as Pavlov.

    Nowak and Sigmund, A strategy of win-stay, lose-shift that outperforms tit-for-tat, 1993.
    """
    return MemoryOne(chances=(1, 0, 0, 1))


@arena.register(groups=["classics"])
def firm_but_fair() -> MemoryOne:
    """Copies the opponent's last move, but after both have defected it cooperates with chance 2/3. Opens with C.

    Frean, The prisoner's dilemma without synchrony, 1994.
    """
    return MemoryOne(chances=(1, 0, 1, 2 / 3))


@arena.register(groups=["classics"])
def first_by_joss() -> MemoryOne:
    """Tit for tat that answers one C in ten with a D, at random. Opens with C.

    Joss's entry in Axelrod, Effective choice in the prisoner's dilemma, 1980.
    """
    return MemoryOne(chances=(0.9, 0, 0.9, 0))


@arena.register(groups=["classics"])
def first_by_grofman() -> MemoryOne:
    """Cooperates, but only with chance 2/7 after a round in which the two moves differed.

    Grofman's entry in Axelrod, Effective choice in the prisoner's dilemma, 1980.
    """
    return MemoryOne(chances=(1, 2 / 7, 2 / 7, 1))


@arena.register(groups=["classics"])
def gtft(generosity: arena.Probability | None = None) -> MemoryOne:
    """Generous tit for tat: opens with C and copies, but forgives a defection with the chance `generosity`.

    By default that is the most that cannot be exploited, `min(1 − (T − R)/(R − S), (R − P)/(T − P))`, from the game's
    reward R, sucker's payoff S, temptation T and punishment P. At the standard payoffs it is 1/3.

    Nowak and Sigmund, Tit for tat in heterogeneous populations, 1992.
    """
    return MemoryOne(chances=_generous_chances if generosity is None else (1, generosity, 1, generosity))


def _generous_chances(seat: arena.Seat) -> Sequence[float]:
    (reward, sucker, temptation, punishment), _ = payoff_tables(seat)
    if reward <= sucker or temptation <= punishment:
        raise arena.InputError("its default generosity needs payoffs with R > S and T > P; give generosity=")
    generosity = min(1 - (temptation - reward) / (reward - sucker), (reward - punishment) / (temptation - punishment))
    return 1.0, _snap(generosity), 1.0, _snap(generosity)


@arena.register(examples=["zero_determinant(slope=1/3, baseline=1, phi=3/26)"])
def zero_determinant(
    slope: Annotated[float, arena.Interval(-1, 1)] = 0.5,
    baseline: float | Literal["punishment", "reward"] = "punishment",
    phi: arena.Positive | None = None,
) -> MemoryOne:
    """Enforces `other − baseline = slope·(own − baseline)` on the two players' long-run payoffs, against anyone.

    It opens with C. After a round that paid `own` and `other`, its chance of C is
    `phi·(slope·(own − baseline) − (other − baseline))`, plus 1 if it played C.

    `slope` defaults to 1/2; at 0 it fixes the opponent's payoff. `baseline` is a payoff: "punishment" (the default)
    stands for that of D, D and extorts, "reward" for that of C, C and is generous. `phi` sets how fast the relation
    takes hold, and defaults to the most that the game allows. Values that give no four chances are refused.

    Press and Dyson, Iterated prisoner's dilemma contains strategies that dominate any evolutionary opponent, 2012.
    """
    return MemoryOne(chances=functools.partial(_zero_determinant_chances, slope=slope, baseline=baseline, phi=phi))


@arena.register(groups=["classics"])
def zd_extort_2() -> MemoryOne:
    """The zero-determinant extortioner that gains twice as much as its opponent over the punishment.

    At the standard payoffs its chances of C are (8/9, 1/2, 1/3, 0). At any payoffs, its `phi` is half of the most that
    the game allows.

    Stewart and Plotkin, Extortion and cooperation in the prisoner's dilemma, 2012.
    """
    return MemoryOne(chances=functools.partial(_zero_determinant_chances, slope=0.5, baseline="punishment", share=0.5))


@arena.register(groups=["classics"])
def zd_gtft_2() -> MemoryOne:
    """The generous zero-determinant strategy that falls twice as far as its opponent below the reward.

    At the standard payoffs its chances of C are (1, 1/8, 1, 1/4). At any payoffs, its `phi` is the most that the game
    allows.

    Stewart and Plotkin, Extortion and cooperation in the prisoner's dilemma, 2012.
    """
    return MemoryOne(chances=functools.partial(_zero_determinant_chances, slope=0.5, baseline="reward"))


def _zero_determinant_chances(
    seat: arena.Seat, slope: float, baseline: float | str, phi: float | None = None, share: float = 1.0
) -> Sequence[float]:
    """The chances of a zero-determinant strategy. Without `phi`, it takes that `share` of the most that is allowed."""
    own, other = payoff_tables(seat)
    reward, _, _, punishment = own
    level = {"reward": reward, "punishment": punishment}[baseline] if isinstance(baseline, str) else baseline
    excesses = [slope * (mine - level) - (theirs - level) for mine, theirs in zip(own, other, strict=True)]
    repeats = (1, 1, 0, 0)
    negligible = ROUNDING * max(map(abs, own + other))
    for outcome, repeat, excess in zip(OUTCOMES, repeats, excesses, strict=True):
        if (excess if repeat else -excess) > negligible:
            raise arena.InputError(
                f"a slope of {slope:g} from a baseline of {level:g} cannot be enforced at these payoffs: "
                f"its chance of C after {outcome} would be {'above 1' if repeat else 'below 0'}"
            )
    if (widest := max(map(abs, excesses))) <= negligible:
        raise arena.InputError("these payoffs obey its relation whatever is played, so it has nothing to enforce")
    if phi is not None and _snap(phi * widest) > 1:
        raise arena.InputError(f"at these payoffs phi can be at most {1 / widest:.6g}")
    step = share / widest if phi is None else phi
    return [
        _snap(repeat + step * excess) if abs(excess) > negligible else float(repeat)
        for repeat, excess in zip(repeats, excesses, strict=True)
    ]


def _snap(chance: float) -> float:
    """Exactly 0 or 1 where only rounding error says otherwise."""
    if abs(chance) < ROUNDING:
        return 0.0
    if abs(chance - 1) < ROUNDING:
        return 1.0
    return chance
