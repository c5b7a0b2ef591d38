"""`keep_moves` leaves a transcript, and a replay can start at any round."""

import pandas as pd
import pytest

import arena

PAID = """
import secrets
def play(mine, theirs):
    with open({log!r}, "a") as log:
        log.write(".")
    return secrets.choice("CD")
"""


@pytest.mark.slow
def test_a_player_that_is_not_repeatable_is_never_asked_again(tmp_path):
    log = tmp_path / "calls"
    (tmp_path / "paid.py").write_text(PAID.format(log=str(log)))
    arguments = "prisoners_dilemma", {"row": tmp_path / "paid.py", "column": "tit_for_tat"}, 30
    settings = {"keep_moves": True, "length": "geometric", "out": tmp_path / "run"}
    first = arena.tournament(*arguments, 2, **settings).replay(repetition=1)
    results = arena.tournament(*arguments, 9, **settings)
    assert len(log.read_text()) == results.matches.rounds.sum() / 2
    (tmp_path / "paid.py").unlink()
    loaded = arena.load(tmp_path / "run")
    pd.testing.assert_frame_equal(loaded.replay(repetition=1), first)
    for repetition, rows in loaded.matches.groupby("repetition"):
        moves = loaded.replay(repetition=repetition)
        assert moves.groupby("role", sort=False).payoff.mean().tolist() == pytest.approx(rows.payoff.tolist())
        assert moves.action[3::2].tolist() == moves.action[:-2:2].tolist()


@pytest.mark.parametrize("engine", ["python", pytest.param("compiled", marks=pytest.mark.slow)])
def test_kept_moves_are_those_of_a_replay_with_lies_and_noise(engine):
    game = "hide_and_seek(5, 2, 2)"
    players = {"hider": "lying_hider(budget=4)", "seeker": "exp3m"}
    results = arena.tournament(game, players, 40, 3, noise=0.1, keep_moves=True, engine=engine)
    kept = results.replay(repetition=2)
    pd.testing.assert_frame_equal(kept, arena.replay(game, players, 2, rounds=40, noise=0.1))
    assert kept.lie.sum() == 2 * 4
    late = kept[kept["round"].between(7, 19)].reset_index(drop=True)
    pd.testing.assert_frame_equal(results.replay(repetition=2, start=7, until=20), late)
    pd.testing.assert_frame_equal(arena.replay(game, players, 2, rounds=40, noise=0.1, start=7, until=20), late)


def test_every_repetition_of_a_match_without_chance_has_its_moves():
    results = arena.tournament("prisoners_dilemma", ["cycle([0, 1])"], 3, 4, keep_moves=True)
    assert results.replay(repetition=3).action.tolist() == list("CCDDCC")


def test_a_replay_shows_each_bidders_value():
    moves = arena.replay("auction(price=second)", "uniform", rounds=50)
    winners = moves[moves.payoff != 0]
    bids = moves.action.astype(int).groupby(moves["round"]).min()
    assert ((winners.context - bids[winners["round"]].to_numpy()) / winners.payoff).isin([1, 2]).all()


@pytest.mark.slow
def test_a_replay_can_start_far_into_a_match():
    moves = arena.replay("rock_paper_scissors", "cycle([0, 1, 2])", rounds=10**9, start=3_000_001, until=3_000_003)
    assert moves["round"].tolist() == [3_000_001] * 2 + [3_000_002] * 2
    assert moves.action[::2].tolist() == list(arena.game("rock_paper_scissors").actions[0][1:])


def test_too_many_moves_and_rounds_that_do_not_exist_are_refused():
    with pytest.raises(arena.InputError, match="can be kept for"):
        arena.tournament("prisoners_dilemma", ["exp3"], 10**6, keep_moves=True)
    with pytest.raises(arena.InputError, match="There is no round 200"):
        arena.replay("prisoners_dilemma", "exp3", start=200)
    with pytest.raises(arena.InputError, match="until must be greater"):
        arena.replay("prisoners_dilemma", "exp3", start=5, until=5)
