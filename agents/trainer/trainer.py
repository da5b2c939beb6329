"""The trainer's Python half, the same on both servers: it draws placements and labels samples."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from agents.game.numbering import get_player_index
from agents.game.pass_outcome import PassClass, PassOutcome, classify_reception
from agents.game.pitch import RIGHT
from agents.strategy.models.formation import Formation
from agents.trainer.pass_samples import PassSample, SampleBuffer
from agents.trainer.scenario import Placement, Scenario, ScenarioType, draw_placement
from agents.trainer.trial_monitor import LABEL_BUFFER_SIZE, KickLabel, TrialMonitor
from learning.errors import InputError
from learning.records import Array, allocate_records, get_dtype

PLACEMENT_MESSAGE = "go"  # tells the players that they have been moved
MAX_EMPTY_PLACEMENTS = 200  # consecutive ones without a pass


class PassTrial(PassSample):
    """A labelled sample."""

    outcome: int  # an index in PASS_CLASSES


TRIAL_DTYPE = get_dtype(PassTrial)
TrialCallback = Callable[[np.ndarray], None]  # receives an array of one `PassTrial`


def build_trial(sample: Any, label: KickLabel, is_paper: bool = False) -> np.ndarray:
    """Return an array of one `PassTrial`: the `PassSample` with the class of `label`."""
    class_index = PassOutcome(label.outcome).class_index
    if label.outcome == PassOutcome.ARRIVED and sample["receiver_mask"]:  # as the paper counts it
        is_received = sample["receiver_mask"] & label.receiver_mask
        class_index = PassClass.SUCCESS if is_received else PassClass.MISS
    elif label.outcome == PassOutcome.ARRIVED and not is_paper:
        target = sample["target"]
        class_index = classify_reception(target, label.reception_pos, label.is_dispossessed)
    return np.array([(*sample.item(), class_index)], TRIAL_DTYPE)


class Trainer:
    """Call `process_cycle` whenever `monitor_trials` on `memory` returns true."""

    def __init__(
        self, scenario: Scenario, formations: Array[Formation], trial_count: int, seed: int
    ) -> None:
        self._scenario, self._formations = scenario, formations
        self._remaining_count, self._empty_count = trial_count, 0
        self._rng = np.random.default_rng(seed)
        self._monitor = np.asarray(allocate_records(TrialMonitor))
        self._monitor["is_paper"] = scenario.type == ScenarioType.PAPER
        self._monitor["is_rally"] = scenario.type == ScenarioType.TEAM
        self._monitor["corner"] = complex(*scenario.region) / 2
        self.memory: Any = self._monitor.view(np.uint8)
        self._labeler = self._monitor["labeler"]
        self._samples: dict[int, np.ndarray] = {}  # live views, by player_index

    def attach_sample_buffers(self, memories: Mapping[int, np.ndarray]) -> None:
        """Read samples from `memories`: by side, rows that each start with a `SampleBuffer`."""
        dtype = get_dtype(SampleBuffer)
        self._monitor["ends_on_turnover"] = RIGHT not in memories
        for side, rows in memories.items():
            for unum, memory in enumerate(rows, 1):
                buffers = memory[: dtype.itemsize].view(dtype)
                self._samples[get_player_index(side, unum)] = buffers["samples"][0]

    @property
    def is_done(self) -> bool:
        """Whether `trial_count` trials have been emitted."""
        return self._remaining_count <= 0

    def process_cycle(self, on_trial: TrialCallback) -> Placement | None:
        """Pass each new trial to `on_trial`. A returned placement must be applied in this cycle."""
        self._emit_trials(on_trial)
        if not self._monitor["is_placement_due"][0]:
            return None
        self._empty_count += 1
        if self._empty_count > MAX_EMPTY_PLACEMENTS:
            raise InputError(f"{MAX_EMPTY_PLACEMENTS} consecutive placements produced no pass")
        return self.draw_placement()

    def draw_placement(self) -> Placement:
        """Return the next random placement of the scenario."""
        return draw_placement(self._scenario, self._formations, self._rng)

    def _emit_trials(self, on_trial: TrialCallback) -> None:
        label_count, labels = int(self._labeler["settled_count"][0]), self._labeler["labels"][0]
        for index in range(self._monitor["read_count"][0], label_count):
            label = labels[index % LABEL_BUFFER_SIZE]
            samples = self._samples.get(label.player_index)
            if label.outcome != PassOutcome.VOID and samples is not None and not self.is_done:
                for sample in samples[samples["time"] == label.time][:1]:  # only if it was a pass
                    self._remaining_count, self._empty_count = self._remaining_count - 1, 0
                    on_trial(build_trial(sample, label, self._scenario.type == ScenarioType.PAPER))
        self._monitor["read_count"] = label_count
