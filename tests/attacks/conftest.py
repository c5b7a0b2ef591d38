import pytest

from arena.attacks import attacker, search, simple_players
from arena.attacks.listing import states


@pytest.fixture(autouse=True)
def brief_attacks(monkeypatch):
    """Shrink what takes seconds at any effort: an endless listing, many short trials, and measuring in Python."""
    monkeypatch.setattr(attacker, "CHECKED_ROUNDS", 1_000)
    monkeypatch.setattr(states, "PATIENCE", 0.002)
    monkeypatch.setattr(search, "TRIALS", 100)
    monkeypatch.setattr(search, "SLOW_TRIALS", 100)


@pytest.fixture
def unlisted(monkeypatch):
    """The attack goes straight to its search."""
    monkeypatch.setattr(states, "MAX_CELLS", 0)


@pytest.fixture
def without_learners(monkeypatch):
    """The search does not try the built-in learners, each of which would be compiled."""
    monkeypatch.setattr(simple_players, "LEARNERS", ())
    monkeypatch.setattr(search, "LOOK_ALIKES", ())
