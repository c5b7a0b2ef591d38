"""From a tournament's payoffs and the user's choices to a process, and from its outcome to tables."""

import dataclasses
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Literal

import numpy as np
import pandas as pd

from arena.analysis.curves import CurveEstimate
from arena.core.numerics import Floats, Ints
from arena.errors import InputError, unknown
from arena.evolution import graphs, moran, replicator
from arena.ratings.alpha_rank import log_fixation
from arena.ratings.board import ANY_ROLE, Board
from arena.ratings.intervals import wilson
from arena.scheduling.settings import ValidatedDataclass
from arena.specs.parameters import Interval, NonNegative, Positive, Probability, validate

SAMPLE_POINTS = 400
REPETITIONS = 1000
PATIENCE = 10**9  # births that may be added unasked, to see every population taken over
MAX_TIME = 100_000  # of the replicator, times the range of the payoffs
MAX_BIRTHS = 10**8
MAX_BIRTHS_IN_ALL = 10**11
MAX_INVASIONS = 10**8  # pairs of players, times the population
LEAST_FITNESS = 1e-12  # of the greatest, so that a population in which nobody earns anything still drifts

Size = Annotated[int, Interval(2, 1_000_000)]


@dataclass(frozen=True)
class EvolutionSettings(ValidatedDataclass):
    """See `Results.evolve`."""

    process: Literal["replicator", "moran"] = "replicator"
    generations: Positive | None = None
    start: Any = None  # this and the graph are checked where they are read, with messages of their own
    mutation: Probability = 0.0
    population: Size | None = None
    selection: Probability | None = None
    graph: Any = None
    repetitions: Annotated[int, Interval(1)] | None = None
    seed: int = 0


@dataclass(frozen=True, eq=False)
class Evolution:
    """`shares` has a row for each generation and player, and `outcome` one for each player, the most common first.

    `invasion` is the exact chance that a single mutant (row) takes over a population of residents (column), in a
    Moran process without a graph. `population` is that process's number of members.
    """

    process: str
    shares: pd.DataFrame
    outcome: pd.DataFrame
    invasion: pd.DataFrame | None = None
    population: int | None = None

    def _repr_html_(self) -> str:
        return self.outcome.to_html(index=False)


def evolve(boards: Sequence[Board], settings: EvolutionSettings) -> Evolution:
    """The evolution of the players on one game's boards."""
    tables = [board.table() for board in boards]
    if any(np.isnan(table).any() for table in tables):
        raise InputError("Evolution needs every pair to have met, self-play included; play without edges.")
    starts = _read_starts(boards, settings.start)
    if settings.process == "replicator":
        return _replicate(boards, tables, starts, settings)
    if len({board.players for board in boards}) > 1:
        raise InputError('A Moran process is one population, so its players must play both roles; use "replicator".')
    process = _plan_moran(np.mean(tables, axis=0), starts[0], settings)
    return _run_moran(boards[0].players, process, settings)


def _read_starts(boards: Sequence[Board], start: object) -> list[Floats]:
    if start is None:
        return [np.full(len(board.players), 1 / len(board.players)) for board in boards]
    if not isinstance(start, Mapping):
        raise InputError(f"start maps players to their shares, as in {{{boards[0].players[0]!r}: 0.1, ...}}.")
    players = [player for board in boards for player in board.players]
    strangers = [label for label in start if label not in players]
    if strangers:
        raise unknown("player in start", str(strangers[0]), players)
    shares_by_label = {label: validate(f"The start of {label}", share, NonNegative) for label, share in start.items()}
    starts = []
    for board in boards:
        shares = np.array([shares_by_label.get(player, np.nan) for player in board.players])
        rest = np.isnan(shares)
        shares[rest] = max(0, round(1 - np.nansum(shares), 12)) / max(1, rest.sum())
        if not shares.any():
            raise InputError(f"start gives no share to any of {', '.join(board.players[:5])}; give one.")
        starts.append(shares)
    return starts


def _replicate(
    boards: Sequence[Board], tables: list[Floats], starts: list[Floats], settings: EvolutionSettings
) -> Evolution:
    for name in ("population", "selection", "graph", "repetitions"):
        if getattr(settings, name) is not None:
            raise InputError(f'{name} belongs to the Moran process; add process="moran".')
    span = max(float(np.ptp(table)) for table in tables) or 1.0
    generations = settings.generations or float(f"{300 / span:.1g}")
    if generations * span > MAX_TIME:
        raise InputError(f"With these payoffs, generations is limited to {MAX_TIME / span:.3g}.")
    times = np.linspace(0, generations, SAMPLE_POINTS + 1)
    starts = [start / start.sum() for start in starts]
    paths = replicator.integrate(tables, starts, settings.mutation, times)
    shares = []
    outcomes = []
    for board, start, path in zip(boards, starts, paths, strict=True):
        shares.append(_shares_table(board.role, board.players, times, {"share": path.ravel()}))
        ending = {"share": path[-1], "mean_share": path.mean(axis=0)}
        outcomes.append(_outcome_table(board.role, board.players, start, ending))
    return Evolution("replicator", pd.concat(shares, ignore_index=True), pd.concat(outcomes, ignore_index=True))


def _plan_moran(table: Floats, start: Floats, settings: EvolutionSettings) -> moran.Process:
    size = _choose_size(start, settings)
    firsts, neighbours = graphs.adjacency(settings.graph, validate("population", size, Size))
    if len(firsts) > 1:
        size = len(firsts) - 1
    if settings.population not in (None, size):
        raise InputError(f"The graph has {size} nodes, which are the population; leave population out.")
    generations = settings.generations or max(1000, 10 * size)
    repetitions = settings.repetitions or REPETITIONS
    if size * generations > MAX_BIRTHS or size * generations * repetitions > MAX_BIRTHS_IN_ALL:
        raise InputError(
            f"population times generations ({generations:,.0f}) is limited to {MAX_BIRTHS:.0e}, and times repetitions "
            f"({repetitions:,}) to {MAX_BIRTHS_IN_ALL:.0e}; ask for fewer."
        )
    spacing = np.linspace(0, 1, SAMPLE_POINTS + 1)
    if not settings.mutation:  # most populations are settled early
        spacing = spacing**3
    return moran.Process(
        fitness=_to_fitness(table, 1.0 if settings.selection is None else settings.selection),
        start=start / start.sum(),
        size=size,
        mutation=settings.mutation,
        firsts=firsts,
        neighbours=neighbours,
        sample_points=np.unique(np.ceil(spacing * size * generations).astype(np.int64)),
        seed=settings.seed % 2**63,
    )


def _choose_size(start: Floats, settings: EvolutionSettings) -> int:
    """The population that was asked for, or that `start` counts; else 100, or the next that the players divide."""
    if settings.population:
        return settings.population
    counts_members = start.sum() > 1 and not (start % 1).any()
    if counts_members:
        return int(start.sum())
    if str(settings.graph) == "grid":
        return 100
    return math.ceil(100 / len(start)) * len(start)


def _to_fitness(table: Floats, selection: float) -> Floats:
    """Fitness is `1 - selection + selection * payoff`, with no payoff below 0, and scaled to at most 1."""
    fitness = 1 - selection + selection * (table - min(0.0, table.min()))
    if not fitness.any():
        return np.ones_like(fitness)
    return np.asarray(np.maximum(fitness / fitness.max(), LEAST_FITNESS))


def _run_moran(players: tuple[str, ...], process: moran.Process, settings: EvolutionSettings) -> Evolution:
    size = process.size
    repetitions = settings.repetitions or REPETITIONS
    sums, takeovers = moran.simulate(process, repetitions)
    may_run_longer = not settings.generations and not settings.mutation
    while may_run_longer and _is_worth_longer(process, repetitions, takeovers.sum()):
        process = dataclasses.replace(process, sample_points=10 * process.sample_points)
        sums, takeovers = moran.simulate(process, repetitions)

    curves = CurveEstimate.of(sums[..., 0] / size, sums[..., 1] / size**2, np.full(sums.shape[:2], repetitions))
    columns = {name.removeprefix("share_"): np.clip(column, 0, 1) for name, column in curves.columns("share").items()}
    shares = _shares_table(ANY_ROLE, players, process.sample_points / size, columns)
    last_change = np.flatnonzero(np.diff(sums, axis=0).any(axis=(1, 2))).max(initial=0) + 1
    shares = shares[: (last_change + 1) * len(players)]

    ending = {name: column[-len(players) :] for name, column in columns.items() if name != "sd"}
    if not settings.mutation:
        ending |= _fixation_columns(takeovers, repetitions)
    outcome = _outcome_table(ANY_ROLE, players, process.start, ending)
    invasion = _invasion_table(players, process) if settings.graph is None else None
    return Evolution("moran", shares, outcome, invasion, size)


def _invasion_table(players: tuple[str, ...], process: moran.Process) -> pd.DataFrame | None:
    if process.fitness.size * process.size > MAX_INVASIONS:
        return None
    chances = np.exp(log_fixation(process.fitness, process.size, np.log))
    return pd.DataFrame(chances, pd.Index(players, name="mutant"), pd.Index(players, name="resident"))


def _is_worth_longer(process: moran.Process, repetitions: int, decided: int) -> bool:
    """Where next to no population was taken over, the players coexist, and ten times as long would not change that."""
    births = 10 * int(process.sample_points[-1])
    return (
        repetitions / 100 < decided < repetitions
        and births <= MAX_BIRTHS
        and births * (repetitions - decided) <= PATIENCE
    )


def _fixation_columns(takeovers: Ints, repetitions: int) -> dict[str, Floats]:
    """A population that is still mixed may yet go to anyone."""
    undecided = repetitions - takeovers.sum()
    chance, low, _ = wilson(takeovers, repetitions)
    return {
        "fixation": chance if undecided <= repetitions / 100 else chance * np.nan,
        "fixation_low": low,
        "fixation_high": wilson(takeovers + undecided, repetitions).high,
        "undecided": np.full(len(chance), undecided / repetitions),
    }


def _shares_table(role: str, players: Sequence[str], times: Floats, columns: dict[str, Floats]) -> pd.DataFrame:
    named = {"role": role, "generation": times.repeat(len(players)), "player": list(players) * len(times)}
    return pd.DataFrame(named | columns)


def _outcome_table(role: str, players: Sequence[str], start: Floats, columns: dict[str, Floats]) -> pd.DataFrame:
    table = pd.DataFrame({"role": role, "player": players, "start": start} | columns)
    return table.sort_values(["share", "player"], ascending=[False, True], ignore_index=True)
