"""The features that a passer records at the kick. Only the trainer reads them."""

from typing import Annotated

import numpy as np

from agents.game.geometry import Vec
from agents.strategy.models.pass_features import FEATURE_NAMES
from learning.compiled import compiled
from learning.records import Array, Record
from learning.rules.table import RuleTable, first_match

SAMPLE_BUFFER_SIZE = 64


class PassSample(Record):
    """A pass as its passer estimated it."""

    time: int = -1  # of the kick; the default matches no label
    features: Annotated[Array[np.float32], len(FEATURE_NAMES)]
    target: Vec  # in the server's frame
    receiver_mask: int  # the bit of the player_index that alone may receive it, or 0 for any
    probability: float  # of success, by the passer's rules
    is_explored: bool  # it was not the pass that the passer rated highest


class SampleBuffer(Record):
    """A ring buffer. It must be the first field of a player's memory, where `Trainer` reads it."""

    count: int  # including the samples that have been overwritten
    samples: Annotated[Array[PassSample], SAMPLE_BUFFER_SIZE]


@compiled
def record_pass_sample(
    buffer: SampleBuffer, time: int, rules: RuleTable, features: Array[float], is_explored: bool
) -> PassSample:
    """Append and return the pass that has `features`, with its probability by `rules`."""
    sample = buffer.samples[buffer.count % SAMPLE_BUFFER_SIZE]
    for index in range(len(features)):
        sample.features[index] = np.float32(features[index])
    sample.time, sample.is_explored = time, is_explored
    sample.probability = rules.odds[first_match(rules, features)]
    buffer.count += 1
    return sample
