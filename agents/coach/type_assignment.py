"""The assignment of player types to roles, before the kick-off and in substitutions."""

from collections import Counter

import numpy as np

from agents.game.coach_commands import TypeChange
from agents.game.geometry import EPSILON
from agents.game.numbering import UNUMS
from agents.game.params import Params
from agents.game.physics import get_kickable_radius, get_max_speed, get_min_catch_length
from agents.game.pitch import TEAM_SIZE
from learning.compiled import compiled
from learning.games.assignment import solve_assignment
from learning.records import Array

QUALITIES = ("speed", "acceleration", "economy", "reach", "accuracy", "catching")  # see coach.yaml
ACCELERATION_CYCLES = 3


@compiled
def _fill_qualities(params: Array[Params], qualities: np.ndarray) -> None:
    server = params[0].server
    for type_id in range(len(qualities)):
        player_type = params[0].types[type_id]
        max_speed, decay = get_max_speed(server, player_type), player_type.player_decay
        accel_per_power = player_type.effort_max * player_type.dash_power_rate
        speed = distance = 0.0
        for _ in range(ACCELERATION_CYCLES):
            speed = min(max_speed, speed * decay + accel_per_power * server.max_dash_power)
            distance += speed
        economy = player_type.stamina_inc_max * accel_per_power / (1.0 - decay)
        reach = get_kickable_radius(server, player_type)
        catching = get_min_catch_length(server, player_type)
        values = (max_speed, distance, economy, reach, -player_type.kick_rand, catching)
        for index in range(len(values)):
            qualities[type_id, index] = values[index]


class TypeAssignment:
    """Scores the server's types by `weights[player, quality]`, and tracks which have been used."""

    def __init__(self, params: Array[Params], weights: np.ndarray) -> None:
        server, types = params[0].server, np.asarray(params)["types"][0]
        # The types that the server never sent still equal the default type.
        self._type_count = int(np.flatnonzero(types != types[0]).max(initial=0)) + 1
        self.decays = np.array(types["player_decay"][: self._type_count])
        qualities = np.zeros((self._type_count, len(QUALITIES)))
        _fill_qualities(params, qualities)
        deviations = np.maximum(qualities.std(axis=0), EPSILON)
        self._scores = weights @ ((qualities - qualities.mean(axis=0)) / deviations).T
        self._substitutions_left, self._max_uses = server.subs_max, min(server.pt_max, TEAM_SIZE)
        self._used: set[TypeChange] = set()
        self._assigned_unums: set[int] = set()

    def assign_initial_types(self, unums: list[int]) -> list[TypeChange]:
        """Return the optimal assignment's changes for those `unums` that have had none yet."""
        new_unums = [unum for unum in unums if unum not in self._assigned_unums]
        type_ids = np.arange(self._type_count).repeat(self._max_uses)
        # With `subs_max` 0, the server also rejects changes before the kick-off.
        if not new_unums or len(type_ids) < TEAM_SIZE or self._substitutions_left <= 0:
            return []
        self._assigned_unums.update(new_unums)
        best_ids = type_ids[solve_assignment(self._scores[:, type_ids])].tolist()
        return [TypeChange(unum, best_ids[UNUMS.index(unum)]) for unum in new_unums]

    def record_used_types(self, our_types: list[int]) -> None:
        """Record the types on the pitch after the kick-off, which count against `pt_max`."""
        self._used.update(map(TypeChange, UNUMS, our_types, strict=True))

    def find_available_types(self) -> list[int]:
        """Return the type ids that a substitute may have."""
        use_counts = Counter(change.type_id for change in self._used)
        type_ids = range(self._type_count if self._substitutions_left > 0 else 0)
        return [type_id for type_id in type_ids if use_counts[type_id] < self._max_uses]

    def substitute_players(self, unums: list[int]) -> list[TypeChange]:
        """Return changes for as many of `unums`, in order, as the server's limits allow."""
        changes = []
        for unum in unums:
            # A change to the same type could not be detected in `our_types`.
            type_ids = [new for new in self.find_available_types() if (unum, new) not in self._used]
            if type_ids:
                best_index = self._scores[UNUMS.index(unum), type_ids].argmax()
                changes.append(TypeChange(unum, type_ids[best_index]))
                self._used.add(changes[-1])
                self._substitutions_left -= 1
        return changes
