"""The wary seeker's guarantee, step by step and against liars, and what it earns from honest hiders."""

import copy
import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linprog

import arena
from arena.strategies.seekers.wary_seeker import DoubtfulAccount, WarySeeker, maxmin_chances

VALUED = "hide_and_seek(values=[1, 2, 2, 3, 6], flags=2, checks=2)"


def payoffs(hider, seeker="wary_seeker", game="hide_and_seek", rounds=500, repetitions=200, **settings):
    roles = {"hider": [hider], "seeker": [seeker]}
    results = arena.tournament(game, roles, rounds, repetitions, workers=1, engine="compiled", **settings)
    return results.matches.query("role == 'seeker'").payoff


def maxmin_by_enumeration(values, flags, checks):
    sites = len(values)
    placings = [np.isin(range(sites), each) * values for each in itertools.combinations(range(sites), flags)]
    shortfalls = np.c_[-np.array(placings), np.ones(len(placings))]
    bounds = [(0, 1)] * sites + [(None, None)]
    return -linprog([0] * sites + [-1], shortfalls, [0] * len(placings), [[1] * sites + [0]], [checks], bounds).fun


@given(st.lists(st.integers(0, 20), min_size=2, max_size=7).filter(any), st.data())
def test_its_safe_strategy_earns_the_maxmin_value(values, data):
    flags, checks = (data.draw(st.integers(1, len(values))) for _ in range(2))
    worth = np.array(values) / max(values)
    chances = maxmin_chances(worth, flags, checks)
    assert chances.sum() == pytest.approx(checks)
    assert np.sort(worth * chances)[:flags].sum() == pytest.approx(
        maxmin_by_enumeration(worth, flags, checks), abs=1e-6
    )


@given(st.lists(st.tuples(st.floats(-1, 1), st.floats(0, 2)), max_size=12), st.integers(0, 5))
def test_the_account_leaves_out_the_largest_doubts(entries, lies):
    account = DoubtfulAccount(3.0, lies)
    for gain, doubt in entries:
        account.add(gain, doubt)
    largest = sorted((doubt for _, doubt in entries), reverse=True)[:lies]
    assert account.balance == pytest.approx(3 + sum(gain for gain, _ in entries) - sum(largest), abs=1e-9)


class Auditor(arena.Strategy):
    """Plays as a wary seeker, and checks its account. In one round it also tries many draws against each placing."""

    held: arena.Strategy

    def start(self, seat):
        self.seat = seat
        self.has_audited = False

    def pick(self):
        return self.held.pick()

    def observe(self, turn):
        self.held.observe(turn)
        assert self.held.account.balance >= -1e-9
        if not self.has_audited and 0.05 < self.held.stake < 0.95 and turn.round > 3:
            self.audit()
            self.has_audited = True
        assert self.has_audited or turn.round < self.seat.rounds - 1

    def audit(self):
        seat = self.seat
        twin = copy.copy(self.held)
        twin.rng = np.random.default_rng(0)
        ledger = arena.Ledger(seat, 1)
        draws = [twin.pick().copy() for _ in range(600)]
        for place in np.flatnonzero(twin.rng.random(len(draws)) > seat.fidelity):
            draws[place] = twin.rng.permutation(seat.n_sites)[: seat.n_picks]
        for placing in itertools.combinations(range(seat.n_sites), seat.rules["flags"]):
            rewards = np.isin(range(seat.n_sites), placing) * twin.worth
            gains = []
            for picks in draws:
                twin.account = DoubtfulAccount(0.0, 0)
                ledger.turn.picks[:] = picks
                ledger.turn.pick_rewards[:] = rewards[picks]
                twin.settle(ledger.turn)
                gains.append(twin.account.balance)
            assert min(gains) >= -self.held.account.balance - 1e-9
            true_gain = twin.stake * (rewards[twin.bet].sum() - twin.value)
            assert np.mean(gains) == pytest.approx(true_gain, abs=4.5 * np.std(gains) / np.sqrt(len(gains)) + 1e-9)


@pytest.mark.parametrize("noise", [0, 0.3])
@pytest.mark.parametrize("game", ["hide_and_seek", "hide_and_seek(8, 1, 2)", "hide_and_seek(6, 2, 4)", VALUED])
def test_its_account_is_unbiased_for_every_placing_and_never_overdrawn(game, noise):
    roles = {"hider": "imitating_liar(budget=4, wait=10)", "seeker": Auditor(WarySeeker(lies=12, risk=0.05))}
    assert len(arena.replay(game, roles, rounds=100, noise=noise)) == 200


@pytest.mark.parametrize("wait", [0, 100])
def test_the_imitator_takes_its_whole_credit_and_no_more(wait, agrees):
    agrees(payoffs(f"imitating_liar(budget=100, wait={wait}, patience=0)", repetitions=400), 0.77, se=0.0005)


def test_more_lies_than_it_allows_for_break_the_guarantee():
    assert payoffs("imitating_liar(budget=100, wait=0)", "wary_seeker(lies=10)").mean() < 0.7


@pytest.mark.parametrize("liar", ["imitating_liar(budget=30, wait=0, patience=0)", "steering_liar(budget=30, spite=1)"])
@pytest.mark.parametrize("length", ["fixed", "hidden"])
@pytest.mark.parametrize(
    ("values", "flags", "checks"), [([1] * 12, 3, 4), ([1] * 7, 5, 1), ([1] * 9, 1, 3), ([1, 2, 2, 3, 6], 2, 2)]
)
def test_it_keeps_its_guarantee_in_other_games(values, flags, checks, length, liar):
    game = f"hide_and_seek(values={values}, flags={flags}, checks={checks})"
    earned = payoffs(liar, "wary_seeker(lies=30)", game, 300, 60, length=length)
    promised = maxmin_by_enumeration(values, flags, checks) - 0.0375 * flags * checks * np.mean(values) / len(values)
    assert earned.mean() > promised - 3 * earned.sem()


def test_it_earns_nearly_the_limit_from_a_hider_that_never_moves():
    assert 1.64 < payoffs("constant").mean() < 1.6775


def test_it_learns_from_a_hider_that_strays_in_a_tenth_of_the_rounds():
    assert payoffs(f"mixed(probabilities={[0.91] + [0.01] * 9})").mean() > 1.45


def test_it_allows_for_no_more_lies_than_the_game_does():
    assert payoffs("constant", game="hide_and_seek(max_lies=0)", repetitions=20).mean() > 1.95


def test_it_cannot_hide():
    with pytest.raises(arena.InputError, match="checks sites for flags"):
        payoffs("wary_seeker", "uniform")
