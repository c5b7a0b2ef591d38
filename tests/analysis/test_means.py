"""Means weigh rounds and co-players as the game does, and their intervals cover."""

import itertools

import numpy as np
import pytest

import arena

GAME = "prisoners_dilemma"


@pytest.mark.parametrize(("rounds", "payoff"), [(3, 7 / 3), (10, 1.4)])
def test_with_a_random_ending_a_mean_is_the_discounted_payoff(rounds, payoff):
    # The defector earns 5 once and then 1: (4 + rounds) / rounds. The grudger cooperates once.
    results = arena.tournament(GAME, {"row": "defector", "column": "grudger"}, rounds, 4000, length="geometric")
    defector, grudger = results.summary().itertuples()
    assert defector.payoff == pytest.approx(payoff, rel=0.03)
    assert defector.payoff_low < payoff < defector.payoff_high
    assert grudger.cooperation == pytest.approx(1 / rounds, rel=0.05)
    assert results.frequencies().frequency[2] == pytest.approx(1 / rounds, rel=0.05)


def test_every_table_of_a_random_ending_is_the_total_over_the_total_rounds():
    results = arena.tournament([GAME, "stag_hunt"], ["uniform", "grudger"], 4, 30, length="geometric")
    rows = results.matches.query("game == @GAME and player == 'uniform' and opponent == 'grudger'")
    rivals = results.matches.query("game == @GAME and player == 'grudger' and opponent == 'uniform'")
    payoff, cooperation = np.average(rows[["payoff", "cooperation"]], axis=0, weights=rows.rounds)
    margin = payoff - np.average(rivals.payoff, weights=rivals.rounds)
    dilemma = results.only(GAME)
    board = dilemma.leaderboard().set_index("player")
    assert board.loc["uniform", ["score", "cooperation"]].tolist() == pytest.approx([payoff, cooperation])
    assert dilemma.leaderboard("worst_case").set_index("player").score["uniform"] == pytest.approx(payoff)
    assert dilemma.overall().set_index("player").score["uniform"] == pytest.approx(payoff / 5)
    assert dilemma.head_to_head("margin").loc["uniform", "grudger"] == pytest.approx(margin)
    assert dilemma.leaderboard("nash_average").score.min() == pytest.approx(-abs(margin))
    won = rows.payoff.to_numpy() > rivals.payoff.to_numpy()
    assert dilemma.head_to_head("wins").loc["uniform", "grudger"] == pytest.approx(won.mean())


def test_with_a_random_ending_grudgers_resist_a_few_defectors():
    # Among grudgers, a grudger earns 3 and a defector 7/3.
    results = arena.tournament(GAME, ["defector", "grudger"], 3, 2000, length="geometric")
    outcome = results.evolve(start={"defector": 0.01}).outcome.set_index("player")
    assert outcome.share["grudger"] > 0.999


@pytest.mark.slow
def test_intervals_cover_the_discounted_payoff_though_lengths_are_skewed():
    runs = [
        arena.tournament(GAME, ["defector", "grudger"], 10, 20, seed=seed, length="geometric") for seed in range(60)
    ]
    leaders = [results.leaderboard().iloc[0] for results in runs]
    assert np.mean([leader.low <= 1.4 <= leader.high for leader in leaders]) >= 0.9


def test_co_players_are_drawn_independently_from_the_rest_of_the_field():
    gives = {"a": 1, "b": 1, "c": 1, "d": 0}
    players = [f"constant({1 - share}, name='{name}')" for name, share in gives.items()]
    results = arena.tournament("public_goods(players=4, multiplier=3.2)", players, 5, 2)
    base = results.summary().query("player == 'd' and opponent == 'd & d & d'").payoff.iloc[0]

    def earned(player, *known):
        rest = [name for name in gives if name != player]
        tables = [(player, *known, *others) for others in itertools.product(rest, repeat=3 - len(known))]
        return base + np.mean([0.8 * sum(map(gives.get, table)) for table in tables]) - gives[player]

    scores = {player: earned(player) for player in gives}
    assert results.leaderboard().set_index("player").score.to_dict() == pytest.approx(scores)
    assert results.curves("player").groupby("player").payoff.last().to_dict() == pytest.approx(scores)
    cells = [[earned(player, other) for other in gives] for player in gives]
    assert results.head_to_head().to_numpy() == pytest.approx(np.array(cells))
    for by in ("payoff", "wins", "elo", "nash_average", "maximal_lottery"):
        assert results.leaderboard(by).query("rank == 1").player.tolist() == ["d"]


def test_a_lone_player_of_many_seats_meets_its_own_copies():
    results = arena.tournament("public_goods(players=3)", ["constant(0)"], 5, 2)
    assert results.leaderboard().score.tolist() == [results.matches.payoff[0]]


@pytest.mark.slow
def test_intervals_cover_the_effect_of_a_defection_that_few_repetitions_see():
    slip = 0.0005
    calm = np.mean((1 - slip) ** np.arange(20))  # the share of rounds in which the grudger still cooperates
    payoff = calm * (3 + 2 * slip) + (1 - calm) * slip
    players = {"row": f"mixed([{1 - slip}, {slip}])", "column": "grudger"}
    covered = []
    for seed in range(40):
        results = arena.tournament(GAME, players, 20, 100, seed=seed, workers=1)
        board = results.leaderboard().iloc[0]
        worst = results.leaderboard("worst_case").iloc[0]
        overall = results.overall().iloc[0]
        match = results.summary().iloc[0]
        grudger = results.frequencies().iloc[2]
        covered.append(
            [
                board.low <= payoff <= board.high,
                worst.low <= payoff <= worst.high,
                overall.low <= payoff / 5 <= overall.high,
                match.payoff_low <= payoff <= match.payoff_high,
                grudger.frequency_low <= calm <= grudger.frequency_high,
            ]
        )
    assert np.mean(covered, axis=0).min() >= 0.9


@pytest.mark.parametrize("by", ["payoff", "elo", "nash_average", "worst_case"])
def test_an_unseen_event_leaves_the_ranks_open(by):
    board = arena.tournament(GAME, ["mixed([0.9999999, 0.0000001])", "grudger"], 20, 100).leaderboard(by)
    assert board.worst_rank.tolist() == [2, 2]


def test_matches_without_chance_have_intervals_of_no_width():
    results = arena.tournament(GAME, ["defector", "grudger", "cooperator"], 10, 20)
    for by in ("payoff", "wins", "elo", "worst_case", "alpha_rank"):
        assert results.leaderboard(by).eval("low == high").all()
    assert results.summary().eval("payoff_low == payoff_high").all()
    assert results.frequencies().eval("frequency_low == frequency_high").all()


def test_an_ordinary_interval_is_about_students():
    results = arena.tournament(GAME, ["gtft", "cooperator", "uniform"], 200, 100)
    scores = results.matches.query("player == 'gtft' and opponent != 'gtft'").groupby("repetition").payoff.mean()
    row = results.leaderboard().set_index("player").loc["gtft"]
    assert 1 <= (row.high - row.low) / (2 * 1.984 * scores.sem()) < 1.15


def test_intervals_of_shares_stay_between_0_and_1():
    results = arena.tournament(GAME, ["mixed([0.995, 0.005])", "mixed([0.005, 0.995])"], 20, 10)
    ends = np.append(results.frequencies().filter(like="frequency_"), results.summary().filter(like="cooperation_"))
    assert (ends.min(), ends.max()) == (0, 1)
    curves = arena.tournament("bernoulli_bandit", ["thompson"], 100, 5).curves()
    assert (curves.optimal_low.min(), curves.optimal_high.max()) == (0, 1)
