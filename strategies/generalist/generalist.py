"""The strategy that puts the parts together."""

import numpy as np

import arena

from ..feedback import check_sees_opponent
from .convention import Convention
from .guesser import Guesser
from .planner import Planner
from .safety import Safety
from .teacher import Teacher
from .vectors import best_reply, copy, earned

MAX_ACTIONS = 32
LEAD_KEPT = 0.995  # in each round
CLEAR_LEAD = 0.5  # in rewards


@arena.register
class Generalist(arena.Strategy, compiled=True):
    """Plays any matrix game of two players: cooperates where that pays, exploits what it can predict, and stays safe.

    It knows only the payoffs and the moves. It begins with the `convention`: the joint action, or two in turn, with the
    greatest product of both players' gains over their maxmin values. That ends when the opponent departs from it by
    more than noise explains. Then, where committing to an action would pay against a learner, the `teacher` insists on
    that action until a budget of losses is spent.

    After that the `planner` weighs small models of the opponent by Bayes' rule, and looks ahead in each. The `guesser`
    forecasts the next move from both players' habits, and takes over while its advice earns more.

    The `safety` plays the maxmin mixture while the payoff is too far behind the maxmin value. Over 1,000 rounds no
    opponent can hold its expected payoff more than about 0.03 of the payoff range a round below that value.

    Each parameter switches a part on or off. Without planner and guesser, the maxmin mixture takes their place. Each
    player may have up to 32 actions. It never tests an opponent that keeps the convention, and so does not exploit one.
    Frozen, it still follows the play, but its planner's models and its guesser's weights stay as they are.

    Nash, The bargaining problem, 1950; Page, Continuous inspection schemes, 1954; Littman and Stone, Implicit
    negotiation in repeated games, 2001; Egnor, Iocaine Powder, 2000; Ganzfried and Sandholm, Safe opponent
    exploitation, 2015.
    """

    convention: bool = True
    teacher: bool = True
    planner: bool = True
    guesser: bool = True
    safety: bool = True

    def fits(self, seat: arena.Seat) -> str | None:
        if reason := check_sees_opponent(seat):
            return reason
        if seat.payoffs is None:
            return "it must know both players' tables of payoffs"
        if max(seat.n_actions, seat.n_opponent_actions) > MAX_ACTIONS:
            return f"it plans for at most {MAX_ACTIONS} actions a player"
        return None

    def start(self, seat: arena.Seat) -> None:
        self.the_convention = Convention(seat)
        self.the_convention.holds &= self.convention
        self.the_teacher = Teacher(seat)
        self.the_teacher.holds &= self.teacher
        self.the_planner = Planner(seat)
        self.the_guesser = Guesser(seat)
        has_stake = self.the_planner.stake > 0
        loan = self.the_teacher.budget if self.teacher else 0.0
        self.the_safety = Safety(seat, loan, strict=not has_stake)
        # Where nothing gains for both, looking ahead would add little but noise to the guesser's replies.
        self.outlook = self.the_planner.outlook if self.planner and has_stake else self.the_guesser.rewards
        self.planned = np.zeros(seat.n_actions)
        self.guessed = np.zeros(seat.n_actions)
        self.lead = 0.0  # of the guesser over the planner
        self.chances = np.zeros(seat.n_actions)

    def begin(self) -> None:
        self.decide()

    def probabilities(self) -> arena.Floats:
        return self.chances

    def act(self) -> int:
        return arena.draw(self.chances, self.rng)

    def observe(self, turn: arena.Turn) -> None:
        if self.the_convention.holds:
            self.the_convention.learn(turn)
        elif self.the_teacher.holds:
            self.the_teacher.learn(turn)
        elif not self.the_planner.is_frozen:
            other = turn.opponent_action
            gain = earned(self.outlook, self.guessed, other) - earned(self.outlook, self.planned, other)
            self.lead = LEAD_KEPT * self.lead + gain
        if self.planner:
            self.the_planner.learn(turn)
        if self.guesser and not self.the_convention.holds:
            self.the_guesser.learn(turn)
        self.the_safety.learn(turn)
        self.decide()

    def freeze(self) -> None:
        self.the_planner.is_frozen = True
        self.the_guesser.is_frozen = True

    @arena.out_of_line
    def decide(self) -> None:
        """Work out the chances for the next round."""
        if self.the_convention.holds:
            self.the_convention.advise(self.chances)
        elif self.the_teacher.holds:
            self.the_teacher.advise(self.chances)
        else:
            copy(self.chances, self.respond())
        if self.safety:
            self.the_safety.advise(self.chances)

    def respond(self) -> arena.Floats:
        """The planner's advice or, while that has been earning clearly more, the guesser's."""
        if self.planner:
            self.the_planner.advise(self.planned)
        if self.guesser:
            best_reply(self.outlook, self.the_guesser.predict(), self.guessed)
        if self.guesser and (self.lead > CLEAR_LEAD or not self.planner):
            return self.guessed
        return self.planned if self.planner else self.the_safety.safest
