"""A job that would run away with time or memory is sped up, stopped or refused."""

import subprocess
import sys
import textwrap

import pytest

import arena
from arena.parallel import dispatcher, engine_choice

GAME = "prisoners_dilemma"
SLOW = "import time\ndef play(mine, theirs):\n    time.sleep(0.3)\n    return 'C'\n"


@pytest.mark.parametrize("workers", [1, 2])
def test_a_job_that_overruns_its_estimate_switches_to_machine_code(workers, monkeypatch):
    monkeypatch.setattr(engine_choice.EngineChooser, "_pays_to_compile", lambda *arguments: False)
    monkeypatch.setattr(dispatcher, "PATIENCE", 0.2)
    results = arena.tournament(GAME, ["exp3", "gtft"], 10**7, 1, workers=workers)
    assert set(results.engines().engine) == {"compiled"}
    assert results.matches.equals(arena.tournament(GAME, ["exp3", "gtft"], 10**7, 1, engine="compiled").matches)


@pytest.mark.slow
@pytest.mark.parametrize("limits", [{"time_limit": 0.6}, {"match_time_limit": 1}])
def test_a_bot_that_is_slow_in_every_move_uses_up_its_budget_for_a_match(limits, tmp_path):
    (tmp_path / "slow.py").write_text(SLOW)
    results = arena.tournament(GAME, [tmp_path, "defector", "cooperator"], **limits)
    assert results.faults.player.tolist() == ["slow"]
    assert "match_time_limit" in results.faults.message[0]
    assert results.leaderboard().score.tolist() == [5, 0]


@pytest.mark.slow
def test_ctrl_c_names_the_player_that_holds_the_run_up(interrupted):
    script = """
        import time, arena
        def sleepy(mine, theirs):
            time.sleep(0.4)
            if len(mine) == 2:
                print(flush=True)
            return "C"
        arena.tournament("prisoners_dilemma", {"row": "grudger", "column": sleepy}, workers=1)
    """
    assert "waiting for sleepy" in interrupted("-c", textwrap.dedent(script))


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="caps the address space")
def test_results_that_would_not_fit_in_memory_are_refused():
    script = f"""
        import resource, arena
        resource.setrlimit(resource.RLIMIT_AS, (4 * 2**30, 4 * 2**30))
        arena.tournament({GAME!r}, ["uniform"], rounds=1, repetitions=10**7)
    """
    error = subprocess.run([sys.executable, "-c", textwrap.dedent(script)], capture_output=True, text=True).stderr
    assert "InputError: The results of 1 matches of 10,000,000 repetitions need about" in error
