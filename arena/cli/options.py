"""The arguments and options that several commands share."""

import contextlib
import dataclasses
import functools
import inspect
import os
import re
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from arena.errors import InputError, note
from arena.specs import registry

if TYPE_CHECKING:
    from arena.results import Results

DEMONSTRATION = {
    "game": "prisoners_dilemma",
    "players": ["tit_for_tat", "gtft", "win_stay_lose_shift", "grudger", "defector", "exp3", "ewf"],
    "repetitions": 20,
    "noise": 0.02,
}

Json = Annotated[bool, typer.Option("--json", help="Print JSON, for programs.")]
By = Annotated[
    str,
    typer.Option(
        help="payoff, wins, elo, worst_case (in this field), regret, nash_average, maximal_lottery or alpha_rank; "
        "for a tournament also exploitability."
    ),
]
Alpha = Annotated[float | None, typer.Option(help="alpha_rank's intensity of selection. Default: 100.")]
Population = Annotated[int | None, typer.Option(help="alpha_rank's population. Default: 50.")]
Export = Annotated[Path | None, typer.Option(metavar="FILE", help="Save the leaderboard as .csv, .json, .md or .tex.")]


def rating_parameters(by: str, alpha: float | None, population: int | None, export: Path | None) -> dict[str, Any]:
    """The method's parameters. Everything is checked now, so that no tournament is played in vain."""
    from arena.exports import writer_for
    from arena.ratings.methods import choose_method, is_exploitability

    if export:
        writer_for(export)
    options = {"alpha": alpha, "population": population}
    given = {name: value for name, value in options.items() if value is not None}
    _, parameters = choose_method("payoff" if is_exploitability(by) else by, given)
    return parameters


def parse_number(text: str) -> float:
    """A whole number stays whole; 1e6 is a million."""
    try:
        return int(text)
    except ValueError:
        return float(text)


def _points(text: str) -> float | list[float]:
    numbers = [parse_number(part) for part in text.split(",") if part.strip()]
    return numbers if "," in text else parse_number(text)


def _number(help: str, metavar: str = "N") -> object:
    return typer.Option(help=help, parser=parse_number, metavar=metavar)


Effort = Annotated[float | None, _number("The rounds that the search for each adversary may simulate.")]


@dataclasses.dataclass(frozen=True)
class Request:
    """The arguments that describe a tournament. What is None is left to the experiment file or `arena.tournament`."""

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
    feedback: Annotated[
        str | None, typer.Option(help="bandit: only a player's own payoff. expected: rewards against mixed strategies.")
    ] = None
    points: Annotated[
        Any, typer.Option(help="How many points a curve has, or their rounds: 100,300.", parser=_points, metavar="N")
    ] = None
    record: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="An attribute, or policy, to keep at those points.")
    ] = None
    stop_early: Annotated[bool | None, typer.Option("--stop-early", help="End when the learners converge.")] = None
    keep_moves: Annotated[bool | None, typer.Option("--keep-moves", help="Keep every move for replays.")] = None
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
        if not self.game or self.game in registry.registered("game"):
            return False
        return os.path.isdir(self.game)  # noqa: PTH112

    @property
    def is_experiment(self) -> bool:
        """Whether the first argument is named like an experiment file."""
        return self.game is not None and self.game.lower().endswith(".toml")

    @property
    def entries(self) -> list[str] | dict[str | None, list[str]] | None:
        """The players as `arena.tournament` takes them."""
        by_role: dict[str | None, list[str]] = {}
        for text in self.players or ():
            role, player = _split_role(text)
            by_role.setdefault(role, []).append(player)
        if all(role is None for role in by_role):
            return by_role.get(None)
        return by_role

    def uses(self, file: Path) -> bool:
        """Whether a file is one that the run reads, or keeps beside its leaderboard."""
        games = [] if self.is_stored else self.arguments()["game"]
        files = [games] if isinstance(games, str) else list(games)
        folder = self.game if self.is_stored else self.out
        if folder:
            files += [Path(folder, name) for name in ("matches.csv", "faults.csv", "recorded.csv")]
        return os.path.realpath(file) in map(os.path.realpath, files)

    def load(self) -> "Results":
        """Open the stored run."""
        from arena.api import load

        results = load(self.game or "")
        if self.settings:
            option = next(iter(self.settings)).replace("_", "-")
            raise InputError(f"{self.game} is a finished run, so --{option} has no effect; leave it out.")
        return results

    def arguments(self) -> dict[str, Any]:
        """The arguments of `arena.tournament`."""
        if self.game is None:
            return DEMONSTRATION | self.settings
        arguments: dict[str, Any] = {"game": self.game}
        if self.is_experiment:
            from arena.storage import experiment_file

            arguments = experiment_file.read(Path(self.game))
            if self.players and arguments["players"]:
                raise InputError(f"{self.game} names its own players; add {self.players[0]} there.")
        if any(text.rpartition("=")[2] == "human" for text in self.players or ()):
            arguments = {"rounds": 10, "repetitions": 1} | arguments
        if self.players:
            arguments["players"] = self.entries
        return arguments | self.settings

    def play_or_load(self, **defaults: int) -> "Results":
        """Play the tournament, or open it, and tell the user where it is stored or how to resume it."""
        with self.showing(**defaults) as results:
            return results

    @contextlib.contextmanager
    def showing(self, **defaults: int) -> Iterator["Results"]:
        """As `play_or_load`, but the report is written after the `with` block, and so holds up no output."""
        with contextlib.redirect_stdout(sys.stderr):  # what a player prints is no result
            try:
                results = self._get_results(defaults)
            except KeyboardInterrupt:
                advice = "The same command resumes the run." if self.out else "With --out, a run can be resumed."
                note(f"Stopped. {advice}")
                raise
        try:
            yield results
        finally:
            if self.out:
                with contextlib.suppress(OSError):  # as when the output goes to a pipe that is closed
                    sys.stdout.flush()
                report = results.report(self.out / "report.html")
                note(f"The run is stored in {self.out}; open {report}.")

    def _get_results(self, defaults: dict[str, int]) -> "Results":
        from arena.api import tournament

        if not self.is_stored:
            arguments: dict[str, Any] = defaults | self.arguments()
            return tournament(**arguments, report=False)
        if self.players:
            raise InputError(f"{self.game} is a folder, and so no game; name the game first, then the players.")
        return self.load()


def _split_role(text: str) -> tuple[str | None, str]:
    """The role and the player in `ROLE=PLAYER`. The name of a file that exists has no role, whatever it holds."""
    match = re.fullmatch(r"([^=():/\\]+)=(.*)", text, re.DOTALL)
    if match is None or os.path.exists(text):  # noqa: PTH110
        return None, text
    return match[1].strip(), match[2]


def with_request(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command whose first parameter is a `Request` the fields of that as its arguments and options."""
    shared = inspect.signature(Request).parameters
    _, *own = inspect.signature(command).parameters.values()

    @functools.wraps(command)
    def wrapper(**options: Any) -> None:
        request = Request(**{name: options.pop(name) for name in shared})
        command(request, **options)

    parameters = [*shared.values(), *own]
    wrapper.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    wrapper.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return wrapper
