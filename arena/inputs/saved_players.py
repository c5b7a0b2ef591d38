"""A player in a `.json` file: its spec if that makes it again, and else its pickled state."""

import base64
import json
import sys
from pathlib import Path

from arena.bots.file import MAX_FILE_SIZE
from arena.bots.pickled import PickledPlayer
from arena.bots.sources import PlayerSource, StrategySource
from arena.bots.user_code import pickle_with_code
from arena.core.strategy import Strategy
from arena.errors import InputError
from arena.inputs.csv.decoding import read_text
from arena.specs.parameters import validate
from arena.version import VERSION

SUFFIX = ".json"
MAX_SIZE = 10 * MAX_FILE_SIZE
MADE_BY = f"arena {VERSION} on Python {sys.version_info.major}.{sys.version_info.minor}"


def format_player(player: PlayerSource) -> str:
    """The text of a player's file."""
    if isinstance(player, StrategySource) and _is_made_by_spec(player):
        return json.dumps({"spec": player.spec})
    if isinstance(player, StrategySource):
        player = PickledPlayer(player.label, pickle_with_code(player.strategy, player.shared_code()), Path(), b"")
    if not isinstance(player, PickledPlayer):
        raise InputError(f"Only a strategy or a trained player can be saved, and {player.label} is neither.")
    contents = {
        "made_by": MADE_BY,
        "frozen": player.is_frozen,
        "source": base64.b64encode(player.source).decode(),
        "state": base64.b64encode(player.state).decode(),
    }
    text = json.dumps(contents)
    if len(text) > MAX_SIZE:
        raise InputError(f"The state of {player.label} passes the {MAX_SIZE:,} bytes that a saved player may have.")
    return text


def _is_made_by_spec(player: StrategySource) -> bool:
    try:
        return player.is_built_in and _from_spec(player.spec).digest() == player.digest()
    except InputError:
        return False


def _from_spec(spec: object) -> StrategySource:
    return StrategySource(validate("spec", spec, Strategy))


def read_player(path: Path) -> PlayerSource:
    """The player in a file, with the file's name as its label. None of its code is run."""
    if path.is_file() and path.stat().st_size > MAX_SIZE:
        raise InputError(f"{path} is larger than the {MAX_SIZE:,} bytes that a saved player may have.")
    text = read_text(path)
    try:
        contents = json.loads(text)
        if "spec" in contents:
            player = _from_spec(contents["spec"])
            player.label = path.stem
            return player
        made_by = contents["made_by"]
        state = base64.b64decode(contents["state"])
        source = base64.b64decode(contents["source"])
    except InputError as error:
        raise InputError(f"In {path}: {error}") from None
    except json.JSONDecodeError as error:
        raise InputError(f"{path} holds no player, as it is no JSON: {error}.") from None
    except (ValueError, KeyError, TypeError, RecursionError):
        raise InputError(f"{path} holds no player; write one with arena.save, or enter a .py file.") from None
    if made_by != MADE_BY:
        raise InputError(f"{path} was saved by {made_by!s:.60}, which alone can read it; this is {MADE_BY}.")
    return PickledPlayer(path.stem, state, path, source, is_frozen=bool(contents.get("frozen")))
