"""The evaluator gives what a tournament gives, for one candidate after another."""

import numpy as np
import pytest

import arena

GAME = "prisoners_dilemma"
SHARE = 0.0


class Defecting(arena.Strategy, compiled=True):
    chance: float

    def act(self):
        return int(self.rng.random() < self.chance)


class ByGlobal(arena.Strategy, compiled=True):
    def act(self):
        return int(self.rng.random() < SHARE)


class Drawing(arena.Strategy, compiled=True):
    early: bool

    def start(self, seat):
        self.move = int(self.rng.integers(2)) if self.early else 0

    def act(self):
        return self.move


def suspicious(mine, theirs):
    return theirs[-1] if theirs else "D"


@pytest.mark.slow
def test_every_form_of_candidate_earns_what_the_payoff_table_says(tmp_path):
    (tmp_path / "bot.py").write_text("def play(mine, theirs): return 'D'")
    with arena.Evaluator(GAME, ["cooperator", "grudger"], 10, 3) as evaluator:
        assert evaluator.opponents == ["cooperator", "grudger"]
        for candidate in ("defector", Defecting(chance=1), lambda mine, theirs: "D", tmp_path / "bot.py"):
            assert evaluator.payoffs(candidate).tolist() == [[5] * 3, [1.4] * 3]
        assert evaluator.score(Defecting(chance=0)) == 3
    with pytest.raises(arena.InputError, match="closed"):
        evaluator.score("defector")


@pytest.mark.parametrize(
    ("game", "role", "candidate", "opponents"),
    [
        (GAME, "column", "exp3", ["gtft", "uniform"]),
        (GAME, "row", "ewf", [suspicious]),
        ("hide_and_seek", "seeker", "exp3m", ["lying_hider(budget=3)"]),
        ("bernoulli_bandit", None, "ucb1", []),
    ],
)
@pytest.mark.parametrize("length", ["fixed", "geometric"])
def test_its_numbers_are_a_tournaments(game, role, candidate, opponents, length):
    settings = {"seed": 3, "noise": 0.05, "length": length}
    evaluator = arena.Evaluator(game, opponents, 30, 20, role=role, **settings)
    evaluator.score("uniform")
    roles = [seat.role for seat in arena.game(game).seats]
    role = role or roles[0]
    players = dict.fromkeys(roles, opponents) | {role: f"{candidate}(name='candidate')"}
    matches = arena.tournament(game, players, 30, 20, **settings).matches.query("role == @role")
    assert evaluator.payoffs(candidate).ravel().tolist() == matches.payoff.tolist()
    assert evaluator.score(candidate) == pytest.approx(np.average(matches.payoff, weights=matches.rounds))


def test_candidates_share_their_luck():
    evaluator = arena.Evaluator(GAME, "uniform", 50, 20)
    less, more = (evaluator.payoffs(Defecting(chance=chance)) for chance in (0.5, 0.52))
    assert (more >= less).all() and (more > less).any()  # each further defection pays, if all else is the same


def test_a_global_that_changes_between_calls_is_seen(monkeypatch):
    evaluator = arena.Evaluator(GAME, "cooperator")
    assert evaluator.score(ByGlobal) == 3
    monkeypatch.setitem(globals(), "SHARE", 1.0)
    assert evaluator.score(ByGlobal) == 5


def test_a_candidate_that_cannot_be_compiled_is_interpreted():
    evaluator = arena.Evaluator(GAME, "cooperator", 1, 40)
    assert evaluator.score(Drawing(early=False)) == 3
    assert set(evaluator.payoffs(Drawing(early=True)).ravel()) == {3, 5}


def test_a_fault_is_raised_and_the_next_candidate_still_plays():
    evaluator = arena.Evaluator(GAME, "cooperator")
    with pytest.raises(IndexError):
        evaluator.score(lambda mine, theirs: theirs[-1])
    with pytest.raises(arena.InputError, match="one player"):
        evaluator.score("classics")
    assert evaluator.score("defector") == 5


def test_the_other_seats_payoff_can_be_scored_too():
    evaluator = arena.Evaluator("prisoners_dilemma", ["tit_for_tat"], rounds=10, repetitions=2)
    assert evaluator.score("defector", role="column") == pytest.approx(0.9)
    assert evaluator.measure("defector")["payoff"][0, 1] == pytest.approx([1.4, 0.9])
