"""Lists a victim's states as its opponent can know them, nearest first.

The opponent does not see the victim's draws. So a state of the model is a belief: a chance for each of the victim's
own states. For most players every belief is a certainty.
"""

import collections
import contextlib
from collections.abc import Callable, Iterable

import numpy as np

from arena.attacks.listing.branches import Branches, CannotList, StateTooSmall
from arena.attacks.listing.specimen import Readings, Specimen, State
from arena.attacks.model import Model, slips
from arena.attacks.problem import Problem
from arena.bots.seeding import global_state, globals_restored
from arena.core.numerics import Floats

ALLOWANCE = 100_000_000  # bytes of states that may be saved, counting `STEP_COST` more for each
STEP_COST = 200
PATIENCE = 0.08  # the share of the allowance after which a listing is given up, if it grows too fast to end
MAX_CELLS = 2_500  # of the game
GEOMETRIC_DEPTH = 21  # times the mean length, which one match in a billion outlasts
DIGITS = 12  # to which the chances of equal beliefs agree

Belief = dict[State, float]


class _Exhausted(BaseException):
    """The allowance is used up."""


def list_states(problem: Problem, allowance: int, heartbeat: Callable[[], None]) -> Model | str:
    """The model of the victim, as far as the allowance goes; or the reason why there is none.

    `heartbeat` is called whenever the victim's code has returned.
    """
    if problem.victim_seat.n_actions * problem.attacker_seat.n_actions > MAX_CELLS:
        return f"the game has more than {MAX_CELLS:,} cells"
    if not problem.victim.is_closed:
        return "the player may have sources of chance that are out of sight"
    with globals_restored():
        before = global_state()
        try:
            model = _Listing(problem, allowance, heartbeat).run()
        except CannotList as reason:
            return str(reason)
        except (Exception, SystemExit) as error:  # if the fault is the victim's own, play will meet it
            return f"following the player's code raised {type(error).__name__}"
        return model if global_state() == before else "it draws from a global generator"


class _Listing:
    def __init__(self, problem: Problem, allowance: int, heartbeat: Callable[[], None]) -> None:
        self._problem = problem
        self._allowance = allowance
        self._heartbeat = heartbeat
        self._spent = 0
        self._slips = slips(problem.victim_seat)
        payoffs = problem.payoffs[0]
        # What tells the victim's actions apart, by the attacker's action.
        self._signals = (np.indices(payoffs.shape)[1] if problem.attacker_seat.sees_opponent else payoffs).tolist()

    def _charge(self, size: int) -> None:
        self._heartbeat()
        self._spent += size + STEP_COST
        if self._spent > self._allowance:
            raise _Exhausted

    def run(self) -> Model:
        readings = Readings(Branches())
        while True:
            self._beliefs: list[Belief] = []
            self._numbers: dict[object, int] = {}
            self._rows: list[tuple[Floats, list[list[int]]]] = []
            with contextlib.suppress(StateTooSmall), contextlib.ExitStack() as undo:
                with contextlib.suppress(_Exhausted):
                    self._list_layers(Specimen(self._problem, readings, self._charge, undo))
                return self._make_model()

    def _list_layers(self, specimen: Specimen) -> None:
        settings = self._problem.settings
        self._number(specimen.begin())
        for depth in range(settings.rounds * (1 if settings.length == "fixed" else GEOMETRIC_DEPTH)):
            layer = self._beliefs[len(self._rows) :]
            if not layer:
                return
            before = self._spent
            for belief in layer:
                self._rows.append(self._expand(specimen, belief))
            forecast = self._spent + (self._spent - before) * (settings.rounds - depth - 1)
            if self._spent > PATIENCE * self._allowance and forecast > self._allowance:
                return

    def _number(self, outcomes: Iterable[tuple[float, State]]) -> int:
        """The number of the belief that is in proportion to these chances."""
        weights: Belief = collections.defaultdict(float)
        for chance, state in outcomes:
            weights[state] += chance
        total = sum(weights.values())
        belief = {state: weight / total for state, weight in weights.items()}
        key = frozenset((state, round(chance, DIGITS)) for state, chance in belief.items())
        if key not in self._numbers:
            self._numbers[key] = len(self._beliefs)
            self._beliefs.append(belief)
        return self._numbers[key]

    def _expand(self, specimen: Specimen, belief: Belief) -> tuple[Floats, list[list[int]]]:
        """The chance of each action of the victim, and the beliefs that follow each pair of actions."""
        played: dict[State, Floats] = {}
        for state, weight in belief.items():
            for chosen, chances in specimen.act(state).items():
                played[chosen] = played.get(chosen, 0.0) + weight * chances @ self._slips
        moves = [
            (state, action, chance)
            for state, chances in played.items()
            for action, chance in enumerate(chances.tolist())
            if chance > 0
        ]
        successors = []
        for reply, signals in enumerate(self._signals):
            outcomes: dict[float, list[tuple[float, State]]] = collections.defaultdict(list)
            for state, action, chance in moves:
                following = specimen.observe(state, action, reply)
                outcomes[signals[action]] += [(chance * share, after) for share, after in following]
            numbers = {signal: self._number(its) for signal, its in outcomes.items()}
            successors.append([numbers.get(signal, -1) for signal in signals])
        return np.sum(list(played.values()), axis=0), successors

    def _make_model(self) -> Model:
        if not self._rows:
            raise CannotList("the player's state is too large")
        unlisted = len(self._rows)
        chances = np.array([row[0] for row in self._rows] + [self._rows[0][0]])
        successors = np.array([row[1] for row in self._rows] + [np.full_like(self._rows[0][1], unlisted)])
        successors[(successors < 0) | (successors > unlisted)] = unlisted
        return Model(chances, successors)
