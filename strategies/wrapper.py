"""The base of strategies that let another play for them."""

import arena


def freeze_held(strategy: arena.Strategy) -> bool:
    """Stop a held strategy's learning. Returns whether it is still to observe, as one with `freeze` is.

    An inherited `freeze` knows nothing of what a subclass learns in an `observe` of its own, and so does not count.
    """
    cls = type(strategy)
    author = next((base for base in cls.__mro__ if "freeze" in vars(base)), None)
    if author is None or getattr(author, "observe", None) not in (cls.observe, arena.Strategy.observe, None):
        return False
    vars(author)["freeze"](strategy)
    return True


class Wrapper(arena.Strategy):
    """Passes every call on to the strategy that `current` gives."""

    def current(self) -> arena.Strategy:
        """The held strategy that plays this round."""
        raise NotImplementedError

    def act(self) -> int:
        return self.current().act()

    def pick(self) -> arena.Ints:
        return self.current().pick()

    def probabilities(self) -> arena.Floats:
        return self.current().probabilities()

    def report(self, picks: arena.Ints, hits: arena.Ints) -> None:
        self.current().report(picks, hits)

    def observe(self, turn: arena.Turn) -> None:
        self.current().observe(turn)
