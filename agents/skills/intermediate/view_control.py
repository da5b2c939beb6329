"""The choice of `turn_neck`, `change_view` and `change_focus`.

The view is always narrow. It covers as many degrees a cycle as the wider ones do, and can be
redirected in every cycle.
"""

import math

import numpy as np

from agents.game.command import BodyCommandType, Command, ViewWidth
from agents.game.geometry import (
    EPSILON,
    Vec,
    clamp,
    from_polar,
    get_distance,
    get_heading,
    get_length,
    rotate_vector,
    wrap_angle,
)
from agents.game.modes import Mode
from agents.game.numbering import PLAYER_COUNT, get_side
from agents.game.params import Params, ServerParams
from agents.game.physics import compute_leg_accel
from agents.game.pitch import OURS, is_in_our_penalty_area, is_in_pitch
from agents.skills.low.movement import turn_body
from agents.world.ball_prediction import predict_kick
from agents.world.observation_model import SECTOR_WIDTH, get_unit_vector
from agents.world.sense_body_update import predict_body_turn
from agents.world.world_model import SECTOR_COUNT, WorldModel, get_player, get_self_index
from learning.compiled import compiled
from learning.records import Array
from learning.scratch import allocate_scratch

HALF_VIEW_ANGLE = 30.0  # of the narrow view
HALF_VIEW_SECTORS = round(HALF_VIEW_ANGLE / SECTOR_WIDTH)
EDGE_MARGIN = 6.0  # degrees between a target and the edge of the view
KICKED_BALL_SPEED = 2.0  # metres a cycle that an unseen kick is expected to give
SEARCH_CYCLES = 6  # in which the narrow view covers the full circle
SEARCH_DEGREES_PER_CYCLE = 30.0  # from the expected direction that cost one cycle of sector age
ATAN_CORRECTION = 15.64  # degrees; atan(x) is about x * (45 + 15.64 * (1 - x)) for x in [0, 1]

# The value of having something in view. A near opponent that is long unseen has about 1.
REQUIRED_VALUE = 100.0
TARGET_VALUE = 6.0  # of the decision's target, times its urgency
BALL_VALUE = 0.5  # for each cycle unseen; the next three replace it in their cases
OPPONENT_BALL_VALUE = 2.0 * BALL_VALUE  # a distant opponent may have kicked it
TEAMMATE_BALL_VALUE = 1.5 * BALL_VALUE  # a teammate may have
FREE_BALL_VALUE = 0.5 * BALL_VALUE  # no player can have
SECTOR_VALUE = 0.06  # at MAX_SECTOR_AGE
MAX_SECTOR_AGE = 16
MAX_PLAYER_AGE = 8  # cycles after which a player's value stops growing
RELEVANT_RANGE = 15.0  # metres at which a player has half its value
EDGE_SECTOR_DISCOUNT = 0.3  # a player predicted in an outermost sector may be outside the view
LOST_BALL_FACTOR = 10.0  # for all sectors
OFF_PITCH_FACTOR = 0.2  # for a sector that is off the pitch at OFF_PITCH_DISTANCE metres
OFF_PITCH_DISTANCE = 8.0
OFF_BALL_TEAMMATE_FACTOR = 0.4  # the agent will not pass soon
FORWARD_PLAYER_FACTOR = 1.5  # it will, and the player is at most MAX_BACKWARD_OFFSET metres behind
MAX_BACKWARD_OFFSET = 5.0

SHOT_RANGE = 12.0  # metres outside the penalty area, within which the goalie watches a threat
INCOMING_BALL_SPEED = 0.5  # metres a cycle toward our goal line that count as a threat
SENSE_MARGIN = 0.3  # metres inside `visible_distance`, where the ball is certain to be sensed
NEAR_BALL_MARGIN = 1.0  # metres outside it, where the ball may be
MAX_FOCUS_DISTANCE = 40.0  # the server's limit
SCAN_FOCUS_DISTANCE = 18.0  # metres, for players at the range of a pass
MIN_FOCUS_CHANGE = 0.15  # as a fraction of the focus distance; a smaller one is not sent


@compiled
def control_view(
    world: WorldModel, params: Params, target: Vec, urgency: float, command: Command
) -> None:
    """Set neck, view and focus for the pose after the body command in `command`.

    `target` is a point that the decision needs to see, with `urgency` from 0 to 1 (required).
    """
    player, ball, server = world.me, world.ball, params.server
    turn = predict_body_turn(player, server, command)
    pos, body, ball_vel = _predict_self_pos(world, server, command), player.body + turn, ball.vel
    if command.action == BodyCommandType.KICK:
        ball_vel, _ = predict_kick(world, params, command)
    to_ball = ball.pos + ball_vel - pos
    values = allocate_scratch(np.float64, SECTOR_COUNT)
    _evaluate_sectors(world, pos, values)

    ball_angle = get_heading(to_ball) - body
    ball_value = _evaluate_ball(world, server, get_length(to_ball), command)
    target_angle = (get_heading(target - pos) if urgency > 0.0 else 0.0) - body
    target_value = 2.0 * REQUIRED_VALUE if urgency >= 1.0 else TARGET_VALUE * urgency
    tolerance = HALF_VIEW_ANGLE - EDGE_MARGIN - server.player_rand * abs(turn)
    ball_tolerance = max(tolerance - _estimate_ball_angle_error(world, to_ball), 0.5 * SECTOR_WIDTH)
    tolerance = max(tolerance, 0.5 * SECTOR_WIDTH)

    # Each candidate direction is a border between two sectors. Their sum is a sliding window.
    first = math.floor((body - server.maxneckang) / SECTOR_WIDTH)
    last = math.ceil((body + server.maxneckang) / SECTOR_WIDTH)
    window_value, best_neck, max_value = 0.0, 0.0, -math.inf
    for sector in range(first - HALF_VIEW_SECTORS, first + HALF_VIEW_SECTORS):
        window_value += values[sector % SECTOR_COUNT]
    for border in range(first, last + 1):
        neck = clamp(border * SECTOR_WIDTH - body, -server.maxneckang, server.maxneckang)
        left_value = values[(border - HALF_VIEW_SECTORS) % SECTOR_COUNT]
        right_value = values[(border + HALF_VIEW_SECTORS - 1) % SECTOR_COUNT]
        value = window_value - EDGE_SECTOR_DISCOUNT * (left_value + right_value)
        value += ball_value * _get_visibility(ball_angle - neck, ball_tolerance)
        value += target_value * _get_visibility(target_angle - neck, tolerance)
        if value > max_value:
            best_neck, max_value = neck, value
        window_value += values[(border + HALF_VIEW_SECTORS) % SECTOR_COUNT] - left_value
    _set_neck(world, best_neck, command)
    _set_focus(world, server, to_ball, wrap_angle(ball_angle - best_neck), command)


@compiled
def search_ball(world: WorldModel, params: Params, command: Command) -> None:
    """Turn body and neck to the direction that is most likely to show a lost ball."""
    player, server, last_seen_cycles = world.me, params.server, world.view_state.last_seen_cycles
    expected, face, max_value = get_heading(world.ball.pos - player.pos), 0.0, -math.inf
    for border in range(SECTOR_COUNT):
        value = 0.0
        for sector in range(border - HALF_VIEW_SECTORS, border + HALF_VIEW_SECTORS):
            value += min(world.cycle - last_seen_cycles[sector % SECTOR_COUNT], SEARCH_CYCLES)
        value -= abs(wrap_angle(border * SECTOR_WIDTH - expected)) / SEARCH_DEGREES_PER_CYCLE
        if value > max_value:
            face, max_value = border * SECTOR_WIDTH, value
    turn_body(server, player, face - player.body, command)
    neck = wrap_angle(face - player.body - predict_body_turn(player, server, command))
    _set_neck(world, clamp(neck, -server.maxneckang, server.maxneckang), command)


@compiled
def _predict_self_pos(world: WorldModel, server: ServerParams, command: Command) -> Vec:
    player = world.me
    if command.action == BodyCommandType.MOVE:
        return command.spot
    if command.action != BodyCommandType.DASH:
        return player.pos + player.vel
    left, right, effort = command.left, command.right, player.stamina.effort
    accel = compute_leg_accel(server, player.player_type, effort, left.power, left.direction)
    accel += compute_leg_accel(server, player.player_type, effort, right.power, right.direction)
    return player.pos + player.vel + rotate_vector(0.5 * accel, player.body)


@compiled
def _evaluate_ball(
    world: WorldModel, server: ServerParams, distance: float, command: Command
) -> float:
    ball, table, age = world.ball, world.race, world.ball.age + 1
    if ball.is_lost:
        return 0.0 if ball.age > 0 else REQUIRED_VALUE
    if world.referee.mode != Mode.PLAY_ON and world.referee.mode != Mode.PENALTY_TAKEN:
        return BALL_VALUE * age
    is_threat = table.opponent_cycles <= age + 1 or ball.vel.real < -INCOMING_BALL_SPEED
    if world.me.goalie and is_threat and is_in_our_penalty_area(ball.pos, -SHOT_RANGE):
        return REQUIRED_VALUE
    if distance < server.visible_distance - SENSE_MARGIN:
        # It is sensed anyway, but only the view cone gives its velocity after another's kick.
        return REQUIRED_VALUE if table.opponent_cycles == 0 or ball.vel_age > 1 else 0.0
    if table.opponent_cycles < age or command.action == BodyCommandType.TACKLE:
        return REQUIRED_VALUE if distance < RELEVANT_RANGE else OPPONENT_BALL_VALUE * age
    if world.me.reach <= table.teammate_cycles:
        is_uncertain = ball.vel_age > 1 or ball.uncertainty_cycles > 0
        return REQUIRED_VALUE if is_uncertain else BALL_VALUE * age * age
    return (TEAMMATE_BALL_VALUE if table.teammate_cycles < age else FREE_BALL_VALUE) * age


@compiled
def _estimate_ball_angle_error(world: WorldModel, to_ball: Vec) -> float:
    """Return the angle by which a kick may move the ball before the next `see`."""
    if min(world.race.opponent_cycles, world.race.teammate_cycles) > world.ball.age:
        return 0.0
    return math.degrees(KICKED_BALL_SPEED * (world.ball.age + 1) / (get_length(to_ball) + 1.0))


@compiled
def _evaluate_sectors(world: WorldModel, pos: Vec, values: Array[float]) -> None:
    is_holder = world.me.reach <= world.race.teammate_cycles
    rate = SECTOR_VALUE * (LOST_BALL_FACTOR if world.ball.is_lost else 1.0) / MAX_SECTOR_AGE
    for sector in range(SECTOR_COUNT):
        age = min(world.cycle - world.view_state.last_seen_cycles[sector], MAX_SECTOR_AGE)
        point = pos + OFF_PITCH_DISTANCE * get_unit_vector((sector + 0.5) * SECTOR_WIDTH)
        values[sector] = age * rate * (1.0 if is_in_pitch(point, 0.0) else OFF_PITCH_FACTOR)
    for player_index in range(PLAYER_COUNT):
        player = get_player(world, player_index)
        if not player.is_known or player.ghost_count or player_index == get_self_index(world):
            continue
        offset = player.pos - pos
        relevance = 1.0 / (1.0 + (get_length(offset) / RELEVANT_RANGE) ** 2)
        if get_side(player_index) == OURS and not is_holder:
            relevance *= OFF_BALL_TEAMMATE_FACTOR
        if is_holder and offset.real > -MAX_BACKWARD_OFFSET:
            relevance *= FORWARD_PLAYER_FACTOR
        sector = math.floor(_approximate_heading(offset) / SECTOR_WIDTH) % SECTOR_COUNT
        values[sector] += relevance * min(player.age + 1, MAX_PLAYER_AGE) / MAX_PLAYER_AGE


@compiled
def _approximate_heading(vector: Vec) -> float:
    """Return `get_heading(vector)` within a third of a degree, at a fraction of its cost."""
    x, y = abs(vector.real), abs(vector.imag)
    slope = min(x, y) / (max(x, y) + EPSILON)
    angle = slope * (45.0 + ATAN_CORRECTION * (1.0 - slope))
    angle = 90.0 - angle if y > x else angle
    return math.copysign(180.0 - angle if vector.real < 0.0 else angle, vector.imag)


@compiled
def _get_visibility(angle: float, tolerance: float) -> float:
    """Return 1 within `tolerance` of the face direction, falling to 0 at the edge of the view."""
    depth = HALF_VIEW_ANGLE - abs(wrap_angle(angle))
    return clamp(depth / (HALF_VIEW_ANGLE - tolerance), 0.0, 1.0)


@compiled
def _set_neck(world: WorldModel, neck: float, command: Command) -> None:
    command.neck = float(round(neck - world.me.neck))
    if world.me.view_width != ViewWidth.NARROW:
        command.view_width = ViewWidth.NARROW


@compiled
def _set_focus(
    world: WorldModel, server: ServerParams, to_ball: Vec, ball_angle: float, command: Command
) -> None:
    """Distances are most precise near the focus point, even for a ball outside the view cone."""
    player, ball_distance = world.me, get_length(to_ball)
    if abs(ball_angle) < HALF_VIEW_ANGLE and not world.ball.is_lost:
        distance, angle = min(ball_distance, MAX_FOCUS_DISTANCE), ball_angle
    elif ball_distance < server.visible_distance + NEAR_BALL_MARGIN:
        distance, angle = 0.0, player.focus_direction
    else:
        distance, angle = SCAN_FOCUS_DISTANCE, 0.0
    old_focus = from_polar(player.focus_distance, player.focus_direction)
    if get_distance(from_polar(distance, angle), old_focus) > MIN_FOCUS_CHANGE * distance:
        command.focus_distance = distance - player.focus_distance
        command.focus_direction = float(round(angle - player.focus_direction))
