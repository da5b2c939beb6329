"""The outcomes of a team's kicks, which the trainer's labeler takes from the coach's exact view."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from agents.game.coach_commands import CoachCommand
from agents.game.numbering import SIDES, UNUMS
from agents.game.params import Params
from agents.game.pass_outcome import PassOutcome
from agents.game.percept import Percept
from agents.game.pitch import TEAM_SIZE
from agents.protocol.squad import allocate_shared_copies
from agents.protocol.staff import CoachStep
from agents.trainer.trial_monitor import LABEL_BUFFER_SIZE, TrialMonitor, monitor_trials
from learning.records import Array, allocate_records

MAX_LABELLED_CYCLES = 100_000  # a match with extra time has 8000
NO_OUTCOME = 255


class KickOutcomes:
    """Written by the coach's process, and read by the players' processes after time is over.

    Create it before they are forked.
    """

    def __init__(self) -> None:
        unlabelled = np.full(MAX_LABELLED_CYCLES, NO_OUTCOME, np.uint8)
        self._outcomes = allocate_shared_copies(unlabelled, TEAM_SIZE)  # by unum index and cycle
        monitors = allocate_records(TrialMonitor)
        self._monitor = monitors[0]
        self._memory: Any = np.asarray(monitors).view(np.uint8)

    def extend_coach_step(self, step: CoachStep) -> CoachStep:
        """Compile the labeler, and return `step` extended to run it in every cycle."""
        monitor_trials(self._memory.copy(), allocate_records(Params), allocate_records(Percept))

        def run_cycle(params: Array[Params], percepts: Array[Percept]) -> Iterable[CoachCommand]:
            if monitor_trials(self._memory, params, percepts):
                self._store_labels(percepts[0].side)
            return step(params, percepts)

        return run_cycle

    def get_outcome(self, unum: int, cycle: int) -> str:
        """Return the PassOutcome of a kick, by its name in lower case, or "" if it has none."""
        if cycle >= MAX_LABELLED_CYCLES:
            return ""
        outcome = self._outcomes[UNUMS.index(unum), cycle]
        return "" if outcome == NO_OUTCOME else PassOutcome(outcome).name.lower()

    def _store_labels(self, side: int) -> None:
        monitor, labeler = self._monitor, self._monitor.labeler
        for index in range(monitor.read_count, labeler.settled_count):
            label = labeler.labels[index % LABEL_BUFFER_SIZE]
            # The functions of `numbering` would compile during the match.
            team_index, unum_index = divmod(label.player_index, TEAM_SIZE)
            if SIDES[team_index] == side and 0 <= label.time < MAX_LABELLED_CYCLES:
                self._outcomes[unum_index, label.time] = label.outcome
        monitor.read_count = labeler.settled_count
