"""What decides the results of a tournament, apart from its games and players; and what decides only how it is run."""

import copy
import dataclasses
import typing
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any, Literal

import numpy as np

from arena.core.game import Game
from arena.core.ledger import Ledger
from arena.core.matrix_game import MatrixGame
from arena.core.seat import Seat
from arena.errors import InputError, unknown
from arena.specs.parameters import Count, Interval, Positive, Probability, validate

MAX_POINTS = 10_000
Length = Literal["fixed", "hidden", "geometric"]
Engine = Literal["auto", "compiled", "python"]
OnFault = Literal["raise", "disqualify"]


class ValidatedDataclass:
    """A dataclass whose fields must be what their annotations say."""

    def __post_init__(self) -> None:
        for name, annotation in typing.get_type_hints(type(self), include_extras=True).items():
            object.__setattr__(self, name, validate(name, getattr(self, name), annotation))


@dataclass(frozen=True)
class MatchSettings(ValidatedDataclass):
    """See `arena.tournament`."""

    rounds: Annotated[int, Interval(1, 10**12)] = 200
    repetitions: Annotated[int, Interval(1)] = 100
    seed: int = 0
    noise: Probability = 0.0
    length: Length = "fixed"
    feedback: Any = None
    points: Annotated[int, Interval(1, MAX_POINTS)] | list[Count] | None = None
    record: str | list[str] | None = None
    stop_early: bool = False
    keep_moves: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        names = [self.record] if isinstance(self.record, str) else self.record or ()
        object.__setattr__(self, "record", list(dict.fromkeys(name.strip() for name in names)) or None)
        if isinstance(self.points, list):
            object.__setattr__(self, "points", sorted(set(self.points)))
            if not 1 <= len(self.points) <= MAX_POINTS:
                raise InputError(f"points must list from 1 to {MAX_POINTS:,} rounds, not {len(self.points):,}.")
            if self.length != "geometric" and max(self.points) > self.rounds:
                raise InputError(f"points lists round {max(self.points):,}, but a match has only {self.rounds:,}.")

    @property
    def lengths_vary(self) -> bool:
        """Whether some repetitions may be longer than others."""
        return self.length == "geometric" or self.stop_early

    @property
    def horizon(self) -> int:
        """The last round at which curves are noted."""
        return 3 * self.rounds if self.length == "geometric" else self.rounds

    def seats(self, game: Game) -> tuple[Seat, ...]:
        """The game's seats, as its players see them under these settings."""
        roles = [seat.role for seat in game.seats]
        wanted = self.feedback if isinstance(self.feedback, Mapping) else dict.fromkeys(roles, self.feedback)
        for role in wanted.keys() - set(roles):
            raise unknown("role in feedback", str(role), roles)
        if reason := game.fits(None if self.length == "geometric" else self.rounds):
            raise InputError(f"{game.label} cannot be played so: {reason}.")
        kinds = [_choose_feedback(game, seat, wanted.get(seat.role)) for seat in game.seats]
        return tuple(
            dataclasses.replace(
                seat,
                feedback="bandit" if kind == "bandit" else "full",
                rounds=self.rounds if self.length == "fixed" else None,
                noise=self.noise,
                game_label=game.label,
                revealed=revealed,
                expected=kind == "expected",
                shows_policy="expected" in kinds[: seat.index] + kinds[seat.index + 1 :],
            )
            for seat, kind, revealed in zip(game.seats, kinds, _revealed(game), strict=True)
        )


def _choose_feedback(game: Game, seat: Seat, wanted: object) -> str:
    kind: str = validate("feedback", wanted or seat.feedback, Literal["full", "bandit", "expected"])
    if kind != "bandit" and seat.feedback != "full":
        raise InputError(f"{game.label} gives the {seat.role} bandit feedback, which cannot be made {kind}.")
    if kind == "expected" and not isinstance(game, MatrixGame):
        raise InputError(f"Expected feedback needs a table of payoffs, and {game.label} has none.")
    return kind


def _revealed(game: Game) -> list[bool]:
    """For each seat, whether the game reveals a table of rewards to it, or would if its feedback were full."""
    ledgers = [Ledger(seat, game.seats[seat.index - 1].n_picks) for seat in game.seats]
    trial = copy.deepcopy(game)
    vars(trial)["rng"] = np.random.default_rng(0)
    trial.start(tuple(ledgers))
    return [len(ledger.shown.table) > 0 for ledger in ledgers]


@dataclass(frozen=True)
class ExecutionOptions(ValidatedDataclass):
    """See `arena.tournament`."""

    workers: Annotated[int, Interval(1, 4096)] | None = None
    engine: Engine = "auto"
    on_fault: OnFault | None = None
    time_limit: Positive = 5.0
    memory_limit: Positive = 2.0
    scheduler: Any = None
    match_time_limit: Positive | None = None
