"""From a tournament's payoffs and the user's choices to a process, and from its outcome to tables."""

import dataclasses
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Literal

import numpy as np
import pandas as pd

from arena.analysis.curves import CurveEstimate
from arena.core.numerics import Floats, Ints
from arena.errors import InputError, unknown
from arena.evolution import graphs, moran, replicator
from arena.ratings import selection
from arena.ratings.board import ANY_ROLE, Board
from arena.ratings.intervals import wilson
from arena.scheduling.settings import ValidatedDataclass
from arena.specs.parameters import Interval, NonNegative, Positive, Probability, validate

POINTS, REPETITIONS = 400, 1000
PATIENCE = 10**9  # births that may be added unasked, to see every population taken over
MAX_TIME = 100_000  # of the replicator, times the range of the payoffs
MAX_BIRTHS, MAX_BIRTHS_IN_ALL = 10**8, 10**11
MAX_INVASIONS = 10**8  # pairs of players, times the population
LEAST_FITNESS = 1e-12  # of the greatest, so that a population in which nobody earns anything still drifts

Size = Annotated[int, Interval(2, 1_000_000)]


@dataclass(frozen=True)
class EvolutionSettings(ValidatedDataclass):
    """See `Results.evolve`."""

    process: Literal["replicator", "moran"] = "replicator"
    generations: Positive | None = None
    start: Any = None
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


def evolve(boards: Sequence[Board], rules: EvolutionSettings) -> Evolution:
    """The evolution of the players on one game's boards."""
    tables = [board.table() for board in boards]
    if any(np.isnan(table).any() for table in tables):
        raise InputError("Evolution needs every pair to have met, self-play included; play without edges.")
    starts = _starts(boards, rules.start)
    if rules.process == "replicator":
        return _replicate(boards, tables, starts, rules)
    if len({board.players for board in boards}) > 1:
        raise InputError('A Moran process is one population, so its players must play both roles; use "replicator".')
    return _run_moran(boards[0].players, _process(np.mean(tables, axis=0), starts[0], rules), rules)


def _starts(boards: Sequence[Board], start: Any) -> list[Floats]:
    if start is None:
        return [np.full(len(board.players), 1 / len(board.players)) for board in boards]
    if not isinstance(start, Mapping):
        raise InputError(f"start maps players to their shares, as in {{{boards[0].players[0]!r}: 0.1, ...}}.")
    players = [player for board in boards for player in board.players]
    for label in start.keys() - set(players):
        raise unknown("player in start", str(label), players)
    given = {label: validate(f"The start of {label}", share, NonNegative) for label, share in start.items()}
    starts = []
    for board in boards:
        shares = np.array([given.get(player, np.nan) for player in board.players])
        rest = np.isnan(shares)
        shares[rest] = max(0, round(1 - np.nansum(shares), 12)) / max(1, rest.sum())
        if not shares.any():
            raise InputError(f"start gives no share to any of {', '.join(board.players[:5])}; give one.")
        starts.append(shares)
    return starts


def _replicate(
    boards: Sequence[Board], tables: list[Floats], starts: list[Floats], rules: EvolutionSettings
) -> Evolution:
    for name in ("population", "selection", "graph", "repetitions"):
        if getattr(rules, name) is not None:
            raise InputError(f'{name} belongs to the Moran process; add process="moran".')
    span = max(float(np.ptp(table)) for table in tables) or 1.0
    generations = rules.generations or float(f"{300 / span:.1g}")
    if generations * span > MAX_TIME:
        raise InputError(f"With these payoffs, generations is limited to {MAX_TIME / span:.3g}.")
    times = np.linspace(0, generations, POINTS + 1)
    starts = [start / start.sum() for start in starts]
    paths = replicator.paths(tables, starts, rules.mutation, times)
    shares, outcomes = [], []
    for board, start, path in zip(boards, starts, paths, strict=True):
        shares.append(_over_time(board.role, board.players, times, {"share": path.ravel()}))
        outcomes.append(
            _outcome(board.role, board.players, start, {"share": path[-1], "mean_share": path.mean(axis=0)})
        )
    return Evolution("replicator", pd.concat(shares, ignore_index=True), pd.concat(outcomes, ignore_index=True))


def _process(table: Floats, start: Floats, rules: EvolutionSettings) -> moran.Process:
    usual = 100 if str(rules.graph) == "grid" else -(-100 // len(start)) * len(start)
    size = rules.population or (int(start.sum()) if start.sum() > 1 and not (start % 1).any() else usual)
    firsts, neighbours = graphs.adjacency(rules.graph, validate("population", size, Size))
    size = len(firsts) - 1 or size
    if rules.population not in (None, size):
        raise InputError(f"The graph has {size} nodes, which are the population; leave population out.")
    generations, repetitions = rules.generations or max(1000, 10 * size), rules.repetitions or REPETITIONS
    if size * generations > MAX_BIRTHS or size * generations * repetitions > MAX_BIRTHS_IN_ALL:
        raise InputError(
            f"population times generations ({generations:,.0f}) is limited to {MAX_BIRTHS:.0e}, and times repetitions "
            f"({repetitions:,}) to {MAX_BIRTHS_IN_ALL:.0e}; ask for fewer."
        )
    weight = 1.0 if rules.selection is None else rules.selection
    fitness = 1 - weight + weight * (table - min(0.0, table.min()))
    fitness = np.maximum(fitness / fitness.max(), LEAST_FITNESS) if fitness.any() else fitness + 1
    spacing = np.linspace(0, 1, POINTS + 1) ** (1 if rules.mutation else 3)  # most populations are settled early
    marks = np.unique(np.ceil(spacing * size * generations).astype(np.int64))
    shares = start / start.sum()
    return moran.Process(fitness, shares, size, rules.mutation, firsts, neighbours, marks, rules.seed % 2**63)


def _run_moran(players: tuple[str, ...], process: moran.Process, rules: EvolutionSettings) -> Evolution:
    size, repetitions = process.size, rules.repetitions or REPETITIONS
    sums, takeovers = moran.simulate(process, repetitions)
    while not (rules.generations or rules.mutation) and _is_worth_longer(process, repetitions, takeovers.sum()):
        process = dataclasses.replace(process, marks=10 * process.marks)
        sums, takeovers = moran.simulate(process, repetitions)
    course = CurveEstimate.of(sums[..., 0] / size, sums[..., 1] / size**2, np.full(sums.shape[:2], repetitions))
    columns = {name.removeprefix("share_"): np.clip(found, 0, 1) for name, found in course.columns("share").items()}
    ending = {name: found[-len(players) :] for name, found in columns.items() if name != "sd"}
    ending |= {} if rules.mutation else _fixation(takeovers, repetitions)
    changing = np.flatnonzero(np.diff(sums, axis=0).any(axis=(1, 2))).max(initial=0) + 1
    shares = _over_time(ANY_ROLE, players, process.marks / size, columns)[: (changing + 1) * len(players)]
    invasion = None
    if rules.graph is None and process.fitness.size * size <= MAX_INVASIONS:
        chances = np.exp(selection.log_fixation(process.fitness, size, np.log))
        invasion = pd.DataFrame(chances, pd.Index(players, name="mutant"), pd.Index(players, name="resident"))
    return Evolution("moran", shares, _outcome(ANY_ROLE, players, process.start, ending), invasion, size)


def _is_worth_longer(process: moran.Process, repetitions: int, decided: int) -> bool:
    """Where next to no population was taken over, the players coexist, and ten times as long would not change that."""
    births = 10 * int(process.marks[-1])
    return (
        repetitions / 100 < decided < repetitions
        and births <= MAX_BIRTHS
        and births * (repetitions - decided) <= PATIENCE
    )


def _fixation(takeovers: Ints, repetitions: int) -> dict[str, Floats]:
    """A population that is still mixed may yet go to anyone."""
    undecided = repetitions - takeovers.sum()
    chance, low, _ = wilson(takeovers, repetitions)
    return {
        "fixation": chance if undecided <= repetitions / 100 else chance * np.nan,
        "fixation_low": low,
        "fixation_high": wilson(takeovers + undecided, repetitions).high,
        "undecided": np.full(len(chance), undecided / repetitions),
    }


def _over_time(role: str, players: Sequence[str], times: Floats, columns: dict[str, Floats]) -> pd.DataFrame:
    named = {"role": role, "generation": times.repeat(len(players)), "player": list(players) * len(times)}
    return pd.DataFrame(named | columns)


def _outcome(role: str, players: Sequence[str], start: Floats, columns: dict[str, Floats]) -> pd.DataFrame:
    table = pd.DataFrame({"role": role, "player": players, "start": start} | columns)
    return table.sort_values(["share", "player"], ascending=[False, True], ignore_index=True)
