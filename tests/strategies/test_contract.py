"""What every registered strategy must do. A strategy with required parameters is played as its `examples`."""

import copy
import json
import pickle
import subprocess
import sys
from pathlib import Path

import pytest

import arena
from arena.inputs.players import resolve_players
from arena.scheduling.settings import MatchSettings
from arena.specs import registry
from arena.specs.decorators import parameters_of
from arena.specs.parameters import REQUIRED

GAMES = [
    "prisoners_dilemma",
    "matrix(row=[[20, -10, 3], [0, 10, -7]], column=[[1, 1, 1], [1, 1, 1]])",
    "matrix(row=[[1, 2, 3]], column=[[2, 5, 4]])",
    "matrix(payoffs=[[[[1, 0], [0, 2]], [[0, 3], [1, 1]]], [[[0, 1], [2, 0]], [[1, 1], [0, 4]]], "
    "[[[2, 0], [0, 1]], [[0, 0], [3, 1]]]])",
    "bernoulli_bandit",
    "contextual_bandit",
    "hide_and_seek",
    "hide_and_seek(values=[1, 2, 3, 5], flags=3, checks=2)",
    "hide_and_seek(sites=3, flags=1, checks=3)",
    "hide_and_seek(sites=40, flags=8, checks=11)",
]
CONDITIONS = [{"noise": 0.1}, {"length": "geometric", "feedback": "bandit"}]


def specs():
    for name, registration in registry.registered("strategy").items():
        if registry.is_built_in(registration.make):
            needs_values = any(found.default is REQUIRED for found in parameters_of(registration.make).values())
            assert registration.examples or not needs_values, f"{name} needs examples"
            for spec in [name] * (not needs_values) + list(registration.examples):
                if not resolve_players([spec])[0].player.interactive:
                    yield spec


SPECS = list(specs())


def fields(spec, **conditions):
    """Each game that the strategy fits, with it in every seat that it fits and a lopsided opponent in the others."""
    player = resolve_players([spec])[0].player
    for game in map(arena.game, GAMES):
        roles = {}
        for seat in MatchSettings(**conditions).seats(game):
            try:
                fits = player.why_unfit(seat) is None
            except arena.InputError:
                fits = False
            roles[seat.role] = [spec] * fits + ['switch(first=constant, then=uniform, at=9, name="other")']
        if any(len(players) > 1 for players in roles.values()):
            yield game, roles


@pytest.mark.slow
@pytest.mark.parametrize("spec", SPECS)
def test_moves_are_legal_and_both_engines_agree_bit_for_bit(spec, in_both_engines):
    played = 0
    for conditions in CONDITIONS:
        for game, roles in fields(spec, **conditions):
            in_both_engines(game, roles, 30, 2, **conditions)
            played += 1
    assert played


@pytest.mark.parametrize("spec", SPECS)
def test_a_repetition_starts_fresh_and_the_seed_decides_it(spec):
    game, roles = next(fields(spec))
    roles = {role: players[:1] for role, players in roles.items()}
    third = arena.tournament(game, roles, 60, 3, seed=7, noise=0.1, engine="compiled").matches.query("repetition == 2")
    alone = arena.replay(game, roles, 2, rounds=60, seed=7, noise=0.1)
    assert alone.groupby("role", sort=False).payoff.mean().tolist() == pytest.approx(third.payoff.tolist())


@pytest.mark.parametrize("spec", SPECS)
def test_it_survives_pickling_and_says_what_it_does(spec):
    player = resolve_players([spec])[0].player
    assert pickle.loads(pickle.dumps(player)).label == copy.deepcopy(player).label == player.label
    assert registry.registered("strategy")[spec.partition("(")[0]].make.__doc__


@pytest.mark.slow
@pytest.mark.parametrize("part", range(2))
def test_a_million_rounds_with_bounds_checks_leave_no_nan_in_its_state(part, monkeypatch):
    jobs = []
    for spec in SPECS[part::2]:
        game, roles = next(fields(spec))
        own = next(role for role, players in roles.items() if len(players) > 1)
        jobs.append((spec, game.label, {role: [spec if role == own else "constant"] for role in roles}))
    monkeypatch.setenv("ARENA_CHECKS", "1")
    command = [sys.executable, Path(__file__).with_name("million_rounds.py")]
    done = subprocess.run(command, input=json.dumps(jobs), text=True, capture_output=True)
    assert done.stdout.splitlines() == SPECS[part::2], done.stderr
