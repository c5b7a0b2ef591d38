"""The errors and notes that reach users."""

import contextlib
import difflib
import re
import sys
from collections.abc import Iterable, Iterator


class InputError(ValueError):
    """Something is wrong with what the user gave. The message names the place and the cure."""


class IllegalMove(InputError):
    """A player broke the rules of the game."""


def unknown(what: str, name: str, known: Iterable[str]) -> InputError:
    """The error for a name that does not exist, with the nearest names that do."""
    by_lower_case = {str(option).lower(): str(option) for option in known}
    close = [by_lower_case[match] for match in difflib.get_close_matches(name.lower(), by_lower_case, n=3, cutoff=0.6)]
    if close:
        return InputError(f"Unknown {what} {name!r}; did you mean {' or '.join(map(repr, close))}?")
    options = list(by_lower_case.values())
    listed = ", ".join(options[:12]) + (", ..." if len(options) > 12 else "")
    return InputError(f"Unknown {what} {name!r}; " + (f"choose from {listed}." if options else "there are none."))


@contextlib.contextmanager
def refusing_lack_of_memory() -> Iterator[None]:
    """Turn the arena's own `MemoryError` into a refusal. A player's stays its fault."""
    try:
        yield
    except MemoryError as error:
        if hasattr(error, "fault"):
            raise
        raise InputError("There is not enough memory for this job; ask for fewer players or repetitions.") from error


def printable(text: str) -> str:
    """The text with its control characters spelt out, so that it cannot steer a terminal."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", lambda match: repr(match[0])[1:-1], text)


def note(text: str) -> None:
    """Tell the user something that is not a result."""
    print("note:", printable(text), file=sys.stderr)
