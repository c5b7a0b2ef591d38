import numpy as np
import pytest

import arena


def test_each_site_has_its_chance_and_equal_sites_are_treated_alike():
    chances = np.array([0.3, 0.3, 1.0, 0.3, 0.0, 0.9, 0.2])
    rounding = arena.DependentRounding(7, 3)
    rng = np.random.default_rng(0)
    draws = 10_000
    picked = np.zeros((draws, 7))
    for row in picked:
        row[rounding.draw(chances, rng)] = 1
    together = picked.T @ picked / draws
    assert (picked.sum(axis=1) == 3).all()
    assert (np.abs(together.diagonal() - chances) <= 4 * np.sqrt(chances * (1 - chances) / draws)).all()
    assert together[0, 1] == pytest.approx(together[0, 3], abs=0.006)
    assert (np.triu(together, 1) <= np.outer(chances, chances) + 0.02).all()


def test_more_picks_than_sites_are_refused():
    with pytest.raises(arena.InputError, match="cannot pick 4 of 3 sites"):
        arena.DependentRounding(3, 4)


def test_a_users_seeker_compiles_and_finds_each_flag_with_its_chance(in_both_engines, agrees):
    class Patrol(arena.Strategy, compiled=True):
        def start(self, seat):
            self.chances = np.array([0.9, 0.4, 0.3, 0.3, 0.1])
            self.rounding = arena.DependentRounding(seat.n_sites, seat.n_picks)

        def pick(self):
            return self.rounding.draw(self.chances, self.rng)

    matches = in_both_engines("hide_and_seek", {"hider": ["constant"], "seeker": [Patrol]}, 100, 30).matches
    agrees(matches.query("role == 'seeker'").payoff, 0.9 + 0.4)
