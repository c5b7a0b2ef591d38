"""Makes environments. Their libraries are an optional extra, and so are imported here on first use."""

import importlib
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from arena.environments.planning import plan_match
from arena.errors import InputError
from arena.inputs.games import resolve_game

if TYPE_CHECKING:
    from arena.environments.gymnasium_env import GymnasiumEnv
    from arena.environments.pettingzoo_env import PettingZooEnv


def env(
    game: Any, opponents: Any = (), rounds: int = 200, *, role: str | None = None, name: str = "agent", **settings: Any
) -> "GymnasiumEnv":
    """A Gymnasium environment in which you play one `role`, by default the first.

    `opponents` has one player for each other seat, in the seats' order, or one for all; or it maps roles to players.
    An episode is a repetition of the match that a tournament plays where your player has the label `name`. `settings`
    are `seed`, `noise`, `length`, `feedback`, `stop_early`, `time_limit` and `memory_limit`.
    """
    _require("gymnasium")
    from arena.environments.gymnasium_env import GymnasiumEnv

    game = resolve_game(game)._snapshot()
    own_role = game.seats[0].role if role is None else role
    return GymnasiumEnv(plan_match(game, {own_role: name}, opponents, rounds, settings))


def parallel_env(
    game: Any, rounds: int = 200, *, names: Sequence[str] | Mapping[str, str] | None = None, **settings: Any
) -> "PettingZooEnv":
    """A parallel environment of PettingZoo, whose agents are the game's roles.

    An episode is a repetition of the match that a tournament plays between players with the labels `names`, which are
    in the seats' order or by role. They default to the roles. `settings` are as in `env`.
    """
    _require("pettingzoo")
    from arena.environments.pettingzoo_env import PettingZooEnv

    game = resolve_game(game)._snapshot()
    roles = [seat.role for seat in game.seats]
    if isinstance(names, Mapping):
        labels = {role: role for role in roles} | dict(names)
    elif names is None or (isinstance(names, list | tuple) and len(names) == len(roles)):
        labels = dict(zip(roles, names or roles, strict=True))
    else:
        raise InputError(f"names must list one label for each role, {', '.join(roles)}, but is {names!r:.60}.")
    return PettingZooEnv(plan_match(game, labels, (), rounds, settings))


def _require(library: str) -> None:
    try:
        importlib.import_module(library)
    except ImportError as error:
        raise InputError(
            f"This environment needs {library}, which cannot be imported ({error}). "
            'In the arena\'s folder, run: pip install ".[rl]"'
        ) from None
