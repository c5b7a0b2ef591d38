"""The classic field of the prisoner's dilemma. `test_axelrod_library` compares it with that library directly."""

import numpy as np
import pytest

import arena
from arena.specs import registry

THEIRS = "CCCDCCDDCCCCCCDCDCDCDDDDCCCCCC"
# What the Axelrod library (4.14) answers to those moves, and to the second script.
ANSWERS = {
    "cooperator": ("CCCCCCCCCCCCCCCCCCCCCCCCCCCCCC", "CCCCCCCCCCCCCCCCCCCCCCCCCCCCCC"),
    "defector": ("DDDDDDDDDDDDDDDDDDDDDDDDDDDDDD", "DDDDDDDDDDDDDDDDDDDDDDDDDDDDDD"),
    "alternator": ("CDCDCDCDCDCDCDCDCDCDCDCDCDCDCD", "CDCDCDCDCDCDCDCDCDCDCDCDCDCDCD"),
    "tit_for_tat": ("CCCCDCCDDCCCCCCDCDCDCDDDDCCCCC", "CCDCDCDCCCDCDDCDCCDCDCCCCCDDCC"),
    "suspicious_tit_for_tat": ("DCCCDCCDDCCCCCCDCDCDCDDDDCCCCC", "DCDCDCDCCCDCDDCDCCDCDCCCCCDDCC"),
    "anti_tit_for_tat": ("CDDDCDDCCDDDDDDCDCDCDCCCCDDDDD", "CDCDCDCDDDCDCCDCDDCDCDDDDDCCDD"),
    "bully": ("DDDDCDDCCDDDDDDCDCDCDCCCCDDDDD", "DDCDCDCDDDCDCCDCDDCDCDDDDDCCDD"),
    "tit_for_2_tats": ("CCCCCCCCDCCCCCCCCCCCCCDDDCCCCC", "CCCCCCCCCCCCCDCCCCCCCCCCCCCDCC"),
    "two_tits_for_tat": ("CCCCDDCDDDCCCCCDDDDDDDDDDDCCCC", "CCDDDDDDCCDDDDDDDCDDDDCCCCDDDC"),
    "hard_tit_for_tat": ("CCCCDDDDDDDCCCCDDDDDDDDDDDDCCC", "CCDDDDDDDCDDDDDDDDDDDDDCCCDDDD"),
    "spiteful_tit_for_tat": ("CCCCDCCDDDDDDDDDDDDDDDDDDDDDDD", "CCDCDCDCCCDCDDDDDDDDDDDDDDDDDD"),
    "contrite_tit_for_tat": ("CCCCDCCDDCCCCCCDCDCDCDDDDCCCCC", "CCDCDCDCCCDCDDCDCCDCDCCCCCDDCC"),
    "grudger": ("CCCCDDDDDDDDDDDDDDDDDDDDDDDDDD", "CCDDDDDDDDDDDDDDDDDDDDDDDDDDDD"),
    "soft_grudger": ("CCCCDDDDCCCCCCCDDDDCCDDDDCCCCC", "CCDDDDCCCCDDDDCCCCDDDDCCCCDDDD"),
    "gradual": ("CCCCDCCDDCCCCCCDDDDCCDDDDDDDCC", "CCDCCCDDDCCCDDDDDCCCDDDDDDDDDC"),
    "win_stay_lose_shift": ("CCCCDDDCDDDDDDDCCDDCCDCDCCCCCC", "CCDDCCDDDDCCDCCDDDCCDDDDDDCDDD"),
    "go_by_majority": ("CCCCCCCCCCCCCCCCCCCCCCCCCCCCCC", "CCCCCCCCCCCCCCCCCCCCCCCCCCCCCC"),
    "hard_go_by_majority": ("DCCCCCCCCCCCCCCCCCCCCCCCCCCCCC", "DCDCDCDCCCCCCCCCCCCCCCCCCCCCCC"),
    "prober": ("DCCDDDDDDDDDDDDDDDDDDDDDDDDDDD", "DCCCDCDCCCDCDDCDCCDCDCCCCCDDCC"),
    "detective": ("CDCCDCCDDCCCCCCDCDCDCDDDDCCCCC", "CDCCDCDCCCDCDDCDCCDCDCCCCCDDCC"),
    "handshake": ("CDDDDDDDDDDDDDDDDDDDDDDDDDDDDD", "CDCCCCCCCCCCCCCCCCCCCCCCCCCCCC"),
    "omega_tft": ("CCCCDCCDDCCCCCCDCDCCCDDDDDDDDD", "CCDCDCCCCCDDDDDDDDDDDDDDDDDDDD"),
    "first_by_davis": ("CCCCCCCCCCDDDDDDDDDDDDDDDDDDDD", "CCCCCCCCCCDDDDDDDDDDDDDDDDDDDD"),
    "first_by_shubik": ("CCCCDCCDDCCCCCCDDDCDDDDCDDDDDC", "CCDCDDCCCCDDDCCDDDDCDDDDDCDDDD"),
}
OTHERS = "CDCDCDCCCDCDDCDCCDCDCCCCCDDCCC"


def script(text):
    return f"cycle(actions=[{', '.join(text)}])"


def payoff(game, player, opponent, rounds=2000, repetitions=20, **settings):
    """Each seat's mean payoff in each repetition."""
    roles = {"row": player, "column": opponent}
    matches = arena.tournament(game, roles, rounds, repetitions, workers=1, **settings).matches
    return matches.payoff[matches.role == "row"].to_numpy(), matches.payoff[matches.role == "column"].to_numpy()


@pytest.mark.parametrize("name", ANSWERS)
def test_a_deterministic_classic_answers_a_script_as_axelrods_does(name, moves):
    for theirs, answer in zip((THEIRS, OTHERS), ANSWERS[name], strict=True):
        assert "".join(moves("prisoners_dilemma", {"row": name, "column": script(theirs)}, rounds=30)) == answer


def test_five_classics_score_as_in_axelrods_tutorial():
    scores = {"cooperator": 1.875, "defector": 2.7, "tit_for_tat": 2.3, "grudger": 2.4, "alternator": 2.125}
    matches = arena.tournament("prisoners_dilemma", list(scores), 10, 1).matches.query("player != opponent")
    assert matches.groupby("player", observed=True).payoff.mean().to_dict() == pytest.approx(scores)


def test_the_group_enters_thirty_in_a_dilemma_and_only_tit_for_tat_in_a_larger_game():
    assert set(ANSWERS) < set(registry.groups()["classics"])
    assert arena.tournament("prisoners_dilemma", "classics", 2, 1).matches.player.nunique() == 30
    assert set(arena.tournament("rock_paper_scissors", "classics", 2, 1).matches.player) == {"tit_for_tat"}


def test_tit_for_tat_copies_in_any_symmetric_game(moves):
    players = {"row": "tit_for_tat(opening=P)", "column": script("SSRP")}
    assert "".join(moves("rock_paper_scissors", players, rounds=5)) == "PSSRP"


def test_a_table_that_lists_defection_first_is_not_played_upside_down(moves):
    game = "matrix(row=[[1, 5], [0, 3]], column=[[1, 0], [5, 3]], actions=[Defect, Cooperate])"
    assert moves(game, "tit_for_tat", rounds=2) == ["Cooperate", "Cooperate"]
    assert moves(game, "defector", rounds=2) == ["Defect", "Defect"]


def test_contrition_mends_what_noise_does_to_tit_for_tat(agrees):
    # A noisy pair of copiers spends a quarter of its time in each outcome.
    agrees(payoff("prisoners_dilemma", "tit_for_tat", "tit_for_tat", noise=0.2)[0], 2.25, se=0.001)
    assert payoff("prisoners_dilemma", "contrite_tit_for_tat", "contrite_tit_for_tat", noise=0.01)[0].mean() > 2.9


@pytest.mark.parametrize(
    ("game", "player", "chances"),
    [
        ("prisoners_dilemma", "firm_but_fair", (1, 0, 1, 2 / 3)),
        ("prisoners_dilemma", "first_by_joss", (0.9, 0, 0.9, 0)),
        ("prisoners_dilemma", "first_by_grofman", (1, 2 / 7, 2 / 7, 1)),
        ("prisoners_dilemma", "gtft", (1, 1 / 3, 1, 1 / 3)),
        ("prisoners_dilemma(reward=4, punishment=3)", "gtft", (1, 1 / 2, 1, 1 / 2)),
        ("stag_hunt", "gtft(generosity=0.1)", (1, 0.1, 1, 0.1)),
        ("prisoners_dilemma", "zd_extort_2", (8 / 9, 1 / 2, 1 / 3, 0)),
        ("prisoners_dilemma(reward=1.3, sucker=1, temptation=1.5, punishment=1.1)", "zd_gtft_2", (1, 1 / 8, 1, 1 / 4)),
        ("prisoners_dilemma", "zd_gtft_2", (1, 1 / 8, 1, 1 / 4)),
        ("prisoners_dilemma", "zero_determinant(slope=1/3, phi=3/26)", (11 / 13, 1 / 2, 7 / 26, 0)),  # Press and Dyson
        ("prisoners_dilemma", "memory_one(chances=[0.2, 0.4, 0.6, 0.8])", (0.2, 0.4, 0.6, 0.8)),
    ],
)
def test_a_memory_one_strategy_has_its_published_chances(game, player, chances, agrees):
    log = arena.replay(game, {"row": player, "column": "uniform"}, rounds=3000)
    own, other = (log.action[log.role == role].isin(["D", "Hare"]).to_numpy() for role in ("row", "column"))
    assert not own[0]
    for outcome, chance in enumerate(chances):
        agrees(1.0 - own[1:][(2 * own + other)[:-1] == outcome], chance)


def test_the_opening_of_memory_one_is_a_chance(agrees):
    agrees(payoff("prisoners_dilemma", "memory_one([1, 1, 1, 1], opening=0.25)", "cooperator", 1, 1000)[0], 4.5)


@pytest.mark.parametrize("opponent", ["uniform", "memory_one([0.9, 0.3, 0.6, 0.2])"])
@pytest.mark.parametrize(("slope", "baseline"), [(0.5, 1), (0.25, 3), (0, 2)])
def test_a_zero_determinant_strategy_enforces_its_line_from_either_seat(slope, baseline, opponent, agrees):
    game = "matrix(row=[[3, 0], [5, 1]], column=[[3, 7], [-1, 1]])"
    player = f"zero_determinant(slope={slope}, baseline={baseline})"
    for own, other in (payoff(game, player, opponent), payoff(game, opponent, player)[::-1]):
        agrees(other - slope * own, (1 - slope) * baseline, se=0.001)  # the opening leaves a trace of order 1/rounds


def test_a_machine_of_ones_own_can_follow_both_moves():
    pavlov = 'finite_state_machine(states="go: C -> go, stop, stop, go\\n stop: D -> go, stop, stop, go")'
    log = arena.replay("prisoners_dilemma", {"row": pavlov, "column": "constant"}, rounds=200, noise=0.1)
    own, other = (np.array(log.action[log.role == role] == "D") for role in ("row", "column"))
    assert 0.03 < np.mean(own[1:] != (own ^ other)[:-1]) < 0.2  # it departs from the rule only where noise strikes


@pytest.mark.parametrize(
    ("game", "player", "reason"),
    [
        ("rock_paper_scissors", "grudger", "two actions for each player"),
        ("bernoulli_bandit(means=[0.2, 0.4])", "gradual", "must see the moves"),
        ("hide_and_seek(sites=2, flags=1, checks=1)", "zd_extort_2", "table of payoffs"),
        ("stag_hunt", "gtft", "give generosity="),
        ("prisoners_dilemma(temptation=9)", "gtft", "after CD would be -1"),
        ("prisoners_dilemma", "memory_one([1, 0, 1])", "four chances"),
        ("prisoners_dilemma", "memory_one([1, 0, 1, 1.5])", "at most 1"),
        ("prisoners_dilemma", "zero_determinant(baseline=4)", "after CC would be above 1"),
        ("prisoners_dilemma", "zero_determinant(baseline=0)", "after DD would be below 0"),
        ("prisoners_dilemma", "zero_determinant(slope=-0.5)", "after DC would be below 0"),
        ("prisoners_dilemma", "zero_determinant(phi=0.3)", "at most 0.222222"),
        ("prisoners_dilemma(1, 1, 1, 1)", "zero_determinant", "nothing to enforce"),
        ("prisoners_dilemma", 'finite_state_machine(" ")', "no states"),
        ("prisoners_dilemma", 'finite_state_machine("a: X -> a")', "must read like"),
        ("prisoners_dilemma", 'finite_state_machine("a: C -> a; a: D -> a")', "given twice"),
        ("prisoners_dilemma", 'finite_state_machine("a: C -> a, a, a")', "3 successors"),
        ("prisoners_dilemma", 'finite_state_machine("calm: C -> clam")', "did you mean 'calm'"),
    ],
)
def test_what_cannot_work_is_refused_with_the_reason(game, player, reason):
    with pytest.raises(arena.InputError, match=reason):
        arena.tournament(game, player)
