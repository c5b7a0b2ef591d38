"""A real Dask scheduler and two workers, on loopback."""

import subprocess
import sys
import threading
import time

import pytest

import arena

distributed = pytest.importorskip("distributed")

SLOW = "import random, time\ndef play(mine, theirs):\n    time.sleep(0.001)\n    return random.choice('CD')\n"


@pytest.fixture
def cluster(tmp_path):
    """The scheduler's address, and the workers' processes. They start in a folder without the bots."""
    (elsewhere := tmp_path / "elsewhere").mkdir()
    with distributed.LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address=None, processes=True) as scheduler:
        command = [sys.executable, "-m", "distributed.cli.dask_worker", scheduler.scheduler_address, "--nthreads=1"]
        options = ["--no-nanny", "--no-dashboard", "--host=127.0.0.1"]
        workers = [subprocess.Popen([*command, *options], cwd=elsewhere, stderr=subprocess.DEVNULL) for _ in range(2)]
        try:
            with distributed.Client(scheduler) as client:
                client.wait_for_workers(2, timeout=120)
                yield client, workers
        finally:
            for worker in workers:
                worker.kill()
                worker.wait()


@pytest.mark.slow
def test_a_cluster_records_stops_and_keeps_moves_as_a_local_run_does(cluster):
    client, _ = cluster
    trained = arena.tournament("chicken", ["ewf"], 10, 1).trained("ewf")
    arguments = "chicken", [trained, "q_learning(patience=5, initial=0, name=q)"], 40, 3
    settings = {"record": ["policy", "values"], "stop_early": True, "keep_moves": True, "engine": "python"}
    remote = arena.tournament(*arguments, scheduler=client, **settings)
    local = arena.tournament(*arguments, **settings)
    assert local.matches.rounds.min() < 40
    assert remote.recorded("values").equals(local.recorded("values"))
    assert remote.replay("ewf trained", "q").equals(local.replay("ewf trained", "q"))


@pytest.mark.slow
def test_a_cluster_gives_the_local_results_although_a_worker_dies(cluster, tmp_path, monkeypatch):
    client, workers = cluster
    monkeypatch.chdir(tmp_path)
    (tmp_path / "slow.py").write_text(SLOW)
    (tmp_path / "bad.py").write_text("def play(mine, theirs):\n    return mine[0]\n")

    class Mine(arena.Strategy):
        def act(self):
            return int(self.rng.random() < 0.3)

    def kill_when_busy():
        while sum(map(len, client.processing().values())) < 4:
            time.sleep(0.01)
        time.sleep(1.5)
        killed_at.append(time.monotonic())
        workers[0].kill()

    killed_at = []
    arguments = "prisoners_dilemma", ["slow.py", "bad.py", Mine, "exp3", "gtft"], 10, 48
    threading.Thread(target=kill_when_busy, daemon=True).start()
    remote = arena.tournament(*arguments, scheduler=client.scheduler.address)
    assert killed_at[0] < time.monotonic()
    local = arena.tournament(*arguments)
    assert remote.matches.equals(local.matches)
    assert remote.curves().equals(local.curves())
    assert remote.faults.equals(local.faults)
    assert remote.faults.player.tolist() == ["bad"]

    arguments = "hide_and_seek", ["exp3m", "uniform"], 200, 100
    assert arena.tournament(*arguments, scheduler=client, engine="compiled").matches.equals(
        arena.tournament(*arguments).matches
    )


@pytest.mark.slow
def test_a_worker_with_another_numpy_is_refused(cluster, monkeypatch):
    client, _ = cluster
    monkeypatch.setattr("numpy.__version__", "1.0.0")
    with pytest.raises(arena.InputError, match=r"this job needs 1\.0;"):
        arena.tournament("chicken", "uniform", scheduler=client)
