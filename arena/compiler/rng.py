"""A NumPy generator that can be restarted in nanoseconds, and gives the same numbers in machine code."""

import numpy as np

WARM_UP = 18  # draws that SFC64 discards, to mix three words of seed


class KeyedGenerator(np.random.Generator):
    """A generator on SFC64. `backend.intrinsics` holds the machine code for the same steps."""

    def __init__(self) -> None:
        super().__init__(np.random.SFC64(0))

    def restart(self, first: int, second: int, third: int) -> None:
        """Begin the stream that these three words, each below 2**63, stand for."""
        self.key = (first, second, third)
        state = {"state": (first, second, third, 1)}
        self.bit_generator.state = {"bit_generator": "SFC64", "state": state, "has_uint32": 0, "uinteger": 0}
        self.bit_generator.random_raw(WARM_UP)

    def spawn(self, n_children: int) -> list[np.random.Generator]:
        """Generators that are seeded by draws from this one."""
        return [np.random.default_rng(self.integers(2**63, size=2)) for _ in range(n_children)]

    def has_drawn(self) -> bool:
        """Whether a number was drawn since the restart. The fourth word of SFC64's state counts its steps."""
        return bool(self.bit_generator.state["state"]["state"][3] != 1 + WARM_UP)
