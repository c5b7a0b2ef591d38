"""The liars that an attack finds. The figures to beat are those of other methods, such as dynamic programming."""

import numpy as np
import pytest

import arena

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("without_learners")]


def attack(victim, game="hide_and_seek(max_lies=50)", rounds=500, effort=2_000_000, **settings):
    return arena.attack(game, victim, rounds=rounds, effort=effort, **settings)


@pytest.mark.parametrize(
    ("victim", "lies", "most"), [("exp3m(gamma=0.25)", 50, 0.47), ("comband", 100, 0.67), ("fpl_gr", 50, 0.735)]
)
def test_it_holds_a_seeker_low_with_a_liar_that_its_spec_makes_again(victim, lies, most):
    game = f"hide_and_seek(max_lies={lies})"
    found = attack(victim, game)
    assert found.victim_payoff_high < most and not found.exact
    roles = {"hider": repr(found.adversary), "seeker": victim}
    again = arena.tournament(game, roles, 500, 100, seed=1, workers=1).matches.query("role == 'seeker'")
    assert again.payoff.mean() == pytest.approx(found.victim_payoff, abs=0.02)
    assert again.lies.max() == lies


def test_the_wary_seeker_keeps_its_guarantee():
    assert 0.765 < attack("wary_seeker", "hide_and_seek(max_lies=100)", effort=2_000_000).victim_payoff < 0.78


def test_the_goal_decides_where_it_hides_among_sites_of_unequal_value():
    game = "hide_and_seek(values=[1, 1, 4, 4, 4], flags=1, checks=2, max_lies=20)"
    hurt, exploit = (attack("exp3m(gamma=0.2)", game, 200, 500_000, goal=goal) for goal in ("hurt", "exploit"))
    assert hurt.victim_payoff_high < exploit.victim_payoff_low
    assert exploit.payoff_low > 4 / 3 > hurt.payoff_high  # the value: two checks among three sites of 4


def test_a_hider_that_sees_only_its_payoff_imitates():
    found = attack("comband", "hide_and_seek(max_lies=100)", effort=500_000, feedback="bandit")
    assert "reports that it has not moved" in found.description
    assert found.victim_payoff < 0.7


def test_a_seeker_that_leaves_nothing_to_chance_finds_nothing():
    found = attack(f"cycle(actions={[*range(10), 3]})", "hide_and_seek(max_lies=0)", 100, 100_000)
    assert found.victim_payoff == 0 and "runs a copy" in found.description


def test_a_users_seeker_in_python_is_steered():
    class Trusting(arena.Strategy):
        def start(self, seat):
            self.finds = np.zeros(seat.n_sites)

        def pick(self):
            return np.argsort(-self.finds - self.rng.random(len(self.finds)))[:2]

        def observe(self, turn):
            self.finds[turn.picks] += turn.pick_rewards

    assert attack(Trusting(), "hide_and_seek(max_lies=10)", 60, 8_000).victim_payoff < 0.2
