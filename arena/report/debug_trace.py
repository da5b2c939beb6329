"""One team's estimates and candidate actions, by frame, for `assets/debug_overlay.js`."""

from typing import Any

import numpy as np

from agents.game.numbering import PLAYER_COUNT
from agents.game.pitch import TEAM_SIZE
from agents.player.debug_snapshot import DebugSnapshot, ObjectEstimate, fill_debug_snapshot
from agents.player.loaders.retired_features import load_retired_features
from agents.strategy.action import ActionType
from agents.world.world_model import MAX_CYCLES
from arena.report.encoding import encode_json, encode_points, encode_track
from learning.compiled import compiled
from learning.records import Array, get_dtype
from learning.rules.formatting import list_formula_notes
from learning.rules.rulelist import RuleList
from learning.rules.standalone import make_standalone_rules

OBJECT_COUNT = PLAYER_COUNT + 1  # teammates, opponents, ball
POSITION_STEP = 0.25  # metres
MAX_SHOWN_AGE = 30  # cycles
UNKNOWN_AGE = -1
MAX_CANDIDATES = 10
VALUE_FIELDS = {"odds": "odds", "worth": "success_value", "value": "expected_value"}  # by JSON key


class DebugTrace:
    """Keeps only what the report shows, as a match's 70,000 DebugSnapshots are too large."""

    def __init__(self, side: int, rules: RuleList) -> None:
        self.side = side
        self._rules = rules.attach_combined(load_retired_features())
        self._snapshots = np.zeros(TEAM_SIZE, get_dtype(DebugSnapshot))
        self._frames: list[tuple[np.ndarray, np.ndarray, np.ndarray]] = []
        self._candidates: dict[tuple[int, int], np.ndarray] = {}  # by frame and `unum - 1`

    def add_frame(self, memories: Any) -> None:
        """Add the next frame, from the players' `memories` after they have perceived it."""
        positions = np.empty((TEAM_SIZE, OBJECT_COUNT), np.complex64)
        ages = np.empty(positions.shape, np.int8)
        _read_team(memories, self._snapshots, positions, ages)
        for index in np.flatnonzero(counts := self._snapshots["candidate_count"]).tolist():
            candidates = self._snapshots["candidates"][index, : counts[index]]
            best = np.argsort(-candidates["expected_value"], kind="stable")[:MAX_CANDIDATES]
            self._candidates[len(self._frames), index] = candidates[best]
        self._frames.append((positions, ages, self._snapshots["action"].copy()))

    def encode(self) -> dict[str, Any]:
        """Return the content of a series' thoughts.json, in global coordinates."""
        positions, ages, actions = map(np.stack, zip(*self._frames, strict=True))
        candidates = {
            f"{frame} {index}": [self._encode_action(row, actions[frame, index]) for row in rows]
            for (frame, index), rows in self._candidates.items()
        }
        return {
            "side": self.side,
            "aims": [action_type.name.lower().replace("_", " ") for action_type in ActionType],
            **_encode_rules(self._rules),
            "options": encode_json(candidates),
            "tracks": {
                "places": encode_points(positions * self.side, POSITION_STEP),
                "ages": encode_track(ages),
                "aim": encode_track(actions["aim"]),
                "target": encode_points(actions["target"] * self.side, POSITION_STEP),
            },
        }

    def _encode_action(self, action: Any, chosen: Any) -> dict[str, Any]:
        return {
            **{field: int(action[field]) for field in ("aim", "receiver", "rule")},
            **{key: round(float(action[field]), 3) for key, field in VALUE_FIELDS.items()},
            "x": round(action["target"].real * self.side, 1),
            "y": round(action["target"].imag * self.side, 1),
            "chosen": all(action[field] == chosen[field] for field in ("aim", "target")),
        }


def _encode_rules(rules: RuleList) -> dict[str, Any]:
    """Return `rules`, each with a text that is exact on any row, and the lines of `formulas`."""
    entries = [
        {"text": str(each), "odds": dict(each.rule.odds), "support": each.rule.support}
        for each in make_standalone_rules(rules)
    ]
    formulas = [*map(str, rules.used_combined), *list_formula_notes(rules.used_combined)]
    return {"rules": entries, "formulas": formulas}


@compiled
def _read_team(
    memories: Array[Array[np.uint8]], snapshots: np.ndarray, positions: np.ndarray, ages: np.ndarray
) -> None:
    for index in range(TEAM_SIZE):
        fill_debug_snapshot(memories[index], snapshots[index])
        for item in range(OBJECT_COUNT):
            estimate = _get_estimate(snapshots[index], item)
            is_known = estimate.age < MAX_CYCLES
            positions[index, item] = estimate.pos if is_known else 0j
            ages[index, item] = min(estimate.age, MAX_SHOWN_AGE) if is_known else UNKNOWN_AGE


@compiled
def _get_estimate(snapshot: DebugSnapshot, item: int) -> ObjectEstimate:
    if item < TEAM_SIZE:
        return snapshot.teammates[item]
    return snapshot.opponents[item - TEAM_SIZE] if item < PLAYER_COUNT else snapshot.ball
