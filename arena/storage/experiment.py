"""A tournament as plain data, from which it can be played again."""

import dataclasses
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from arena.core.game import Game
from arena.errors import InputError
from arena.inputs.games import resolve_games
from arena.inputs.players import resolve_players
from arena.scheduling.seating import Edges
from arena.scheduling.settings import ExecutionOptions, MatchSettings
from arena.storage.digests import Subject, content_digest, is_users
from arena.storage.paths import move_paths

LIMITS = ("on_fault", "time_limit", "match_time_limit", "memory_limit")  # the options that decide who is disqualified


@dataclass(frozen=True)
class Experiment:
    """Games and players are specs or paths. `objects` are the labels of those that no spec makes."""

    games: Sequence[str]
    players: Sequence[str] | None = None  # for all roles
    roles: Mapping[str, Sequence[str]] = field(default_factory=dict)
    settings: Mapping[str, Any] = field(default_factory=dict)  # the other arguments of `arena.tournament`
    objects: Sequence[str] = ()

    @classmethod
    def from_dict(cls, contents: Mapping[str, Any]) -> "Experiment":
        """The experiment that `to_dict` gave."""
        settings = dict(contents)
        named = {name: settings.pop(name) for name in ("games", "players", "roles", "objects") if name in settings}
        return cls(**named, settings=settings)

    def to_dict(self) -> dict[str, Any]:
        """The contents of its file, with the `objects` if there are any."""
        contents = {"games": self.games, "players": self.players, "roles": self.roles or None, **self.settings}
        contents["objects"] = self.objects or None
        return {name: value for name, value in contents.items() if value is not None}

    @property
    def entries(self) -> Sequence[str] | Mapping[str | None, Sequence[str]] | None:
        """The players, as `arena.tournament` takes them."""
        if not self.roles:
            return self.players
        by_role: dict[str | None, Sequence[str]] = {None: self.players} if self.players else {}
        by_role.update(self.roles.items())
        return by_role

    def moved(self, old: Path, new: Path) -> "Experiment":
        """The same, with the paths that were relative to one folder made relative to another."""

        def move(texts: Sequence[str]) -> list[str]:
            return [text if text in self.objects else move_paths(text, old, new) for text in texts]

        return dataclasses.replace(
            self,
            games=move(self.games),
            players=self.players and move(self.players),
            roles={role: move(texts) for role, texts in self.roles.items()},
        )


def describe_experiment(
    game: Any,
    games: Sequence[Game],
    players: Any,
    settings: MatchSettings,
    options: ExecutionOptions,
    edges: Edges | None,
) -> Experiment:
    """Texts and paths stand as they were given, and objects as their specs. `games` are what `game` stands for."""
    given_games: Sequence[Any] = game if isinstance(game, list | tuple) else [game]
    if not all(isinstance(part, str | os.PathLike | Game) for part in given_games):
        given_games = games
    objects: list[str] = []
    game_texts = _as_texts(given_games, objects)
    groups: Mapping[Any, Any] = players if isinstance(players, Mapping) else {None: players}
    by_role = {role: _as_texts(group, objects) for role, group in groups.items() if group is not None}
    for_all = by_role.pop(None, None)
    arguments: dict[str, Any] = {"edges": edges and [list(edge) for edge in edges], **dataclasses.asdict(settings)}
    arguments |= {
        name: getattr(options, name) for name in LIMITS if getattr(options, name) != getattr(type(options), name)
    }
    arguments = {name: value for name, value in arguments.items() if value is not None and value is not False}
    return Experiment(game_texts, for_all, by_role, arguments, list(dict.fromkeys(objects)))


def _as_texts(group: Any, objects: list[str]) -> list[str]:
    """The label of each part that no text makes is also added to `objects`."""
    texts = []
    for part in group if isinstance(group, Iterable) and not isinstance(group, str) else [group]:
        if isinstance(part, str):
            texts.append(part)
        elif isinstance(part, os.PathLike):
            texts.append(f"{os.fspath(part)}/" if Path(part).is_dir() else str(os.fspath(part)))
        else:
            subject = part if isinstance(part, Game) else resolve_players([part])[0].player
            spec = _find_spec(subject)
            texts.append(spec or subject.label)
            objects += [] if spec else [subject.label]
    return texts


def _find_spec(subject: Subject) -> str | None:
    """The spec that makes the same thing in any other program, if there is one."""
    spec = repr(subject) if isinstance(subject, Game) else subject.spec
    if spec is None or is_users(subject):
        return None
    try:
        if isinstance(subject, Game):
            is_same = content_digest(resolve_games(spec)[0]) == content_digest(subject)
        else:
            is_same = resolve_players([spec])[0].player.label == subject.label
    except InputError:
        return None
    return spec if is_same else None
