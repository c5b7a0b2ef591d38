import pytest

from arena.attacks import attacker
from arena.attacks.listing import states


@pytest.fixture(autouse=True)
def brief_attacks(monkeypatch):
    """Whatever its effort, an attack takes seconds to give up an endless listing and to measure a player in Python."""
    monkeypatch.setattr(attacker, "CHECKED_ROUNDS", 1_000)
    monkeypatch.setattr(states, "PATIENCE", 0.01)
