"""The arguments that describe a tournament, which several commands share."""

import dataclasses
import functools
import inspect
import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from arena.errors import InputError
from arena.specs import registry

if TYPE_CHECKING:
    from arena.results import Results

DEMONSTRATION = {
    "game": "prisoners_dilemma",
    "players": ["tit_for_tat", "gtft", "win_stay_lose_shift", "grudger", "defector", "exp3", "ewf"],
    "repetitions": 20,
    "noise": 0.02,
}


def number(text: str) -> float:
    """A whole number stays whole; 1e6 is a million."""
    try:
        return int(text)
    except ValueError:
        return float(text)


def _number(help: str, metavar: str = "N") -> Any:
    return typer.Option(help=help, parser=number, metavar=metavar)


@dataclasses.dataclass(frozen=True)
class Request:
    """What is None was not given, and is left to the experiment file or to `arena.tournament`."""

    game: Annotated[
        str | None,
        typer.Argument(metavar="GAME", help="A game's spec or file, an experiment's .toml, or a stored run."),
    ] = None
    players: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[[ROLE=]PLAYER]...", help="Specs, groups, .py files or folders. Default: the usual field."
        ),
    ] = None
    rounds: Annotated[float | None, _number("The length of a match. Default: 200; for verify, 10,000.")] = None
    repetitions: Annotated[float | None, _number("How often each match is played. Default: 100.")] = None
    seed: Annotated[int | None, typer.Option(metavar="N", help="Decides every random draw. Default: 0.")] = None
    noise: Annotated[float | None, _number("The chance that a move is replaced by another.", "P")] = None
    length: Annotated[str | None, typer.Option(help="fixed, hidden from the players, or geometric.")] = None
    feedback: Annotated[str | None, typer.Option(help="bandit withholds all but a player's own payoff.")] = None
    points: Annotated[float | None, _number("How many points a curve has.")] = None
    workers: Annotated[float | None, _number("How many cores to use. Default: all.")] = None
    engine: Annotated[str | None, typer.Option(help="auto, compiled or python.")] = None
    on_fault: Annotated[str | None, typer.Option(help="disqualify, or raise to stop with the traceback.")] = None
    time_limit: Annotated[float | None, _number("For one move of a bot. Default: 5.", "SECONDS")] = None
    match_time_limit: Annotated[
        float | None, _number("For all moves of a bot in a match. Default: 10, and 0.01 more a move.", "SECONDS")
    ] = None
    memory_limit: Annotated[float | None, _number("For a match between bots. Default: 2.", "GB")] = None
    scheduler: Annotated[str | None, typer.Option(metavar="ADDRESS", help="A Dask scheduler to play on.")] = None
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="Store the run there, or resume it.")] = None

    @property
    def settings(self) -> dict[str, Any]:
        """The options that were given."""
        return {
            name: value for name, value in vars(self).items() if value is not None and name not in ("game", "players")
        }

    @property
    def is_stored(self) -> bool:
        """Whether the first argument is a run's folder."""
        return bool(self.game) and self.game not in registry.registered("game") and os.path.isdir(self.game or "")  # noqa: PTH112

    @property
    def entries(self) -> Any:
        """The players as `arena.tournament` takes them."""
        by_role: dict[str | None, list[str]] = {}
        for text in self.players or ():
            seated = None if os.path.exists(text) else re.fullmatch(r"([^=():/\\]+)=(.*)", text, re.DOTALL)  # noqa: PTH110
            by_role.setdefault(seated[1].strip() if seated else None, []).append(seated[2] if seated else text)
        return by_role.get(None) if set(by_role) <= {None} else by_role

    def uses(self, file: Path) -> bool:
        """Whether a file is one that the run reads, or keeps beside its leaderboard."""
        games = [] if self.is_stored else self.arguments()["game"]
        files = [games] if isinstance(games, str) else list(games)
        if folder := self.game if self.is_stored else self.out:
            files += [Path(folder, "matches.csv"), Path(folder, "faults.csv")]
        return os.path.realpath(file) in map(os.path.realpath, files)

    def loaded(self) -> "Results":
        """The stored run."""
        from arena.api import load

        results = load(self.game or "")
        for name in self.settings:
            raise InputError(
                f"{self.game} is a finished run, so --{name.replace('_', '-')} has no effect; leave it out."
            )
        return results

    def arguments(self) -> dict[str, Any]:
        """The arguments of `arena.tournament`."""
        if self.game is None:
            return DEMONSTRATION | self.settings
        found: dict[str, Any] = {"game": self.game}
        if self.game.lower().endswith(".toml"):
            from arena.storage import experiment_file

            found = experiment_file.read(Path(self.game))
            if self.players and found["players"]:
                raise InputError(f"{self.game} names its own players; add {self.players[0]} there.")
        if any(text.rpartition("=")[2] == "human" for text in self.players or ()):
            found = {"rounds": 10, "repetitions": 1} | found
        return found | ({"players": self.entries} if self.players else {}) | self.settings

    def results(self, **defaults: Any) -> "Results":
        """Play the tournament, or load it."""
        from arena.api import tournament

        if not self.is_stored:
            return tournament(**defaults | self.arguments())
        if self.players:
            raise InputError(f"{self.game} is a folder, and so no game; name the game first, then the players.")
        return self.loaded()


def with_request(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command whose first parameter is a `Request` the fields of that as its arguments and options."""
    shared = inspect.signature(Request).parameters

    @functools.wraps(command)
    def joined(**given: Any) -> None:
        command(Request(**{name: given.pop(name) for name in shared}), **given)

    parameters = [*shared.values(), *list(inspect.signature(command).parameters.values())[1:]]
    joined.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    joined.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return joined
