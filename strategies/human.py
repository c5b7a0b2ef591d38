"""A person at the terminal."""

import sys
from collections.abc import Iterable, Sequence

import numpy as np

import arena

LISTED = 12  # the most options that a question spells out


@arena.register
class Human(arena.Strategy):
    """Asks a person for each move, and shows what that seat may see of each round.

    A move is its name, the start of its name, or its number from 0; several sites are parted by spaces. Ctrl-C ends
    the tournament. Choose few rounds and one repetition. Questions go to standard error, apart from the results.
    """

    interactive = True

    def start(self, seat: arena.Seat) -> None:
        self.seat = seat
        self.round = 0
        self.total = 0.0

    def begin(self) -> None:
        seat = self.seat
        if seat.rounds is None:
            length = "of unknown length"
        elif seat.rounds == 1:
            length = "of 1 round"
        else:
            length = f"of {seat.rounds} rounds"
        _say(f"\nA new match of {seat.game_label}, {length}. {self.label} plays as {seat.role}.")

    def pick(self) -> arena.Ints:
        seat = self.seat
        options = seat.options if seat.n_sites <= LISTED else [*seat.options[:3], "...", seat.options[-1]]
        context = f" (context {self.context})" if seat.n_contexts > 1 else ""
        wanted = "your move" if seat.picks is None else f"pick {seat.picks} of"
        while True:
            _say(f"Round {self.round + 1}{context}, {self.label}, {wanted} [{' '.join(options)}]: ", end="")
            try:
                self.chosen = self._parse(input().strip())
                return np.array(self.chosen)
            except EOFError:
                raise arena.InputError(f"The input ended before {self.label} had played the whole match.") from None
            except arena.InputError as error:
                _say(str(error))

    def _parse(self, answer: str) -> list[int]:
        count = self.seat.n_picks
        words = [answer] if count == 1 else answer.replace(",", " ").replace("+", " ").split()
        chosen = sorted({_find_option(word, self.seat.options) for word in words})
        if len(chosen) != count or len(words) != count:
            raise arena.InputError(f"Name {count} different sites, parted by spaces.")
        return chosen

    def observe(self, turn: arena.Turn) -> None:
        seat = self.seat
        self.round = turn.round + 1
        self.total = self.total + turn.payoff
        facts = [f"You played {_join_names(turn.picks, seat.options)}"]
        if sorted(turn.picks) != self.chosen:
            facts[0] += " (noise changed your move)"
        if seat.sees_opponent and seat.opponent_has_sites and seat.picks is not None:
            facts.append(f"the other {_join_names(turn.opponent_picks, seat.options)}")
        elif seat.sees_opponent:
            names = seat.opponent_actions
            facts.append(f"the other {names[turn.opponent_action] if names else turn.opponent_action}")
        if seat.picks is not None:
            facts.append(f"you scored at {_join_names(turn.picks[turn.pick_rewards > 0], seat.options) or 'no site'}")
        _say(f"  {', '.join(facts)}. Payoff {turn.payoff:g}, in all {self.total:g}.")


def _find_option(word: str, options: Sequence[str]) -> int:
    """The option that a word stands for: by its name, else by its number, else as the only name that starts so."""
    names = [option.casefold() for option in options]
    typed = word.casefold()
    for matches in (
        [number for number, option in enumerate(options) if option == word],
        [number for number, name in enumerate(names) if name == typed],
        [number for number in range(len(names)) if str(number) == typed],
        [number for number, name in enumerate(names) if typed and name.startswith(typed)],
    ):
        if len(matches) == 1:
            return matches[0]
    raise arena.unknown("move", word, options)


def _join_names(picks: Iterable[int], options: Sequence[str]) -> str:
    return "+".join(options[site] for site in sorted(picks))


def _say(text: str, end: str = "\n") -> None:
    print(text, end=end, file=sys.stderr, flush=True)
