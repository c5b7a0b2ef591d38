import math
import os
import signal
import subprocess
import sys
import time

import numpy as np
import pandas as pd
import pytest
from hypothesis import settings

import arena
from arena.specs import registry

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def own_registry(monkeypatch):
    """What a test registers is gone after it."""
    registry.registered("game")  # which loads the plug-ins
    monkeypatch.setattr(registry, "_registrations", dict(registry._registrations))


@pytest.fixture
def agrees():
    """Checks that a sample's mean is within four combined standard errors of a figure from elsewhere."""

    def check(sample, mean, se=0.0):
        error = math.hypot(se, sample.std(ddof=1) / math.sqrt(len(sample)))
        assert sample.mean() == pytest.approx(mean, abs=4 * error + 1e-9)

    return check


@pytest.fixture
def in_both_engines():
    """Plays a tournament as machine code and in the interpreter, checks that both agree, and gives the first."""

    def play(*arguments, **settings):
        results = {
            engine: arena.tournament(*arguments, engine=engine, workers=1, **settings)
            for engine in ("compiled", "python")
        }
        for engine, played in results.items():
            assert set(played.engines().engine) == {engine}, played.notes
        compiled, interpreted = results.values()
        pd.testing.assert_frame_equal(compiled.matches, interpreted.matches, check_exact=True)
        for one, other in zip(compiled.run.games, interpreted.run.games, strict=True):
            np.testing.assert_array_equal(one.frequencies, other.frequencies)
            np.testing.assert_array_equal(one.records, other.records)
            np.testing.assert_array_equal(one.recorded, other.recorded)
        return compiled

    return play


@pytest.fixture
def moves():
    """Gives one role's actions in a replay, by name."""

    def replay(game, players, role="row", **settings):
        log = arena.replay(game, players, **settings)
        return log.action[log.role == role].tolist()

    return replay


@pytest.fixture
def interrupted():
    """Runs Python, presses Ctrl-C a second after it has printed a line, and gives its standard error."""
    if os.name != "posix":
        pytest.skip("sends a signal")

    def run(*arguments):
        with subprocess.Popen([sys.executable, *arguments], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
            try:
                process.stdout.readline()
                time.sleep(1)
                process.send_signal(signal.SIGINT)
                return process.communicate(timeout=30)[1].decode()
            finally:
                process.kill()

    return run
