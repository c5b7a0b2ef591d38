"""What a game has. The loop's machine code leaves out whatever the game lacks, and so compiles and runs faster."""

from typing import NamedTuple

from arena.core.game import Game


class Features(NamedTuple):
    """Each is true if it holds for any seat, so that all seats of a match share their machine code."""

    sites: bool
    contexts: bool
    lies: bool
    hindsight: bool

    @classmethod
    def of(cls, game: Game) -> "Features":
        """Those of a game."""
        return cls(
            sites=any(seat.picks is not None for seat in game.seats),
            contexts=any(seat.n_contexts > 1 for seat in game.seats),
            lies=any(seat.reports_to is not None for seat in game.seats),
            hindsight=bool(game.hindsight),
        )
