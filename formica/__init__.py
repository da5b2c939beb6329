"""Formica's Python API. docs/api.md describes it. Each name is imported on first use."""

from formica._shadowing import check_shadowing
lazy from agents.game.extension_scope import ExtensionError
lazy from agents.game.modes import Mode
lazy from agents.game.pitch import LEFT, NEITHER, OUR_GOAL, RIGHT, THEIR_GOAL
lazy from agents.player.cycle import recall
lazy from agents.player.extension import Pass
lazy from agents.player.footballer import Footballer, Move
lazy from agents.player.team import Team, load_team
lazy from arena.analysis.rcg import read_game
lazy from arena.analysis.statistics import analyse
lazy from arena.simulator.game import Game, Lineup
lazy from arena.simulator.game_snapshot import GameSnapshot
lazy from arena.simulator.play import lineup, play
lazy from arena.simulator.trainer import move_ball, move_player, set_mode
lazy from learning.errors import InputError
lazy from learning.rules.estimators import (
    AntMinerClassifier,
    C45Classifier,
    C45Discretizer,
    PaperAntMinerClassifier,
)
lazy from learning.rules.rulelist import RuleList

__all__ = [
    "LEFT",
    "NEITHER",
    "OUR_GOAL",
    "RIGHT",
    "THEIR_GOAL",
    "AntMinerClassifier",
    "C45Classifier",
    "C45Discretizer",
    "ExtensionError",
    "Footballer",
    "Game",
    "GameSnapshot",
    "InputError",
    "Lineup",
    "Mode",
    "Move",
    "PaperAntMinerClassifier",
    "Pass",
    "RuleList",
    "Team",
    "analyse",
    "lineup",
    "load_team",
    "move_ball",
    "move_player",
    "play",
    "read_game",
    "recall",
    "set_mode",
]

check_shadowing()
