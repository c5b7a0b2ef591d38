"""Regenerates the figures and tables of lying_hiders.md."""

import functools

import numpy as np
import pandas as pd

import arena
import pages
from arena import figures

ROUNDS, BUDGETS = 500, (10, 50, 100, 500)
LIARS = {"lying_hider": "essay's liar", "imitating_liar": "imitating liar", "strategic_liar": "strategic liar"}
VALUE = {"the game's value": "value"}
HONEST = {"constant": "never moves", "straying": "strays"}
RISKS = (0, 0.00625, 0.0125, 0.025, 0.0375, 0.0625, 0.1, 0.15, 0.2)
WARY_GAMES = [  # the game's arguments, and the match's
    ("sites=5, flags=2, checks=2", {}),
    ("sites=5, flags=2, checks=2", {"noise": 0.1}),
    ("sites=5, flags=2, checks=2", {"length": "hidden"}),
    ("sites=5, flags=2, checks=2", {"length": "geometric"}),
    ("sites=10, flags=3, checks=3", {}),
    ("sites=8, flags=2, checks=4", {}),
    ("sites=20, flags=2, checks=2", {}),
    ("values=[2, 2, 3, 3, 4], flags=2, checks=2", {}),
]


@functools.cache
def found(seeker: str, lies: int, game: str = "sites=5, flags=2, checks=2", **settings: object) -> dict[str, object]:
    """What a seeker keeps against the worst hider that an attack finds."""
    attack = arena.attack(f"hide_and_seek({game}, max_lies={lies})", seeker, "hurt", rounds=ROUNDS, **settings)
    payoffs = {f"payoff{end}": getattr(attack, f"victim_payoff{end}") for end in ("", "_low", "_high")}
    return payoffs | {"seeker": seeker, "liar": "found", "budget": lies, "by": attack.adversary.label.partition("(")[0]}


def against_still_hider(seeker: str, game: str = "sites=5, flags=2, checks=2", **settings: object) -> pd.DataFrame:
    roles = {"hider": "constant", "seeker": seeker}
    return seekers(arena.tournament(f"hide_and_seek({game})", roles, ROUNDS, 200, **settings).summary())


def seekers(table: pd.DataFrame) -> pd.DataFrame:
    """The seekers' rows, with the liar that each met and its budget."""
    table = table[table.role == "seeker"]
    spec = table.opponent.str.extract(r"(\w+)\(budget=(\d+)\)")
    table = table.assign(liar=spec[0].map(LIARS), budget=spec[1].astype("Int64"))
    return table.sort_values(["liar", "budget"], kind="stable")


def over_time(results: arena.Results) -> None:
    curves = pages.among(seekers(results.curves()), budget=BUDGETS).query("round >= 5")
    curves["panel"] = curves.budget.map("budget {}".format)
    for name in ("lying_hider", "strategic_liar"):
        true = curves[curves.liar == LIARS[name]].assign(line="true, after the reveal")
        told = {f"payoff{end}": true[f"believed_payoff{end}"] for end in ("", "_low", "_high")}
        both = pd.concat([true, true.assign(line="believed, before the reveal", **told)])
        figure = figures.lines(both, "round", "payoff", "line", "panel", guides=VALUE, ylabel="seeker's average reward")
        pages.save(figure, f"lying_hiders_{name}")


def illusions(results: arena.Results) -> pd.DataFrame:
    matches = seekers(results.matches)
    matches["excess"] = ROUNDS * (matches.believed_payoff - matches.payoff)
    table = matches.groupby(["liar", "budget"]).excess.agg(excess="mean", error="sem").reset_index()
    reach = 1.96 * table.error
    table = table.assign(excess_low=table.excess - reach, excess_high=table.excess + reach, honest=0)
    label = "believed minus true total"
    figure = figures.lines(table, "budget", "excess", "liar", guides={"an honest hider": "honest"}, ylabel=label)
    pages.save(figure, "lying_hiders_illusion")
    return pages.grid(pages.among(table, budget=BUDGETS), "budget", "liar", "excess", 1)


def budgets(results: arena.Results) -> pd.DataFrame:
    named = seekers(results.summary())
    worst = pd.DataFrame([found("exp3m(gamma=0.25)", budget) for budget in (0, *BUDGETS)])
    table = pd.concat([named, worst]).assign(value=0.8, floor=0.2)
    guides = VALUE | {"what exploring alone earns": "floor"}
    figure = figures.lines(table, "budget", "payoff", "liar", guides=guides, ylabel="seeker's true mean reward")
    pages.save(figure, "lying_hiders_budgets")
    return pages.grid(table, "budget", "liar", "payoff")


def resistance(summary: pd.DataFrame) -> pd.DataFrame:
    """Each seeker against each liar, the one that keeps most first."""
    worst = pd.DataFrame([found(seeker, lies) for lies in (100, 10) for seeker in summary.seeker.unique()])
    order = worst[worst.budget == 100].sort_values("payoff", ascending=False).set_index("seeker")
    cells = pd.concat([summary.dropna(subset="liar"), worst.sort_values("budget")])
    cells = cells.pivot_table("payoff", "seeker", ["liar", "budget"], sort=False).loc[order.index]
    cells.columns = cells.columns.map("{0[0]}, {0[1]}".format).rename("liar and budget")
    pages.save(figures.heatmap(cells.round(2), "seeker's true mean reward", 0.8), "lying_hiders_seekers")
    honest = pages.among(summary, opponent=HONEST).replace({"opponent": HONEST})
    table = pd.concat([worst.assign(opponent=worst.budget.map("found, {} lies".format)), honest])
    table = pages.grid(pages.among(table, seeker=order.index), "seeker", "opponent", "payoff")
    table.insert(2, "by", order.by.to_numpy())
    return table


def limit(kept: arena.Floats, lies: int = 100) -> arena.Floats:
    """The most that a seeker which keeps so much against every liar can earn from a hider that never moves."""
    credit = ROUNDS * np.maximum(0, 0.8 - kept)
    blocks = np.arange(ROUNDS // lies + 1)[:, None]
    return 0.8 + (credit * (2.5**blocks - 1) + 1.2 * (ROUNDS - blocks * lies)).min(axis=0) / ROUNDS


def frontier(summary: pd.DataFrame) -> None:
    """The limit, the wary seeker along its `risk`, and the learners that keep most against the found liar."""
    wary = [f"wary_seeker(risk={risk})" for risk in RISKS]
    table = pd.concat(map(against_still_hider, wary)).assign(line="wary_seeker, at its guarantee")
    table["kept"] = [0.8 * (1 - risk) for risk in RISKS]
    kept = np.linspace(0.55, 0.8, 501)
    table = pd.concat([table, pd.DataFrame({"kept": kept, "limit": limit(kept)})])
    labels = {"xlabel": "kept against 100 lies", "ylabel": "earned from a still hider"}
    figure = figures.lines(table, "kept", "payoff", "line", guides={"no seeker can pass this": "limit"}, **labels)
    [axes] = figure.axes
    learners = summary.query("opponent == 'constant' and seeker not in ['wary_seeker', 'uniform']")
    points = {row.seeker: (found(row.seeker, 100)["payoff"], row.payoff) for row in learners.itertuples()}
    for seeker, point in points.items():
        if point[0] > kept[0]:
            drop = 9 if seeker == "exp3" else 0  # or it would run into comband
            axes.plot(*point, "o", color="grey", markersize=4)
            axes.annotate(seeker, point, (5, -1 - drop), textcoords="offset points", fontsize=8)
    pages.save(figure, "lying_hiders_limit")


def wary_elsewhere() -> pd.DataFrame:
    rows = []
    for game, settings in WARY_GAMES:
        rows.append(
            {
                "game": ", ".join([game, *(f"{name}={value}" for name, value in settings.items())]),
                "found, 100 lies": pd.DataFrame([found("wary_seeker", 100, game, **settings)]),
                "never moves": against_still_hider("wary_seeker", game, **settings),
            }
        )
    table = pd.DataFrame(rows).set_index("game")
    return table.map(lambda cell: pages.estimates(cell, "payoff").item()).reset_index()


def sizes() -> pd.DataFrame:
    summary = arena.experiment(pages.HERE / "lying_hiders_sizes.toml").summary().query("role == 'seeker'")
    for end, opposite in (("", ""), ("_low", "_high"), ("_high", "_low")):
        summary[f"cut{end}"] = 100 * (1 - summary[f"payoff{opposite}"] / summary.value)
    summary["sites, flags, checks"] = summary.game.str.findall(r"\d+").str.join(", ")
    return pages.grid(summary, "sites, flags, checks", "player", "cut", 0)


def safety() -> pd.DataFrame:
    summary = seekers(arena.experiment(pages.HERE / "lying_hiders_safety.toml").summary())
    best = summary.nlargest(4, "payoff")
    return pd.DataFrame({"seeker": best.player, "budget": best.budget, "reward": pages.estimates(best, "payoff")})


essay = arena.experiment(pages.HERE / "lying_hiders.toml")
field = seekers(arena.experiment(pages.HERE / "lying_hiders_seekers.toml").summary())
field["seeker"] = field.player
over_time(essay)
frontier(field)
pages.fill(
    "lying_hiders",
    budgets=budgets(essay),
    illusions=illusions(essay),
    resistance=resistance(field),
    wary=wary_elsewhere(),
    sizes=sizes(),
    safety=safety(),
)
