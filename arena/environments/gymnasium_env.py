"""One seat of a match, as an environment of Gymnasium."""

from typing import Any

import gymnasium

from arena.environments.episodes import Episodes
from arena.environments.planning import Plan
from arena.environments.seat_view import Info, Observation


class GymnasiumEnv(gymnasium.Env[Observation, Any]):
    """See `arena.env`. `seat` holds what a strategy is told before play, such as the names of the actions."""

    def __init__(self, plan: Plan) -> None:
        self._episodes = Episodes(plan)
        [view] = self._episodes.views.values()
        self.seat = view.seat
        self.action_space = view.action_space
        self.observation_space = view.observation_space

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Observation, Info]:
        """Begin the next repetition, the first of a new `seed`, or `options["repetition"]`."""
        super().reset(seed=seed)
        outcome = self._episodes.reset(seed, options)
        return outcome.observations[self.seat.role], outcome.infos[self.seat.role]

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, Info]:
        """Play a round."""
        role = self.seat.role
        outcome = self._episodes.step({role: action})
        terminated, truncated = self._episodes.find_ending(outcome)
        return outcome.observations[role], outcome.rewards[role], terminated, truncated, outcome.infos[role]

    def close(self) -> None:
        """End the episode, and the process of any opponent that has one."""
        self._episodes.close()
