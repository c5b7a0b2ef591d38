"""Regenerates the figures and tables of last_iterate.md."""

import numpy as np
import pandas as pd

import arena
import pages
from arena import figures

STUDY = "last_iterate"
LEARNERS = {"ewf": "ewf(eta=0.1, prior={})", "optimistic": "optimistic_ewf(eta=0.1, block=1, prior={})"}
IN_BLOCKS = "optimistic_ewf(prior={})"
FEEDBACK = {"expected": "expected", "sampled": "full"}
ROUNDS = 1000
LONG = 5000


def play(learner: str, feedback: str, rounds: int, step: int) -> arena.Results:
    players = {"row": learner.format([0.6, 0.4]), "column": learner.format([0.5, 0.5])}
    settings = {"players": players, "feedback": feedback, "rounds": rounds, "points": range(0, rounds + 1, step)}
    return arena.experiment(pages.HERE / f"{STUDY}.toml", **settings)


def heads(results: arena.Results) -> pd.DataFrame:
    """Both players' chances of heads, by repetition and round."""
    policy = results.recorded("policy").query("position == 0")
    return policy.pivot(index=["repetition", "round"], columns="role", values="value")[["row", "column"]]


def distances(results: arena.Results) -> pd.Series:
    """The mean distance from the equilibrium, by round."""
    chances = heads(results)
    return np.hypot(chances.row - 0.5, chances.column - 0.5).groupby("round").mean().rename("distance")


def judge(name: str, results: arena.Results) -> dict[str, object]:
    verdict = results.convergence()
    distance = distances(results)
    return {
        "learner and feedback": name,
        f"distance after {ROUNDS:,} rounds": f"{distance[ROUNDS]:.5f}",
        f"after {LONG:,}": f"{distance[LONG]:.5f}",
        "Nash gap of the average": pages.estimates(verdict, "nash_gap")[0],
        "policy gap": pages.estimates(verdict, "policy_gap")[0],
        "settled": "yes" if verdict.settled[0] else "no",
    }


def blocks() -> pd.DataFrame:
    rows = []
    for rounds in (10**4, 10**5, 10**6):
        results = play(IN_BLOCKS, "full", rounds, step=rounds)
        gap = pages.estimates(results.convergence(), "policy_gap")[0]
        rows.append({"rounds": f"{rounds:,}", "distance": distances(results)[rounds], "policy gap": gap})
    return pd.DataFrame(rows)


cases = {
    f"{name}, {kind}": (learner, feedback) for kind, feedback in FEEDBACK.items() for name, learner in LEARNERS.items()
}
paths = {name: heads(play(*case, ROUNDS, step=1)).loc[0] for name, case in cases.items()}
axes = ["row's chance of heads", "column's chance of heads"]
pages.save(figures.square(paths, axes, [0.5, 0.5]), f"{STUDY}_paths")

cases["optimistic in growing blocks, sampled"] = IN_BLOCKS, "full"
long = {name: play(*case, LONG, step=50) for name, case in cases.items()}
course = pd.concat({name: distances(results) for name, results in long.items()}, names=["case"]).reset_index()
figure = figures.lines(course, "round", "distance", "case", log="y", ylabel="distance from the equilibrium")
pages.save(figure, f"{STUDY}_distances")
pages.fill(STUDY, verdicts=pd.DataFrame(judge(name, results) for name, results in long.items()), blocks=blocks())
