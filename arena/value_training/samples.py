"""Converts a game into a sequence of touches, each with the features known before it."""

from typing import Annotated

import numpy as np

from agents.game import flags
from agents.game.geometry import Vec
from agents.game.modes import Mode
from agents.game.numbering import get_side
from agents.strategy.models.value_network import (
    VALUE_FEATURE_COUNT,
    DefenderLayout,
    add_defender,
    clear_layout,
    compute_value_features,
)
from arena.analysis.game_log import GameLog
from arena.analysis.touches import find_stoppages, find_touches
from learning.compiled import compiled
from learning.records import Array, Record, allocate_records, get_dtype


class ValueSample(Record):
    """One touch of the ball by `side`."""

    side: int
    ball_pos: Vec  # in global coordinates
    frame: int  # in which the previous touch was made
    elapsed_cycles: int  # since then
    is_turnover: bool  # the previous touch was the other side's
    in_play: bool  # no stoppage came between them, so `features` are meaningful
    features: Annotated[Array[np.float32], VALUE_FEATURE_COUNT]

    goal: int  # 1 if this touch scores for `side`, -1 for an own goal, else 0
    is_terminal: bool  # a goal or the end of a half follows


def extract_samples(game: GameLog) -> np.ndarray:
    """Return a `ValueSample` for each touch in `game`."""
    touches = find_touches(game, find_stoppages(game))
    samples = np.zeros(len(touches), get_dtype(ValueSample))
    for index, touch in enumerate(touches):
        previous, stoppage = touches[max(index - 1, 0)], touch.stoppage
        goal = stoppage.side * touch.side if stoppage and stoppage.mode == Mode.GOAL else 0
        is_terminal = goal != 0 or touch is touches[-1] or touches[index + 1].mode == Mode.KICK_OFF
        timing = previous.frame - 1, touch.frame - previous.frame
        links = previous.side != touch.side, previous.next_touch is touch
        samples[index] = (touch.side, touch.ball_pos, *timing, *links, 0.0, goal, is_terminal)
    _fill_features(game.frames, samples, allocate_records(DefenderLayout))
    return samples


@compiled
def _fill_features(frames: np.ndarray, samples: np.ndarray, layouts: Array[DefenderLayout]) -> None:
    layout = layouts[0]
    for sample in samples:
        clear_layout(layout)
        for index, player in enumerate(frames[sample.frame].players):
            if get_side(index) != sample.side and player.state & flags.STAND:
                add_defender(layout, player.pos * sample.side, player.state & flags.GOALIE != 0)
        pos, cycles = sample.ball_pos * sample.side, float(sample.elapsed_cycles)
        compute_value_features(layout, pos, cycles, sample.is_turnover, sample.features)
