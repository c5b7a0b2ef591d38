"""All seats of a match, as a parallel environment of PettingZoo."""

from typing import Any

from gymnasium import spaces
from pettingzoo import ParallelEnv

from arena.environments.episodes import Episodes
from arena.environments.planning import Plan
from arena.environments.seat_view import Info, Observation


class PettingZooEnv(ParallelEnv[str, Observation, Any]):  # type: ignore[misc]
    """See `arena.parallel_env`. `seats` holds, by role, what a strategy is told before play."""

    def __init__(self, plan: Plan) -> None:
        self._episodes = Episodes(plan)
        views = self._episodes.views
        self.metadata = {"name": plan.schedule.game.label, "render_modes": []}
        self.render_mode = None
        self.possible_agents = list(views)
        self.agents: list[str] = []
        self.seats = {role: view.seat for role, view in views.items()}
        self.action_spaces = {role: view.action_space for role, view in views.items()}
        self.observation_spaces = {role: view.observation_space for role, view in views.items()}

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, Observation], dict[str, Info]]:
        """Begin the next repetition, the first of a new `seed`, or `options["repetition"]`."""
        outcome = self._episodes.reset(seed, options)
        self.agents = list(self.possible_agents)
        return outcome.observations, outcome.infos

    def step(
        self, actions: dict[str, Any]
    ) -> tuple[dict[str, Observation], dict[str, float], dict[str, bool], dict[str, bool], dict[str, Info]]:
        """Play a round."""
        outcome = self._episodes.step(actions)
        terminated, truncated = (dict.fromkeys(self.agents, flag) for flag in self._episodes.find_ending(outcome))
        if outcome.is_over:
            self.agents = []
        return outcome.observations, outcome.rewards, terminated, truncated, outcome.infos

    def close(self) -> None:
        """End the episode."""
        self._episodes.close()
