"""Tables and logs from elsewhere are taken as they are meant, or refused with the cure."""

import io
import math

import numpy as np
import pandas as pd
import pytest

import arena

RATES = np.array([[0.5, 0.7, 0.8], [0.3, 0.5, 0.55], [0.2, 0.45, 0.5]])
NO_DIAGONAL = np.where(np.eye(3), np.nan, 1)


def scores(table, by, **options):
    return arena.rate(table, by, **options).sort_values("player").score.to_numpy()


def bradley_terry(wins):
    """By Zermelo's iteration."""
    strengths = np.ones(len(wins))
    for _ in range(2000):
        strengths = wins.sum(axis=1) / ((wins + wins.T) / (strengths[:, None] + strengths)).sum(axis=1)
    ratings = 400 * np.log10(strengths)
    return 1500 + ratings - ratings.mean()


@pytest.mark.parametrize(
    ("table", "taken"),
    [(RATES, "win rates"), (100 * RATES, "percent"), ((20 * RATES).round() * NO_DIAGONAL, "counts of wins")],
)
def test_rates_percent_and_counts_give_the_same_elo(table, taken):
    assert scores(table, "elo") == pytest.approx(bradley_terry(RATES), abs=0.5)
    assert taken in arena.rate(table).attrs["cells"]


def test_one_pair_that_is_a_little_off_leaves_the_cells_win_rates():
    table = [[0.5, 0.51, 0.6], [0.49, 0.5, 0.9], [0.43, 0.1, 0.5]]
    shares = np.divide(table, np.add(table, np.transpose(table)))
    assert scores(table, "elo") == pytest.approx(bradley_terry(shares), abs=0.5)
    assert "0 and 2 add up to 1.03" in arena.rate(table).attrs["cells"]


def test_an_empty_diagonal_leaves_nash_averages_whole():
    table = [[np.nan, 0.7, 0.8], [0.3, np.nan, 0.6], [0.2, 0.4, np.nan]]
    assert scores(table, "nash_average") == pytest.approx([0, -0.4, -0.6])


def test_the_solver_splits_no_tie():
    table = [[np.nan, 1, np.nan], [0, np.nan, 0.5], [np.nan, 0.5, np.nan]]
    assert arena.rate(table, "elo")["rank"].tolist() == [1, 2, 2]


def test_counts_of_uneven_totals_need_the_option_and_then_weigh_by_their_games():
    wins = np.array([[0, 60, 2], [40, 0, 9], [3, 4, 0]])
    with pytest.raises(arena.InputError, match=r"payoffs or counts of wins.*--cells"):
        arena.rate(wins, "elo")
    assert scores(wins, "elo", cells="wins") == pytest.approx(bradley_terry(wins), abs=0.5)
    assert scores(wins, "elo", cells="payoffs") == pytest.approx([1500] * 3)  # each wins one pair


def test_rates_without_their_draws_need_the_option():
    table = [[np.nan, 0.5], [0.1, np.nan]]
    with pytest.raises(arena.InputError, match="payoffs or win rates"):
        arena.rate(table, "elo")
    assert -np.diff(scores(table, "elo", cells="win_rates")) == pytest.approx(400 * math.log10(0.7 / 0.3), abs=0.5)


LOGS = [  # in each, ash takes three quarters of the points
    "player,opponent,score\nash,oak,1\noak,ash,0.5",
    "Results\n\ndate;Player;Opponent;Score\n1.2.;ash;oak;1\n2.2.;oak;ash;0,5\n;;;",
    "player\topponent\tresult\nash\toak\tWin\noak\tash\tdraw",
    "White,Black,Result\noak,ash,0-1\noak,ash,1/2-1/2",
    "HomeTeam,AwayTeam,HomeGoals,AwayGoals\nash,oak,3,1\noak,ash,2,2",
    "home,away,score\nash,oak,3-1\noak,ash,2-2",
    "home,away,result\noak,ash,A\noak,ash,D",
    "player_0,player_1,score_0,score_1\nash,oak,3,1\noak,ash,2,2",
    "model_a,model_b,winner\noak,ash,model_b\nash,oak,tie",
    "player1,player2,winner\noak,ash,ash\nash,oak,draw",
    "loser,winner\noak,ash\noak,ash\nash,oak\noak,ash",
    "player,opponent,games,win rate\nash,oak,40,75%",
    "Home,Away,Games,Home win rate\n0,1,40,75.0\n1,0,40,25.0",
    "player,opponent,wins,losses,draws\nash,oak,5,1,2",
    "player;opponent;wins;games\nash;oak;900;1.200",
    "player,opponent,wins,games\noak,ash,2,8",
    "player,opponent,wins\nash,oak,6\noak,ash,2",
    "player,opponent,payoff\nash,oak,5\noak,ash,0\nash,oak,3\noak,ash,3",
    "player,opponent,margin\noak,ash,-7\nash,oak,0",
]


@pytest.mark.parametrize("text", LOGS)
def test_the_usual_layouts_of_a_log_give_the_logit_of_the_points(tmp_path, text):
    (tmp_path / "log.csv").write_text(text)
    lead = 400 * math.log10(3)
    assert scores(tmp_path / "log.csv", "elo") == pytest.approx([1500 + lead / 2, 1500 - lead / 2], abs=0.5)
    if "," in text.splitlines()[0]:
        assert scores(pd.read_csv(io.StringIO(text)), "elo") == pytest.approx(scores(tmp_path / "log.csv", "elo"))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("player,opponent,score\nash,oak,7", "does not tell who won"),
        ("player,opponent,score\nash,oak,1\nash,oak,", "line 3, the column 'score' is empty"),
        ("player,opponent,score\nash,oak,1\nash,oak,0\nash,oak,l", "line 4, the column 'score' is 'l'"),
        ("player,opponent,score\nash,oak,1\nAsh,oak,0", "may be one player"),
        ("player,opponent,score\nash,oak,1\nash.,oak,0", "may be one player"),
        ("player,opponent,winner\nash,oak,elm", "the winner's name"),
        ("player,opponent,wins,games\nash,oak,9,8", "count of games"),
        ("player,opponent,games,win_rate\nash,oak,8,120", "percent"),
        ("n,winner,loser\n1,ash,oak\n2,ash,oak\n3,oak,ash", "number the rows"),
        ("player,opponent,score,opponent_score,games\nash,oak,12,8,20", "mean payoffs or wins"),
        ("player,opponent,place\nash,oak,here", "no column tells"),
        ("player,opponent,score\n", "no match"),
        ("x,y,z\nash,oak,1\nash,elm,0\nelm,oak,1\noak,elm,1", "player, opponent and score"),
    ],
)
def test_an_unclear_log_is_refused_with_its_cause(tmp_path, text, cause):
    (tmp_path / "log.csv").write_text(text)
    with pytest.raises(arena.InputError, match=cause):
        arena.rate(tmp_path / "log.csv")


def test_a_table_whose_players_are_named_like_a_logs_columns_is_a_table(tmp_path):
    (tmp_path / "table.csv").write_text(",winner,loser\nwinner,0,3\nloser,1,0")
    assert scores(tmp_path / "table.csv", "payoff").tolist() == [1, 3]


def test_a_match_that_is_listed_from_both_sides_counts_once():
    log = pd.DataFrame(
        [("ash", "oak", 100, 0.6), ("oak", "ash", 100, 0.4)], columns=["player", "opponent", "games", "win_rate"]
    )
    leader = arena.rate(log).iloc[0]
    assert leader.high - leader.score == pytest.approx(1.96 * math.sqrt(0.6 * 0.4 / 100), rel=0.02)


def test_a_long_log_is_read_whole(tmp_path):
    (tmp_path / "log.csv").write_text("winner,loser\n" + "ash,oak\n" * 9000 + "oak,ash\n" * 3000)
    assert scores(tmp_path / "log.csv", "payoff").tolist() == [0.75, 0.25]


@pytest.mark.slow
def test_a_logs_intervals_cover_the_ratings_behind_it():
    ratings = np.array([1400, 1500, 1600])
    first, second = np.triu_indices(3, 1)
    chances = 1 / (1 + 10 ** ((ratings[second] - ratings[first]) / 400))
    rng = np.random.default_rng(0)
    covered = []
    for _ in range(30):
        log = pd.DataFrame({"player": first, "opponent": second, "games": 30, "wins": rng.binomial(30, chances)})
        board = arena.rate(log, "elo").sort_values("player")
        covered += list((board.low <= ratings) & (ratings <= board.high))
    assert np.mean(covered) > 0.88  # three standard errors of 90
    assert arena.rate(log.assign(games=1, wins=1), "elo").low.isna().all()


def test_a_tournaments_own_matches_are_a_log_with_the_same_scores():
    results = arena.tournament("prisoners_dilemma", ["uniform", "grudger", "defector"], 10, 8)
    for by in ("payoff", "wins", "elo"):
        assert scores(results.matches, by) == pytest.approx(
            results.leaderboard(by).sort_values("player").score.to_numpy()
        )
