import pandas as pd
import pytest

import arena

pytest.importorskip("pyspiel")
GAME = "rock_paper_scissors"


def test_all_43_bots_play_a_short_match_under_their_specs():
    results = arena.tournament(GAME, {"row": "roshambo:all", "column": "uniform"}, 50, 1, workers=1)
    labels = set(results.matches.query("role == 'row'").player)
    assert results.faults.empty
    assert len(labels) == 43
    assert {"roshambo:greenberg", "roshambo:sunNervebot"} < labels


@pytest.mark.parametrize(("role", "other"), [("row", "column"), ("column", "row")])
def test_copybot_beats_the_last_move_from_either_seat(role, other, moves):
    played = moves(GAME, {role: "roshambo:CopyBot", other: "cycle([R, S, S, P])"}, role, rounds=5)
    assert "".join(played[1:]) == "PRRS"


@pytest.mark.slow
def test_greenberg_earns_its_published_return_against_the_43(agrees):
    roles = {"row": "roshambo:greenberg", "column": "roshambo:all"}
    matches = arena.tournament(GAME, roles, 1000, 2, workers=1).matches.query("role == 'row'")
    # Lanctot et al. (2023). Between repetitions, the mean over the 43 has a standard deviation of about 6.
    agrees(1000 * matches.groupby("repetition").payoff.mean(), 288.2, se=4)


@pytest.mark.slow
def test_the_seed_decides_play_whatever_the_workers_and_a_stored_run_replays_it(tmp_path):
    players = ["roshambo:randbot", "roshambo:switchbot", "exp3"]
    one = arena.tournament(GAME, players, 200, 4, workers=1, out=tmp_path).matches
    pd.testing.assert_frame_equal(one, arena.tournament(GAME, players[::-1], 200, 4, workers=2).matches)
    payoffs = one.query("player == 'roshambo:randbot' and opponent == 'roshambo:switchbot'").payoff.tolist()
    assert len(set(payoffs)) > 1
    log = arena.load(tmp_path).replay(*players[:2], repetition=3)
    assert log.payoff[log.player == players[0]].mean() == pytest.approx(payoffs[3])


@pytest.mark.slow
@pytest.mark.parametrize(
    "fault", ["1 / 0", "__import__('os')._exit(3)", "__import__('time').sleep(60)"], ids=["error", "crash", "hang"]
)
def test_a_bot_is_not_blamed_for_its_opponents_fault(fault, tmp_path):
    (broken := tmp_path / "broken.py").write_text(f"def play(mine, theirs):\n    return {fault} if mine else 0")
    results = arena.tournament(GAME, [broken, "roshambo:rockbot", "constant(P)"], 5, 1, workers=1, time_limit=1)
    assert results.faults[["player", "line", "round"]].to_numpy().tolist() == [["broken", 2, 1]]
    assert results.leaderboard().score.tolist() == [1, -1]


@pytest.mark.parametrize(
    ("game", "spec", "settings", "reason"),
    [
        (GAME, "roshambo:greenburg", {}, "did you mean 'greenberg'"),
        (GAME, "roshambo:all", {"rounds": 1001}, "at most 1,000 rounds"),
        (GAME, "roshambo:pibot", {"length": "geometric"}, "a known length"),
        (GAME, "roshambo:pibot", {"feedback": "bandit"}, "must see the moves"),
        ("prisoners_dilemma", "roshambo:pibot", {}, "only rock-paper-scissors"),
        ("matrix(row=[[0, 1, -1], [-1, 0, 1], [1, -1, 0]])", "roshambo:pibot", {}, "in that order"),
    ],
)
def test_what_cannot_work_is_refused_with_the_reason(game, spec, settings, reason):
    with pytest.raises(arena.InputError, match=reason):
        arena.tournament(game, spec, **settings)
