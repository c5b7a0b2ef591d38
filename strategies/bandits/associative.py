"""Learning what to do in each context."""

import dataclasses

import arena

from .thompson import Thompson


@arena.register(examples=["associative(learner=exp3)"])
class Associative(arena.Strategy, compiled=True):
    """Keeps one copy of `learner` (default `thompson`) for each context, which plays and learns only in that context.

    Where there are several contexts, no copy is told the length of the match, since its share is not known. In a
    game without contexts this is the learner itself.

    Sutton and Barto, Reinforcement Learning, 2nd edition, section 2.9.
    """

    learner: arena.Strategy = Thompson()

    def fits(self, seat: arena.Seat) -> str | None:
        reason = self.learner.fits(_of_one_context(seat))
        return reason and f"it holds {self.learner.label}, and {reason}"

    def start(self, seat: arena.Seat) -> None:
        if seat.n_contexts == 1:
            self.copies = [self.learner]
        else:
            self.copies = [self.hold(self.learner, _of_one_context(seat)) for _ in range(seat.n_contexts)]

    def act(self) -> int:
        return self.copies[self.context].act()

    def pick(self) -> arena.Ints:
        return self.copies[self.context].pick()

    def report(self, picks: arena.Ints, hits: arena.Ints) -> None:
        self.copies[self.context].report(picks, hits)

    def observe(self, turn: arena.Turn) -> None:
        self.copies[self.context].observe(turn)


def _of_one_context(seat: arena.Seat) -> arena.Seat:
    return seat if seat.n_contexts == 1 else dataclasses.replace(seat, rounds=None)
