"""A seat as an agent has it: its spaces, its actions and what it observes."""

import contextlib
from typing import Any

import numpy as np
from gymnasium import spaces

from arena.core import subsets
from arena.core.seat import Seat
from arena.core.turn import Turn
from arena.errors import IllegalMove, InputError

MAX_PROFILES = 2**62
Observation = dict[str, Any]
Info = dict[str, Any]


class SeatView:
    """Reads a turn only as a strategy may, and names what it finds as the turn does."""

    def __init__(self, seat: Seat, seats: tuple[Seat, ...]) -> None:
        self.seat = seat
        self.action_space: spaces.Space[Any] = (
            spaces.Discrete(seat.n_actions) if seat.enumerable else spaces.Box(0, 1, (seat.n_sites,))
        )
        self._parts = _observed_spaces(seat, opponent=seats[seat.index - 1])
        self.observation_space = spaces.Dict(self._parts)

    def picks_of(self, action: Any) -> list[int]:
        """The sites of an action. In a game without sites, the one pick is the action."""
        seat = self.seat
        if not seat.enumerable:
            return _top_sites(action, seat)
        number = np.asarray(seat.action(action) if isinstance(action, str) else action)
        if number.size != 1 or number.dtype.kind not in "iu" or not 0 <= number.item() < seat.n_actions:
            raise InputError(
                f"The {seat.role}'s action is a name or a whole number from 0 to {seat.n_actions - 1}, "
                f"not {action!r:.60}."
            )
        return [number.item()] if seat.n_picks == 1 else subsets.subset(seat.n_sites, seat.n_picks, number.item())

    def observe(self, context: int, turn: Turn | None) -> Observation:
        """The next move's context and the last round's turn, of which there is none before the first round."""
        observation = {name: _blank(space) for name, space in self._parts.items()}
        for name in observation:
            if name == "context":
                observation[name] = np.int64(context)
            elif turn is None:
                continue
            elif name == "pick_rewards":
                observation[name][turn.picks] = turn.pick_rewards
            elif name.endswith("picks"):
                observation[name][getattr(turn, name)] = 1
            else:
                with contextlib.suppress(IllegalMove):  # a game may keep the others' moves to itself
                    observation[name] = np.int64(getattr(turn, name))
        return observation

    def describe(self, turn: Turn) -> Info:
        """What else the seat sees of a round."""
        if not self.seat.sees_rewards:
            return {}
        return {"site_rewards" if self.seat.picks else "rewards": turn.site_rewards.copy()}


def _observed_spaces(seat: Seat, opponent: Seat) -> dict[str, spaces.Space[Any]]:
    """A move that is a number has one more value, for none."""
    parts: dict[str, spaces.Space[Any]] = {}
    if seat.n_contexts > 1:
        parts["context"] = spaces.Discrete(seat.n_contexts)
    if seat.picks:
        parts["picks"] = spaces.MultiBinary(seat.n_sites)
        parts["pick_rewards"] = spaces.Box(0, 1, (seat.n_sites,))
    else:
        parts["action"] = spaces.Discrete(seat.n_actions + 1)
    if seat.sees_opponent and seat.opponent_has_sites:
        parts["opponent_picks"] = spaces.MultiBinary(opponent.n_sites)
    elif seat.sees_opponent:
        parts["opponent_action"] = spaces.Discrete(seat.n_opponent_actions + 1)
    elif seat.sees_rewards and seat.n_seats > 2 and seat.n_opponent_actions < MAX_PROFILES:
        parts["opponent_profile"] = spaces.Discrete(seat.n_opponent_actions + 1)
    return parts


def _blank(space: spaces.Space[Any]) -> Any:
    """The value that stands for no move."""
    if isinstance(space, spaces.Discrete):
        return np.int64(space.n - 1)
    return np.zeros(space.shape or (), space.dtype)


def _top_sites(action: Any, seat: Seat) -> list[int]:
    """The sites with the highest scores. Among equals, the first."""
    scores = np.asarray(action)
    if scores.shape != (seat.n_sites,) or scores.dtype.kind not in "biuf" or not np.isfinite(scores).all():
        raise InputError(f"The {seat.role}'s action is a score for each of {seat.n_sites} sites, not {action!r:.60}.")
    return sorted(np.argsort(-scores.astype(float), kind="stable")[: seat.n_picks].tolist())
