"""Off the ball in attack: finding space for a direct pass or a through pass."""

from agents.game.geometry import Vec, clamp, from_polar, get_distance, scale_to_length
from agents.game.modes import Mode
from agents.game.pitch import HALF_LENGTH
from agents.skills.high.shoot import estimate_best_shot, sigmoid
from agents.strategy.action import Action, ActionType, set_action
from agents.strategy.models.field_evaluator import (
    TYPICAL_PASS_CYCLES,
    compute_pressure_discount,
    evaluate_run,
    get_attack_direction,
)
from agents.strategy.models.formation import Role, is_back, is_forward
from agents.strategy.models.situation import clamp_onside, is_risking_offside
from agents.strategy.state import DecisionContext, PositioningState
from agents.world.intercept_margin import (
    REACTION_CYCLES,
    BallTrajectory,
    compute_opponent_reach,
    count_travel_cycles,
    find_min_margin,
)
from agents.world.intercept_table import ReachModel
from agents.world.world_model import WorldModel
from learning.compiled import compiled

SUPPORT_RANGE = 36.0  # metres from the ball to a home, within which a player may get a pass
RETURN_URGENCY, FORWARD_RETURN_URGENCY = 0.1, 0.6  # of a run home, beyond that range
BACK_URGENCY, FORWARD_URGENCY = 0.25, 0.7
# The urgency of other players: with the ball at x = 0, its bounds, and metres of x per unit.
BASE_URGENCY, MIN_URGENCY, MAX_URGENCY, URGENCY_LENGTH = 0.45, 0.35, 0.85, 80.0
RUN_UP_CYCLES = 3  # before the passer has the ball, when a forward starts for the offside line

SEARCH_INTERVAL = 4  # cycles
DIRECTION_COUNT = 18
SEARCH_RADII = (0.5, 1.0, 1.0) * (DIRECTION_COUNT // 3) + (0.0,)  # in units of tactics.roaming
BACK_ROAMING = 0.5  # the factor on tactics.roaming
HYSTERESIS = 1.06  # the factor on the score of the present offset

PASS_SPEED = 2.4  # metres a cycle
MAX_PASS_CYCLES = 25
EVEN_MARGIN, MARGIN_ERROR = 0.5, 1.0  # cycles: the margin of a half-open lane, and its spread
PRESSURE_TIME_FACTOR = 0.6  # on an opponent's cycles to the position
MIN_DIRECT_VALUE = 0.02  # goals
CLOSED_LANE_WEIGHT, OPEN_LANE_WEIGHT = 0.35, 0.65  # parts of the value of a direct pass
CROWDING_WEIGHT = 0.6  # the fraction of the score that is lost at a teammate's position
THROUGH_RANGE = 5.0  # metres short of the offside line from which a through pass counts
THROUGH_RUN_LENGTH, THROUGH_RUN_CYCLES = 9.0, 12  # metres, cycles


@compiled
def choose_support(context: DecisionContext, state: PositioningState, action: Action) -> None:
    """Set `action` to a run into space near the home position, or home if the ball is far."""
    world, tactics, ball_pos = context.world, context.tactics, context.world.race.intercept_pos
    home, role = context.formation.own_home, context.formation.own_role
    is_staying_back = role == Role.CENTRE_BACK and ball_pos.real > 0.0
    if is_staying_back or get_distance(home, ball_pos) > SUPPORT_RANGE:
        state.support_offset = 0j
        urgency = FORWARD_RETURN_URGENCY if is_forward(role) else RETURN_URGENCY
        set_action(action, ActionType.POSITION, home, urgency)
        return
    if (world.cycle + world.me.number) % SEARCH_INTERVAL == 0:
        state.support_offset = _find_free_offset(context, state.support_offset)
    target = clamp_onside(world, tactics, home + state.support_offset)
    is_early = world.referee.mode == Mode.PLAY_ON and world.race.teammate_cycles > RUN_UP_CYCLES
    if is_forward(role) and is_early:  # wait, to reach the offside line at speed
        max_x = world.offside_line - tactics.offside_caution - tactics.run_up
        target = complex(min(target.real, max_x), target.imag)
    set_action(action, ActionType.GET_FREE, target, _choose_urgency(world, role))


@compiled
def _choose_urgency(world: WorldModel, role: Role) -> float:
    urgency = BASE_URGENCY + world.race.intercept_pos.real / URGENCY_LENGTH
    urgency = BACK_URGENCY if is_back(role) else clamp(urgency, MIN_URGENCY, MAX_URGENCY)
    is_urgent = is_forward(role) or is_risking_offside(world)
    return max(urgency, FORWARD_URGENCY) if is_urgent else urgency


@compiled
def _find_free_offset(context: DecisionContext, present_offset: Vec) -> Vec:
    """Return the offset from the home position, within `tactics.roaming`, with the best score."""
    world, tactics, home = context.world, context.tactics, context.formation.own_home
    radius = tactics.roaming * (BACK_ROAMING if is_back(context.formation.own_role) else 1.0)
    position = clamp_onside(world, tactics, home + present_offset)
    best_offset, best_score = present_offset, HYSTERESIS * _score_position(context, position, 0.0)
    for index, factor in enumerate(SEARCH_RADII):
        offset = from_polar(radius * factor, 360.0 * index / DIRECTION_COUNT)
        position = clamp_onside(world, tactics, home + offset)
        score = _score_position(context, position, best_score)
        if score > best_score:
            best_offset, best_score = offset, score
    return best_offset


@compiled
def _score_position(context: DecisionContext, position: Vec, min_score: float) -> float:
    """Return the value of a direct and a through pass, or 0 if it cannot exceed `min_score`."""
    world, model, evaluator = context.world, context.reach_model, context.evaluator
    tactics, ball_pos = context.tactics, world.race.intercept_pos
    reach_cycles = PRESSURE_TIME_FACTOR * compute_opponent_reach(model, model.opponents, position)
    direct = evaluate_run(evaluator, position, TYPICAL_PASS_CYCLES)
    direct *= compute_pressure_discount(tactics, reach_cycles)
    direct += tactics.poaching * estimate_best_shot(model, model.opponents, position, PASS_SPEED)
    direct = max(direct, MIN_DIRECT_VALUE)
    run_end, through = position + get_attack_direction(position) * THROUGH_RUN_LENGTH, 0.0
    if world.offside_line - THROUGH_RANGE < position.real < HALF_LENGTH - THROUGH_RUN_LENGTH:
        through = tactics.running_behind * evaluate_run(evaluator, run_end, THROUGH_RUN_CYCLES)
    crowding = _compute_crowding(model, ball_pos, position, tactics.elbow_room)
    discount = 1.0 - CROWDING_WEIGHT * crowding
    discount *= 1.0 - tactics.legwork * get_distance(position, world.me.pos)
    if (direct + through) * discount <= min_score:
        return 0.0
    openness = _estimate_openness(model, ball_pos, position, 1)
    score = direct * (CLOSED_LANE_WEIGHT + OPEN_LANE_WEIGHT * openness)
    if through > 0.0:
        score += through * _estimate_openness(model, ball_pos, run_end, THROUGH_RUN_CYCLES)
    return score * discount


@compiled
def _estimate_openness(model: ReachModel, start: Vec, target: Vec, min_cycles: int) -> float:
    """Return from 0 to 1 how open the lane is, for a pass of at least `min_cycles`."""
    distance = get_distance(start, target)
    cycles = min(max(count_travel_cycles(model, distance, PASS_SPEED), min_cycles), MAX_PASS_CYCLES)
    vel = scale_to_length(target - start, distance / model.travel_factors[cycles])
    trajectory = BallTrajectory(start, vel, cycles, REACTION_CYCLES, 0.0)
    margin = find_min_margin(model, model.opponents, trajectory).margin
    return sigmoid(margin - EVEN_MARGIN, MARGIN_ERROR)


@compiled
def _compute_crowding(model: ReachModel, ball_pos: Vec, position: Vec, spacing: float) -> float:
    """Return 1 at the ball or a teammate, falling to 0 at `spacing` metres from all."""
    min_distance = get_distance(position, ball_pos)
    for teammate in model.teammates.motions[: model.teammates.count]:
        min_distance = min(min_distance, get_distance(position, teammate.pos))
    return max(0.0, 1.0 - min_distance / spacing)
