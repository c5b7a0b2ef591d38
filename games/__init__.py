"""The built-in games and game file formats. Importing this registers them."""

from arena import MatrixGame

from .bandits import BernoulliBandit, ContextualBandit, Testbed
from .classics import (
    battle_of_the_sexes,
    chicken,
    matching_pennies,
    matrix,
    prisoners_dilemma,
    rock_paper_scissors,
    shapley,
    stag_hunt,
)
from .formats.csv import read_csv, table
from .formats.nfg import read_nfg, write_nfg
from .formats.python import read_python
from .generators import blotto, public_goods, random_game
from .hide_and_seek import HideAndSeek
from .reward_tables import RewardTable, leader_trap

__all__ = [
    "BernoulliBandit",
    "ContextualBandit",
    "HideAndSeek",
    "MatrixGame",
    "RewardTable",
    "Testbed",
    "battle_of_the_sexes",
    "blotto",
    "chicken",
    "leader_trap",
    "matching_pennies",
    "matrix",
    "prisoners_dilemma",
    "public_goods",
    "random_game",
    "read_csv",
    "read_nfg",
    "read_python",
    "rock_paper_scissors",
    "shapley",
    "stag_hunt",
    "table",
    "write_nfg",
]
