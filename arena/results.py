"""What a tournament returns."""

import contextlib
import dataclasses
import functools
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self

import numpy as np
import pandas as pd

from arena import exports
from arena.analysis import (
    convergence,
    curves,
    deviations,
    exploitability,
    findings,
    frequencies,
    leaderboards,
    matches,
    moves,
    overall,
    policy_regret,
    recorded,
    sweeps,
    trained,
)
from arena.analysis.best_replies import BestReplies
from arena.analysis.matches import match_columns
from arena.analysis.revival import revive
from arena.engine.batch import ENGINES
from arena.errors import InputError, unknown
from arena.notes import describe_left_out
from arena.ratings import cycles, methods
from arena.ratings.ranking import Ranking, join_tables, side_by_side
from arena.ratings.tournament_board import TournamentBoard
from arena.scheduling.tally import GameResult
from arena.session import Session
from arena.specs.parameters import NonNegative, validate
from arena.storage.run import Run

if TYPE_CHECKING:
    from arena.evolution.evolve import Evolution


class Results:
    """A tournament's tables, its report, and the evolution of its players.

    Each table is a tidy DataFrame with the rows of all games. `low` and `high` are the ends of 95% intervals.
    """

    def __init__(self, run: Run) -> None:
        self.run = run.with_matches()
        self.notes = [note.text for note in run.notes]
        self._rankings: dict[Any, Ranking] = {}
        self._exploitabilities: dict[tuple[GameResult, object], pd.DataFrame] = {}
        self._known_boards: dict[GameResult, leaderboards.Boards] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.run,)  # boards hold functions, and are quickly made again

    def _all_boards(self, result: GameResult) -> leaderboards.Boards:
        if result not in self._known_boards:
            self._known_boards[result] = leaderboards.make_boards(result)
        return self._known_boards[result]

    def _boards(self, result: GameResult) -> list[TournamentBoard]:
        return self._all_boards(result).by_role

    def _of_each(self, table: Callable[[GameResult], pd.DataFrame]) -> pd.DataFrame:
        tables = list(map(table, self.run.games))
        return tables[0] if len(tables) == 1 else pd.concat(tables, ignore_index=True)

    def _result(self, game: str | None) -> GameResult:
        by_label = {result.schedule.game.label: result for result in self.run.games}
        return by_label[_chosen("game", game, by_label)]

    def _board(self, game: str | None, role: str | None) -> TournamentBoard:
        by_role = {board.role: board for board in self._boards(self._result(game))}
        return by_role[_chosen("role", role, by_role) if role else next(iter(by_role))]

    def _ranked(self, result: GameResult, by: str, parameters: dict[str, Any]) -> list[Ranking]:
        method, parameters = methods.choose_method(by, parameters)
        key = method.name, *sorted(parameters.items())
        return [
            self._rankings.setdefault((board, key), Ranking(board.judged_on(method.quantity), method, parameters))
            for board in self._all_boards(result).by_group
        ]

    def _exploitability(self, result: GameResult, parameters: dict[str, Any]) -> pd.DataFrame:
        for name in parameters.keys() - {"effort"}:
            raise unknown("parameter of exploitability", name, ["effort"])
        key = result, parameters.get("effort")
        if key not in self._exploitabilities:
            self._exploitabilities[key] = exploitability.rank(BestReplies(self.run, result, "hurt", **parameters))
        return self._exploitabilities[key].copy()

    @property
    def games(self) -> list[str]:
        """The labels of the games."""
        return [result.schedule.game.label for result in self.run.games]

    def only(self, game: str | None) -> Self:
        """The results of one of the games."""
        result = self._result(game)
        if len(self.run.games) == 1:
            return self
        part = type(self)(dataclasses.replace(self.run, games=[result]))
        part._known_boards = self._known_boards
        part._rankings = self._rankings
        return part

    @functools.cached_property
    def matches(self) -> pd.DataFrame:
        """A row for each repetition and seat. Payoffs are means per round; `regret` is a total."""
        return self._of_each(matches.matches)

    @property
    def faults(self) -> pd.DataFrame:
        """The players that were disqualified, with the file, line, round (from 0) and message of their faults."""
        table = pd.DataFrame(map(vars, self.run.faults), columns=["player", "file", "line", "round", "message"])
        return table.astype({"line": "Int64", "round": "Int64"})

    def summary(self) -> pd.DataFrame:
        """A row for each match and seat: the means of `matches` with their intervals, beside the game's `value`."""
        return self._of_each(matches.summary)

    def leaderboard(self, by: str = "payoff", **parameters: Any) -> pd.DataFrame:
        """The players of each game and role, best first. Tied players share a rank.

        by: payoff, wins, elo, worst_case, regret, nash_average, maximal_lottery or alpha_rank, which takes `alpha`
        and `population`. The true rank lies between `best_rank` and `worst_rank` with 95% confidence, and
        `chance_first` is the share of resampled tournaments that the player wins. Where `edges` form several groups,
        each is ranked on its own, and has its number in the column `group`.

        "worst_case" covers only this field. "exploitability" attacks each player, with an `effort` as in
        `arena.attack`; a score that is not `exact` is a lower bound.
        """
        if methods.is_exploitability(by):
            return self._of_each(lambda result: self._exploitability(result, parameters))
        return join_tables(
            leaderboards.leaderboard(result, ranking)
            for result in self.run.games
            for ranking in self._ranked(result, by, parameters)
        )

    def compare(self, player: str, other: str, values: str = "payoff") -> pd.DataFrame:
        """How far one player's mean is above another's, with an interval: a row for each leaderboard that has both.

        values: a column of `matches`. The means are those of the leaderboard, and are compared within repetitions.
        """
        boards = [board for result in self.run.games for board in self._all_boards(result).by_group]
        return leaderboards.compare(boards, player, other, values)

    def ratings(self) -> pd.DataFrame:
        """Each player's rank by every method that suits the tournament, side by side and without intervals."""
        return join_tables(
            side_by_side(board) for result in self.run.games for board in self._all_boards(result).by_group
        )

    def overall(self) -> pd.DataFrame:
        """One leaderboard across the games: the mean payoff, with each game's range scaled to [0, 1].

        Roles that all games share, but different players fill, keep their own leaderboards. Only players that
        played everywhere are ranked.
        """
        return overall.rank_overall([board for result in self.run.games for board in self._all_boards(result).by_group])

    def head_to_head(self, values: str = "payoff", *, game: str | None = None, role: str | None = None) -> pd.DataFrame:
        """Each row's player against each column's opponent, for one role: by default the first.

        values: a column of `matches`; "margin", the lead in payoff; or "wins", the share of repetitions won.
        """
        return leaderboards.head_to_head(self._board(game, role), values)

    def cycle(self, game: str | None = None) -> cycles.Cycle | None:
        """The circle of players in which each beats the next by the widest margin, if there is one."""
        return cycles.strongest(self._board(game, None))

    def curves(self, per: Literal["match", "player"] | None = None) -> pd.DataFrame:
        """Play over time, each quantity with its `_sd` between repetitions, and its `_low` and `_high`.

        `payoff` and `believed_payoff` are means up to the `round`, and `regret` is the total; `recent_payoff` and
        `optimal` cover the rounds since the row before. A field of over 1,000 matches has only payoff and regret, at
        fewer rounds, and by default `per` player.
        """
        per = validate("per", per, Literal["match", "player"] | None)

        def table(result: GameResult) -> pd.DataFrame:
            if per == "player" or (per is None and result.schedule.is_large):
                return curves.by_player(result, self._boards(result))
            return curves.by_match(result)

        return self._of_each(table)

    def sweep(self, over: str | None = None, parameter: str | None = None) -> pd.DataFrame:
        """The rows of `summary` whose game, player or opponent (`over`; by default the first that fits) is swept.

        `setting` is the value of the `parameter`, and `family` the label without it.
        """
        summary = self.summary()
        for column in [_chosen("column to sweep over", over, sweeps.SWEPT)] if over else sweeps.SWEPT:
            if len(table := sweeps.along(summary, self.run.specs, column, parameter)):
                break
        return table.assign(over=column)

    def frequencies(self, *, quick: bool = False) -> pd.DataFrame:
        """Each action's frequency, beside its probability in the `equilibrium` that most repetitions ended nearest to.

        `reached` is the share of those repetitions. `nash_gap` is what the seat gains by deviating, measured within
        each repetition. In a game of sites there is a row for each site. With `quick`, a game of more than 64 cells
        is not solved.
        """
        return self._of_each(lambda result: frequencies.frequencies(result, quick))

    def convergence(
        self, tolerance: float | None = None, *, per_repetition: bool = False, quick: bool = False
    ) -> pd.DataFrame:
        """A row for each match, with its gaps in payoff units per round, its `verdict` and an `explanation`.

        tolerance: in payoff units; by default 2% of each seat's payoff range. `docs/convergence.md` has the columns.
        """
        tolerance = validate("tolerance", tolerance, NonNegative | None)
        table = convergence.by_repetition if per_repetition else convergence.by_match
        return self._of_each(lambda result: table(result, tolerance, quick))

    def gaps(self) -> pd.DataFrame:
        """The gaps of `convergence` over time, at about every doubling of the rounds."""
        return self._of_each(curves.gaps)

    def policy_regret(self) -> pd.DataFrame:
        """For each match and seat: how much more a round the best constant action earns against the same opponents.

        This plays new matches. Where it disagrees with the external regret, `explanation` says so.
        """

        def table(result: GameResult) -> pd.DataFrame:
            with Session(self.run.options) as session:
                schedule, players = revive(self.run, result, result.schedule.labels, session)
                return policy_regret.policy_regret(result, schedule, players, session)

        return self._of_each(table)

    def deviations(self, effort: int | None = None) -> pd.DataFrame:
        """For each match and seat: the `gain` per round from the best other strategy that an attack finds.

        The gain is `exact` where it is proved. The match's `verdict` says whether it is an "equilibrium" of the
        repeated game, is "none", or is "unknown". `effort` is as in `arena.attack`, for each player.
        """
        return self._of_each(lambda result: deviations.deviations(BestReplies(self.run, result, "exploit", effort)))

    def replay(
        self, *players: str, repetition: int = 0, start: int = 0, until: int | None = None, game: str | None = None
    ) -> pd.DataFrame:
        """One repetition of the match between the players with these labels: its moves from `start` up to `until`."""
        return moves.replay_run(self.run, self._result(game), players, moves.Excerpt(repetition, start, until))

    def recorded(self, name: str | None = None) -> pd.DataFrame:
        """One of the names in `record=`: its `value` after each `round`, at each `position` of a flattened array.

        A value of the game has the `role` "game", and stands beside the `player` in the first seat.
        """
        chosen = self.run.games[0].schedule.recording.choose(name)
        return self._of_each(lambda result: recorded.recorded(result, chosen))

    def trained(
        self,
        player: str,
        repetition: int = 0,
        *,
        opponent: str | None = None,
        role: str | None = None,
        game: str | None = None,
    ) -> Any:
        """A player as it ended a repetition: a strategy with those attributes, which starts from them when it plays.

        `opponent` and `role` choose among its matches. This plays the repetition again. See `arena.freeze` and
        `arena.save`. A player from a file stays contained, so its attributes cannot be read.
        """
        return trained.trained(self.run, self._result(game), player, repetition, opponent, role)

    def scope(self) -> str:
        """How much was played, in a line."""
        return findings.scope([result.schedule for result in self.run.games])

    def findings(self, by: str = "payoff", **parameters: Any) -> list[str]:
        """What the tournament shows, in a few plain sentences."""
        sentences = []
        several = len(self.run.games) > 1
        if several:
            same = all(board.same_opponents for result in self.run.games for board in self._all_boards(result).by_group)
            with contextlib.suppress(InputError):
                sentences += findings.of_overall(self.overall(), same)
        for result in self.run.games:
            seats = len(result.schedule.seats)
            if methods.is_exploitability(by):
                of_game = exploitability.describe(self._exploitability(result, parameters))
            else:
                of_game = findings.of_rankings(self._ranked(result, by, parameters), seats)
            if seats > 1 and not result.schedule.is_large:
                verdicts = convergence.by_match(result, None, quick=True)
                of_game += findings.of_verdicts(verdicts) + findings.of_lies(result)
            sentences += [f"{result.schedule.game.label}: {text}" for text in of_game] if several else of_game
        if dropped := [fault.player for fault in self.run.faults]:
            sentences.append(f"Disqualified for a fault, with all their matches: {findings.named(dropped)}.")
        return sentences + describe_left_out(self.run.left_out)

    @property
    def left_out(self) -> pd.DataFrame:
        """The players that sit out a `game`, and the files and classes that are no entries, each with the `reason`."""
        return pd.DataFrame(map(vars, self.run.left_out), columns=["name", "game", "reason"])

    def engines(self) -> pd.DataFrame:
        """For each match, the `engine` that played it: "compiled", "python", "both", or "unknown" in format 1.

        "both" is mostly the compiled loop with a player that stays in Python.
        """

        def table(result: GameResult) -> pd.DataFrame:
            names = match_columns(result.schedule, np.arange(len(result.engines)))
            return pd.DataFrame(names).assign(engine=np.take(ENGINES, result.engines))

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

        result = self._result(game)
        if len(result.schedule.seats) > 2:
            raise InputError(f"Evolution pairs players, but {result.schedule.game.label} has more than two seats.")
        rules = EvolutionSettings(
            process, generations, start, mutation, population, selection, graph, repetitions, seed
        )
        return evolve(self._boards(result), rules)

    def report(self, path: str | os.PathLike[str] = "report.html") -> Path:
        """Write one HTML file that opens offline, and return its path."""
        from arena.report.page import page

        if Path(path).suffix.lower() not in (".html", ".htm"):
            raise InputError(f"Cannot write the report to {path}: its name must end in .html.")
        text = page(self)
        with exports.replacing(Path(path)) as draft:
            draft.write_text(text, "utf-8", "backslashreplace")
        return Path(path)

    def __repr__(self) -> str:
        table = self.leaderboard()[["game", "role", "rank", "player", "score", "low", "high"]]
        return exports.shown(table).to_string(index=False, max_rows=40)

    def _repr_html_(self) -> str:
        from arena.report.page import notebook

        return notebook(self)


def _chosen(what: str, name: str | None, known: Iterable[str]) -> str:
    names: Sequence[str] = list(known)
    if name is None and len(names) > 1:
        raise InputError(f"There are {len(names)} {what}s; choose one, as in {what}={names[0]!r}.")
    if name is not None and name not in names:
        raise unknown(what, str(name), names)
    return name or names[0]
