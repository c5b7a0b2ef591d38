"""Against the real library. Its import is slow, so all tests but one keep its players in this process."""

import importlib.util
import multiprocessing

import pandas as pd
import pytest

import arena
from arena.inputs.players import resolve_players
from arena.specs import registry
from arena.strategies.adapters.axelrod import AxelrodPlayer

pytestmark = pytest.mark.skipif(not importlib.util.find_spec("axelrod"), reason="needs the extra axelrod")
GAME = "prisoners_dilemma"
STOCHASTIC = {"firm_but_fair", "first_by_grofman", "first_by_joss", "gtft", "zd_extort_2", "zd_gtft_2"}
DETERMINISTIC = sorted(set(registry.groups()["classics"]) - STOCHASTIC)


@pytest.fixture(autouse=True)
def axelrod(monkeypatch):
    method = multiprocessing.get_start_method(allow_none=True)
    resolve_players("axelrod:first")
    assert multiprocessing.get_start_method(allow_none=True) == method
    monkeypatch.setattr(AxelrodPlayer, "isolated", False)
    return importlib.import_module("axelrod")


@pytest.mark.slow
@pytest.mark.parametrize("name", DETERMINISTIC)
def test_a_deterministic_classic_plays_move_for_move_as_its_namesake(name, moves):
    for seed, opponent in enumerate(["uniform", "memory_one([0.9, 0.8, 0.9, 0.6])", "tit_for_tat", "alternator"] * 3):
        settings = {"rounds": 60, "seed": seed, "noise": 0.1 * (seed >= 4)}
        # Under one label, the two meet the same draws.
        own, theirs = (resolve_players(spec)[0].player for spec in (name, f"axelrod:{name}"))
        own.label = theirs.label
        expected = moves(GAME, {"row": theirs, "column": opponent}, **settings)
        assert moves(GAME, {"row": own, "column": opponent}, **settings) == expected


@pytest.mark.parametrize("name", ["BackStabber", "Adaptive", "EvolvedANN", "FirstByDowning", "MetaHunter", "DBS"])
def test_a_strategy_plays_as_in_the_librarys_own_match(name, axelrod, moves):
    players = getattr(axelrod, name)(), axelrod.Cycler("CCCCCCDCCD")
    expected = [str(own) for own, _ in axelrod.Match(players, 30, game=axelrod.Game(4, 0, 5, 2), seed=0).play()]
    roles = {"column": f"axelrod:{name}", "row": "cycle([C, C, C, C, C, C, D, C, C, D])"}
    assert moves("prisoners_dilemma(4, 0, 5, 2)", roles, "column", rounds=30) == expected


def test_a_hidden_length_is_hidden_from_it(moves):
    roles = {"row": "axelrod:BackStabber", "column": "cooperator"}
    assert "".join(moves(GAME, roles, rounds=6)) == "CCCCDD"
    assert "".join(moves(GAME, roles, rounds=6, length="hidden")) == "CCCCCC"


def test_a_stochastic_strategy_draws_anew_in_each_repetition(agrees):
    matches = arena.tournament(GAME, {"row": "axelrod:Random", "column": "cooperator"}, 5, 200, workers=1).matches
    agrees(matches.payoff[matches.role == "row"], 4)


@pytest.mark.slow
def test_the_first_tournament_plays_alike_in_a_worker_whose_import_outlasts_the_time_limit(monkeypatch):
    roles = {"row": "axelrod:first", "column": "gtft"}
    here = arena.tournament(GAME, roles, 30, 2, workers=1)
    monkeypatch.setattr(AxelrodPlayer, "isolated", True)
    there = arena.tournament(GAME, roles, 30, 2, workers=1, time_limit=2)
    pd.testing.assert_frame_equal(here.matches, there.matches)
    assert there.matches.query("role == 'row'").player.nunique() == 15


def test_all_is_every_fair_strategy_under_its_spec(axelrod):
    labels = [entry.player.label for entry in resolve_players("axelrod:all")]
    assert labels == [f"axelrod:{cls.__name__}" for cls in axelrod.all_strategies if cls is not axelrod.Darwin]


@pytest.mark.parametrize(
    ("game", "spec", "reason"),
    [
        (GAME, "axelrod:Darwin", "not fair"),
        (GAME, "axelrod:Probber", "did you mean 'Prober'"),
        ("rock_paper_scissors", "axelrod:first", "two actions for each player"),
        ("matching_pennies", "axelrod:Prober", "same payoffs for both"),
        ("stag_hunt", "axelrod:ZDExtort3", "rejects these payoffs"),
    ],
)
def test_what_cannot_work_is_refused_with_the_reason(game, spec, reason):
    with pytest.raises(arena.InputError, match=reason):
        arena.tournament(game, spec)
