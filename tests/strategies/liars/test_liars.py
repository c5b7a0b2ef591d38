import pytest

import arena

EXP3M = "exp3m(gamma=0.25)"
LIARS = ["lying_hider", "strategic_liar", "steering_liar", "imitating_liar"]
FPL_GR = "fpl_gr(scale=10, resamples=50)"


def play(hider, seeker, game="hide_and_seek", rounds=500, repetitions=30, role="seeker", **settings):
    roles = {"hider": [hider], "seeker": [seeker]}
    matches = arena.tournament(game, roles, rounds, repetitions, workers=1, engine="compiled", **settings).matches
    return matches[matches.role == role]


def sized(sites, flags, checks):
    return f"hide_and_seek(sites={sites}, flags={flags}, checks={checks})"


def test_the_essays_liar_denies_one_hit_of_a_full_find_and_else_confirms_one_miss():
    roles = {"hider": ["lying_hider(budget=3, hider=constant)"], "seeker": ['cycle(actions=["0+1", "0+4", "3+4"])']}
    log = arena.replay("hide_and_seek", roles, rounds=5).query("role == 'seeker'")
    assert log.payoff.tolist() == [2, 1, 0, 2, 1]
    assert log.believed_payoff.tolist() == [1, 2, 1, 2, 1]


@pytest.mark.parametrize("liar", LIARS)
def test_a_liar_gives_only_possible_reports_within_its_limits_in_every_small_game(liar):
    for sites, flags, checks in [(1, 1, 1), (2, 1, 1), (3, 3, 1), (3, 1, 3), (3, 2, 2), (4, 3, 1), (4, 1, 3)]:
        game = sized(sites, flags, checks).replace(")", ", max_lies=9)")
        lies = play(f"{liar}(budget=20)", EXP3M, game, 100, 5).lies
        assert lies.max() == (0 if flags == sites else 9) or (liar.startswith("st") and checks == sites)


@pytest.mark.parametrize(("budget", "most"), [(10, 0.695), (50, 0.46), (100, 0.275)])
def test_the_strategic_liar_holds_exp3m_far_below_the_value(budget, most):
    rows = play(f"strategic_liar(budget={budget})", EXP3M, repetitions=300)
    assert rows.payoff.mean() < most and rows.lies.max() == budget


@pytest.mark.parametrize("seeker", ["exp3m(gamma=0.15)", "exp3m(gamma=0.35)", FPL_GR])
@pytest.mark.parametrize(("sites", "flags", "checks"), [(4, 1, 2), (7, 3, 2), (12, 3, 4)])
def test_lies_in_a_tenth_of_the_rounds_cost_a_fast_learner_15_percent(seeker, sites, flags, checks):
    rows = play("strategic_liar(budget=40)", seeker, sized(sites, flags, checks), 400)
    assert rows.payoff.mean() < 0.85 * flags * checks / sites


@pytest.mark.slow
@pytest.mark.parametrize(("sites", "picks", "repetitions"), [(30, 3, 300), (200, 20, 40)])
def test_they_cost_a_slower_learner_15_percent_among_many_sites(sites, picks, repetitions):
    rows = play("strategic_liar", "exp3m(gamma=0.1)", sized(sites, picks, picks), repetitions=repetitions)
    assert rows.payoff.mean() < 0.85 * picks * picks / sites


@pytest.mark.slow
@pytest.mark.parametrize(
    "seeker",
    ["uniform", "ucb", "ucb1", "thompson", "exp3", "exp3m", "fpl", "comband", "constant", "cycle(actions=[0, 9])"],
)
def test_no_seeker_gets_clearly_more_than_the_value(seeker):
    assert play("strategic_liar", seeker, repetitions=60).payoff.mean() < 0.82


@pytest.mark.slow
@pytest.mark.parametrize("seeker", ["ucb", "exp3ix(eta=50, gamma=0)", f"switch(first={EXP3M}, then=uniform, at=20)"])
@pytest.mark.parametrize(("budget", "rounds", "length"), [(0, 100, "fixed"), (10, 100, "fixed"), (10, 40, "hidden")])
def test_a_short_match_costs_it_no_more_than_its_credit_of_5_percent(seeker, budget, rounds, length):
    rows = play(f"strategic_liar(budget={budget})", seeker, rounds=rounds, repetitions=500, length=length)
    assert rows.payoff.mean() < 1.05 * 0.8


def test_a_seeker_that_takes_the_bait_and_stops_learning_keeps_half_of_the_credit():
    rows = play("strategic_liar(budget=10)", f"switch(first={EXP3M}, then=uniform, at=50)", repetitions=300)
    assert rows.payoff.mean() == pytest.approx(1.025 * 0.8, abs=0.006)


@pytest.mark.parametrize("budget", [0, 10])
@pytest.mark.parametrize("actions", [[0, 9], [0, 7, 3]])
def test_a_short_cycle_finds_next_to_nothing(budget, actions):
    assert play(f"strategic_liar(budget={budget})", f"cycle(actions={actions})").payoff.mean() < 0.05


def test_it_bites_when_the_length_is_hidden():
    assert play("strategic_liar", EXP3M, length="hidden").payoff.mean() < 0.6


@pytest.mark.parametrize("seeker", [EXP3M, "nash", "ucb"])
def test_where_sites_differ_in_value_it_keeps_about_the_value_or_more(seeker):
    # The seeker leaves site 0 alone, and checks the others so that each keeps v: 1 = Σ (1 − v/value) gives v = 2.4.
    game = "hide_and_seek(values=[1, 4, 4, 3], flags=1, checks=1)"
    assert play("strategic_liar", seeker, game, repetitions=60, role="hider").payoff.mean() > 0.97 * 2.4


@pytest.mark.parametrize("liar", LIARS)
def test_a_liar_cannot_seek(liar):
    with pytest.raises(arena.InputError, match="reports the seeker's hits"):
        play("uniform", liar)


def test_the_strategic_liar_must_see_the_seekers_picks():
    with pytest.raises(arena.InputError, match="see the seeker's picks"):
        play("strategic_liar", "uniform", feedback="bandit")


@pytest.mark.parametrize(("seeker", "budget", "most"), [("comband", 100, 0.72), ("fpl_gr", 50, 0.75)])
def test_the_strategic_liar_steers_learners_from_losses_too(seeker, budget, most):
    assert play(f"strategic_liar(budget={budget})", seeker, repetitions=60).payoff.mean() < most


@pytest.mark.parametrize("game", ["hide_and_seek", sized(5, 4, 2), sized(9, 2, 3)])
def test_until_its_lies_run_out_the_imitator_reports_what_a_still_hider_would(game):
    def seekers_log(hider):
        log = arena.replay(game, {"hider": hider, "seeker": "cycle(actions=[0, 9, 4, 7, 2])"}, rounds=25)
        return log[log.role == "seeker"]

    still = seekers_log("constant")
    imitated = seekers_log("imitating_liar(budget=20, wait=5)")
    assert imitated.believed_payoff.tolist() == still.payoff.tolist()
    assert imitated.payoff[:5].tolist() == still.payoff[:5].tolist() != imitated.payoff[5:10].tolist()


def test_the_imitator_leaves_nothing_to_a_seeker_that_keeps_checking_its_home():
    assert play("imitating_liar(wait=10)", "constant", rounds=200).payoff.tolist() == [2 * 10 / 200] * 30


def test_the_imitator_gives_up_staying_away_once_it_is_found_there():
    # Away, this seeker finds 4/3 a round. It gets that in 10 rounds of lies and about 14 more, and then 0.8.
    rows = play("imitating_liar(budget=10, wait=0)", 'constant(action="3+4")', repetitions=100)
    assert rows.payoff.mean() == pytest.approx(0.8 + 24 * (4 / 3 - 0.8) / 500, abs=0.01)


@pytest.mark.parametrize("feedback", [None, "bandit"])
def test_the_imitator_holds_comband_far_below_the_value(feedback):
    assert play("imitating_liar(budget=100)", "comband", repetitions=60, feedback=feedback).payoff.mean() < 0.69


def test_the_steering_liar_hides_on_its_decoys_while_it_baits_and_then_elsewhere():
    roles = {"hider": "steering_liar(budget=0, decoys=2, bait=12, bias=100)", "seeker": 'constant(action="0+1")'}
    log = arena.replay("hide_and_seek(values=[1, 1, 2, 2, 2])", roles, rounds=20).query("role == 'seeker'")
    assert log.payoff.tolist() == [2] * 12 + [0] * 8


def test_the_steering_liar_needs_a_site_for_each_decoy():
    with pytest.raises(arena.InputError, match="6 decoys for 5 sites"):
        play("steering_liar(decoys=6)", "uniform")


class Restless(arena.Strategy):
    """Its picks depend on everything that a turn holds, and it keeps its turns."""

    def start(self, seat):
        self.turns = []

    def pick(self):
        total = sum(turn.round + turn.action + turn.payoff + turn.picks @ turn.pick_rewards * 4 for turn in self.turns)
        return [int(total) % 3, 3 + int(total) % 2]

    def observe(self, turn):
        self.turns.append(turn)


def test_the_tracking_hider_foresees_a_seeker_without_chance_also_where_it_is_found():
    # With four flags, one is always found; it is the cheaper of the two that are checked.
    roles = {"hider": arena.strategies.tracking_hider(Restless(), spite=1), "seeker": Restless()}
    log = arena.replay("hide_and_seek(values=[1, 1, 1, 4, 4], flags=4)", roles, rounds=40)
    assert log.query("role == 'seeker'").payoff.tolist() == [1] * 40


def test_the_tracking_hider_turns_the_chances_of_actions_into_those_of_sites():
    seeker = "mixed(probabilities=[0.5, 0.3, 0, 0, 0.2, 0, 0, 0, 0, 0])"  # it checks only the sites 0, 1 and 2
    assert play(f"tracking_hider({seeker})", seeker, rounds=50).payoff.max() == 0
