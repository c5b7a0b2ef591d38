"""Expected feedback, and the exact gap of the last mixed strategies."""

import numpy as np
import pytest

import arena

ENGINES = ["python", pytest.param("compiled", marks=pytest.mark.slow)]


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize(
    ("learner", "distance"),
    [("ewf(eta=0.1, prior={})", 0.29789), ("optimistic_ewf(eta=0.1, block=1, prior={})", 0.02924)],
)
def test_with_expected_feedback_exponential_weights_spiral_out_and_the_optimistic_form_in(learner, distance, engine):
    players = {"row": learner.format([0.6, 0.4]), "column": learner.format([0.5, 0.5])}
    results = arena.tournament(
        "matching_pennies", players, 1000, 2, feedback="expected", record="policy", points=[1000], engine=engine
    )
    for _, heads in results.recorded().query("position == 0").groupby("repetition").value:
        assert np.hypot(*(heads - 0.5)) == pytest.approx(distance, abs=5e-6)


class Listener(arena.Strategy):
    def start(self, seat):
        self.rewards = np.zeros(seat.n_actions)

    def act(self):
        return 0

    def observe(self, turn):
        self.rewards = turn.rewards


def test_expected_rewards_are_against_the_product_of_the_others_noisy_strategies():
    payoffs = np.random.default_rng(1).random((3, 2, 3, 2))
    game = arena.MatrixGame.of(payoffs, roles=["a", "b", "c"])
    players = {"a": "mixed([0.25, 0.75])", "b": Listener, "c": "mixed([0.9, 0.1])"}
    results = arena.tournament(game, players, 3, 1, noise=0.1, feedback={"b": "expected"}, record="rewards", points=[3])
    earned = np.einsum("ijk,i,k->j", payoffs[1], [0.3, 0.7], [0.82, 0.18])
    assert results.recorded().value.tolist() == pytest.approx((earned - payoffs[1].min()) / np.ptp(payoffs[1]))


class Plain(arena.Strategy):
    def probabilities(self):
        return 0.25, 0.75

    def act(self):
        return int(self.rng.random() < 0.75)


@pytest.mark.parametrize("engine", ENGINES)
def test_an_opponent_in_python_gives_its_mixed_strategy_to_a_compiled_learner(engine):
    players = {"row": "ewf", "column": Plain}
    settings = {"feedback": {"row": "expected"}, "record": "scores", "points": [10], "engine": engine}
    results = arena.tournament("prisoners_dilemma", players, 10, 1, **settings)
    assert results.recorded().value.tolist() == pytest.approx([10 * 0.75 / 5, 10 * 2 / 5])
    assert results.engines().engine[0] == {"python": "python", "compiled": "both"}[engine]


def test_expected_feedback_is_refused_without_a_table_or_a_mixed_strategy():
    with pytest.raises(arena.InputError, match="expected feedback needs its mixed strategy"):
        arena.tournament("matching_pennies", ["ewf", "thompson"], feedback="expected")
    with pytest.raises(arena.InputError, match="needs a table of payoffs"):
        arena.tournament("auction", ["uniform"], feedback="expected")


def test_those_of_a_group_that_have_no_mixed_strategy_sit_out_under_expected_feedback():
    results = arena.tournament("matching_pennies", "learners", 2, 1, feedback="expected", engine="python")
    assert "ewf" in set(results.leaderboard().player)
    assert "thompson" in set(results.left_out.name)


def test_probabilities_that_stop_adding_up_are_the_players_fault():
    class Fading(Plain):
        def start(self, seat):
            self.total = 1.0

        def probabilities(self):
            return [0, self.total]

        def observe(self, turn):
            self.total /= 2

    with pytest.raises(arena.IllegalMove, match="adding up to 1"):
        arena.tournament("matching_pennies", [Fading], feedback="expected")


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize(("noise", "gap"), [(0, 0.2), (0.1, 0.16 * 0.8)])
def test_the_policy_gap_is_exact(noise, gap, engine):
    players = {"row": "mixed([0.6, 0.4])", "column": "uniform"}
    [row] = arena.tournament("matching_pennies", players, 20, 3, noise=noise, engine=engine).convergence().itertuples()
    assert row.policy_gap == pytest.approx(gap)
    assert not row.settled


def test_the_policy_gap_of_three_seats_is_against_the_product_of_the_others():
    payoffs = np.random.default_rng(2).random((3, 2, 2, 2))
    mixes = np.array([[0.2, 0.8], [0.5, 0.5], [0.7, 0.3]])
    players = {f"player{seat + 1}": f"mixed({mix.tolist()})" for seat, mix in enumerate(mixes)}
    earned = [
        np.moveaxis(payoffs[seat], seat, 0) @ others[1] @ others[0]
        for seat in range(3)
        for others in [np.delete(mixes, seat, 0)]
    ]
    gap = max(by_action.max() - by_action @ mix for by_action, mix in zip(earned, mixes, strict=True))
    results = arena.tournament(arena.MatrixGame.of(payoffs), players, 5, 1)
    assert results.convergence().policy_gap[0] == pytest.approx(gap)


def test_a_strategy_too_near_the_equilibrium_for_its_draws_to_tell_has_not_settled():
    def verdict(heads):
        players = {"row": f"mixed([{heads}, {1 - heads}])", "column": "uniform"}
        return arena.tournament("matching_pennies", players, 200, 5).convergence().iloc[0]

    assert verdict(0.5).settled
    assert not verdict(0.53125).settled


def test_there_is_no_policy_gap_where_a_player_gives_no_probabilities():
    table = arena.tournament("matching_pennies", {"row": "ewf", "column": "thompson"}, 20, 2).convergence()
    assert table.policy_gap.isna().all()
