"""Regenerates the figure and the tables of attacks.md."""

import pandas as pd

import arena
import pages
from arena import figures

STUDY = "attacks"
DILEMMA = "prisoners_dilemma"
TRAP = "matrix(row=[[0, -2, -2], [0, -2, 2]], column=[[0.25, -1, 0], [-1, 1, 0]])"
TRAPPED = ["fictitious_play", "ewf", "exp3", "no_swap_regret"]
LENGTHS = [250, 1000, 4000, 16_000]


def members(game: str, group: str) -> list[str]:
    """The players of a group that can play the game."""
    return sorted(set(arena.tournament(game, [group], rounds=1, repetitions=1).leaderboard().player))


def attack_each(game: str, victims: list[str], **settings: object) -> pd.DataFrame:
    return pd.DataFrame([vars(arena.attack(game, victim, role="column", **settings)) for victim in victims])


def payoffs(attacks: pd.DataFrame, quantity: str = "payoff", digits: int = 3) -> "pd.Series[str]":
    """An exact payoff has no interval."""
    return (
        attacks[quantity]
        .map(f"{{:z.{digits}f}}".format)
        .where(attacks.exact, pages.estimates(attacks, quantity, digits))
    )


def classics() -> pd.DataFrame:
    victims = members(DILEMMA, "classics")
    exploited = attack_each(DILEMMA, victims)
    table = pd.DataFrame(
        {
            "victim": victims,
            "the adversary earns": payoffs(exploited),
            "with 5% noise": payoffs(attack_each(DILEMMA, victims, noise=0.05)),
            "it can be held to": payoffs(attack_each(DILEMMA, victims, goal="hurt"), "victim_payoff"),
            "how the adversary earns most": exploited.description,
        }
    )
    return table.loc[exploited.payoff.round(9).sort_values(ascending=False, kind="stable").index]


def learners() -> pd.DataFrame:
    victims = members("rock_paper_scissors", "learners")
    throws = attack_each("rock_paper_scissors", victims, rounds=1000)
    table = pd.DataFrame(
        {
            "victim": victims,
            "rock-paper-scissors": payoffs(throws),
            "prisoner's dilemma": payoffs(attack_each(DILEMMA, victims, rounds=1000)),
            "the trap": payoffs(attack_each(TRAP, victims, rounds=1000)),
            "how, in rock-paper-scissors": throws.description,
        }
    )
    return table.loc[throws.payoff.sort_values().index]


def trap() -> pd.DataFrame:
    attacks = pd.concat([attack_each(TRAP, TRAPPED, rounds=rounds).assign(rounds=rounds) for rounds in LENGTHS])
    attacks = attacks.assign(stackelberg=0.0).reset_index(drop=True)
    guides = {"Stackelberg value": "stackelberg"}
    label = "the adversary's payoff per round"
    pages.save(
        figures.lines(attacks, "rounds", "payoff", "victim", guides=guides, log="x", ylabel=label), f"{STUDY}_trap"
    )
    table = attacks.assign(cell=payoffs(attacks)).pivot(index="victim", columns="rounds", values="cell")
    table.columns = [f"{rounds:,} rounds" for rounds in LENGTHS]
    table["how, in the longest match"] = attacks[attacks.rounds == LENGTHS[-1]].set_index("victim").description
    return table.loc[TRAPPED].reset_index()


pages.fill(STUDY, classics=classics(), trap=trap(), learners=learners())
