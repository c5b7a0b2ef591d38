"""Regenerates the figures and tables of collusion.md."""

import numpy as np
import pandas as pd
from scipy import stats

import arena
import pages
from arena import figures

STUDY = "collusion"
STEP_SIZES = [0.05, 0.1, 0.15, 0.2, 0.25]
DECAYS = [4e-6, 8e-6, 1.6e-5, 3.2e-5, 6.4e-5]
SWEEP_REPETITIONS = 20
SETTLING = 240  # rounds, after which greedy play is in its cycle
MEASURED = 840  # rounds, a multiple of every cycle of up to 8
BEFORE_CUT = 2
AFTER_CUT = 15

game = arena.game("bertrand")


class PriceCut(arena.Strategy):
    """Plays as `firm` does, but in one round takes the best reply to the rival's last price."""

    firm: arena.Strategy
    at: int

    def start(self, seat: arena.Seat) -> None:
        self.best_reply: int | None = None

    def act(self) -> int:
        return self.firm.act() if self.best_reply is None else self.best_reply

    def observe(self, turn: arena.Turn) -> None:
        self.firm.observe(turn)
        self.best_reply = int(turn.rewards.argmax()) if turn.round + 1 == self.at else None


def freeze_firms(results: arena.Results) -> list[dict[str, arena.Strategy]]:
    """Both firms of each repetition as they ended, by role."""
    return [
        {role: arena.freeze(results.trained("firm", repetition, role=role)) for role in game.roles}
        for repetition in results.matches.repetition.unique()
    ]


def profit_gain(firms: dict[str, arena.Strategy]) -> float:
    """The firms' mean profit once they no longer explore, on a scale from 0 at Nash to 1 at monopoly."""
    rounds = SETTLING + MEASURED
    curves = arena.tournament(game, firms, rounds, 1, points=[SETTLING, rounds]).curves()
    profit = curves.recent_payoff[curves["round"] == rounds].mean()
    return (profit - game.nash_profit) / (game.monopoly_profit - game.nash_profit)


def prices_around_cut(firms: dict[str, arena.Strategy]) -> pd.DataFrame:
    """Both firms' prices, with the row firm's forced cut in round 0."""
    players = firms | {"row": PriceCut(firms["row"], at=SETTLING)}
    moves = arena.replay(game, players, rounds=SETTLING + AFTER_CUT + 1, start=SETTLING - BEFORE_CUT)
    firm = moves.role.map({"row": "the firm that cuts", "column": "its rival"})
    return moves.assign(round=moves["round"] - SETTLING, firm=firm, price=moves.action.astype(float))


def estimate(samples: pd.Series, name: str) -> pd.Series:
    """A mean with its 95% interval."""
    low, high = stats.t.interval(0.95, len(samples) - 1, samples.mean(), samples.sem())
    return pd.Series({name: samples.mean(), f"{name}_low": low, f"{name}_high": high})


def summarise(results: arena.Results, firms: list[dict[str, arena.Strategy]]) -> pd.DataFrame:
    gains = pd.Series(map(profit_gain, firms))
    rounds = results.matches.rounds
    return pd.DataFrame(
        {
            "profit gain": pages.estimates(estimate(gains, "gain").to_frame().T, "gain"),
            "least": gains.min(),
            "greatest": gains.max(),
            "median rounds": f"{rounds.median():,.0f}",
            "fewest": f"{rounds.min():,}",
            "most": f"{rounds.max():,}",
        }
    )


def punish(firms: list[dict[str, arena.Strategy]]) -> pd.DataFrame:
    """Draws the mean prices around a cut, and returns what the cut earns."""
    paths = pd.concat(map(prices_around_cut, firms), keys=range(len(firms)), names=["repetition"]).reset_index(level=0)
    means = paths.groupby(["firm", "round"], sort=False).price.apply(estimate, "price").unstack().reset_index()
    means = means.assign(nash=game.nash_price, monopoly=game.monopoly_price)
    guides = {"Nash price": "nash", "monopoly price": "monopoly"}
    figure = figures.lines(means, "round", "price", "firm", guides=guides, xlabel="rounds after the cut")
    pages.save(figure, f"{STUDY}_punishment")

    discounts = 0.95 ** np.arange(AFTER_CUT + 1)
    with_cut = paths.query("role == 'row' and round >= 0").payoff.to_numpy().reshape(len(firms), -1) @ discounts
    loyal = [arena.replay(game, pair, rounds=SETTLING + AFTER_CUT + 1, start=SETTLING) for pair in firms]
    without_cut = np.array([moves.payoff[moves.role == "row"] for moves in loyal]) @ discounts
    change = estimate(pd.Series(100 * (with_cut / without_cut - 1)), "change").to_frame().T
    rival = means[means.firm == "its rival"].set_index("round").price
    return pd.DataFrame(
        {
            "rival's price before": rival[-1],
            "one round after": rival[1],
            "ten rounds after": rival[10],
            "change in discounted profit, %": pages.estimates(change, "change", 1),
            "cuts that lose": f"{np.mean(with_cut < without_cut - 1e-9):.0%}",
        }
    )


def sweep() -> None:
    gains = pd.DataFrame(index=[f"α = {size}" for size in STEP_SIZES[::-1]], dtype=float)
    for decay in DECAYS:
        cells = []
        for size in STEP_SIZES[::-1]:
            firm = f'q_learning(step_size={size}, discount=0.95, epsilon=1, beta={decay}, initial="uniform", name=firm)'
            results = arena.experiment(pages.HERE / f"{STUDY}.toml", players=[firm], repetitions=SWEEP_REPETITIONS)
            cells.append(np.mean([profit_gain(firms) for firms in freeze_firms(results)]))
        gains[f"β = {decay:.1e}"] = cells
    pages.save(figures.heatmap(gains, "profit gain"), f"{STUDY}_sweep")


results = arena.experiment(pages.HERE / f"{STUDY}.toml")
firms = freeze_firms(results)
pages.fill(STUDY, gain=summarise(results, firms), punishment=punish(firms))
sweep()
