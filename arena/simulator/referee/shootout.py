"""The penalty shoot-out. Both sides shoot at one goal, and the taker may dribble."""

import math

from agents.game import pitch
from agents.game.geometry import clamp_length, get_distance, get_length
from agents.game.modes import Mode, RefereeEvent, is_penalty_result
from agents.game.numbering import SIDES, get_player_index, get_team_index
from agents.game.pitch import HALF_LENGTH, LEFT, NEITHER, RIGHT
from arena.simulator.referee import areas, mode_changes
from arena.simulator.referee.placement import project_onto_circle
from arena.simulator.rng import RandomState, draw_bernoulli
from arena.simulator.state import NO_PLAYER, Match, ShootoutState, SimulatedPlayer
from learning.compiled import compiled

RUN_UP_DISTANCE = 2.0
GOALIE_MARGIN = 1.5
# These positions are for the goal at +x.
RELOCATED_GOALIE_POS = complex(HALF_LENGTH - 10.0, 10.0)  # of the one from the other goal
IDLE_GOALIE_POS = complex(HALF_LENGTH + 2.0, 25.0)  # of the one whose team is kicking
IDLE_GOALIE_RADIUS = 2.0


@compiled
def _draw_side(rng: RandomState) -> int:
    return LEFT if draw_bernoulli(rng, 0.5) else RIGHT


@compiled
def begin_shootout(match: Match) -> None:
    """Draw the goal and the side that kicks first."""
    side = match.shootout.goal_side = _draw_side(match.rng)
    mode_changes.announce_event(match, RefereeEvent.PENALTY_ONFIELD, side, 0)
    for player in match.players:
        if player.present and player.goalie and player.side != side:
            player.pos = complex(-side * RELOCATED_GOALIE_POS.real, RELOCATED_GOALIE_POS.imag)
    _set_up_penalty(match, _draw_side(match.rng))


@compiled
def _set_up_penalty(match: Match, side: int) -> None:
    match.shootout.taker = NO_PLAYER
    x = -match.shootout.goal_side * (HALF_LENGTH - match.params.server.pen_dist_x)
    mode_changes.award_restart(match, Mode.PENALTY_SETUP, side, complex(x, 0.0))


@compiled
def check_shootout(match: Match) -> None:
    """Apply the time limits, the placement rules and the lines after a step."""
    mode, rules, cycles = match.mode, match.rules, match.restart.mode_cycles
    match.restart.mode_cycles += 1
    if match.shootout.decided:
        mode_changes.change_mode(match, Mode.TIME_OVER, NEITHER)
    elif mode == Mode.PENALTY_SETUP:
        if cycles >= rules.pen_setup_wait:
            _place_teams(match)
            mode_changes.change_mode(match, Mode.PENALTY_READY, match.side)
    elif is_penalty_result(mode):
        mode_changes.place_ball(match, match.ball.pos)
        if cycles >= rules.pen_before_setup_wait:
            _set_up_penalty(match, -match.side)
    else:
        _place_teams(match)
        is_ready = mode == Mode.PENALTY_READY
        if cycles >= (rules.pen_ready_wait if is_ready else match.params.server.pen_taken_wait):
            _record_kick(match, False)
        elif areas.is_past_goal_line(match.ball) or areas.is_past_touch_line(match.ball):
            mode_changes.place_ball(match, match.ball.pos)
            is_used_goal = areas.get_half_side(match.ball.pos) == match.shootout.goal_side
            _record_kick(match, is_used_goal and areas.has_entered_goal(match))


@compiled
def _place_teams(match: Match) -> None:
    for side in SIDES:
        if not _is_placed_legally(match, side):
            _place_team(match, side)


@compiled
def _is_placed_legally(match: Match, side: int) -> bool:
    server, is_setup = match.params.server, match.mode == Mode.PENALTY_SETUP
    outside_count, is_taker_illegal = 0, False  # of field players outside the centre circle
    has_goalie, x, y = False, 0.0, 0.0
    for player in match.players:
        if not player.present or player.side != side:
            continue
        if player.goalie:
            has_goalie, x, y = True, abs(player.pos.real), abs(player.pos.imag)
        elif get_length(player.pos) > pitch.RESTART_CLEARANCE - player.size:
            outside_count += 1
            is_far = get_distance(player.pos, match.ball.pos) > RUN_UP_DISTANCE
            is_taker_illegal = is_setup and (is_far or match.shootout.has_kicked[player.index] != 0)
    if not has_goalie:
        return False
    if side == match.side:
        is_deep = x >= HALF_LENGTH - GOALIE_MARGIN
        is_aside = is_deep and y >= pitch.PENALTY_AREA_HALF_WIDTH - GOALIE_MARGIN
        return outside_count == 0 or (outside_count == 1 and is_aside and not is_taker_illegal)
    is_in_goal = x >= HALF_LENGTH - server.pen_max_goalie_dist_x and y <= server.goal_width / 2
    return outside_count == 0 and (is_in_goal or match.mode == Mode.PENALTY_TAKEN)


@compiled
def _place_team(match: Match, side: int) -> None:
    """Put the taker by the ball, the goalie near the goal and all others in the centre circle."""
    sign, ball = -match.shootout.goal_side, match.ball.pos
    is_taken = match.mode == Mode.PENALTY_TAKEN
    taker = match.shootout.taker if is_taken else _find_next_taker(match)
    min_goalie_x = HALF_LENGTH - match.params.server.pen_max_goalie_dist_x
    for player in match.players:
        if not player.present or player.side != side:
            continue
        if player.index == taker:
            if not is_taken and get_distance(player.pos, ball) > RUN_UP_DISTANCE:
                player.pos = project_onto_circle(player.pos, ball, RUN_UP_DISTANCE)
        elif not player.goalie:
            player.pos = clamp_length(player.pos, pitch.RESTART_CLEARANCE - player.size)
        elif player.side == match.side:
            y = areas.get_sign(player.pos.imag) * IDLE_GOALIE_POS.imag
            centre = complex(sign * IDLE_GOALIE_POS.real, y)
            if get_distance(player.pos, centre) > IDLE_GOALIE_RADIUS:
                player.pos = project_onto_circle(player.pos, centre, IDLE_GOALIE_RADIUS)
        elif not is_taken and sign * player.pos.real < min_goalie_x:
            player.pos = complex(sign * (min_goalie_x + GOALIE_MARGIN), 0.0)


@compiled
def _find_next_taker(match: Match) -> int:
    """Return the player nearest to the ball that has not kicked. The goalie comes last."""
    taker, min_distance = NO_PLAYER, 0.0
    for player in match.players:
        has_kicked = match.shootout.has_kicked[player.index]
        if player.present and player.side == match.side and not has_kicked:
            distance = math.inf if player.goalie else get_distance(player.pos, match.ball.pos)
            if taker == NO_PLAYER or distance < min_distance:
                taker, min_distance = player.index, distance
    return taker


@compiled
def judge_penalty_kick(match: Match, kicker: SimulatedPlayer) -> None:
    """Judge a kick or tackle. Only the taker and the defending goalie may play the ball."""
    shootout, mode = match.shootout, match.mode
    if mode == Mode.PENALTY_READY:
        is_allowed = kicker.side == match.side and not shootout.has_kicked[kicker.index]
    else:
        is_save = kicker.goalie and kicker.side != match.side
        is_allowed = mode == Mode.PENALTY_TAKEN and (is_save or kicker.index == shootout.taker)
    if not is_allowed:
        call_penalty_foul(match, kicker.side)
    elif mode == Mode.PENALTY_READY:
        shootout.taker, shootout.has_kicked[kicker.index] = kicker.index, True
        _begin_round_if_all_kicked(shootout, kicker.side)
        mode_changes.change_mode(match, Mode.PENALTY_TAKEN, match.side)


@compiled
def _begin_round_if_all_kicked(shootout: ShootoutState, side: int) -> None:
    team = range(get_player_index(side, 1), get_player_index(side, pitch.TEAM_SIZE) + 1)
    for index in team:
        if not shootout.has_kicked[index]:
            return
    for index in team:
        shootout.has_kicked[index] = False


@compiled
def judge_save(match: Match, goalie: SimulatedPlayer) -> None:
    """Judge a catch or parry: a miss if it is legal, and otherwise a foul."""
    is_defending = match.mode == Mode.PENALTY_TAKEN and goalie.side != match.side
    if is_defending and areas.is_ball_in_penalty_area(match, match.shootout.goal_side):
        _record_kick(match, False)
    elif match.mode != Mode.PENALTY_SETUP:
        call_penalty_foul(match, goalie.side)
    mode_changes.place_ball(match, match.ball.pos)


@compiled
def call_penalty_foul(match: Match, side: int) -> None:
    """Decide the kick against `side`, unless it is decided already."""
    mode_changes.place_ball(match, match.ball.pos)
    if not is_penalty_result(match.mode):
        mode_changes.announce_event(match, RefereeEvent.PENALTY_FOUL, side, 0)
        _record_kick(match, side != match.side)


@compiled
def _record_kick(match: Match, is_goal: bool) -> None:
    team = match.teams[get_team_index(match.side)]
    team.penalties_taken += 1
    team.penalties_scored += int(is_goal)
    mode = Mode.PENALTY_SCORE if is_goal else Mode.PENALTY_MISS
    mode_changes.change_mode(match, mode, match.side)

    rules, left, right = match.rules, match.teams[0], match.teams[1]
    left_lead = left.penalties_scored - right.penalties_scored
    round_count = max(rules.pen_nr_kicks, left.penalties_taken, right.penalties_taken)
    kick_count = left.penalties_taken + right.penalties_taken
    if kick_count > 2 * (rules.pen_nr_kicks + rules.pen_max_extra_kicks):
        winner = _draw_side(match.rng) if rules.pen_random_winner else NEITHER
    elif left_lead > round_count - right.penalties_taken:
        winner = LEFT
    elif -left_lead > round_count - left.penalties_taken:
        winner = RIGHT
    else:
        return
    match.shootout.decided, match.shootout.winner = True, winner
    event = RefereeEvent.PENALTY_DRAW if winner == NEITHER else RefereeEvent.PENALTY_WINNER
    mode_changes.announce_event(match, event, winner, 0)
