"""A frozen built-in learns no more, but still answers the last moves."""

import pytest

import arena


class Freezer(arena.Strategy):
    """Plays as `held`, which it freezes after `at` rounds."""

    held: arena.Strategy
    at: int

    def act(self):
        return self.held.act()

    def observe(self, turn):
        self.held.observe(turn)
        if turn.round + 1 == self.at:
            self.held.freeze()


def after_freezing(moves, spec, at, first, then, game="prisoners_dilemma", rounds=12):
    players = {"row": Freezer(spec, at), "column": f"switch(first={first}, then={then}, at={at})"}
    return "".join(moves(game, players, rounds=at + rounds)[at:])


@pytest.mark.parametrize(
    ("spec", "expected"),
    [
        ("tit_for_tat", "CCDCDCDCDCDC"),
        ("grudger", "CCDDDDDDDDDD"),
        ("associative(learner=tit_for_tat)", "CCDCDCDCDCDC"),
        ("switch(first=defector, then=tit_for_tat, at=8)", "DDDCDCDCDCDC"),
        ("eee(experts=[tit_for_tat])", "CCDCDCDCDCDC"),
    ],
)
def test_a_reactive_strategy_goes_on_reacting(spec, expected, moves):
    assert after_freezing(moves, spec, 5, "cooperator", "cycle([0, 1])") == expected


@pytest.mark.parametrize("holder", ["{}", "associative(learner={})", "switch(first={}, then=uniform, at=9999)"])
def test_a_q_learner_follows_the_state_but_neither_learns_nor_explores(holder, moves):
    spec = holder.format("q_learning(epsilon=1, discount=0, step_size=1)")
    played = after_freezing(moves, spec, 300, "cycle([0, 1, 2])", "cycle([0, 2, 1])", "rock_paper_scissors", 60)
    assert played == "P" + ("SPR" * 20)[:-1]  # it beats the move that used to follow the opponent's last


@pytest.mark.parametrize("holder", ["associative(learner=ftl)", "switch(first=ftl, then=ftl, at=999)", "eee([ftl])"])
def test_a_held_learner_stops_learning(holder, moves):
    assert after_freezing(moves, holder, 2, "constant(0)", "constant(1)", "matching_pennies") == "H" * 12


@pytest.mark.parametrize("master", ["eee", "foe"])
@pytest.mark.parametrize("at", [400, 500, 600])
def test_a_master_keeps_to_its_best_expert(master, at, moves):
    assert after_freezing(moves, master, at, "constant(1)", "constant(0)", "matching_pennies", 200) == "T" * 200
