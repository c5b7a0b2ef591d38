"""What a player is told before play."""

import contextlib
import functools
import itertools
import math
import sys
from collections.abc import Mapping, Sequence, Sized
from dataclasses import dataclass, field
from typing import Any, Literal

from arena.core import subsets
from arena.core.numerics import Floats
from arena.errors import InputError, unknown

Feedback = Literal["full", "bandit"]


@dataclass(frozen=True, eq=False)
class Seat:
    """One place in a game.

    An action is one of the `options`, or, where `picks` is set, that many of them: the options are then sites.
    With "full" `feedback` the player sees the others' moves and what each action would have earned; with
    "bandit" feedback, only its own payoff. The arena fills in the fields from `index` on.
    """

    role: str
    options: Sequence[str]
    low: float  # the payoff range, which `turn.reward` scales to [0, 1]
    high: float
    feedback: Feedback = "full"
    picks: int | None = None
    site_payoff: float = 1.0  # the payoff of a pick whose reward is 1
    n_contexts: int = 1
    reports_to: int | None = None  # the seat whose hits this one reports, and may lie about
    max_lies: int | None = None
    rules: Mapping[str, Any] = field(default_factory=dict)
    payoffs: Floats | None = None  # of a matrix game, as `payoffs[seat][actions...]`
    game: Any = None  # the game itself, where its rules are no secret
    nominal_range: bool = False  # whether payoffs may leave their range; rewards are then clipped to [0, 1]
    index: int = 0
    game_label: str = ""
    n_seats: int = 1
    n_opponent_actions: int = 0  # with more than two seats, of all the others together
    opponent_actions: Sequence[str] | None = None  # their names, where there is one opponent and they can be listed
    opponent_has_sites: bool = False
    cooperation: int | None = None  # the action that counts as cooperating, if one does
    opponent_cooperation: int | None = None  # the same for the one opponent
    symmetric: bool = False
    rounds: int | None = None  # None when the length is hidden
    noise: float = 0.0
    revealed: bool = True  # whether the game tells what other actions would have earned
    expected: bool = False  # whether `turn.rewards` are earned against the others' mixed strategies, not their moves
    shows_policy: bool = False  # whether another seat's rewards are earned against this one's mixed strategy

    def __post_init__(self) -> None:
        if not isinstance(self.options, Sized) or not 1 <= self.n_picks <= len(self.options):
            raise InputError(f"The seat {self.role!r} needs a list of the names of its actions, or of enough sites.")
        if not -math.inf < self.low <= self.high < math.inf:
            raise InputError(f"The seat {self.role!r} needs a finite payoff range, not {self.low} to {self.high}.")

    def __deepcopy__(self, memo: dict[int, Any]) -> "Seat":
        return self

    @property
    def n_sites(self) -> int:
        """The number of sites. In a game without sites, each action counts as one."""
        return len(self.options)

    @property
    def n_picks(self) -> int:
        """How many sites make a move."""
        return self.picks or 1

    @functools.cached_property
    def n_actions(self) -> int:
        """The number of actions: in a game of sites, of subsets."""
        return math.comb(self.n_sites, self.n_picks)

    @functools.cached_property
    def enumerable(self) -> bool:
        """Whether the actions are few enough to be numbered, so that a strategy with only `act` can play."""
        return subsets.is_enumerable(self.n_sites, self.n_picks)

    @functools.cached_property
    def actions(self) -> tuple[str, ...]:
        """The names of the actions. Subsets are named like "0+2", in lexicographic order."""
        if not self.enumerable:
            raise InputError(f"The {self.role} has too many ways to pick its sites for them to be listed.")
        return tuple(
            sys.intern("+".join(map(str, names))) for names in itertools.combinations(self.options, self.n_picks)
        )

    @property
    def payoff_range(self) -> tuple[float, float]:
        """The least and the greatest payoff."""
        return self.low, self.high

    @property
    def span(self) -> float:
        """The width of the payoff range."""
        return self.high - self.low

    @property
    def fidelity(self) -> float:
        """Noise is the same as keeping this share of a move's weight, and spreading the rest over all actions."""
        if self.n_actions == 1:
            return 1.0
        return 1 - self.noise * (self.n_actions / (self.n_actions - 1))

    @property
    def sees_rewards(self) -> bool:
        """Whether a turn has `rewards` and `site_rewards`."""
        return self.feedback == "full" and self.revealed

    @property
    def sees_opponent(self) -> bool:
        """Whether a turn has `opponent_action` or, in a game of sites, `opponent_picks`."""
        return self.feedback == "full" and self.n_seats == 2

    def action(self, action: float | str) -> int:
        """The number of an action that is given by name or by number. Names may be numbers too, such as prices."""
        if isinstance(action, str):
            if action not in self.actions:
                raise unknown("action", action, self.actions)
            return self.actions.index(action)
        named = self._numeric_names.get(action)
        is_number = action == int(action) and 0 <= action < self.n_actions
        if named is None and not is_number:
            raise InputError(f"There is no action {action}: the {self.role}'s run from 0 to {self.n_actions - 1}.")
        if named is not None and is_number and named != action:
            by_name = self.actions[named]
            by_number = self.actions[int(action)]
            raise InputError(
                f"{action} could be the action named {by_name!r}, or action number {action}, which is named "
                f'{by_number!r}; write the name in quotes, as "{by_name}".'
            )
        return int(action) if named is None else named

    @property
    def has_numeric_names(self) -> bool:
        """Whether the name of any action reads as a number."""
        return bool(self._numeric_names)

    def has_numeric_name(self, number: float) -> bool:
        """Whether the name of an action reads as that number."""
        return number in self._numeric_names

    @functools.cached_property
    def _numeric_names(self) -> dict[float, int]:
        """The actions whose names read as numbers, by those numbers."""
        actions: dict[float, int] = {}
        for action, name in enumerate(self.options if self.n_picks == 1 else ()):
            with contextlib.suppress(ValueError):
                actions.setdefault(float(name), action)
        return actions

    def subset(self, action: float | str) -> list[int]:
        """The sites of an action."""
        return subsets.subset(self.n_sites, self.n_picks, self.action(action))
