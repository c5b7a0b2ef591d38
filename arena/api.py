"""The functions that users call."""

import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from arena import exports
from arena.analysis import moves
from arena.bots.pickled import PickledPlayer, freeze_strategy
from arena.bots.sources import PlayerSource, StrategySource
from arena.core.game import Game
from arena.core.strategy import Strategy
from arena.errors import InputError, refusing_lack_of_memory, unknown
from arena.inputs import saved_players
from arena.inputs.games import resolve_game, resolve_games
from arena.inputs.players import resolve_field, resolve_players
from arena.notes import LeftOut
from arena.results import Results
from arena.scheduling.seating import read_edges
from arena.scheduling.settings import Engine, ExecutionOptions, Length, MatchSettings, OnFault
from arena.session import Session
from arena.storage.digests import is_users
from arena.storage.experiment import LIMITS, describe_experiment


def game(given: Any) -> Game:
    """The game that a spec, a file, a `nashpy.Game`, an array or a DataFrame stands for."""
    return resolve_game(given)


def tournament(
    game: Any,
    players: Any = None,
    rounds: int = 200,
    repetitions: int = 100,
    *,
    seed: int = 0,
    noise: float = 0.0,
    length: Length = "fixed",
    feedback: str | Mapping[str, str] | None = None,
    edges: Any = None,
    points: int | list[int] | None = None,
    record: str | list[str] | None = None,
    stop_early: bool = False,
    keep_moves: bool = False,
    workers: int | None = None,
    engine: Engine = "auto",
    on_fault: OnFault | None = None,
    time_limit: float = 5.0,
    match_time_limit: float | None = None,
    memory_limit: float = 2.0,
    scheduler: Any = None,
    out: str | os.PathLike[str] | None = None,
    report: bool = True,
) -> Results:
    """Play a round robin.

    game: a spec, a file, a table of payoffs or a `Game`; or a list of those.
    players: specs, `.py` files, folders, functions or strategies; or a mapping from each role to such a list.
        Without it, the game's usual field plays.
    rounds: the length of a match. With `length="hidden"` players are not told it, and with "geometric" it is the mean.
    repetitions: how often each match is played.
    seed: decides every random draw.
    noise: the chance that a move is replaced by another before anyone sees or scores it.
    feedback: "bandit" withholds all but a player's own payoff, and "expected" makes `turn.rewards` those against the
        others' mixed strategies. A mapping chooses by role.
    edges: pairs of labels, or a NetworkX graph of them. Only these pairs meet.
    points: how many points a curve has, or a list of the rounds after which it has them.
    record: numeric attributes of the players or the game to keep at those points; "policy" is the mixed strategy.
        "label:name" keeps one player's alone. See `Results.recorded`.
    stop_early: end a repetition once the game `is_over`, or every player that has the method `has_converged`.
    keep_moves: keep every move, so that `Results.replay` need not play.
    workers: how many cores to use; all by default.
    engine: "compiled" or "python" overrides the arena's choice.
    on_fault: "raise" or "disqualify". By default files are disqualified, and objects raise.
    time_limit, memory_limit: the seconds for a move, and the gigabytes, of players that can be disqualified.
    match_time_limit: the seconds for all moves of such a player in one match. By default that is twice `time_limit`
        and a 500th of it for each move; other libraries' players have no such default.
    scheduler: a Dask `Client`, or its scheduler's address.
    out: a folder to store the run in, and to resume it from. It also gets the CSV files.
    report: whether that folder gets `report.html` too, which takes some seconds.
    """
    settings = MatchSettings(rounds, repetitions, seed, noise, length, feedback, points, record, stop_early, keep_moves)
    options = ExecutionOptions(workers, engine, on_fault, time_limit, memory_limit, scheduler, match_time_limit)
    players = _listed(players)
    edges = None if edges is None else read_edges(edges)
    games = [its._snapshot() for its in resolve_games(game)]
    left_out: list[LeftOut] = []
    entries = resolve_field(games, players, left_out)
    has_users_code = any(map(is_users, games)) or any(is_users(entry.player) for entry in entries)
    with refusing_lack_of_memory(), Session(options, watches_files=out is not None and has_users_code) as session:
        session.log.left_out += left_out
        schedules, by_label = session.plan(games, entries, settings, edges)
        described = describe_experiment(game, games, players, settings, options, edges)
        if out is None:
            return Results(session.run(schedules, by_label, described))

        from arena.run_files import write_run_files
        from arena.storage.folder import open_store

        with open_store(Path(out), writing=True) as store:
            results = Results(session.resume(schedules, by_label, described, store))
            write_run_files(results, Path(out), report)
        return results


def experiment(path: str | os.PathLike[str], **settings: Any) -> Results:
    """Play the tournament in an experiment file. `settings` are those of `tournament`, and override the file's."""
    from arena.storage import experiment_file

    return tournament(**experiment_file.read(Path(path)) | settings)


def load(folder: str | os.PathLike[str]) -> Results:
    """The results that are stored in a folder. Neither the players' files nor their code are needed."""
    from arena.storage.folder import open_store

    with open_store(Path(folder), writing=False) as store:
        return Results(store.load())


def _listed(given: Any) -> Any:
    """The same, in a form that can be read twice."""
    if isinstance(given, Mapping):
        return {key: _listed(value) for key, value in given.items()}
    return list(given) if isinstance(given, Iterator) else given


def replay(
    game: Any,
    players: Any,
    repetition: int = 0,
    *,
    rounds: int = 200,
    start: int = 0,
    until: int | None = None,
    **settings: Any,
) -> pd.DataFrame:
    """One repetition of one match, with a row for each round and seat, exactly as a tournament plays it.

    `players` has one player for each seat, in the seats' order, or one for all; or it maps roles to players. In a
    symmetric game a list is seated in label order, as in a tournament. `settings` are `seed`, `noise`, `length`,
    `feedback`, `stop_early` and the limits for bots. The rounds from `start` up to `until` are shown.
    """
    known = ["seed", "noise", "length", "feedback", "points", "stop_early", *LIMITS]
    if strange := sorted(settings.keys() - set(known)):
        raise unknown("setting of a replay", strange[0], known)
    options = ExecutionOptions(**{name: settings.pop(name) for name in LIMITS if name in settings})
    match_settings = MatchSettings(rounds, 1, **settings)
    excerpt = moves.Excerpt(repetition, start, until)
    return moves.replay_entries(resolve_game(game)._snapshot(), players, excerpt, match_settings, options)


def freeze(player: Any) -> Strategy | PickledPlayer:
    """A player that learns no more: see the strategy `frozen`."""
    source = _one_player(player)
    if isinstance(source, PickledPlayer):
        return PickledPlayer(f"frozen {source.label}", source.state, source.path, source.source, is_frozen=True)
    if not isinstance(source, StrategySource):
        raise InputError(f"Only a strategy or a trained player can be frozen, and {source.label} is neither.")
    return freeze_strategy(source.strategy)


def save(player: Any, path: str | os.PathLike[str]) -> Path:
    """Write a strategy or a trained player to a `.json` file, which can enter tournaments. Returns its path."""
    path = Path(path)
    if path.suffix.lower() != saved_players.SUFFIX:
        raise InputError(f"Cannot save a player as {path}: its name must end in {saved_players.SUFFIX}.")
    text = saved_players.format_player(_one_player(player))
    with exports.replacing(path) as draft:
        draft.write_text(text, "utf-8")
    return path


def _one_player(player: Any) -> PlayerSource:
    entries = resolve_players([player])
    if len(entries) != 1:
        raise InputError(f"Give one player; {player!r:.60} stands for {len(entries)}.")
    return entries[0].player
