"""The rules that are checked after each step."""

from agents.game import modes
from agents.game.geometry import get_distance
from agents.game.modes import Mode
from agents.game.numbering import SIDES, get_team_index
from agents.game.pitch import FLAG_MARGIN, HALF_LENGTH, HALF_WIDTH, NEITHER, clamp_to_pitch
from arena.simulator.referee import areas, mode_changes, placement, time_rules
from arena.simulator.referee.shootout import begin_shootout, check_shootout
from arena.simulator.state import Match, get_optional_side
from learning.compiled import compiled

AFTER_GOAL_CYCLES = 50
AFTER_OFFENCE_CYCLES = 30
CLEARING_CYCLES = 5  # at the end of AFTER_OFFENCE_CYCLES
ILLEGAL_DEFENSE_X = 41.5  # of the free kick


@compiled
def apply_step_rules(match: Match) -> None:
    """Check the time, the ball and the players, and change the play mode as the rules require."""
    server = match.params.server
    if not modes.is_clock_stopped(match.mode):
        time_rules.check_time(match)
    if not modes.is_shootout(match.mode) and match.mode != Mode.TIME_OVER:
        _check_stuck_ball(match)
        if modes.is_offence(match.mode):
            _wait_after_offence(match)
        elif match.mode == Mode.GOAL:
            _wait_after_goal(match)
        else:
            if match.mode != Mode.PLAY_ON:
                _check_dead_ball(match)
            _check_ball_out(match)
            _check_illegal_defense(match)
        for player in match.players:
            player.pos = clamp_to_pitch(player.pos, -FLAG_MARGIN)
        is_time_up = server.half_time >= 0 and match.time >= time_rules.compute_full_time(server)
        may_begin = server.penalty_shoot_outs and match.shootout.goal_side == NEITHER
        if is_time_up and may_begin and time_rules.is_tied(match) and not modes.is_idle(match.mode):
            begin_shootout(match)
    if modes.is_shootout(match.mode):
        check_shootout(match)
    match.last_touch.previous_ball_pos = match.ball.pos


@compiled
def _drop_ball_in_place(match: Match) -> None:
    pos = match.ball.pos
    mode_changes.drop_ball(match, areas.move_out_of_penalty_area(areas.get_half_side(pos), pos))


@compiled
def _check_stuck_ball(match: Match) -> None:
    server, stuck, pos = match.params.server, match.stuck_ball, match.ball.pos
    is_stuck = get_distance(pos, stuck.pos) <= server.ball_stuck_area
    if is_stuck and match.mode == Mode.PLAY_ON and server.ball_stuck_area > 0.0:
        stuck.cycles += 1
        if stuck.cycles != server.drop_ball_time:
            return
        _drop_ball_in_place(match)
    stuck.pos, stuck.cycles = pos, 0


@compiled
def _wait_after_offence(match: Match) -> None:
    restart, mode, side = match.restart, match.mode, match.side
    restart.mode_cycles += 1
    if restart.mode_cycles > AFTER_OFFENCE_CYCLES - CLEARING_CYCLES:
        placement.clear_players_from_ball(match)
    if mode == Mode.OFFSIDE:
        placement.place_behind_offside_line(match)
    if restart.mode_cycles > AFTER_OFFENCE_CYCLES:
        is_in_area = areas.is_ball_in_penalty_area(match, side)
        is_indirect = mode == Mode.BACK_PASS or (modes.is_foul(mode) and is_in_area)
        free_kick = Mode.INDIRECT_FREE_KICK if is_indirect else Mode.FREE_KICK
        mode_changes.change_mode(match, free_kick, -side)
        if mode == Mode.OFFSIDE:  # the server counts this step toward the drop ball
            restart.mode_cycles = 1


@compiled
def _wait_after_goal(match: Match) -> None:
    match.restart.mode_cycles += 1
    placement.clear_players_from_ball(match)
    if match.restart.mode_cycles > AFTER_GOAL_CYCLES:
        mode_changes.award_restart(match, Mode.KICK_OFF, -match.side, 0j)
        placement.place_in_own_halves(match)


@compiled
def _check_dead_ball(match: Match) -> None:
    mode = match.mode
    mode_changes.clear_offside_marks(match.offside)
    is_kick_off = mode == Mode.BEFORE_KICK_OFF or mode == Mode.KICK_OFF
    if is_kick_off and match.rules.forbid_kick_off_offside and match.params.server.use_offside:
        placement.place_in_own_halves(match)
    if mode == Mode.GOAL_KICK:
        placement.clear_penalty_area(match)
        is_in_play = not areas.is_ball_in_penalty_area(match, areas.get_half_side(match.ball.pos))
    else:
        is_in_play = match.ball.vel != 0j and mode != Mode.BEFORE_KICK_OFF
        placement.clear_players_from_ball(match)
    match.restart.mode_cycles += 1
    if is_in_play:
        mode_changes.change_mode(match, Mode.PLAY_ON, NEITHER)
    elif modes.is_restart(mode) and match.restart.mode_cycles == match.params.server.drop_ball_time:
        _drop_ball_in_place(match)


@compiled
def _check_ball_out(match: Match) -> None:
    ball, pos, side = match.ball, match.ball.pos, areas.get_half_side(match.ball.pos)
    toucher_side = get_optional_side(match.last_touch.player)
    holder_side = get_optional_side(match.ball_holder)
    if areas.has_entered_goal(match) and not match.indirect_kick.is_active and holder_side != -side:
        _award_goal(match, -side)
    elif areas.is_past_goal_line(ball) and toucher_side == side:
        x, y = HALF_LENGTH - match.rules.ckick_margin, HALF_WIDTH - match.rules.ckick_margin
        corner = complex(-side * x, areas.get_sign(pos.imag) * y)
        mode_changes.award_restart(match, Mode.CORNER_KICK, -side, corner)
    elif areas.is_past_goal_line(ball) and holder_side == NEITHER:
        mode_changes.award_restart(match, Mode.GOAL_KICK, side, areas.get_goal_kick_position(pos))
    elif areas.is_past_touch_line(ball) and toucher_side == NEITHER:
        _drop_ball_in_place(match)
    elif areas.is_past_touch_line(ball):
        mode_changes.award_restart(match, Mode.KICK_IN, -toucher_side, clamp_to_pitch(pos, 0.0))
    elif holder_side != NEITHER and not areas.is_ball_in_penalty_area(match, holder_side):
        pos = areas.move_out_of_penalty_area(holder_side, pos)
        mode_changes.award_restart(match, Mode.CATCH_FAULT, holder_side, pos)


@compiled
def _award_goal(match: Match, side: int) -> None:
    team, server = match.teams[get_team_index(side)], match.params.server
    team.goals += int(team.player_count > 0)
    mode_changes.award_restart(match, Mode.GOAL, side, match.ball.pos)
    is_overtime = server.half_time >= 0 and match.time >= time_rules.compute_normal_time(server)
    if match.rules.golden_goal and is_overtime:
        mode_changes.change_mode(match, Mode.TIME_OVER, NEITHER)


@compiled
def _check_illegal_defense(match: Match) -> None:
    """Penalise too many players before their own goal for too long. The league has this off."""
    rules, state = match.rules, match.illegal_defense
    if rules.illegal_defense_number == 0 or match.mode != Mode.PLAY_ON:
        return
    for team_index, side in enumerate(SIDES):
        defender_count = 0
        for player in match.players:
            is_deep = -side * player.pos.real > HALF_LENGTH - rules.illegal_defense_dist_x
            is_central = abs(player.pos.imag) < rules.illegal_defense_width / 2.0
            defender_count += int(player.present and player.side == side and is_deep and is_central)
        is_attacked = state.attacking_side == -side and side * match.ball.pos.real < 0.0
        is_illegal = is_attacked and defender_count >= rules.illegal_defense_number
        state.cycles[team_index] = state.cycles[team_index] + 1 if is_illegal else 0
        if state.cycles[team_index] >= rules.illegal_defense_duration:
            state.cycles[team_index] = 0
            pos = complex(-side * ILLEGAL_DEFENSE_X, 0)
            mode_changes.award_restart(match, Mode.ILLEGAL_DEFENSE, side, pos)
