"""The rules that are checked at each touch of the ball."""

from agents.game import flags
from agents.game.modes import Mode, RefereeEvent, is_clock_stopped, is_shootout
from agents.game.pitch import NEITHER, clamp_to_pitch
from arena.simulator.referee import areas
from arena.simulator.referee.mode_changes import announce_event, award_restart, change_mode
from arena.simulator.referee.offside import judge_offside
from arena.simulator.referee.shootout import judge_penalty_kick, judge_save
from arena.simulator.state import NO_PLAYER, Match, SimulatedPlayer, get_optional_side
from learning.compiled import compiled


@compiled
def judge_touch(match: Match, player: SimulatedPlayer, accel: float, is_kick: bool) -> None:
    """Judge a touch. `is_kick` is true for a kick or tackle, and false for a collision or catch."""
    if is_shootout(match.mode):
        if is_kick:
            judge_penalty_kick(match, player)
        return
    judge_offside(match, player)
    if is_clock_stopped(match.mode):
        return
    _judge_restart(match, player, is_kick)
    _record_touch(match, player, accel)
    is_contested, back_pass = match.last_touch.is_contested, match.back_pass
    if is_kick:
        match.illegal_defense.attacking_side = NEITHER if is_contested else player.side
    if is_contested:
        back_pass.kicker = back_pass.previous_kicker = NO_PLAYER
    elif is_kick:
        if back_pass.kicker != player.index:
            back_pass.previous_kicker, back_pass.kicker = back_pass.kicker, player.index
        back_pass.kick_cycle = match.cycle


@compiled
def _judge_restart(match: Match, player: SimulatedPlayer, is_kick: bool) -> None:
    fault, mode, pos = match.free_kick_fault, match.mode, match.ball.pos
    if mode == Mode.GOAL_KICK and player.side != match.side:
        award_restart(match, Mode.GOAL_KICK, match.side, areas.get_goal_kick_position(pos))
    elif fault.kicker == player.index:
        if match.params.server.free_kick_faults and player.counts.dash > fault.dash_count:
            player.state_flags |= flags.FREE_KICK_FAULT
            pos = areas.move_out_of_penalty_area(player.side, pos)
            award_restart(match, Mode.FREE_KICK_FAULT, player.side, pos)
    elif is_kick and mode != Mode.PLAY_ON:
        if mode != Mode.GOAL_KICK:  # which lasts until the ball has left the penalty area
            change_mode(match, Mode.PLAY_ON, NEITHER)
        fault.kicker, fault.dash_count = player.index, player.counts.dash
    else:
        fault.kicker = NO_PLAYER


@compiled
def _record_touch(match: Match, player: SimulatedPlayer, accel: float) -> None:
    touch, indirect = match.last_touch, match.indirect_kick
    is_same_cycle = touch.cycle == match.cycle and touch.player != NO_PLAYER
    is_opponent = get_optional_side(touch.player) != player.side
    touch.is_contested = is_same_cycle and (is_opponent or touch.is_contested)
    if areas.is_past_goal_line(match.ball):
        return
    if match.mode == Mode.PLAY_ON and indirect.kicker not in (NO_PLAYER, player.index):
        indirect.is_active = False
    indirect.kicker = player.index if indirect.is_active else NO_PLAYER
    if not is_same_cycle or accel >= touch.accel:
        touch.player, touch.accel, touch.cycle = player.index, accel, match.cycle


@compiled
def judge_catch(match: Match, goalie: SimulatedPlayer, is_caught: bool) -> None:
    """Judge a catch, or if not `is_caught` a parry."""
    side, pos, back_pass = goalie.side, match.ball.pos, match.back_pass
    if is_shootout(match.mode):
        judge_save(match, goalie)
        return
    if is_caught:
        announce_event(match, RefereeEvent.GOALIE_CATCH_BALL, side, 0)
    judge_touch(match, goalie, 0.0, False)
    if not areas.is_ball_in_penalty_area(match, side):
        award_restart(match, Mode.CATCH_FAULT, side, areas.move_out_of_penalty_area(side, pos))
    elif match.params.server.back_passes and _is_back_pass(match, goalie, is_caught):
        match.players[back_pass.kicker].state_flags |= flags.BACK_PASS
        award_restart(match, Mode.BACK_PASS, side, areas.move_out_of_goal_area(pos))
    elif is_caught:
        award_restart(match, Mode.FREE_KICK, side, clamp_to_pitch(pos, 0.0))
        match.ball_holder = goalie.index
    elif back_pass.kicker != goalie.index or back_pass.kick_cycle == match.cycle:
        # rcssserver's CatchRef::ballPunched keeps the kickers only after the goalie's earlier kick.
        back_pass.kicker = back_pass.previous_kicker = NO_PLAYER


@compiled
def _is_back_pass(match: Match, goalie: SimulatedPlayer, is_caught: bool) -> bool:
    back_pass = match.back_pass
    if get_optional_side(back_pass.kicker) != goalie.side:
        return False
    previous_side = get_optional_side(back_pass.previous_kicker)
    if back_pass.kick_cycle == match.cycle:  # that kick has not moved the ball yet
        return is_caught and previous_side == goalie.side  # a parry is exempt whoever kicked before
    return back_pass.kicker != goalie.index or previous_side != -goalie.side
