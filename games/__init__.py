"""The built-in games and game file formats. Importing this registers them."""

from arena import MatrixGame

from .auction import Auction
from .bandits import BernoulliBandit, ContextualBandit, NormalBandit, Testbed
from .classics import (
    battle_of_the_sexes,
    chicken,
    hawk_dove,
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
from .markets import bertrand, cournot
from .reward_tables import RewardTable, leader_trap

__all__ = [
    "Auction",
    "BernoulliBandit",
    "ContextualBandit",
    "HideAndSeek",
    "MatrixGame",
    "NormalBandit",
    "RewardTable",
    "Testbed",
    "battle_of_the_sexes",
    "bertrand",
    "blotto",
    "chicken",
    "cournot",
    "hawk_dove",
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
