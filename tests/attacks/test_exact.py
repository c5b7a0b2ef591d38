"""Best replies that are worked out. The expected values are closed forms, or come from a search of the game tree."""

import itertools
import math
import random

import numpy as np
import pytest

import arena

DILEMMA = "prisoners_dilemma"
PAYOFFS = {("C", "C"): 3, ("C", "D"): 0, ("D", "C"): 5, ("D", "D"): 1}


def search_tree(chance_of_c, rounds, noise, mine=(), theirs=()):
    """The most that can be earned from a victim whose chance of C is a function of its own history and the other."""
    if len(mine) == rounds:
        return 0.0
    meant = chance_of_c(list(theirs), list(mine))
    their_c = meant * (1 - noise) + (1 - meant) * noise
    worth = {
        own: sum(
            chance * (PAYOFFS[own, other] + search_tree(chance_of_c, rounds, noise, (*mine, own), (*theirs, other)))
            for other, chance in (("C", their_c), ("D", 1 - their_c))
            if chance
        )
        for own in "CD"
    }
    return max((1 - noise) * worth[own] + noise * worth[other] for own, other in ("CD", "DC"))


def in_tournament(attack, game, victim, **settings):
    """The summary of the adversary, made again from its spec, against the victim."""
    [role] = [seat.role for seat in arena.game(game).seats if seat.role != attack.role]
    results = arena.tournament(game, {role: repr(attack.adversary), attack.role: victim}, workers=1, **settings)
    return results.summary().set_index("role").loc[role]


@pytest.mark.parametrize(
    ("victim", "goal", "own", "theirs"),
    [
        ("tit_for_tat", "exploit", (3 * 199 + 5) / 200, 3 * 199 / 200),
        ("handshake", "exploit", (3 + 1 + 5 * 198) / 200, (3 + 1) / 200),
        ("go_by_majority", "exploit", 4, 1.5),
        ("gtft", "hurt", (5 + 199 * 7 / 3) / 200, 199 * (2 / 3) / 200),
    ],
)
def test_the_classics_are_solved_in_closed_form(victim, goal, own, theirs):
    attack = arena.attack(DILEMMA, victim, goal)
    assert attack.exact
    assert (attack.payoff, attack.victim_payoff) == pytest.approx((own, theirs))
    assert attack.payoff_low == attack.payoff == attack.payoff_high


def test_a_simple_adversary_is_told_in_a_sentence():
    assert arena.attack(DILEMMA, "prober").description == "It plays D for 2 rounds, then C for 197 rounds, then D once."
    alternating = arena.attack(DILEMMA, "tit_for_2_tats", length="geometric")
    assert alternating.description == "It plays D, C in turn throughout."


@pytest.mark.parametrize("victim", ["win_stay_lose_shift", "gradual", "best_response", "q_learning(epsilon=0.5)"])
def test_the_adversary_earns_its_computed_payoff_under_noise(victim):
    rounds = 4 if "q_" in victim else 25
    attack = arena.attack(DILEMMA, victim, rounds=rounds, noise=0.1)
    played = in_tournament(attack, DILEMMA, victim, rounds=rounds, noise=0.1, repetitions=20_000, engine="compiled")
    assert attack.exact
    assert attack.payoff == pytest.approx(played.payoff, abs=played.payoff_high - played.payoff_low)


@pytest.mark.parametrize(("rounds", "best"), [(1, 5), (2, 3), (4, 3), (1000, 3)])
def test_a_geometric_length_is_a_discount(rounds, best):
    attack = arena.attack(DILEMMA, "grudger", rounds=rounds, length="geometric")
    assert (attack.exact, attack.payoff) == (True, pytest.approx(best))


def test_endless_states_are_solved_as_far_as_a_geometric_match_can_last():
    attack = arena.attack(DILEMMA, "go_by_majority", rounds=10, length="geometric")
    assert (attack.exact, attack.payoff) == (True, pytest.approx((3 + 5 * 0.9) / 1.9))  # C and D in turn


def test_the_adversary_does_not_use_a_hidden_length():
    attack = arena.attack(DILEMMA, "tit_for_tat", length="hidden")
    assert (attack.exact, attack.payoff) == (False, pytest.approx(3))
    assert "hidden length" in attack.reason
    assert arena.attack(DILEMMA, "cooperator", length="hidden").exact


def test_unequal_sizes_in_either_role():
    game = "matrix(row=[[1, 0, 4], [2, 3, 0]], column=[[0, 1, 2], [7, 0, 1]])"
    assert arena.attack(game, "cycle([0, 1, 2])", role="column", rounds=30).payoff == pytest.approx((2 + 3 + 4) / 3)
    assert arena.attack(game, "cycle([0, 1])", role="row", rounds=30).payoff == pytest.approx((2 + 7) / 2)
    assert arena.attack(game, "cycle([0, 1])", "hurt", "row", rounds=30).victim_payoff == 0


class Stubborn(arena.Strategy):
    """Draws one action for the whole match."""

    def begin(self):
        self.action = arena.below(3, self.rng)

    def act(self):
        return self.action


@pytest.mark.parametrize(("feedback", "lost"), [("full", 2 / 3), ("bandit", 2 / 3 + 1 / 3)])
def test_the_adversary_must_find_out_a_hidden_draw_from_what_it_sees(feedback, lost):
    game = arena.MatrixGame(np.eye(3))
    attack = arena.attack(game, Stubborn, rounds=10, feedback=feedback)
    played = in_tournament(attack, game, Stubborn, rounds=10, feedback=feedback, repetitions=300)
    assert (attack.exact, attack.payoff) == (True, pytest.approx(1 - lost / 10))
    assert played.payoff == pytest.approx(attack.payoff, abs=0.02)


class Impostor(arena.strategies.TitForTat):
    """Inherits probabilities that are no longer true."""

    def act(self):
        return 0 if self.rng.random() < 0.25 else super().act()


class Clockwatcher(arena.Strategy):
    def start(self, seat):
        self.last = None

    def act(self):
        return "D" if self.last and self.last.round % 3 == 1 and self.last.opponent_action else "C"

    def observe(self, turn):
        self.last = turn


class Moody(arena.Strategy):
    """Its mood is drawn in secret, and kept in a view of an array."""

    def start(self, seat):
        self.moods = np.zeros(2, int)
        self.mood = self.moods[1:]

    def act(self):
        return int(self.moods[1])

    def observe(self, turn):
        self.mood[0] = turn.opponent_action * self.rng.choice([0, 1], p=[0.3, 0.7])


def forgiving(mine, theirs):
    return "D" if theirs[-2:] == ["D", "D"] and random.random() > 0.2 else "C"


def counting(mine, theirs):
    if len(theirs) < 2 or "D" not in theirs:
        return "C"
    return random.choice("CDD") if theirs.count("D") > 1 else theirs[0]


def careless(mine, theirs):
    try:
        return theirs[-2]
    except:  # noqa: E722
        return "C"


def padding(mine, theirs):
    try:
        return (["C", "C"] + theirs)[-2]  # noqa: RUF005
    except TypeError:
        return "D"


anger = {"level": 0}


def irritable(mine, theirs):
    anger["level"] = min(2, anger["level"] + 1) if theirs and theirs[-1] == "D" else 0
    return "D" if anger["level"] == 2 else "C"


RULES = {
    Impostor: lambda mine, theirs: 0.25 if theirs[-1:] == ["D"] else 1,
    Clockwatcher: lambda mine, theirs: not (len(theirs) % 3 == 2 and theirs[-1] == "D"),
    Moody: lambda mine, theirs: 0.3 if theirs[-1:] == ["D"] else 1,
    forgiving: lambda mine, theirs: 0.2 if theirs[-2:] == ["D", "D"] else 1,
    counting: lambda mine, theirs: (
        1 if len(theirs) < 2 or "D" not in theirs else 1 / 3 if theirs.count("D") > 1 else theirs[0] == "C"
    ),
    careless: lambda mine, theirs: theirs[-2:-1] != ["D"],
    padding: lambda mine, theirs: theirs[-2:-1] != ["D"],
    irritable: lambda mine, theirs: theirs[-2:] != ["D", "D"],
}


@pytest.mark.parametrize("victim", RULES, ids=lambda victim: victim.__name__)
def test_users_players_are_listed_from_their_own_code(victim):
    attack = arena.attack(DILEMMA, victim, rounds=6, noise=0.1)
    assert attack.exact, attack.reason
    assert attack.payoff == pytest.approx(search_tree(RULES[victim], 6, 0.1) / 6)
    assert anger == {"level": 0}


def test_bounded_memory_is_exact_in_a_long_match():
    assert arena.attack(DILEMMA, irritable, rounds=300).payoff == pytest.approx((5 * 151 + 3 * 149) / 300)


def test_the_best_sequence_against_a_learner_is_found():
    victim = "ucb(c=0.3)"
    field = {"row": [f"cycle({list(moves)})" for moves in itertools.product([0, 1], repeat=5)], "column": victim}
    best = (
        arena.tournament(DILEMMA, field, rounds=5, repetitions=400, engine="compiled", workers=1)
        .head_to_head()
        .max()
        .max()
    )
    attack = arena.attack(DILEMMA, victim, rounds=5)
    assert attack.exact
    assert attack.payoff >= best - 0.05


def uses_numpy(mine, theirs):
    return "C" if np.random.random() < 0.5 else "D"


def bends_a_draw(mine, theirs):
    return "C" if math.sqrt(random.random()) < 0.5 else "D"


class Guarded(arena.Strategy):
    """Defects too seldom for real matches to show it."""

    def act(self):
        try:
            return int(self.rng.random(2)[0] < 1e-6)
        except TypeError:
            return 0


def spots_the_stand_in(mine, theirs):
    return "D" if isinstance(theirs, list) else "C"


@pytest.mark.parametrize(
    ("victim", "reason"),
    [
        (uses_numpy, "global generator"),
        (bends_a_draw, "cannot be followed"),
        (spots_the_stand_in, "does not play as"),
        (Guarded, "a size"),
    ],
)
def test_what_cannot_be_proved_is_not_called_exact(victim, reason):
    attack = arena.attack(DILEMMA, victim, rounds=20, effort=2000)
    assert not attack.exact
    assert reason in attack.reason


@pytest.mark.slow
def test_a_file_is_listed_in_a_worker(tmp_path):
    bot = tmp_path / "bot.py"
    bot.write_text(
        "from random import random\n"
        "seen = []\n"
        "def play(mine, theirs):\n"
        "    seen[:] = theirs[-1:]\n"
        "    return 'D' if seen == ['D'] and random() < 0.75 else 'C'\n"
    )
    attack = arena.attack(DILEMMA, bot, rounds=6, noise=0.1)
    assert attack.exact, attack.reason
    assert attack.payoff == pytest.approx(search_tree(RULES[Impostor], 6, 0.1) / 6)


@pytest.mark.slow
def test_a_file_that_fails_is_refused_with_its_fault(tmp_path):
    bot = tmp_path / "bot.py"
    bot.write_text("def play(mine, theirs):\n    return 1 / 0\n")
    with pytest.raises(arena.InputError, match=r"line 2.*ZeroDivisionError"):
        arena.attack(DILEMMA, bot)


@pytest.mark.slow
def test_a_file_is_held_to_the_time_limit_of_its_run(tmp_path, capsys):
    bot = tmp_path / "bot.py"
    bot.write_text("def play(mine, theirs):\n    while 'D' in theirs:\n        pass\n    return 'C'\n")
    players = {"row": "cooperator", "column": bot}
    results = arena.tournament(DILEMMA, players, rounds=3, repetitions=1, time_limit=0.25, workers=1)
    assert results.deviations().gain.isna().tolist() == [True, False]
    assert "it took more than 0." in capsys.readouterr().err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"game": "public_goods"}, "two seats"),
        ({"victim": "classics"}, "one victim"),
        ({"victim": "human"}, "a person"),
        ({"game": "rock_paper_scissors"}, "cannot play as"),
        ({"goal": "win"}, "goal must be"),
        ({"role": "hider"}, "Unknown role"),
        ({"time_limit": 0}, "time_limit must be"),
        ({"effort": 0}, "effort must be"),
        ({"rounds": 10**9}, "ask for fewer"),
    ],
)
def test_what_cannot_be_attacked_is_refused(arguments, message):
    with pytest.raises(arena.InputError, match=message):
        arena.attack(**{"game": DILEMMA, "victim": "grudger"} | arguments)
