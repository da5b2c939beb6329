"""Compares the predicted success probabilities of played passes with their outcomes."""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from agents.game.pass_outcome import PassOutcome
from arena.analysis.touches import Touch
from learning.rules.scoring import compute_calibration, compute_calibration_error

PassPrediction = tuple[int, int, float]  # unum, cycle and success probability
OutcomeCounts = dict[str, list[int]]  # [failures, successes] by predicted probability


def count_pass_outcomes(
    predictions: Iterable[PassPrediction], touches: Sequence[Touch], side: int
) -> OutcomeCounts:
    """Count successes as training labels them. A kick that missed the ball is no pass."""
    kicks = {(touch.unum, touch.time): touch for touch in touches if touch.side == side}
    counts: Counter[tuple[str, bool]] = Counter()
    for unum, time, probability in predictions:
        kick = kicks.get((unum, time))
        if kick and (outcome := kick.classify()) != PassOutcome.VOID:
            counts[f"{probability:.3f}", outcome == PassOutcome.ARRIVED] += 1
    return {key: [counts[key, False], counts[key, True]] for key, _ in sorted(counts)}


def compute_pooled_calibration_error(matches: Iterable[OutcomeCounts]) -> float | None:
    """Return the calibration error, in [0, 1], over all passes of `matches`."""
    rows = [
        (float(probability), succeeded, count)
        for match in matches
        for probability, counts in match.items()
        for succeeded, count in enumerate(counts)
    ]
    if not rows:
        return None
    probabilities, outcomes, counts = map(np.array, zip(*rows, strict=True))
    calibration = compute_calibration(probabilities.repeat(counts), outcomes.repeat(counts) > 0)
    return compute_calibration_error(calibration)
