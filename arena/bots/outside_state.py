"""Sets back what a repetition did to globals, closures and the objects in them, and keeps them apart by seat."""

from collections.abc import Collection, Hashable, Iterable, Sequence

from arena.bots.reach import Reach
from arena.bots.seeding import PrivateRandom, uses_own_seeds
from arena.bots.slots import Contents, GeneratorState, Slot
from arena.errors import InputError

SMALL_STATE = 2_000  # the size of the containers that are looked at after every repetition


class OutsideState:
    """The slots of one player or game. `known` holds those of all, so that a place which two reach is one slot.

    Large tables are mostly constant, and so are not `watched` until `find_changes` has seen them change.
    """

    def __init__(self, reach: Reach, known: dict[Hashable, Slot], has_own_random: bool) -> None:
        if reach.running_generators:
            name = reach.running_generators[0]
            raise InputError(f"it reads the generator {name}, which cannot start afresh; make it in the first round")
        sources = reach.random_sources if has_own_random and uses_own_seeds(reach.names) else {}
        self._random_sources = [known.setdefault(key, slot) for key, slot in sources.items()]
        self.watched = list(self._random_sources)
        self._unwatched: list[Slot] = []
        size = 0
        for key, slot in reach.slots.items():
            is_small = not isinstance(slot, Contents) or size + slot.size <= SMALL_STATE
            size += slot.size if is_small else 0
            (self.watched if is_small else self._unwatched).append(known.setdefault(key, slot))
        self.read_only = {known[key] for key in reach.read_only}

    def reseed(self, private: PrivateRandom) -> None:
        """Mix the repetition's key into the generators that the code has made, and into those that it will."""
        for slot in self._random_sources:
            slot.write(private.substitute(slot.first))
        for slot in self.watched:
            if isinstance(slot, GeneratorState):
                private.reseed(slot.generator)

    def restore(self) -> None:
        """Give each watched slot its first value."""
        for slot in self.watched:
            slot.restore()

    def find_changes(self) -> list[Slot]:
        """The slots that were taken for constant, and are not."""
        return [slot for slot in self._unwatched if slot.has_changed()]

    def watch(self, changed: Collection[Slot]) -> None:
        """Watch these slots from now on, if they are its own."""
        self.watched += [slot for slot in self._unwatched if slot in changed]
        self._unwatched = [slot for slot in self._unwatched if slot not in changed]


def shared_slots(states: Iterable[OutsideState]) -> list[Slot]:
    """The watched slots that more than one of the states has, unless all of those only read them."""
    seen: set[Slot] = set()
    changeable: set[Slot] = set()
    shared: dict[Slot, None] = {}
    for state in states:
        shared.update(dict.fromkeys(slot for slot in state.watched if slot in seen))
        seen.update(state.watched)
        changeable.update(slot for slot in state.watched if slot not in state.read_only)
    return [slot for slot in shared if slot in changeable]


class SeatVersions:
    """Gives each seat its own version of the slots that several share, as when a function plays itself."""

    def __init__(self, slots: Sequence[Slot]) -> None:
        self._slots = slots
        self._first = [slot.first for slot in slots]
        self._by_seat: dict[int, list[object]] = {}
        self._seat: int | None = None

    def switch_to(self, seat: int) -> None:
        """Put a seat's version into the slots."""
        if seat == self._seat:
            return
        if self._seat is not None:
            self._by_seat[self._seat] = [slot.read() for slot in self._slots]
        for slot, value in zip(self._slots, self._by_seat.get(seat, self._first), strict=True):
            slot.write(value)
        self._seat = seat
