"""The same game, or the same player, written another way, leads to the same conclusions."""

import functools
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pytest

import arena

DILEMMA = np.array([[3.0, 0.0], [5.0, 1.0]])
CLASSICS = ["alternator", "cooperator", "defector", "grudger", "suspicious_tit_for_tat", "tit_for_tat"]
RANKINGS = ("payoff", "wins", "elo", "worst_case", "regret", "nash_average")


@dataclass(frozen=True)
class Writing:
    """A way to write the prisoner's dilemma. `names` are those of cooperating and defecting."""

    names: tuple = ("C", "D")
    defection_first: bool = False
    scale: float = 1.0
    shift: float = 0.0

    def game(self):
        order = [1, 0] if self.defection_first else [0, 1]
        row = DILEMMA[np.ix_(order, order)] * self.scale + self.shift
        return arena.MatrixGame(row, row.T, actions=[self.names[action] for action in order])


WRITINGS = {
    "renamed": Writing(names=("Quiet", "Confess")),
    "numbered": Writing(names=("1", "0")),
    "reordered": Writing(defection_first=True),
    "renamed_and_reordered": Writing(names=("Quiet", "Confess"), defection_first=True),
    "percent": Writing(scale=20),
    "tiny": Writing(scale=1e-6),
    "years_in_prison": Writing(shift=-5),
    "all_at_once": Writing(("2", "1"), defection_first=True, scale=1000, shift=1e6),
}
each_writing = pytest.mark.parametrize("writing", WRITINGS.values(), ids=WRITINGS)
each_length = pytest.mark.parametrize("length", ["fixed", "geometric"])


def play(game, players, **settings):
    return arena.tournament(game, players, **{"rounds": 30, "repetitions": 2, "workers": 1} | settings)


@functools.cache
def classics(writing):
    return play(writing.game(), CLASSICS)


def ranks(results, by):
    return results.leaderboard(by).set_index(["role", "player"])["rank"].to_dict()


@each_writing
def test_payoffs_and_ranks_do_not_depend_on_how_a_dilemma_is_written(writing):
    usual = classics(Writing())
    other = classics(writing)
    payoffs = (other.head_to_head() - writing.shift) / writing.scale
    assert payoffs.to_numpy() == pytest.approx(usual.head_to_head().to_numpy(), abs=1e-9)
    for by in RANKINGS:
        assert ranks(other, by) == ranks(usual, by), by


@each_writing
def test_verdicts_do_not_depend_on_how_a_dilemma_is_written(writing):
    usual = classics(Writing()).convergence(quick=True)
    other = classics(writing).convergence(quick=True)
    assert other[["verdict", "settled"]].equals(usual[["verdict", "settled"]])
    assert other.distance.to_numpy() == pytest.approx(usual.distance.to_numpy())
    for gap in ("nash_gap", "cce_gap", "ce_gap", "late_nash_gap"):
        assert other[gap].to_numpy() / writing.scale == pytest.approx(usual[gap].to_numpy(), abs=1e-9), gap


@each_writing
def test_policy_regret_does_not_depend_on_how_a_dilemma_is_written(writing):
    usual = classics(Writing()).policy_regret()
    other = classics(writing).policy_regret()
    assert other.policy_regret.to_numpy() / writing.scale == pytest.approx(usual.policy_regret.to_numpy(), abs=1e-9)
    assert set(other.best_action[other.opponent == "grudger"]) == {writing.names[0]}
    assert set(other.best_action[other.opponent == "cooperator"]) == {writing.names[1]}
    assert (other.explanation == "").equals(usual.explanation == "")


@each_writing
def test_evolution_does_not_depend_on_how_a_dilemma_is_written(writing):
    usual = classics(Writing()).evolve(generations=10).outcome.set_index("player").share
    other = classics(writing).evolve(generations=10 / writing.scale).outcome.set_index("player").share
    assert other[CLASSICS].to_numpy() == pytest.approx(usual[CLASSICS].to_numpy(), abs=1e-5)


def test_swapping_the_seats_swaps_the_results():
    row = np.array([[4, -1, 2], [0, 3, 1]])
    column = np.array([[1, 5, 0], [2, -2, 6]])
    buyers = ["cycle([0, 0, 1])", "constant(1)"]
    sellers = ["cycle([2, 0])", "constant(2)", "cycle([1, 1, 0, 2])"]
    players = {"buyer": buyers, "seller": sellers}
    usual = play(arena.MatrixGame(row, column, roles=["buyer", "seller"]), players)
    swapped = play(arena.MatrixGame(column.T, row.T, roles=["seller", "buyer"]), players)

    for by in RANKINGS:
        assert ranks(swapped, by) == ranks(usual, by), by

    seats = ["role", "player", "opponent"]
    regrets = [results.policy_regret().set_index(seats).sort_index() for results in (usual, swapped)]
    pd.testing.assert_frame_equal(regrets[0].drop(columns="game"), regrets[1].drop(columns="game"))

    judged = ["verdict", "settled", "nash_gap", "cce_gap", "ce_gap", "distance"]
    verdicts = usual.convergence(quick=True).set_index(["player", "opponent"]).sort_index()
    mirrored = swapped.convergence(quick=True).set_index(["opponent", "player"]).sort_index()
    pd.testing.assert_frame_equal(verdicts[judged], mirrored[judged], check_names=False)


@pytest.mark.parametrize("by", ["elo", "nash_average", "maximal_lottery"])
def test_a_table_of_wins_in_percent_gets_the_same_ratings(by):
    shares = pd.DataFrame([[0.5, 0.7, 0.8], [0.3, 0.5, 0.55], [0.2, 0.45, 0.5]], list("abc"), list("abc"))
    usual = arena.rate(shares, by=by).set_index("player")
    percent = arena.rate(100 * shares, by=by).set_index("player")
    assert percent["rank"].to_dict() == usual["rank"].to_dict()
    if by == "elo":
        assert percent.score.to_dict() == pytest.approx(usual.score.to_dict())


def copying_function(mine, theirs):
    return theirs[-1] if theirs else "C"


COPIER_FILE = """
def play(mine, theirs):
    return theirs[-1] if theirs else "C"
"""


class Copier(arena.Strategy):
    def start(self, seat):
        self.reply = seat.action("C")

    def act(self):
        return self.reply

    def observe(self, turn):
        self.reply = turn.opponent_action


@pytest.mark.slow
@each_length
@pytest.mark.parametrize("writing", [Writing(), WRITINGS["reordered"]], ids=["usual", "reordered"])
def test_a_function_a_file_and_a_class_play_as_the_built_in_does(writing, length, tmp_path):
    file = tmp_path / "copier_file.py"
    file.write_text(COPIER_FILE)
    players = {
        "row": ["tit_for_tat", copying_function, str(file), Copier()],
        "column": ["alternator", "defector", "bully"],
    }
    results = play(writing.game(), players, length=length, repetitions=5)

    assert results.leaderboard().query("role == 'row'")["rank"].tolist() == [1, 1, 1, 1]
    verdicts = results.convergence(quick=True).groupby("opponent")
    assert (verdicts[["verdict", "settled", "nash_gap", "payoff", "explanation"]].nunique() == 1).all(axis=None)
    regrets = results.policy_regret().query("role == 'row'").groupby("opponent")
    assert (regrets[["best_action", "policy_regret", "external_regret"]].nunique() == 1).all(axis=None)
