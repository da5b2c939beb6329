"""The server's infrequent text: referee messages, play modes, scores and parameters."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from agents.game.modes import SIDED_MODES, Mode, RefereeEvent
from agents.game.numbering import SIDES
from agents.game.params import Params, PlayerType
from agents.game.pitch import LEFT, NEITHER, RIGHT
from arena.simulator.settings import OptionValue, SimulatorSettings
from arena.simulator.state import Snapshot
from arena.simulator.vision import FAR_LENGTH, MAX_SEE_DISTANCE, TOO_FAR_LENGTH

SIDE_NAMES = {LEFT: "l", RIGHT: "r"}
_MONITOR_MODE_NAMES = """before_kick_off time_over play_on kick_off kick_in free_kick corner_kick
    goal_kick goal drop_ball offside penalty_kick first_half_over pause human_judge foul_charge
    foul_push foul_multiple_attack foul_ballout back_pass free_kick_fault catch_fault
    indirect_free_kick penalty_setup penalty_ready penalty_taken penalty_miss penalty_score
    illegal_defense"""
_MONITOR_MODES = [
    (mode, side)
    for mode in (Mode[name] for name in _MONITOR_MODE_NAMES.upper().split())
    for side in (SIDES if mode in SIDED_MODES else [NEITHER])
]
MODE_IDS = {mode: mode_id for mode_id, mode in enumerate(_MONITOR_MODES, start=1)}
_OBSERVATION_LENGTHS = {
    "unum_far_length": FAR_LENGTH,
    "unum_too_far_length": TOO_FAR_LENGTH,
    "team_far_length": MAX_SEE_DISTANCE,
    "team_too_far_length": MAX_SEE_DISTANCE,
    "player_max_observation_length": MAX_SEE_DISTANCE,
    "ball_vel_far_length": FAR_LENGTH,
    "ball_vel_too_far_length": TOO_FAR_LENGTH,
    "ball_max_observation_length": MAX_SEE_DISTANCE,
    "flag_chg_far_length": FAR_LENGTH,
    "flag_chg_too_far_length": TOO_FAR_LENGTH,
    "flag_max_observation_length": MAX_SEE_DISTANCE,
}


def _append_side(name: str, side: int) -> str:
    return name.lower() if side == NEITHER else f"{name.lower()}_{SIDE_NAMES[side]}"


def format_mode(mode: int, side: int) -> str:
    """Return the server's name for a play mode, such as `kick_in_l`."""
    return _append_side(Mode(mode).name, side)


def parse_mode(name: str) -> tuple[Mode, int] | None:
    """Return the mode and side for the server's `name`, or None if it is unknown."""
    return next((mode for mode in MODE_IDS if format_mode(*mode) == name), None)


def format_referee_messages(snapshot: Snapshot) -> Iterator[tuple[tuple[int, int], str]]:
    """Yield the time and stoppage, and the text such as `goal_l_2`, of each referee's message."""
    for index in range(snapshot.referee_message_count):
        message, game_time = snapshot.referee_messages[index], snapshot.referee_message_times[index]
        is_mode = message.event == RefereeEvent.NEW_MODE
        member = Mode(message.mode) if is_mode else RefereeEvent(message.event)
        suffix = f"_{message.number}" if message.number or member is Mode.GOAL else ""
        text = _append_side(member.name, message.side) + suffix
        yield (int(game_time.time), int(game_time.stoppage)), text


def format_teams(snapshot: Snapshot, names: Sequence[str]) -> str:
    """Return the names and the score, as in a game log's `team` and a monitor's `tm`."""
    fields = [*(name or "null" for name in names), *(team.goals for team in snapshot.teams)]
    if any(team.penalties_taken for team in snapshot.teams):
        for team in snapshot.teams:
            fields += [team.penalties_scored, team.penalties_taken - team.penalties_scored]
    return " ".join(map(str, fields))


def format_parameter_messages(
    settings: SimulatorSettings, params: Params, version: int = 19
) -> list[str]:
    """Return `server_param`, `player_param` and each `player_type`, for a protocol `version`."""
    messages = [
        f"({namespace}_param {_format_pairs(settings.get_published_values(namespace))})"
        for namespace in ("server", "player")
    ]
    for type_id, row in enumerate(np.asarray(params.types).tolist()):
        values = dict(zip(PlayerType.__annotations__, row, strict=True))
        noise = {name: values.pop(name) for name in list(values) if name.endswith("noise_rate")}
        values = {"id": type_id} | values | _OBSERVATION_LENGTHS | (noise if version >= 19 else {})
        messages.append(f"(player_type {_format_pairs(values)})")
    return messages


def _format_pairs(values: Mapping[str, OptionValue]) -> str:
    return "".join(f"({name} {_format_value(value)})" for name, value in values.items())


def _format_value(value: OptionValue) -> str:
    if isinstance(value, str):
        return f'"{value}"'
    return f"{value:g}" if isinstance(value, float) else str(int(value))
