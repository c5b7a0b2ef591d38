"""Learning what to do in each context."""

import dataclasses

import arena

from ..sites import SiteChances
from ..wrapper import Wrapper, freeze_held
from .thompson import Thompson


@arena.register(examples=["associative(learner=exp3)"])
class Associative(Wrapper, compiled=True):
    """Keeps one copy of `learner` (default `thompson`) for each context, which plays and learns only in that context.

    Where there are several contexts, no copy is told the length of the match, since its share is not known. In a
    game without contexts this is the learner itself.

    Sutton and Barto, Reinforcement Learning, 2nd edition, section 2.9.
    """

    learner: arena.Strategy = Thompson()

    def fits(self, seat: arena.Seat) -> str | None:
        reason = self.learner.fits(_seat_of_one_context(seat))
        return f"it holds {self.learner.label}, and {reason}" if reason else None

    def start(self, seat: arena.Seat) -> None:
        self.observes = True
        self.site_chances = SiteChances(seat)
        if seat.n_contexts == 1:
            self.copies = [self.learner]
        else:
            self.copies = [self.hold(self.learner, _seat_of_one_context(seat)) for _ in range(seat.n_contexts)]

    def current(self) -> arena.Strategy:
        return self.copies[self.context]

    def probabilities(self) -> arena.Floats:
        return self.site_chances.convert(self.current().probabilities())

    def observe(self, turn: arena.Turn) -> None:
        if self.observes:
            self.current().observe(turn)

    def freeze(self) -> None:
        for learner in self.copies:
            self.observes = freeze_held(learner)


def _seat_of_one_context(seat: arena.Seat) -> arena.Seat:
    return seat if seat.n_contexts == 1 else dataclasses.replace(seat, rounds=None)
