"""A player that has stopped learning."""

import arena

from .sites import SiteChances
from .wrapper import Wrapper, freeze_held


@arena.register(examples=["frozen(player=ewf)"])
class Frozen(Wrapper, compiled=True):
    """Plays as `player` does, but learns nothing. It is meant for a player from `results.trained`.

    A strategy with a method `freeze` is told by that, and goes on seeing the rounds. Any other sees no more of them.
    """

    player: arena.Strategy

    def __setattr__(self, name: str, value: object) -> None:
        if name not in ("player", "name", "sees_rounds", "site_chances") and not name.startswith("_"):
            raise arena.InputError(f"A frozen player keeps its attributes in .player; set .player.{name} instead.")
        super().__setattr__(name, value)

    def start(self, seat: arena.Seat) -> None:
        self.sees_rounds = freeze_held(self.player)
        self.site_chances = SiteChances(seat)

    def current(self) -> arena.Strategy:
        return self.player

    def probabilities(self) -> arena.Floats:
        return self.site_chances.convert(self.player.probabilities())

    def observe(self, turn: arena.Turn) -> None:
        if self.sees_rounds:
            self.player.observe(turn)
