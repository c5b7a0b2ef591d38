"""Everything else that users wait for. Name sections to run only those: strategies games scale analysis commands"""

import os
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

import arena
from arena.specs.registry import registered
from timing import pace, seconds, show

QUICK: dict[str, Any] = {"duration": 0.12, "runs": 1, "workers": 1, "engine": "compiled"}
ARENA = [sys.executable, "-m", "arena"]


def field(size: int) -> list[str]:
    chances = np.random.default_rng(0).random((size, 4)).round(3)
    return [f"memory_one({row}, name='p{number}')" for number, row in enumerate(chances.tolist())]


def nanoseconds(game: str, players: Any, rounds: int = 2000) -> int | None:
    try:
        return round(1e9 / pace(game, players, rounds, **QUICK))
    except arena.InputError:
        return None


def strategies() -> None:
    games = {
        "2 actions": ("prisoners_dilemma", "row", "column"),
        "10 actions": ("random_game(actions=10)", "row", "column"),
        "100 actions": ("random_game(actions=100)", "row", "column"),
        "20 of 200 sites": ("hide_and_seek(sites=200, flags=20, checks=20)", "hider", "seeker"),
    }
    rows = []
    for name, found in registered("strategy").items():
        if name != "human":
            spec = name if nanoseconds("prisoners_dilemma", [name], 1) or not found.examples else found.examples[0]
            times = {
                title: nanoseconds(game, {own: spec, other: "uniform"}) for title, (game, own, other) in games.items()
            }
            rows.append({"strategy": name} | {title: f"{ns:,}" if ns else "" for title, ns in times.items()})
    show("Each strategy against `uniform`, in ns a round on one core", rows)


def games() -> None:
    specs = [name for name in registered("game") if name not in ("matrix", "reward_table", "table")]
    specs += ["random_game(actions=1000)", "testbed(arms=1000)", "hide_and_seek(sites=10000, flags=20, checks=20)"]
    show(
        "Each game under `uniform`, on one core",
        [{"game": spec, "ns a round": nanoseconds(spec, ["uniform"])} for spec in specs],
    )


def in_process(command: list[str], **environment: str) -> dict[str, float]:
    """The seconds and the peak memory of a command."""
    began = time.perf_counter()
    process = subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, env=os.environ | environment
    )
    _, status, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status) not in (0, 1 if "verify" in command else 0):
        raise RuntimeError(f"{command[:6]} failed")
    return {"seconds": round(time.perf_counter() - began, 2), "peak MB": usage.ru_maxrss // 1024}


def scale() -> None:
    arena.tournament("prisoners_dilemma", [*field(2), "exp3"], engine="compiled")
    jobs = {f"One match of {n:.0e} rounds": ["exp3", "--rounds", str(n)] for n in (10**8, 10**9)}
    jobs |= {f"{n:,} players, 20 rounds": [*field(n), "--rounds", "20"] for n in (250, 1000)}
    jobs["The same, stored and with its report"] = [*field(1000), "--rounds", "20", "--out", "large"]
    command = [*ARENA, "run", "prisoners_dilemma", "--repetitions", "1"]
    show("`arena run`, each match once", [{"job": job} | in_process(command + words) for job, words in jobs.items()])


def analysis() -> None:
    rows = []
    fields = {size: arena.tournament("prisoners_dilemma", field(size), 20, 20).run for size in (10, 250)}
    methods = ["payoff", "wins", "elo", "worst_case", "regret", "nash_average", "maximal_lottery", "alpha_rank"]
    calls: dict[str, Any] = {f"leaderboard({by!r})": partial(arena.Results.leaderboard, by=by) for by in methods}
    calls["matches"] = lambda results: results.matches
    for name in ("curves", "frequencies", "convergence", "findings", "policy_regret", "evolve", "report"):
        calls[f"{name}()"] = getattr(arena.Results, name)
    calls["evolve('moran', repetitions=100)"] = partial(arena.Results.evolve, process="moran", repetitions=100)
    for name, call in calls.items():
        times = {f"{size} players": seconds(lambda: call(arena.Results(run)), 1) for size, run in fields.items()}  # noqa: B023
        rows.append({"call": name} | times)
    show("Results of 20 repetitions, in seconds", rows)
    specs = [f"random_game(actions={n}, zero_sum={flag})" for n, flag in ((8, False), (100, False), (1000, True))]
    specs += [
        "random_game(actions=4, players=4)",
        f"hide_and_seek(values={list(range(1, 201))}, flags=20, checks=20, name='200 sites')",
    ]
    show(
        "Solving",
        [{"game": arena.game(spec).label, "seconds": seconds(partial(arena.solve, spec), 1)} for spec in specs],
    )


def commands() -> None:
    Path("bot.py").write_text("def play(mine, theirs):\n    return theirs[-1] if theirs else 'C'\n")
    arena.export(arena.tournament("prisoners_dilemma", field(50), 20, 1).head_to_head(), "table.csv")
    small, large = (
        "run prisoners_dilemma exp3 tit_for_tat --repetitions 10",
        "run prisoners_dilemma exp3 ewf fpl foe tit_for_tat --rounds 10000",
    )
    lines = [
        "--help",
        "list",
        "solve chicken",
        "run",
        small,
        large,
        f"{small} --out small",
        "report small",
        "evolve small",
    ]
    lines += ["verify matching_pennies exp3", "rate table.csv --by alpha_rank", "replay chicken exp3", "check bot.py"]
    runs = {"python -c 'import pandas, nashpy'": [sys.executable, "-c", "import pandas, nashpy"]}
    runs |= {f"arena {line}": [*ARENA, *line.split()] for line in lines}
    show(
        "Commands, warm",
        [{"command": name, "seconds": seconds(partial(in_process, run), 2)} for name, run in runs.items()],
    )
    rows = []
    for line in (
        small,
        "run",
        "run prisoners_dilemma exp3 tit_for_tat --rounds 2000",
        "run prisoners_dilemma classics",
        large,
    ):
        cold = {
            engine: in_process([*ARENA, *line.split(), "--engine", engine], ARENA_CACHE=tempfile.mkdtemp(dir="."))[
                "seconds"
            ]
            for engine in ("auto", "compiled", "python")
        }
        rows.append({"command": f"arena {line}"} | cold)
    show("The first run on a cold cache, in seconds by engine", rows)


if __name__ == "__main__":
    # `scale` comes first, as the peak memory of a child process is at least that of this one.
    sections = {section.__name__: section for section in (scale, strategies, games, analysis, commands)}
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for name in sys.argv[1:] or sections:
            sections[name]()
