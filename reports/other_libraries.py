"""Regenerates the figures and tables of other_libraries.md."""

import axelrod as axelrod_library
import numpy as np
import pandas as pd
import pyspiel
from scipy import stats

import arena
import pages
from arena import figures

STUDY = "other_libraries"
THROWS = 1000
DILEMMA = "prisoners_dilemma"
# Both fields in their libraries' order. The generalist was tuned without every third opponent, and on other seeds.
BOTS = [f"roshambo:{name}" for name in pyspiel.roshambo_bot_names()]
FAST = [f"axelrod:{strategy.__name__}" for strategy in axelrod_library.short_run_time_strategies]
# Zero-determinant strategies, and the teams that hold one, exist only at some payoffs.
ANY_PAYOFFS = [name for name in FAST if "ZD" not in name and "MemoryOne" not in name]
SEED = 2027
ABLATIONS = [f"generalist({part}=False)" for part in ("convention", "teacher", "planner", "guesser", "safety")]
SPECIALISTS = ["axelrod:EvolvedFSM6", "axelrod:EvolvedANNNoise05", "tit_for_tat"]
CONDITIONS = {
    "50 rounds": {"rounds": 50},
    "1,000 rounds": {"rounds": 1000, "repetitions": 3},
    "hidden length, 200 on average": {"length": "geometric", "repetitions": 10},
    "1% noise": {"noise": 0.01},
    "5% noise": {"noise": 0.05},
    "payoffs 4, 0, 5, 1": {"game": f"{DILEMMA}(reward=4)", "opponents": ANY_PAYOFFS},
    "payoffs 3, 0, 8, 1": {"game": f"{DILEMMA}(temptation=8)", "opponents": ANY_PAYOFFS},
}
OTHER_GAMES = [DILEMMA, "chicken", "stag_hunt", "battle_of_the_sexes", "shapley", "random_game([4, 7], seed=9)"]


def played(part: str) -> arena.Results:
    results = arena.experiment(pages.HERE / f"{STUDY}_{part}.toml")
    if len(results.faults):
        raise SystemExit(f"The field is not whole:\n{results.faults}")
    return results


def standings(results: arena.Results, scale: int = 1) -> pd.DataFrame:
    """The rows' leaderboard, with the columns that `pages.estimates` reads."""
    board = results.leaderboard().query("role == 'row'").set_index("player")
    return board.assign(score=scale * board.score, score_low=scale * board.low, score_high=scale * board.high)


def draw(payoffs: pd.DataFrame, part: str, label: str, centre: float | None = None) -> None:
    """Each player against each opponent, the most generous opponents first."""
    payoffs = payoffs[payoffs.mean().sort_values(ascending=False).index]
    payoffs = payoffs.rename(index=lambda name: name.replace("FirstBy", ""), columns=lambda name: name.split(":")[1])
    pages.save(figures.heatmap(payoffs, label, centre), f"{STUDY}_{part}")


def roshambo() -> dict[str, pd.DataFrame]:
    results = played("roshambo")
    board = standings(results, THROWS)
    returns = THROWS * results.head_to_head().loc[board.index]
    draw(returns, "roshambo", "return per 1,000 throws", centre=0)
    table = pd.DataFrame({"return": pages.estimates(board, "score", 0), "worst return": returns.min(axis=1).round()})
    worst = returns.idxmin(axis=1).astype(str).str.removeprefix("roshambo:")
    table = table.astype({"worst return": int}).assign(against=worst)

    published = pd.read_csv(pages.HERE / f"{STUDY}_published.csv", index_col="opponent").T
    published = published.add_prefix("roshambo:", axis=0).add_prefix("roshambo:", axis=1)
    ours = returns.loc[published.index, published.columns]
    check = {
        "here": pages.estimates(board.loc[published.index], "score", 1),
        "published": published.mean(axis=1).map("{:.1f}".format),
        "median difference by opponent": (ours - published).abs().median(axis=1).map("{:.1f}".format),
        "correlation by opponent": ours.corrwith(published, axis=1).map("{:.3f}".format),
    }
    return {"roshambo": table.reset_index(), "published": pd.DataFrame(check).rename_axis("bot").reset_index()}


def axelrod() -> dict[str, pd.DataFrame]:
    short, long = played("axelrod"), played("axelrod_long")
    board, later = standings(short), standings(long)
    draw(short.head_to_head().loc[board.index], "axelrod", "payoff per round")
    curves = pages.among(long.curves("player"), role=["row"], player=later.index).assign(mutual=3)
    guides = {"mutual cooperation": "mutual"}
    figure = figures.lines(curves, "round", "payoff", "player", guides=guides, log="x", ylabel="mean payoff so far")
    pages.save(figure, f"{STUDY}_axelrod_long")
    return {
        "axelrod": board[["rank"]].assign(payoff=pages.estimates(board, "score", 2)).reset_index(),
        "long": later[[]].assign(payoff=pages.estimates(later, "score", 2)).reset_index(),
    }


def meet(players: list[str], opponents: list[str], game: str, **settings: object) -> dict[str, pd.DataFrame]:
    """Each player's payoffs per round, by opponent and repetition. All meet the same luck."""
    with arena.Evaluator(game, opponents, seed=SEED, **settings) as evaluator:
        return {player: pd.DataFrame(weighed(evaluator.measure(player)), evaluator.opponents) for player in players}


def weighed(measures: dict[str, arena.Floats]) -> arena.Floats:
    """The row player's payoffs, stretched about their mean so that a repetition counts by its length."""
    payoffs = measures["payoff"][..., 0]
    weights = measures["rounds"][..., 0] / measures["rounds"].mean()
    means = np.average(payoffs, axis=1, weights=weights, keepdims=True)
    return means + weights * (payoffs - means)


def estimate(payoffs: pd.DataFrame, digits: int) -> str:
    """The mean over opponents, with half of its 95% interval over the repetitions."""
    means = payoffs.mean()
    return f"{means.mean():.{digits}f} ± {stats.t.ppf(0.975, len(means) - 1) * means.sem():.{digits}f}"


def by_thirds(payoffs: dict[str, pd.DataFrame], field: list[str], digits: int) -> pd.DataFrame:
    left_out = field[2::3]
    rows = {
        player: {
            "whole field": estimate(table, digits),
            "tuned on": estimate(table.drop(left_out), digits),
            "left out": estimate(table.loc[left_out], digits),
        }
        for player, table in payoffs.items()
    }
    return pd.DataFrame(rows).T.rename_axis("player")


def deficits(payoffs: dict[str, pd.DataFrame], specialist: str, field: list[str], digits: int) -> pd.DataFrame:
    """The opponents against which the generalist trails a specialist most."""
    means = pd.DataFrame({player: payoffs[player].mean(axis=1) for player in ("generalist", specialist)})
    worst = means.loc[(means.generalist - means[specialist]).nsmallest(6).index]
    table = worst.map(f"{{:z.{digits}f}}".format).assign(
        third=np.where(worst.index.isin(field[2::3]), "left out", "tuned on")
    )
    return table.rename_axis("opponent").reset_index()


def generalist_among_bots() -> dict[str, pd.DataFrame]:
    payoffs = meet(["generalist"], BOTS, "rock_paper_scissors", rounds=THROWS, repetitions=100)
    others = ["roshambo:greenberg", *ABLATIONS[2:]]  # this game has no convention and no lesson
    payoffs |= meet(others, BOTS, "rock_paper_scissors", rounds=THROWS, repetitions=20)
    returns = {player: THROWS * table for player, table in payoffs.items()}
    means = pd.DataFrame({player: table.mean(axis=1) for player, table in returns.items()})
    draw(means.T, "generalist", "return per 1,000 throws", centre=0)
    worst = means.min().map("{:.0f}".format) + " (" + means.idxmin().str.removeprefix("roshambo:") + ")"
    return {
        "generalist_bots": by_thirds(returns, BOTS, 0).assign(worst=worst).reset_index(),
        "generalist_bots_deficits": deficits(returns, others[0], BOTS, 0),
    }


def generalist_in_the_dilemma() -> dict[str, pd.DataFrame]:
    payoffs = meet(["generalist", *SPECIALISTS, *ABLATIONS], FAST, DILEMMA, repetitions=10)
    rows = {}
    for name, settings in CONDITIONS.items():
        usual = {"opponents": FAST, "game": DILEMMA, "repetitions": 5}
        there = meet(["generalist", *SPECIALISTS], **usual | settings)
        rows[name] = {player: estimate(table, 2) for player, table in there.items()}
    return {
        "generalist_dilemma": by_thirds(payoffs, FAST, 3).reset_index(),
        "generalist_dilemma_deficits": deficits(payoffs, SPECIALISTS[0], FAST, 2),
        "generalist_conditions": pd.DataFrame(rows).T.rename_axis("condition").reset_index(),
    }


def generalist_in_other_games() -> dict[str, pd.DataFrame]:
    rows = []
    for game in OTHER_GAMES:
        roles = {"row": ["generalist", "generalist(teacher=False)", "learners"], "column": ["learners"]}
        board = standings(arena.tournament(game, roles, THROWS, 5, seed=SEED))
        scores = pages.estimates(board, "score", 2)
        rival = next(player for player in board.index if not player.startswith("generalist"))
        with_itself = meet(["generalist"], ["generalist"], game, repetitions=500, noise=0.05)["generalist"]
        attack = arena.attack(game, "generalist", "hurt", "row", THROWS, seed=SEED, effort=500_000)
        table = arena.game(game).payoffs[0]
        fall = (arena.strategies.maxmin(table).value - attack.victim_payoff) / np.ptp(table)
        rows.append(
            {
                "game": game,
                "generalist": scores["generalist"],
                "without the teacher": scores["generalist(teacher=False)"],
                "best learner": f"{scores[rival]} ({rival})",
                "with itself at 5% noise": estimate(with_itself, 3),
                "fall under attack": f"{fall:z.3f}",
            }
        )
    return {"generalist_games": pd.DataFrame(rows)}


pages.fill(STUDY, **roshambo())
pages.fill(STUDY, **axelrod())
pages.fill(STUDY, **generalist_among_bots())
pages.fill(STUDY, **generalist_in_the_dilemma())
pages.fill(STUDY, **generalist_in_other_games())
