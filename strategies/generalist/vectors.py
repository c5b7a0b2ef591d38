"""Arithmetic on vectors, in place. Plain loops give the same bits in both engines, and the compiler vectorises them."""

import arena

TINY = 1e-30  # keeps what fades above the subnormal floats, on which many processors are slow


def add(out: arena.Floats, scale: float, values: arena.Floats) -> None:
    """Add `scale * values` to `out`."""
    for index in range(len(out)):
        out[index] += scale * values[index]


def fill(out: arena.Floats, value: float) -> None:
    """Set all of `out` to one value."""
    for index in range(len(out)):
        out[index] = value


def make_sure(chances: arena.Floats, action: int) -> None:
    """Give all the chance to one action."""
    fill(chances, 0.0)
    chances[action] = 1.0


def copy(out: arena.Floats, values: arena.Floats) -> None:
    """Overwrite `out` with `values`."""
    for index in range(len(out)):
        out[index] = values[index]


def fade(out: arena.Floats, kept: float) -> None:
    """Multiply `out` by the share that is `kept`."""
    for index in range(len(out)):
        out[index] = kept * out[index] + TINY


def dot(one: arena.Floats, other: arena.Floats) -> float:
    """The sum of the products. Even and odd places are summed apart, so that the processor can do both at once."""
    even = 0.0
    odd = 0.0
    for pair in range(len(one) // 2):
        even += one[2 * pair] * other[2 * pair]
        odd += one[2 * pair + 1] * other[2 * pair + 1]
    if len(one) % 2:
        even += one[-1] * other[-1]
    return even + odd


def best_reply(rewards: arena.Floats, forecast: arena.Floats, chances: arena.Floats) -> None:
    """Share `chances` among the rows that earn most if the columns are drawn from `forecast`."""
    for row in range(len(chances)):
        chances[row] = dot(rewards[row], forecast)
    arena.argmax_chances(chances, chances)


def earned(rewards: arena.Floats, chances: arena.Floats, column: int) -> float:
    """What a mixture of the rows earns against one column."""
    reward = 0.0
    for row in range(len(chances)):
        reward += chances[row] * rewards[row, column]
    return reward
