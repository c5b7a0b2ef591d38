"""What a tournament returns."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
import pandas as pd

from arena import exports
from arena.analysis.matches import match_columns
from arena.analysis.tables import Tables
from arena.errors import InputError
from arena.scheduling.tally import ENGINES, GameResult
from arena.storage.experiment import moved

if TYPE_CHECKING:
    from arena.evolution.evolve import Evolution


class Results(Tables):
    """A tournament's tables, its report, and the evolution of its players."""

    @property
    def left_out(self) -> pd.DataFrame:
        """The players that sit out a `game`, and the files and classes that are no entries, each with the `reason`."""
        return pd.DataFrame(map(vars, self.run.left_out), columns=["name", "game", "reason"])

    def engines(self) -> pd.DataFrame:
        """For each match, the `engine` that played it: "compiled", "python", "both", or "unknown" in format 1."""

        def table(played: GameResult) -> pd.DataFrame:
            names = match_columns(played.schedule, np.arange(len(played.engines)))
            return pd.DataFrame(names).assign(engine=np.take(ENGINES, played.engines))

        return self._of_each(table)

    def evolve(
        self,
        process: Literal["replicator", "moran"] = "replicator",
        *,
        generations: float | None = None,
        start: Mapping[str, float] | None = None,
        mutation: float = 0.0,
        population: int | None = None,
        selection: float | None = None,
        graph: Any = None,
        repetitions: int | None = None,
        seed: int = 0,
        game: str | None = None,
    ) -> "Evolution":
        """Let a population of the players evolve, by their mean payoffs against each other. No match is played.

        generations: how long. In a Moran process a generation has as many births as the population has members.
        start: the players' shares or counts, by label. Those that are left out divide what shares leave of 1.
        mutation: the chance that a newborn is a random player instead; for the replicator, the rate of that.

        For the Moran process only:
        population: its size; by default the sum of the counts in `start`, or else about 100.
        selection: fitness is `1 - selection + selection * payoff`; 1 by default. Negative payoffs are raised first.
        graph: "cycle", "star", "grid", a NetworkX graph or pairs of nodes. Members play and replace only neighbours.
        repetitions: how many populations evolve; 1,000 by default.
        """
        from arena.evolution.evolve import EvolutionSettings, evolve

        played = self._played(game)
        if len(played.schedule.seats) > 2:
            raise InputError(f"Evolution pairs players, but {played.schedule.game.label} has more than two seats.")
        rules = EvolutionSettings(
            process, generations, start, mutation, population, selection, graph, repetitions, seed
        )
        return evolve(self._boards(played), rules)

    def report(self, path: str | os.PathLike[str] = "report.html") -> Path:
        """Write one HTML file that opens offline, and return its path."""
        from arena.report.page import page

        if Path(path).suffix.lower() not in (".html", ".htm"):
            raise InputError(f"Cannot write the report to {path}: its name must end in .html.")
        text = page(self)
        with exports.replacing(Path(path)) as draft:
            draft.write_text(text, "utf-8", "backslashreplace")
        return Path(path)

    def _write(self, folder: Path) -> None:
        """The files beside a stored run, which `store.EXPORTS` names."""
        from arena.storage import experiment_file

        for name, table in (("leaderboard", self.leaderboard()), ("matches", self.matches), ("faults", self.faults)):
            exports.export(table, folder / f"{name}.csv")
        if not experiment_file.says(
            file := folder / "experiment.toml", recipe := moved(self.run.recipe, Path(), folder)
        ):
            with exports.replacing(file) as draft:
                draft.write_text(experiment_file.written(recipe), "utf-8", "backslashreplace")
        self.report(folder / "report.html")

    def __repr__(self) -> str:
        table = self.leaderboard()[["game", "role", "rank", "player", "score", "low", "high"]]
        return exports.shown(table).to_string(index=False, max_rows=40)

    def _repr_html_(self) -> str:
        from arena.report.page import notebook

        return notebook(self)
