"""Runs the coach on a recorded game, for `scout` and for the report."""

import numpy as np

from agents.coach.coach import Coach
from agents.coach.knowledge import KnowledgeBase
from agents.coach.observer import observe_cycle
from agents.game.params import Params
from agents.game.percept import Percept
from arena.analysis.game_log import GameLog
from arena.analysis.log_percepts import fill_coach_percept
from learning.records import allocate_records

# Frames hold no velocities or types of players, and a recorded game takes no substitutions.
OFFLINE_SETTINGS = {"lineup": False, "substitutes": False, "scouting": False, "save": None}


def run_offline_coach(game: GameLog, side: int, knowledge: KnowledgeBase | None = None) -> Coach:
    """Return the coach of `side` after it has observed `game`. It adds to `knowledge` in place."""
    coach = Coach(OFFLINE_SETTINGS, knowledge)
    params, percepts = allocate_records(Params), allocate_records(Percept)
    params[0].server.ball_decay = game.ball_decay
    percepts[0].side = side
    frames = np.ascontiguousarray(game.frames)
    for index in range(len(frames)):
        fill_coach_percept(frames, index, percepts)  # type: ignore[arg-type]
        if observe_cycle(coach.memory, params, percepts) or index == len(frames) - 1:
            coach.compute_commands(params, percepts)
    return coach
