"""Policy regret: what the best constant action would have earned against the same reacting opponents.

Arora, Dekel and Tewari, Online bandit learning against an adaptive adversary, 2012.
"""

import dataclasses
from dataclasses import dataclass

import numpy as np
import pandas as pd

from arena.analysis.evidence import TOLERANCE, has_outdated_gaps, rounding_error
from arena.analysis.matches import measure, seat_columns, weigh_by_rounds, weighted_measure
from arena.analysis.trends import Flags
from arena.bots.sources import StrategySource
from arena.core.numerics import Floats, Ints
from arena.core.seat import Seat
from arena.errors import InputError
from arena.ratings.intervals import TAIL, Mean, mean_of
from arena.ratings.unseen import Limits, allow_for_unseen
from arena.scheduling.schedule import MAX_MATCHES, Schedule
from arena.scheduling.tally import GameResult
from arena.session import Players, Session
from arena.specs import registry
from arena.specs.parser import Spec

LEAST_REACTION = 0.01  # a change in the frequency of an opponent's action


@dataclass(frozen=True)
class Trials:
    """Plays the matches of a schedule again, with a constant action in one seat."""

    schedule: Schedule
    seat: Seat
    players: Players
    session: Session

    def play(self, seating: Ints, actions: Ints, seed: int) -> GameResult:
        """A match for each row of `seating`, in which the seat plays that row's action."""
        schedule = self.schedule
        constants = {}
        for number, action in enumerate(self.seat.actions):
            name = f"constant action {number} as the {self.seat.role}"
            constants[name] = StrategySource(registry.build("strategy", Spec("constant", (action,), (("name", name),))))
        seating = seating.copy()
        seating[:, self.seat.index] = len(schedule.labels) + actions
        trials = dataclasses.replace(
            schedule,
            settings=dataclasses.replace(schedule.settings, seed=seed),
            labels=(*schedule.labels, *constants),
            seating=seating,
            pooled=False,
        )
        trials.check_size()
        result = self.session.play(trials, {**self.players, **constants})
        if faults := self.session.log.faults:
            raise InputError(
                f"Policy regret cannot be measured: against a constant action there is a fault of {faults[0]}"
            )
        return result


def policy_regret(result: GameResult, schedule: Schedule, players: Players, session: Session) -> pd.DataFrame:
    """See `Results.policy_regret`. `schedule` is that of `result`, with a game that can be played."""
    if schedule.settings.stop_early:
        raise InputError("Policy regret compares matches of equal length; play the tournament without stop_early.")
    if len(schedule.seating) * sum(seat.n_actions for seat in schedule.seats) > MAX_MATCHES:
        raise InputError(f"Trying every action of {schedule.game.label} passes the limit of {MAX_MATCHES:,} matches.")
    tables = [_of_seat(result, Trials(schedule, seat, players, session)) for seat in schedule.seats]
    return pd.concat(tables).sort_index(kind="stable", ignore_index=True)


def _of_seat(result: GameResult, trials: Trials) -> pd.DataFrame:
    """The best action is chosen on other luck than it is scored on, or the luckiest of equals would seem better."""
    schedule = trials.schedule
    seat = trials.seat
    seed = schedule.settings.seed
    vacated = schedule.seating.copy()
    vacated[:, seat.index] = 0
    line_ups, line_up = np.unique(vacated, axis=0, return_inverse=True)  # the same opponents need only one trial
    line_up = line_up.ravel()

    every_action = np.tile(np.arange(seat.n_actions), len(line_ups))
    search = trials.play(line_ups.repeat(seat.n_actions, axis=0), every_action, seed + 1)
    earned = _mean_payoffs(search, seat).reshape(len(line_ups), seat.n_actions)
    best = (earned >= earned.max(axis=1, keepdims=True) - rounding_error(seat)).argmax(axis=1)
    retrial = trials.play(line_ups, best, seed)

    # Under one seed, a repetition has the same length in every match.
    gains = measure(retrial, "payoff")[line_up, seat.index] - measure(result, "payoff")[:, seat.index]
    chance = result.chance | retrial.chance[line_up]
    regret = _estimate(result, gains, chance, (-seat.span, seat.span), TAIL)
    match = np.arange(len(schedule.seating))
    table = pd.DataFrame(
        {
            **seat_columns(schedule, match, np.full_like(match, seat.index)),
            "payoff": _mean_payoffs(result, seat),
            "best_action": np.array(seat.actions)[best[line_up]],
            "best_payoff": _mean_payoffs(retrial, seat)[line_up],
            "policy_regret": regret.mean,
            "policy_regret_low": regret.low,
            "policy_regret_high": regret.high,
            "external_regret": _external_regrets(result, seat),
        }
    )
    table["explanation"] = _explanations(table, seat, _others_react(result, search, line_up, seat), ~chance)
    return table


def _mean_payoffs(result: GameResult, seat: Seat) -> Floats:
    return np.asarray(weighted_measure(result, "payoff")[:, seat.index].mean(axis=1))


def _external_regrets(result: GameResult, seat: Seat) -> Floats:
    per_round = result.metric("regret")[..., seat.index].sum(axis=1) / result.metric("rounds")[..., 0].sum(axis=1)
    return np.where(has_outdated_gaps(result), np.nan, per_round)


def _others_react(result: GameResult, search: GameResult, line_up: Ints, seat: Seat) -> Flags:
    """By match: whether the others' frequencies clearly change when the seat plays some constant action instead."""
    reacts = np.zeros(len(line_up), bool)
    if seat.n_seats == 1:
        return reacts
    usual = _frequencies_of_others(result, seat)
    for action in range(seat.n_actions):
        tried = _frequencies_of_others(search.select(slice(action, None, seat.n_actions)), seat)
        is_apart = (tried.low[line_up] > usual.high) | (tried.high[line_up] < usual.low)
        is_certain = ~result.chance & ~search.chance[line_up * seat.n_actions + action]
        is_large = np.abs(tried.mean[line_up] - usual.mean) > LEAST_REACTION
        reacts |= ((is_apart | is_certain[:, None]) & is_large).any(axis=1)
    return reacts


def _frequencies_of_others(result: GameResult, seat: Seat) -> Mean:
    """By match, and action or site of each other seat. The intervals are wide enough to compare them all."""
    others = [result.shares(other) for other in range(seat.n_seats) if other != seat.index]
    shares = np.concatenate(others, axis=2).swapaxes(1, 2)
    tail = TAIL / (seat.n_actions * shares.shape[1])
    return _estimate(result, shares, result.chance, (0, 1), tail)


def _estimate(result: GameResult, per_round: Floats, chance: Flags, limits: tuple[float, float], tail: float) -> Mean:
    """Means over the last axis, with room for an unseen event in the matches in which `chance` was in play."""
    samples = per_round.reshape(-1, per_round.shape[-1])
    ends = Limits(np.full(len(samples), limits[0]), np.full(len(samples), limits[1]))
    unseen = allow_for_unseen(samples, chance.repeat(len(samples) // len(chance)), ends)
    interval = unseen.widen(mean_of(weigh_by_rounds(result, per_round).reshape(samples.shape), tail))
    return Mean(*(column.reshape(per_round.shape[:-1]) for column in interval))


def _explanations(table: pd.DataFrame, seat: Seat, reacts: Flags, is_certain: Flags) -> list[str]:
    """Luck alone puts external regret above policy regret, so that is pointed out only where the others react."""
    allowed = TOLERANCE * seat.span + rounding_error(seat)
    exact = table.policy_regret.where(is_certain)
    low = table.policy_regret_low.fillna(exact)
    high = table.policy_regret_high.fillna(exact)
    is_hidden = low > table.external_regret.clip(lower=0) + allowed
    is_overstated = reacts & (high.clip(lower=0) + allowed < table.external_regret)
    subject = "The opponent" if seat.n_seats == 2 else "An opponent"
    sentences = [""] * len(table)
    disagreements = np.flatnonzero(is_hidden | is_overstated)
    for match, row in zip(disagreements, table.iloc[disagreements].to_dict("records"), strict=True):
        against = f" against {row['opponent']}" if row["opponent"] else ""
        sentences[match] = (
            f"In the one-shot game {row['player']} has a regret of {row['external_regret']:.3g} a round{against}; in "
            f"whole matches it earned {row['payoff']:.3g}, and the best constant action, {row['best_action']}, earns "
            f"{row['best_payoff']:.3g}."
        )
        if reacts[match]:
            sentences[match] += f" {subject} reacts, so the one-shot equilibrium is the wrong yardstick here."
    return sentences
