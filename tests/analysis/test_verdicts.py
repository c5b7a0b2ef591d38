"""Verdicts under random lengths, patterns, contexts and noise, and the sentences that explain them."""

import re
import shutil
from pathlib import Path

import numpy as np
import pytest

import arena

BIASED = "matrix(row=[[2, -1], [0, 1]])"
COORDINATION = "matrix(row=[[1, 0], [0, 1]], column=[[1, 0], [0, 1]])"


def play(game, players, rounds=200, repetitions=100, **settings):
    return arena.tournament(game, players, rounds, repetitions, workers=1, **settings)


def judge(game, players, rounds=200, repetitions=100, **settings):
    [row] = play(game, players, rounds, repetitions, **settings).convergence(quick=True).itertuples()
    return row


def pair(row, column):
    return {"row": row, "column": column}


# Random lengths


@pytest.mark.parametrize(("rounds", "repetitions"), [(3, 100), (10, 100), (200, 100), (30, 3)])
def test_under_random_lengths_a_cooperating_pair_has_the_regret_of_every_round(rounds, repetitions):
    results = play("prisoners_dilemma", ["grudger"], rounds, repetitions, length="geometric")
    [row] = results.convergence(quick=True).itertuples()
    assert results.policy_regret().external_regret.tolist() == pytest.approx([5 - 3, 5 - 3])
    assert (row.verdict, row.settled, row.cce_gap) == ("none", False, pytest.approx(5 - 3))


def test_under_random_lengths_gaps_and_payoff_are_totals_over_total_rounds():
    results = play("prisoners_dilemma", pair("defector", "grudger"), 3, length="geometric")
    [row] = results.convergence(quick=True).itertuples()
    openings = 100 / results.matches.query("role == 'row'").rounds.sum()
    assert (row.payoff, row.cce_gap) == pytest.approx((1 + 4 * openings, openings))


def test_short_repetitions_do_not_decide_a_verdict():
    # One lost round is more than the tolerance in the 21% of repetitions under ten rounds: 3% of all rounds.
    row = judge("prisoners_dilemma", pair("defector", "grudger"), 40, 1000, length="geometric")
    assert (row.verdict, row.settled) == ("nash", True)
    assert row.nash_share == pytest.approx((1 + 9 / 40) * (39 / 40) ** 9, abs=0.01)


# Policy regret


@pytest.mark.slow
def test_the_luckiest_of_equal_actions_does_not_show_as_policy_regret():
    game = "bernoulli_bandit(means=[0.5, 0.5, 0.5, 0.5, 0.5, 0.5, 0.5, 0.5])"
    lottery = arena.MatrixGame(np.eye(8))
    for given, players, value in ((game, ["uniform"], 0.5), (lottery, pair("uniform", "uniform"), 1 / 8)):
        tables = [play(given, players, 10, 4, seed=2 * seed).policy_regret() for seed in range(20)]
        error = np.sqrt(value * (1 - value) / (10 * 4 * 20))  # the best of eight would be 6 of these too high
        assert np.mean([table.best_payoff[0] for table in tables]) == pytest.approx(value, abs=3 * error)


@pytest.mark.parametrize("settings", [{"rounds": 5}, {"rounds": 5, "length": "geometric"}, {"noise": 0.1}])
@pytest.mark.parametrize("repetitions", [1, 3, 100])
def test_an_opponent_that_draws_blindly_is_not_said_to_react(settings, repetitions):
    table = play("rock_paper_scissors", ["uniform", "constant(0)"], repetitions=repetitions, **settings).policy_regret()
    assert not table.explanation.str.contains("reacts").any()


@pytest.mark.parametrize(
    ("game", "players"),
    [("prisoners_dilemma", ["tit_for_tat"]), ("rock_paper_scissors", pair("constant(0)", "best_response"))],
)
def test_a_regret_that_no_constant_action_can_collect_is_put_down_to_the_opponents_reaction(game, players):
    row = play(game, players).policy_regret().iloc[0]
    assert (row.external_regret, row.policy_regret) == pytest.approx((2, 0), abs=0.02)
    assert "The opponent reacts" in row.explanation


def test_intervals_allow_for_a_defection_that_no_repetition_saw():
    results = play("prisoners_dilemma", pair("mixed([0.9999999, 0.0000001])", "grudger"))
    [verdict] = results.convergence(quick=True).itertuples()
    regret = results.policy_regret().iloc[0]
    assert (verdict.payoff, verdict.cce_gap, regret.policy_regret) == (3, 2, 0)
    assert verdict.payoff_low == results.summary().payoff_low[0] < 3
    assert verdict.cce_gap_low < 2
    assert regret.policy_regret_high > 0


class DrawsOnce(arena.Strategy):
    def begin(self):
        self.action = int(self.rng.integers(2))

    def act(self):
        return self.action


def test_an_opponent_that_draws_once_for_each_repetition_is_not_said_to_react():
    for seed in range(0, 40, 2):
        table = play("matching_pennies", pair("constant(0)", DrawsOnce()), 10, 2, seed=seed).policy_regret()
        assert not table.explanation.str.contains("reacts").any()


def test_policy_regret_tries_actions_whose_names_are_numbers():
    game = arena.MatrixGame([[0, 0], [3, 3], [1, 1]], actions=[["2", "0", "1"], ["a", "b"]])
    row = play(game, ["uniform"], 10, 2).policy_regret().iloc[0]
    assert (row.best_action, row.best_payoff) == ("0", 3)


# Patterns


@pytest.mark.parametrize("player", ["best_response", "optimistic_ewf(eta=2, block=1)"])
@pytest.mark.parametrize(("rounds", "noise"), [(200, 0), (200, 0.05), (10_000, 0), (10_000, 0.05)])
def test_learners_that_chase_each_other_have_not_settled(player, rounds, noise):
    row = judge("matching_pennies", [player], rounds, 20, noise=noise, engine="compiled")
    assert not row.settled
    assert "follow a pattern" in row.explanation


def test_a_pattern_too_faint_for_one_repetition_shows_in_ten():
    player = "optimistic_ewf(eta=2, block=1)"
    rows = [judge("matching_pennies", [player], 200, 10, seed=seed, engine="compiled") for seed in range(20)]
    assert not any(row.settled for row in rows)


def balanced(period, seed):
    """A list of actions with as many of the one as of the other in every ten."""
    rng = np.random.default_rng(seed)
    return np.concatenate([rng.permutation([0, 1] * 5) for _ in range(period // 10)]).tolist()


@pytest.mark.parametrize("game", ["matching_pennies", COORDINATION])
@pytest.mark.parametrize("rounds", [200, 3000])
@pytest.mark.parametrize(
    "cycles",
    [([0, 1], [0, 0, 1, 1]), ([0] * 7 + [1] * 7, [0, 1]), (balanced(70, 1), balanced(110, 2))],
    ids=["short", "blocks", "long"],
)
def test_two_cycles_have_not_settled_whatever_their_period(game, rounds, cycles):
    assert not judge(game, pair(f"cycle({cycles[0]})", f"cycle({cycles[1]})"), rounds, 2).settled


def test_certain_play_that_mixes_at_first_and_ends_at_a_pure_equilibrium_has_settled():
    player = "switch(first=cycle([0, 1]), then=constant(1), at=100)"
    assert judge(COORDINATION, [player], 200, 2).settled


@pytest.mark.parametrize(
    ("game", "players", "settings"),
    [
        ("matching_pennies", ["uniform"], {}),
        ("matching_pennies", ["uniform"], {"noise": 0.1}),
        ("matching_pennies", ["uniform"], {"length": "geometric"}),
        ("rock_paper_scissors", ["nash"], {"rounds": 2000}),
        ("hide_and_seek", ["uniform"], {}),
        (BIASED, pair("mixed([0.25, 0.75])", "mixed([0.5, 0.5])"), {}),
    ],
)
def test_draws_from_an_equilibrium_have_settled_in_nearly_all_seeds(game, players, settings):
    rows = [judge(game, players, repetitions=5, seed=seed, engine="compiled", **settings) for seed in range(20)]
    assert sum(row.settled for row in rows) >= 19
    assert "none" not in {row.verdict for row in rows}


@pytest.mark.parametrize("game", ["prisoners_dilemma", "matching_pennies"])
def test_steady_draws_from_no_equilibrium_are_not_put_down_to_luck(game):
    row = judge(game, ["mixed([0.35, 0.65])"])
    assert (row.verdict, row.settled) == ("none", False)


# Contexts


class SecondPriceAuction(arena.Game):
    """Each bidder's value is its context."""

    symmetric = True
    hindsight = True

    def describe(self):
        return [arena.Seat(role, list("012345"), low=-5, high=5, feedback="bandit", n_contexts=6) for role in "ab"]

    def begin(self, ledgers):
        self.values = self.rng.integers(6, size=2)
        for ledger, value in zip(ledgers, self.values, strict=True):
            ledger.cue(value)

    def play(self, ledgers):
        for seat, ledger in enumerate(ledgers):
            price = ledgers[1 - seat].action
            chance_of_winning = (np.sign(np.arange(6) - price) + 1) / 2
            payoffs = chance_of_winning * (self.values[seat] - price)
            ledger.gains += payoffs
            ledger.pay(payoffs[ledger.action])
        self.begin(ledgers)


class PlaysItsContext(arena.Strategy):
    def act(self):
        return self.context


def test_truthful_bids_are_an_equilibrium_of_a_second_price_auction():
    row = judge(SecondPriceAuction(), [PlaysItsContext()], 500, 3)
    assert (row.verdict, row.settled) == ("nash", True)
    assert (row.nash_gap, row.cce_gap) == pytest.approx((0, 0), abs=1e-9)
    assert "for each context" in row.explanation


@pytest.mark.parametrize("repetitions", [1, 100])
def test_a_constant_arm_in_a_contextual_bandit_has_a_gap_and_has_not_settled(repetitions):
    row = judge("contextual_bandit(means=[[0.7, 0.3], [0.3, 0.7]])", ["constant(0)"], 200, repetitions)
    assert row.nash_gap == pytest.approx(0.4 / 2, abs=4 * 0.2 / np.sqrt(200 * repetitions))
    assert not row.settled
    assert row.verdict != "nash"


class PenniesWithSignals(arena.Game):
    """Matching pennies in which each seat sees one of 20 signals that tell nothing."""

    hindsight = True
    constant_sum = True

    def describe(self):
        return [arena.Seat(role, ["H", "T"], low=-1, high=1, n_contexts=20) for role in ("matcher", "other")]

    def begin(self, ledgers):
        for ledger in ledgers:
            ledger.cue(int(20 * self.rng.random()))

    def play(self, ledgers):
        for seat, sign in enumerate([1, -1]):
            other = ledgers[1 - seat].action
            ledgers[seat].gains[other] += sign
            ledgers[seat].gains[1 - other] -= sign
            ledgers[seat].pay(sign if ledgers[seat].action == other else -sign)
        self.begin(ledgers)

    def equilibria(self):
        return [(np.full(2, 0.5), np.full(2, 0.5))]


def test_the_allowance_for_luck_counts_the_contexts_and_no_list_of_frequencies_is_an_equilibrium():
    results = play(PenniesWithSignals(), ["uniform"], 400, 20)
    verdicts = results.convergence()
    assert (verdicts.verdict[0], verdicts.settled[0]) == ("inconclusive", True)
    assert verdicts[["equilibrium", "source", "reached", "distance", "value"]].isna().all(axis=None)


# Noise


def test_under_noise_defecting_is_the_equilibrium_and_is_played_nine_times_in_ten():
    results = play("prisoners_dilemma", ["defector"], 10_000, 5, noise=0.1)
    [row] = results.convergence().itertuples()
    assert (row.verdict, row.settled) == ("nash", True)
    assert row.distance < 4 * 0.3 / 100
    assert results.frequencies().equilibrium.tolist() == pytest.approx([0.1, 0.9, 0.1, 0.9])


@pytest.mark.parametrize(
    ("noise", "frequencies", "value"),
    [
        (0.1, [0.25, 0.75, 0.5, 0.5], 0.5),  # the players can make up for it
        (0.3, [0.3, 0.7, 0.3, 0.7], 0.09 * 2 - 0.21 + 0.49),  # row cannot get down to 1/4, and column exploits that
        (0.5, [0.5, 0.5, 0.5, 0.5], 0.5),
        (0.9, [0.25, 0.75, 0.5, 0.5], 0.5),
    ],
)
def test_the_value_and_the_equilibrium_are_those_of_the_noisy_game(noise, frequencies, value):
    results = play(BIASED, ["uniform"], 10, 2, noise=noise)
    assert results.convergence().value[0] == pytest.approx(value)
    assert results.frequencies().equilibrium.tolist() == pytest.approx(frequencies)


def test_the_value_of_a_noisy_bandit_counts_the_slips():
    row = judge("bernoulli_bandit(means=[0.9, 0.5, 0.1])", ["constant(0)"], 10_000, 5, noise=0.2)
    assert (row.verdict, row.value) == ("nash", pytest.approx(0.8 * 0.9 + 0.1 * 0.5 + 0.1 * 0.1))
    assert row.distance < 4 * 0.4 / 100


def test_the_value_of_a_large_noisy_game_counts_the_slips():
    ladder = np.arange(10)[:, None] + 2 * np.arange(10)  # row wants 9, and column 0
    row = judge(arena.MatrixGame(ladder), ["uniform"], 10, 2, noise=0.1)
    assert row.value == pytest.approx((0.9 * 9 + 0.1 * 4) + 2 * (0.1 * 5))


def test_noise_leaves_uniform_hiding_and_seeking_an_equilibrium():
    row = judge("hide_and_seek", ["uniform"], 10, 2, noise=0.3)
    assert row.value == pytest.approx(2 * (1 - 2 / 5))


def test_a_noisy_run_of_the_first_format_is_not_judged_by_gaps_that_ignore_the_noise(tmp_path):
    # Version 0.1 stored: arena run prisoners_dilemma defector --noise 0.1 --rounds 2000 --repetitions 3
    shutil.copy(Path(__file__).parent / "noisy_format1.sqlite", tmp_path / "arena.sqlite")
    [row] = arena.load(tmp_path).convergence(quick=True).itertuples()
    assert (row.verdict, row.settled) == ("inconclusive", False)
    assert np.isnan([row.nash_gap, row.cce_gap]).all()
    assert "play it again" in row.explanation


def test_a_continuum_survives_noise():
    game = arena.MatrixGame([[1, 1, 1], [0, 0, 0]], [[1, 1, 1], [0, 0, 0]])
    row = judge(game, pair("constant(0)", "mixed([0.5, 0.3, 0.2])"), 10_000, 2, noise=1 / 7)
    assert row.distance < 4 * 0.35 / 100


# Sentences and sources


@pytest.mark.parametrize(
    ("game", "players"),
    [
        ("prisoners_dilemma", ["tit_for_tat", "defector", "ewf", "alternator"]),
        ("battle_of_the_sexes", ["cycle([0, 1])", "ewf", "uniform"]),
        ("shapley", ["ewf", "best_response"]),
    ],
)
def test_every_sentence_is_about_the_one_shot_game_and_none_says_what_would_have_been(game, players):
    results = play(game, players, 1000, 10)
    texts = [*results.convergence(quick=True).explanation, *results.policy_regret().explanation]
    for sentence in re.split(r"(?<=\.) ", " ".join(filter(None, texts))):
        assert "one-shot" in sentence
        assert "would have" not in sentence
        assert "tuned" not in sentence


def test_the_nearest_equilibrium_names_its_source():
    results = play("battle_of_the_sexes", ["constant(0)"], 10, 1)
    assert results.convergence().source.tolist() == ["nashpy"]
    assert results.convergence(quick=True).source.isna().all()
