"""A game that defines only what is required."""

import math

import numpy as np
import pytest

import arena

SOURCE = """import arena
class Duel(arena.Game, compiled=True):
    def describe(self):
        return [arena.Seat(role, ["x", "y"], 0, 1) for role in "ab"]
    def play(self, ledgers):
        if ledgers[0].action != ledgers[1].action:
            ledgers[0].pay(1)
            ledgers[0].pay(-0.25)
"""


@pytest.fixture
def duel(tmp_path):
    (tmp_path / "duel.py").write_text(SOURCE)
    return tmp_path / "duel.py"


@pytest.mark.slow
def test_players_see_the_opponents_move_and_the_sum_of_what_they_were_paid(duel):
    players = {"a": "tit_for_tat", "b": "constant(1)"}
    moves = arena.replay(duel, players, rounds=3).query("role == 'a'")
    assert (moves.action.tolist(), moves.payoff.tolist()) == (["x", "y", "y"], [0.75, 0, 0])
    compiled = arena.tournament(duel, players, 3, 1)
    assert (compiled.matches.payoff[0], compiled.engines().engine[0]) == (0.25, "compiled")


def test_a_game_from_a_file_travels_to_the_workers_of_bots(duel):
    duel.with_name("bot.py").write_text("def play(mine, theirs): return theirs[-1] if theirs else 'x'")
    assert arena.tournament(duel, {"a": duel.with_name("bot.py"), "b": "constant(1)"}, 3, 1).matches.payoff[0] == 0.25


def test_a_learner_that_needs_every_actions_reward_does_not_fit(duel):
    with pytest.raises(arena.InputError, match="ewf fits no seat"):
        arena.tournament(duel, ["ewf"])


def test_a_bot_in_the_place_of_the_game_is_not_run(tmp_path):
    (tmp_path / "bot.py").write_text("raise SystemExit")
    with pytest.raises(arena.InputError, match="name the game first"):
        arena.game(tmp_path / "bot.py")


@pytest.mark.parametrize(
    ("seats", "payoff", "cause"),
    [
        ([], 0, "at least one seat"),
        ([("a", ["x"], 0, 1)] * 2, 0, "its own role"),
        ([("a", [], 0, 1)], 0, "names of its actions"),
        ([("a", 2, 0, 1)], 0, "names of its actions"),
        ([("a", ["x"], 1, 0)], 0, "finite payoff range"),
        ([("a", ["x"], 0, math.inf)], 0, "finite payoff range"),
        ([("a", ["x"], 0, 1)], math.nan, "not a finite number"),
    ],
)
def test_a_broken_game_is_refused_with_its_cause(seats, payoff, cause):
    class Broken(arena.Game):
        def describe(self):
            return [arena.Seat(*seat) for seat in seats]

        def play(self, ledgers):
            ledgers[0].pay(payoff)

    with pytest.raises(arena.InputError, match=cause):
        arena.tournament(Broken, ["uniform"], 2, 1)


class Overpays(arena.Game, compiled=True):
    nominal: bool = False

    def describe(self):
        return [arena.Seat("a", ["x", "y"], 0, 4, feedback="bandit", nominal_range=self.nominal)]

    def play(self, ledgers):
        ledgers[0].pay(2.0 + 3 * ledgers[0].action)


@pytest.mark.slow
@pytest.mark.parametrize("engine", ["python", "compiled"])
def test_a_payoff_outside_the_stated_range_is_an_error_unless_that_is_nominal(engine):
    with pytest.raises(arena.InputError, match=r"paid 5 to the seat 'a', whose range is 0 to 4.*nominal_range"):
        arena.tournament(Overpays(), ["uniform"], 20, 1, engine=engine)
    assert arena.tournament(Overpays(nominal=True), ["constant(1)"], 20, 1, engine=engine).matches.payoff[0] == 5


class Patrol(arena.Game, compiled=True):
    def describe(self):
        sites = list("abcde")
        return [arena.Seat("defender", sites, 0, 1, picks=2), arena.Seat("attacker", sites, 0, 1)]

    def play(self, ledgers):
        for ledger in ledgers:
            ledger.pay(0.0)


class Follows(arena.Strategy, compiled=True):
    def start(self, seat):
        self.picks = np.arange(seat.n_picks)

    def pick(self):
        return self.picks

    def observe(self, turn):
        self.picks[-1] = turn.opponent_picks[0]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("players", "role", "share"),
    [
        ({"defender": 'constant("c+d")', "attacker": Follows}, "attacker", {"a": 0.1, "c": 0.9}),
        ({"defender": Follows, "attacker": 'constant("d")'}, "defender", {"a": 1, "b": 0.1, "d": 0.9}),
    ],
)
def test_each_seat_sees_the_others_picks_where_only_one_picks_sites(players, role, share, in_both_engines):
    played = in_both_engines(Patrol, players, 10, 1).frequencies().query("role == @role and frequency > 0")
    assert dict(zip(played.action, played.frequency, strict=True)) == share
