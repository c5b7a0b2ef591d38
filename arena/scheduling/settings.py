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
from arena.core.seat import Feedback, Seat
from arena.errors import InputError, unknown
from arena.specs.parameters import Interval, Positive, Probability, validate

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
    points: Annotated[int, Interval(1, 10_000)] | None = None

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
        seats = []
        for seat, revealed in zip(game.seats, _revealed(game), strict=True):
            feedback = validate("feedback", wanted.get(seat.role) or seat.feedback, Feedback)
            if feedback == "full" and seat.feedback != "full":
                raise InputError(f"{game.label} gives the {seat.role} bandit feedback, which cannot be made full.")
            rounds = self.rounds if self.length == "fixed" else None
            seats.append(
                dataclasses.replace(
                    seat, feedback=feedback, rounds=rounds, noise=self.noise, game_label=game.label, revealed=revealed
                )
            )
        return tuple(seats)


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
