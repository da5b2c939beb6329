"""Offside: players are marked at a touch, and penalised when they then play the ball."""

from agents.game.geometry import get_distance
from agents.game.modes import Mode
from agents.game.pitch import HALF_LENGTH, clamp_to_pitch
from arena.simulator.referee.areas import get_goal_kick_position, is_in_goal_area
from arena.simulator.referee.mode_changes import award_restart, clear_offside_marks
from arena.simulator.state import Match, SimulatedPlayer
from learning.compiled import compiled


@compiled
def judge_offside(match: Match, toucher: SimulatedPlayer) -> None:
    """Call offside if `toucher` is marked, and otherwise mark its teammates."""
    offside, mode = match.offside, match.mode
    if not match.params.server.use_offside:
        return
    is_second_touch, offside.mark_cycle = offside.mark_cycle == match.cycle, match.cycle
    if is_second_touch:  # of two touches in one cycle, neither is a pass
        clear_offside_marks(offside)
    elif offside.is_marked[toucher.index]:
        _call_offside(match, toucher)
    elif mode == Mode.GOAL_KICK or mode == Mode.KICK_IN or mode == Mode.CORNER_KICK:
        clear_offside_marks(offside)
    else:
        _mark_offside_players(match, toucher)


@compiled
def judge_missed_touch(match: Match, player: SimulatedPlayer) -> None:
    """Call offside if a marked player's kick or tackle fails near the ball."""
    radius = match.params.server.offside_active_area_size
    if match.offside.is_marked[player.index] and get_distance(player.pos, match.ball.pos) < radius:
        _call_offside(match, player)


@compiled
def _mark_offside_players(match: Match, passer: SimulatedPlayer) -> None:
    side = passer.side
    last = second_last = 0.0  # no player is offside in its own half
    for player in match.players:
        if player.present and player.side != side:
            depth = side * player.pos.real
            last, second_last = max(last, depth), max(second_last, min(last, depth))
    line = max(second_last, side * match.ball.pos.real)
    for player in match.players:
        is_teammate = player.present and player.side == side and player.index != passer.index
        match.offside.is_marked[player.index] = is_teammate and side * player.pos.real > line
        match.offside.positions[player.index] = complex(side * line, player.pos.imag)


@compiled
def _call_offside(match: Match, offender: SimulatedPlayer) -> None:
    pos = match.offside.offence_pos = match.offside.positions[offender.index]
    if abs(pos.real) > HALF_LENGTH or is_in_goal_area(pos):
        pos = get_goal_kick_position(pos)
    award_restart(match, Mode.OFFSIDE, offender.side, clamp_to_pitch(pos, match.rules.ckick_margin))
