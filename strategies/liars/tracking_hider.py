"""A hider that runs its own copy of the seeker. Against a seeker that leaves little to chance, it needs no lies."""

import copy
import dataclasses
import functools
from collections.abc import Callable

import numpy as np

import arena


def seekers_seat(seat: arena.Seat) -> arena.Seat:
    """The seat that a hider reports to, as its player sees it."""
    other: arena.Seat = seat.game.seats[seat.reports_to]
    return dataclasses.replace(other, rounds=seat.rounds, noise=seat.noise)


class TrackingHider(arena.Strategy, compiled=True):
    """See `tracking_hider`. The seeker is behind a function, since a parameter that is a strategy gets this seat."""

    get_seeker: Callable[[], arena.Strategy]
    spite: arena.Probability

    def fits(self, seat: arena.Seat) -> str | None:
        if seat.reports_to is None or not (seat.sees_opponent and seat.game and "values" in seat.rules):
            return "it needs the hider's seat in hide_and_seek, and must see the seeker's picks"
        seeker = self.get_seeker()
        if reason := seeker.fits(seekers_seat(seat)):
            return f"{seeker.label} cannot be its opponent: {reason}"
        return None

    def start(self, seat: arena.Seat) -> None:
        other = seekers_seat(seat)
        self.twin = self.hold(self.get_seeker(), other)
        self.ledger = arena.Ledger(other, seat.n_picks)
        self.is_numbered = other.enumerable
        thinks_in_actions = other.enumerable and type(self.twin).pick is arena.Strategy.pick
        subsets = [other.subset(name) for name in other.actions] if thinks_in_actions else []
        self.subsets = np.array(subsets, np.int64).reshape(-1, other.n_picks)
        self.values = np.array(seat.rules["values"], float)
        self.site_payoff = float(seat.site_payoff)
        self.chances = np.zeros(seat.n_sites)
        self.merits = np.zeros(seat.n_sites)
        self.picks = np.zeros(seat.n_picks, np.int64)

    def foresee(self) -> None:
        """Let the copy pick, and set `chances` to those that it gave before, or else to its picks."""
        self.chances[:] = 0.0
        given = self.twin.probabilities()
        if len(self.subsets) > 0 and len(given) == len(self.subsets):
            for action in range(len(given)):
                for member in self.subsets[action]:
                    self.chances[member] += given[action]
        elif len(given) == len(self.chances):
            for site in range(len(given)):
                self.chances[site] = given[site]
        is_known = arena.total(self.chances) > 0
        for pick in self.twin.pick():
            if not is_known:
                self.chances[pick] = 1.0

    def pick(self) -> arena.Ints:
        self.foresee()
        for site in range(len(self.merits)):
            self.merits[site] = self.values[site] * (1 - self.spite - self.chances[site])
        arena.top_k(self.merits, self.picks, self.rng)
        return self.picks

    def observe(self, turn: arena.Turn) -> None:
        seen = self.ledger.turn
        seen.round = turn.round
        seen.action = turn.opponent_action if self.is_numbered else -1
        seen.payoff = 0.0
        for place in range(len(turn.opponent_picks)):
            site = turn.opponent_picks[place]
            found = 0.0
            for flag in turn.picks:
                found += self.values[site] if flag == site else 0.0
            seen.picks[place] = site
            seen.payoff += found
            self.ledger.show_pick(place, found / self.site_payoff)
        self.tell(seen)

    def tell(self, turn: arena.Turn) -> None:
        self.twin.observe(turn)


class InterpretedTrackingHider(TrackingHider):
    """For a seeker in Python, which may keep its turns."""

    def tell(self, turn: arena.Turn) -> None:
        self.twin.observe(copy.copy(turn))


@arena.register(examples=["tracking_hider(seeker=exp3m)"])
def tracking_hider(seeker: arena.Strategy, spite: arena.Probability = 0.0) -> TrackingHider:
    """Runs its own copy of `seeker`, and hides where `value·(1 − spite − chance of a check)` is highest. It never lies.

    A `spite` of 0 keeps the most, and 1 leaves the seeker least. Where the copy gives no probabilities, the picks that
    it draws for itself stand for them. The copy sees only its own checks, as the seeker of `hide_and_seek` does.
    """
    if seeker.isolated or seeker.interactive:
        raise arena.InputError(f"tracking_hider cannot run a copy of {seeker.label}; give it another seeker.")
    cls = TrackingHider if seeker.compiled else InterpretedTrackingHider
    return cls(get_seeker=functools.partial(copy.copy, seeker), spite=spite)
