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
from .generators import blotto, public_goods, random_game
from .hide_and_seek import HideAndSeek
from .nfg import read_nfg, write_nfg
from .python_file import read_python
from .reward_tables import RewardTable, leader_trap
from .table_file import read_csv, table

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
