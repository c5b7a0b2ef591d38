"""A schedule as plain data, so that a stored run opens without its game's code."""

import dataclasses
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from arena.core.game import Game, Profile
from arena.core.matrix_game import MatrixGame
from arena.core.seat import Seat
from arena.engine.recording import Recording
from arena.engine.sample_points import SamplePoints
from arena.scheduling.schedule import Schedule
from arena.scheduling.settings import MatchSettings

_SEAT_FIELDS = ("role", "options", "low", "high", "feedback", "picks", "n_contexts", "reports_to")


class StoredGame(Game):
    """What results need to know of a game that is not a matrix. It cannot be played."""

    def __init__(self, known: Mapping[str, Any]) -> None:
        self.name = known["label"]
        self._known = known

    def describe(self) -> Sequence[Seat]:
        return [Seat(**seat) for seat in self._known["seats"]]

    @property
    def symmetric(self) -> bool:
        return bool(self._known["symmetric"])

    @property
    def constant_sum(self) -> bool:
        return bool(self._known["constant_sum"])

    @property
    def facts(self) -> Mapping[str, Any]:
        return dict(self._known["facts"])

    def equilibria(self) -> Sequence[Profile] | None:
        return [tuple(map(np.array, profile)) for profile in self._known["equilibria"]] or None

    def best_response_payoffs(self, frequencies: Profile) -> Profile | None:
        """Known only against the stored equilibria."""
        for profile, payoffs in zip(self.equilibria() or (), self._known["responses"], strict=True):
            if payoffs and all(map(np.array_equal, profile, frequencies)):
                return tuple(map(np.array, payoffs))
        return None


def describe(schedule: Schedule) -> tuple[dict[str, Any], dict[str, Any]]:
    """A schedule as JSON and arrays."""
    game = schedule.game
    points = schedule.points
    equilibria = game.equilibria() or []
    facts = {
        "label": game.label,
        "seats": [{name: _plain(getattr(seat, name)) for name in _SEAT_FIELDS} for seat in game.seats],
        "symmetric": bool(game.symmetric),
        "constant_sum": bool(game.constant_sum),
        "facts": {name: _plain(value) for name, value in game.facts.items()},
        "equilibria": _plain(equilibria),
        "responses": _plain([game.best_response_payoffs(profile) for profile in equilibria]),
        "settings": dataclasses.asdict(schedule.settings),
        "players": schedule.labels,
        "pooled": schedule.pooled,
        "points": {"marks": _plain(points.curve_rounds), "gauged": _plain(points.gap_rounds), "thin": points.thin},
        "recording": dataclasses.asdict(schedule.recording),
        "kept_rounds": schedule.kept_rounds,
    }
    return facts, {"seating": schedule.seating} | ({"payoffs": game.payoffs} if isinstance(game, MatrixGame) else {})


def restore(facts: Mapping[str, Any], arrays: Mapping[str, Any]) -> Schedule:
    """The schedule that `describe` described."""
    game: Game = StoredGame(facts)
    if "payoffs" in arrays:
        actions = [seat["options"] for seat in facts["seats"]]
        roles = [seat["role"] for seat in facts["seats"]]
        game = MatrixGame.of(arrays["payoffs"], actions=actions, roles=roles, name=facts["label"])
        game.cooperation = facts["facts"].get("cooperation")
    settings = MatchSettings(**facts["settings"])
    points = SamplePoints(
        np.array(facts["points"]["marks"]), np.array(facts["points"]["gauged"]), facts["points"]["thin"]
    )
    return Schedule(
        game,
        settings.seats(game),
        settings,
        labels=tuple(facts["players"]),
        seating=arrays["seating"],
        pooled=facts["pooled"],
        points=points,
        recording=Recording(**facts.get("recording", {})),
        kept_rounds=facts.get("kept_rounds", 0),
    )


def _plain(value: Any) -> Any:
    if hasattr(value, "tolist"):
        return value.tolist()
    return list(map(_plain, value)) if isinstance(value, list | tuple | range) else value
