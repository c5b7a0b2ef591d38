"""Scores, tables, regrets and evolution agree with exact expectations, wherever two features meet."""

import functools

import numpy as np
import pytest

import arena

from . import oracle

DILEMMA = np.array([[[3, 0], [5, 1]], [[3, 5], [0, 1]]])
UNEQUAL_DILEMMA = np.array([[[4, -1], [6, 0]], [[2, 7], [0, 1]]])
TWO_BY_THREE = np.array([[[1, 4, 0], [2, 7, 3]], [[0, 2, 5], [1, 0, 3]]])  # each seat's last action is dominant

FIELD = {
    "copier": oracle.MemoryOne((1, 0, 1, 0)),
    "grim": oracle.MemoryOne((1, 0, 0, 0)),
    "mean": oracle.MemoryOne((0, 0, 0, 0), opening=0),
    "moody": oracle.MemoryOne((0.9, 0.2, 0.7, 0.4), opening=0.5),
}
COINS = {
    "kind": oracle.Unconditional((0.9, 0.1)),
    "fair": oracle.Unconditional((0.6, 0.4)),
    "stingy": oracle.Unconditional((0.2, 0.8)),
}
DICE = {"low": oracle.Unconditional((0.7, 0.2, 0.1)), "high": oracle.Unconditional((0.1, 0.3, 0.6))}

SETTINGS = {
    "fixed": {"rounds": 8},
    "hidden_noisy": {"rounds": 8, "length": "hidden", "noise": 0.1},
    "geometric": {"rounds": 4, "length": "geometric"},
    "geometric_noisy": {"rounds": 4, "length": "geometric", "noise": 0.1},
}
REPETITIONS = {"python": 150, "compiled": 4000}

each_setting = pytest.mark.parametrize("setting", SETTINGS)
each_engine = pytest.mark.parametrize("engine", REPETITIONS)


def specs(field):
    """The oracle's players, as the arena names them."""
    written = []
    for name, player in field.items():
        if isinstance(player, oracle.MemoryOne):
            written.append(f"memory_one({list(player.after)}, {player.opening}, name={name!r})")
        else:
            written.append(f"mixed({list(player.probabilities)}, name={name!r})")
    return written


def play(payoffs, players, setting, engine="compiled", **more):
    game = arena.MatrixGame.of(payoffs)
    repetitions = more.pop("repetitions", REPETITIONS[engine])
    return arena.tournament(
        game, players, repetitions=repetitions, engine=engine, workers=1, **SETTINGS[setting], **more
    )


@functools.cache
def round_robin(setting, engine):
    return play(DILEMMA, specs(FIELD), setting, engine)


def near(exact, low, high):
    """Within the whole width of a 95% interval, which is about four standard errors."""
    return pytest.approx(exact, abs=high - low + 1e-9)


def seating(row, field):
    """The players of a two-seat match in the seats' order, and the seat that a row describes."""
    if row.role == "row":
        return [field[row.player], field[row.opponent]], 0
    return [field[row.opponent], field[row.player]], 1


def check_payoffs(results, payoffs, field, setting):
    for row in results.summary().itertuples():
        exact = oracle.payoff(payoffs, *seating(row, field), **SETTINGS[setting])
        assert row.payoff == near(exact, row.payoff_low, row.payoff_high), row


def check_scores(results, exact):
    board = results.leaderboard()
    assert set(board.player) == set(exact)
    for row in board.itertuples():
        assert row.score == near(exact[row.player], row.low, row.high), row


def check_regrets(results, payoffs, field, setting):
    """Regrets have no interval here, so they get four standard errors of a payoff that spans the whole range."""
    margin = 2 * np.ptp(payoffs) / np.sqrt(results.matches.repetition.nunique())
    for row in results.policy_regret().itertuples():
        players, seat = seating(row, field)
        external = oracle.external_regret(payoffs, players, seat, **SETTINGS[setting])
        best = oracle.constant_payoffs(payoffs, players, seat, **SETTINGS[setting]).max()
        earned = oracle.payoff(payoffs, players, seat, **SETTINGS[setting])
        assert row.external_regret == pytest.approx(external, abs=margin / 2), row
        assert row.best_payoff == pytest.approx(best, abs=margin), row
        assert row.policy_regret == pytest.approx(best - earned, abs=margin), row


def scores_against_the_rest(payoffs, field, setting):
    exact = {}
    for name, player in field.items():
        rest = [other for other in field.values() if other != player]
        exact[name] = oracle.score(payoffs, player, rest, **SETTINGS[setting])
    return exact


def test_the_oracle_gives_the_discounted_payoffs_of_the_textbook():
    players = [FIELD["mean"], FIELD["grim"]]
    assert oracle.payoff(DILEMMA, players, rounds=3, length="geometric") == pytest.approx(5 / 3 + 2 / 3)
    assert oracle.payoff(DILEMMA, players, seat=1, rounds=4) == pytest.approx(3 / 4)


@pytest.mark.slow
@each_engine
@each_setting
def test_each_match_pays_its_expectation(setting, engine):
    check_payoffs(round_robin(setting, engine), DILEMMA, FIELD, setting)


@each_engine
@each_setting
def test_a_score_is_the_expectation_against_the_rest_of_the_field(setting, engine):
    check_scores(round_robin(setting, engine), scores_against_the_rest(DILEMMA, FIELD, setting))


@each_setting
def test_the_head_to_head_table_holds_the_expectations(setting):
    table = round_robin(setting, "compiled").head_to_head().loc[list(FIELD), list(FIELD)]
    assert table.to_numpy() == pytest.approx(oracle.table(DILEMMA, FIELD.values(), **SETTINGS[setting]), abs=0.1)


@each_setting
def test_frequencies_are_shares_of_all_rounds(setting):
    for row in round_robin(setting, "compiled").frequencies(quick=True).itertuples():
        exact = oracle.frequencies(DILEMMA, *seating(row, FIELD), **SETTINGS[setting])[int(row.action)]
        assert row.frequency == near(exact, row.frequency_low, row.frequency_high), row


@pytest.mark.slow
@each_engine
@each_setting
def test_external_and_policy_regret_are_their_expectations(setting, engine):
    check_regrets(round_robin(setting, engine), DILEMMA, FIELD, setting)


@pytest.mark.parametrize("setting", ["fixed", "geometric"])
def test_the_gap_of_a_match_is_the_expected_regret_of_the_seat_with_most_to_gain(setting):
    verdicts = round_robin(setting, "compiled").convergence(quick=True).set_index(["player", "opponent"])
    for name in ("copier", "grim"):
        row = verdicts.loc["mean", name] if ("mean", name) in verdicts.index else verdicts.loc[name, "mean"]
        exact = oracle.external_regret(DILEMMA, [FIELD[name], FIELD["mean"]], **SETTINGS[setting])
        assert row.cce_gap == near(exact, row.cce_gap_low, row.cce_gap_high)


@each_setting
def test_replicator_dynamics_follow_the_expected_payoffs(setting):
    fitness = oracle.table(DILEMMA, FIELD.values(), **SETTINGS[setting])
    exact = oracle.replicate(fitness, np.full(4, 0.25), generations=3)
    shares = round_robin(setting, "compiled").evolve(generations=3).outcome.set_index("player").share
    assert shares[list(FIELD)].to_numpy() == pytest.approx(exact, abs=0.02)


@each_setting
def test_a_mutant_takes_over_as_often_as_the_expected_payoffs_say(setting):
    fitness = oracle.table(DILEMMA, FIELD.values(), **SETTINGS[setting])
    evolved = round_robin(setting, "compiled").evolve("moran", population=8, generations=1, repetitions=1)
    for resident, name in enumerate(FIELD):
        exact = oracle.fixation(fitness, list(FIELD).index("mean"), resident, size=8)
        assert evolved.invasion.loc["mean", name] == pytest.approx(exact, abs=0.015)


@pytest.mark.slow
@each_setting
def test_each_role_earns_and_regrets_by_its_own_payoffs(setting):
    results = play(UNEQUAL_DILEMMA, specs(FIELD), setting)
    check_payoffs(results, UNEQUAL_DILEMMA, FIELD, setting)
    check_regrets(results, UNEQUAL_DILEMMA, FIELD, setting)


@pytest.mark.slow
@each_engine
@each_setting
def test_roles_with_bandit_feedback_and_unequal_actions_score_their_expectations(setting, engine):
    players = {"row": specs(COINS), "column": specs(DICE)}
    results = play(TWO_BY_THREE, players, setting, engine, feedback="bandit")
    exact = {}
    for name, coin in COINS.items():
        exact[name] = np.mean([oracle.payoff(TWO_BY_THREE, [coin, die], **SETTINGS[setting]) for die in DICE.values()])
    for name, die in DICE.items():
        earned = [oracle.payoff(TWO_BY_THREE, [coin, die], seat=1, **SETTINGS[setting]) for coin in COINS.values()]
        exact[name] = np.mean(earned)
    check_scores(results, exact)
    check_regrets(results, TWO_BY_THREE, COINS | DICE, setting)


@each_setting
def test_with_edges_a_score_is_the_expectation_against_the_neighbours(setting):
    neighbours = {"copier": ["mean"], "mean": ["copier", "moody"], "moody": ["mean", "grim"], "grim": ["moody"]}
    results = play(DILEMMA, specs(FIELD), setting, edges=[("copier", "mean"), ("mean", "moody"), ("moody", "grim")])
    exact = {}
    for name, others in neighbours.items():
        exact[name] = oracle.score(DILEMMA, FIELD[name], [FIELD[other] for other in others], **SETTINGS[setting])
    check_scores(results, exact)


def volunteers_dilemma(seats):
    """All earn 4 if anyone plays action 0, which costs 1. Payoffs are not linear in the number who do."""
    actions = np.indices([2] * seats)
    return 4 * (actions == 0).any(axis=0) - (actions == 0)


@pytest.mark.slow
@pytest.mark.parametrize(("seats", "engine"), [(3, "compiled"), (3, "python"), (4, "compiled")])
@pytest.mark.parametrize("setting", ["fixed", "geometric_noisy"])
def test_with_more_seats_the_others_are_drawn_independently_from_the_rest(setting, seats, engine):
    payoffs = volunteers_dilemma(seats)
    check_scores(play(payoffs, specs(COINS), setting, engine), scores_against_the_rest(payoffs, COINS, setting))


@pytest.mark.slow
def test_a_stored_run_that_is_extended_and_loaded_gives_the_expectations(tmp_path):
    setting = "geometric_noisy"
    play(DILEMMA, specs(FIELD)[:3], setting, repetitions=100, out=tmp_path)
    play(DILEMMA, specs(FIELD), setting, repetitions=400, out=tmp_path)
    results = arena.load(tmp_path)
    check_payoffs(results, DILEMMA, FIELD, setting)
    check_scores(results, scores_against_the_rest(DILEMMA, FIELD, setting))
