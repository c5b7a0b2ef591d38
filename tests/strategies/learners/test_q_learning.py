import math

import numpy as np
import pytest

import arena


def payoffs(game, player, opponent, rounds=20_000, repetitions=10, **settings):
    results = arena.tournament(game, {"row": [player], "column": [opponent]}, rounds, repetitions, **settings)
    return results.matches.query("role == 'row'").payoff


@pytest.mark.slow
@pytest.mark.parametrize(("discount", "payoff"), [(0.9, 3), (0.1, 1)])
def test_it_cooperates_with_tit_for_tat_only_if_it_is_patient(discount, payoff):
    player = f"q_learning(discount={discount}, epsilon=1, decay=100)"
    assert payoffs("prisoners_dilemma", player, "tit_for_tat").mean() == pytest.approx(payoff, abs=0.1)


@pytest.mark.slow
@pytest.mark.parametrize("opponent", ["cycle(actions=[0, 1, 2])", "tit_for_tat"])
def test_it_beats_whoever_the_last_joint_action_gives_away_except_when_it_explores(opponent):
    assert payoffs("rock_paper_scissors", "q_learning(epsilon=0.1)", opponent).mean() == pytest.approx(0.9, abs=0.02)


def test_it_is_refused_where_it_cannot_see_the_others_moves():
    with pytest.raises(arena.InputError, match="must see the others' moves"):
        payoffs("prisoners_dilemma", "q_learning", "uniform", feedback="bandit")


class Corridor(arena.Game, compiled=True):
    """The context is a room. Resting pays 0.1 and leads back to the first; walking on pays 1 only from the third."""

    def describe(self):
        return [arena.Seat("player", ["rest", "walk"], 0, 1, feedback="bandit", n_contexts=3)]

    def play(self, ledgers):
        ledger = ledgers[0]
        room = ledger.next_context
        ledger.pay(0.1 if ledger.action == 0 else float(room == 2))
        ledger.cue(0 if ledger.action == 0 else (room + 1) % 3)


LOG = []


class Watcher(arena.Strategy):
    """Plays as `held`, and logs its table, its convergence, its probabilities and the context of each move."""

    held: arena.Strategy

    def act(self):
        chances = self.held.probabilities().copy()
        action = self.held.act()
        LOG.append((self.held.values.copy(), self.held.has_converged(), chances, self.context))
        return action

    def observe(self, turn):
        self.held.observe(turn)


def watch(game, spec, rounds, *opponents):
    LOG.clear()
    roles = [seat.role for seat in arena.game(game).seats]
    arena.replay(game, dict(zip(roles, [Watcher(spec), *opponents], strict=True)), rounds=rounds)
    return [np.array(column) for column in zip(*LOG, strict=True)]


def test_alone_it_learns_the_values_of_contexts_that_its_own_moves_decide():
    tables, *_ = watch(Corridor(), "q_learning(step_size=1, epsilon=1, discount=0.8, initial=0)", 3000)
    walk = np.array([0.8**2, 0.8, 1]) / (1 - 0.8**3)
    assert tables[-1] == pytest.approx(np.column_stack([np.full(3, 0.1 + 0.8 * walk[0]), walk]))


def test_its_probabilities_count_the_round_that_waits_for_the_next_context():
    tables, _, chances, contexts = watch("contextual_bandit", "q_learning(step_size=1, epsilon=0, discount=0)", 100)
    values = tables[np.arange(100), contexts]
    best = values == values.max(axis=1, keepdims=True)
    assert chances == pytest.approx(best / best.sum(axis=1, keepdims=True))


def test_it_starts_from_the_value_against_uniform_play_and_explores_ever_less():
    spec = 'q_learning(initial="uniform", discount=0.5, epsilon=0.8, beta=0.01)'
    tables, _, chances, _ = watch("prisoners_dilemma", spec, 101, "defector")
    assert tables[0] == pytest.approx(np.tile([1.5 / 5 / 0.5, 3 / 5 / 0.5], (5, 1)))
    assert chances[[0, 100]].min(axis=1) == pytest.approx([0.4, 0.4 / math.e])


def test_the_column_player_starts_from_its_own_table():
    game = "matrix(row=[[0, 0, 0], [0, 0, 0]], column=[[0, 4, 1], [2, 4, 0]])"
    LOG.clear()
    arena.replay(game, {"row": "uniform", "column": Watcher('q_learning(initial="uniform", discount=0)')}, rounds=1)
    assert LOG[0][0][0] == pytest.approx([1 / 4, 1, 1 / 8])


@pytest.mark.parametrize("game", ["rock_paper_scissors", "auction(levels=3)"])
def test_it_has_converged_just_when_its_best_actions_have_lasted_for_its_patience(game):
    tables, converged, *_ = watch(game, "q_learning(epsilon=0.3, discount=0, patience=7)", 600, "uniform")
    best = tables == tables.max(axis=2, keepdims=True)
    expected = [now >= 7 and (best[now - 7 : now] == best[now]).all() for now in range(600)]
    assert converged.tolist() == expected
    assert 0 < converged.mean() < 1


def test_it_learns_the_best_arm_of_each_context():
    game = "contextual_bandit(means=[[0, 1], [1, 0]])"
    results = arena.tournament(game, ["q_learning(discount=0, epsilon=0)"], 500, 2)
    assert results.matches.regret.max() <= 2


def test_without_a_memory_it_needs_only_its_own_payoff():
    player = "q_learning(memory=0, discount=0, epsilon=0)"
    assert payoffs("prisoners_dilemma", player, "constant", 200, 2, feedback="bandit").min() > 4.9
