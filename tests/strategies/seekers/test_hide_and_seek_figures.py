"""The seekers and the essay's liar, against figures from a separate simulation of their rules."""

import pytest

import arena

EXP3M = "exp3m(gamma=0.25)"
FPL_GR = "fpl_gr(scale=10, resamples=50)"


def seekers_rows(hider, seeker):
    matches = arena.tournament("hide_and_seek", {"hider": [hider], "seeker": [seeker]}, 500, 400, workers=1).matches
    return matches[matches.role == "seeker"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("hider", "seeker", "mean", "se"),
    [
        (EXP3M, EXP3M, 0.7902, 0.002),
        ("exp3m(gamma=0.5)", EXP3M, 0.7778, 0.0019),
        ("exp3m(gamma=1)", "exp3m(gamma=0.5)", 0.8, 0),
        ("exp3(gamma=0.25)", "exp3(gamma=0.25)", 0.808, 0.0015),
        (EXP3M, FPL_GR, 0.7775, 0.0024),
        (EXP3M, "fpl_gr(scale=1000, resamples=50)", 0.8147, 0.0014),
        (EXP3M, "fpl_ue(scale=10, gamma=0.1, resamples=50)", 0.7058, 0.0042),
        ("constant", EXP3M, 1.6706, 0.0017),
        ("constant", FPL_GR, 1.9492, 0.0004),
        ("constant", "comband(gamma=0.25, eta=0.0375)", 1.4979, 0.0021),
    ],
)
def test_a_seeker_finds_as_many_flags_as_the_reference(hider, seeker, mean, se, agrees):
    agrees(seekers_rows(hider, seeker).payoff, mean, se)


@pytest.mark.parametrize(
    ("budget", "true", "believed"),
    [
        (10, (0.7899, 0.0012), (0.8061, 0.0013)),
        (100, (0.7699, 0.0014), (0.9439, 0.0013)),
        (500, (0.6248, 0.0019), (1.5311, 0.0013)),
    ],
)
def test_the_essays_liar_leaves_the_true_and_believed_payoffs_of_the_reference(budget, true, believed, agrees):
    rows = seekers_rows(f"lying_hider(budget={budget})", EXP3M)
    agrees(rows.payoff, *true)
    agrees(rows.believed_payoff, *believed)
    assert (rows.lies == budget).all()
