"""The numeric steps that learners share. Explicit loops, because those give the same bits in both engines."""

import math
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]


def below(count: int, rng: Generator) -> int:
    """A uniform draw from 0 to `count - 1`, several times as fast as `rng.integers`."""
    return int(rng.random() * count)


def total(values: Floats) -> float:
    """The sum, added from left to right."""
    result = 0.0
    for index in range(len(values)):
        result += values[index]
    return result


def draw(weights: Floats, rng: Generator) -> int:
    """An index drawn in proportion to its weight. The weights are not negative, and not all zero."""
    point = rng.random() * total(weights)
    passed = 0.0
    index = 0
    for candidate in range(len(weights) - 1):
        passed += weights[candidate]
        index += int(passed <= point)  # counting, where a search would mispredict a branch
    return index


def softmax(scores: Floats, out: Floats, scale: float = 1.0) -> None:
    """Fill `out` with probabilities in proportion to `exp(scale * scores)`, without overflow. `scale` is positive."""
    best = scores[0]
    for index in range(1, len(scores)):
        best = max(best, scores[index])
    for index in range(len(scores)):
        out[index] = math.exp(scale * (scores[index] - best)) if scores[index] < best else 1.0
    share = 1.0 / total(out)
    for index in range(len(scores)):
        out[index] *= share


def argmax(values: Floats, rng: Generator) -> int:
    """The index of the highest value. Ties are broken at random."""
    best = values[0]
    leader = 0
    tied = False
    for index in range(1, len(values)):
        value = values[index]
        tied = value == best or (tied and value < best)
        leader = index if value > best else leader
        best = max(best, value)
    if tied:
        ties = 1
        for index in range(leader + 1, len(values)):
            if values[index] == best:
                ties += 1
                if below(ties, rng) == 0:
                    leader = index
    return leader


def argmax_chances(values: Floats, out: Floats, mixing: float = 0.0) -> None:
    """Fill `out`, which may be `values`, with the chance that `argmax` gives each index.

    With chance `mixing`, a uniform draw takes its place.
    """
    best = max(values)
    ties = 0
    for value in values:
        ties += int(value == best)
    for index in range(len(values)):
        out[index] = mixing / len(values) + ((1 - mixing) / ties if values[index] == best else 0.0)


def top_k_chances(values: Floats, count: int, out: Floats) -> None:
    """Fill `out`, another array than `values`, with the chance that `top_k` takes each index among `count`."""
    out[:] = 0.0
    places = count
    while places > 0:
        best = -math.inf
        ties = 0
        for index in range(len(values)):
            if out[index] == 0 and not values[index] < best:
                ties = 1 if values[index] > best else ties + 1
                best = max(best, values[index])
        for index in range(len(values)):
            if values[index] == best:
                out[index] = min(1.0, places / ties)
        places -= ties


def pure_chances(picks: Ints, out: Floats) -> None:
    """Fill `out` with the chances of a sure move: 1 for each of `picks`, and 0 for the rest."""
    out[:] = 0.0
    for site in picks:
        out[site] = 1.0


def top_k(values: Floats, out: Ints, rng: Generator) -> None:
    """Fill `out` with the indices of the `len(out)` highest values, in no set order. Ties are broken at random."""
    if highest(values, out):
        _share_last_places(values, out, rng)


def highest(values: Floats, out: Ints) -> bool:
    """As `top_k`, but without a draw. Returns whether an index that was left out ties with one that was taken."""
    size = len(out)
    for place in range(size):
        out[place] = place
    for place in range(size // 2 - 1, -1, -1):
        _sift(values, out, place)
    tied = False
    for index in range(size, len(values)):
        least = values[out[0]]
        if values[index] > least:
            out[0] = index
            _sift(values, out, 0)
            tied = values[out[0]] == least
        elif values[index] == least:
            tied = True
    return tied


def _sift(values: Floats, heap: Ints, place: int) -> None:
    """Move one index down a heap whose top has the lowest value."""
    moving = heap[place]
    child = 2 * place + 1
    while child < len(heap):
        if child + 1 < len(heap) and values[heap[child + 1]] < values[heap[child]]:
            child += 1
        if values[heap[child]] >= values[moving]:
            break
        heap[place] = heap[child]
        place = child
        child = 2 * place + 1
    heap[place] = moving


def _share_last_places(values: Floats, out: Ints, rng: Generator) -> None:
    """Draw anew, by reservoir sampling, which of the indices that tie for the last places of `out` get them."""
    least = values[out[0]]
    sure = 0
    for place in range(len(out)):
        if values[out[place]] > least:
            out[sure] = out[place]
            sure += 1
    seen = 0
    for index in range(len(values)):
        if values[index] == least:
            place = sure + seen
            if place >= len(out):
                place = sure + below(seen + 1, rng)
            if place < len(out):
                out[place] = index
            seen += 1


def shuffle(items: Ints, count: int, rng: Generator) -> None:
    """Reorder `items` so that the first `count` of them are a uniform draw without replacement."""
    for place in range(count):
        other = place + below(len(items) - place, rng)
        items[place], items[other] = items[other], items[place]


def slip_chances(n_actions: int, noise: float) -> Floats:
    """The chance that noise turns each action into each. It makes an array, and so belongs in `start`."""
    if n_actions == 1:
        return np.ones((1, 1))
    return np.where(np.eye(n_actions, dtype=bool), 1 - noise, noise / (n_actions - 1))


def read_only(array: NDArray[np.generic]) -> None:
    """Mark an array as constant, so that the engine shares it between repetitions and does not copy it."""
    array.flags.writeable = False


def whole_array(array: NDArray[Any]) -> NDArray[Any]:
    """The array that a view is a part of; any other array as it is."""
    while isinstance(array.base, np.ndarray):
        array = array.base
    return array
