"""Off the ball in defence: one player blocks the holder, another presses, and the rest mark."""

from agents.game.geometry import Vec, clamp, get_distance, scale_to_length
from agents.game.modes import Mode
from agents.game.pitch import OUR_GOAL
from agents.skills.high.mark import find_block_position, predict_dribble_direction
from agents.strategy.action import Action, ActionType, set_action
from agents.strategy.models.formation import is_back, is_forward
from agents.strategy.positioning.marking import NO_PLAYER, assign_marks, choose_marking_position
from agents.strategy.state import DecisionContext, PositioningState
from agents.world.reach_model import PlayerMotion
from agents.world.world_model import MAX_CYCLES
from learning.compiled import compiled

# The cost of a blocker is in cycles.
BLOCKING_RANGE = 25.0  # metres from the ball
OUT_OF_RANGE_COST = 2.0 * MAX_CYCLES  # above the cost of any player in range
DISTANCE_COST = 0.1  # for each metre from the ball
FREE_ADVANCE, ADVANCE_COST = 3.0, 0.6  # metres that a back may step up; the cost of each further
HYSTERESIS = 1.5  # in favour of continuing a block
MAX_DRIBBLE_DELAY = 50  # cycles

MIN_BLOCK_DISTANCE = 0.5  # metres from the ball
CLOSE_BLOCK_DISTANCE = 0.4  # which replaces any distance below that
PRESSING_DISTANCE = 0.3  # metres from the ball toward our goal
PRESSING_URGENCY, HIGH_BLOCK_URGENCY = 0.7, 0.75  # the second is for a block in their half
MARKING_INTERVAL = 3  # cycles
# The urgency of the others: with the ball at x = 0, its minimum, and metres of x per unit.
BASE_URGENCY, MIN_URGENCY, URGENCY_LENGTH = 0.45, 0.2, 70.0
RETREAT_DISTANCE, RETREAT_URGENCY = 1.5, 0.85  # for a back whose target is that many metres behind


@compiled
def choose_defence(context: DecisionContext, state: PositioningState, action: Action) -> None:
    """Set `action` to a block, a press, a mark or a run home."""
    world, ball_pos = context.world, context.world.race.intercept_pos
    blocker = NO_PLAYER
    if world.referee.mode == Mode.PLAY_ON:
        blocker = _choose_blocker(context, action.aim == ActionType.BLOCK)
    is_near = get_distance(world.me.pos, ball_pos) < context.tactics.pressing_range
    if blocker == context.reach_model.self_motion.index:
        _choose_block(context, action)
    elif is_near and blocker != NO_PLAYER and not is_back(context.formation.own_role):
        target = ball_pos + scale_to_length(OUR_GOAL - ball_pos, PRESSING_DISTANCE)
        set_action(action, ActionType.BLOCK, target, PRESSING_URGENCY)
    else:
        if world.cycle >= state.next_marking_cycle:
            state.marked_index = assign_marks(context, blocker)
            state.next_marking_cycle = world.cycle + MARKING_INTERVAL
        _mark_or_go_home(context, state.marked_index, action)


@compiled
def _choose_block(context: DecisionContext, action: Action) -> None:
    ball_pos = context.world.race.intercept_pos
    target, _ = _find_block(context, context.reach_model.self_motion)
    if get_distance(target, ball_pos) < MIN_BLOCK_DISTANCE:
        target = ball_pos + predict_dribble_direction(ball_pos) * CLOSE_BLOCK_DISTANCE
    set_action(action, ActionType.BLOCK, target, 1.0 if ball_pos.real < 0.0 else HIGH_BLOCK_URGENCY)


@compiled
def _mark_or_go_home(context: DecisionContext, marked_index: int, action: Action) -> None:
    world, role = context.world, context.formation.own_role
    aim, target = ActionType.POSITION, context.formation.own_home
    if marked_index != NO_PLAYER and world.opponents[marked_index].is_known:
        aim = ActionType.MARK
        target = choose_marking_position(context, world.opponents[marked_index])
    urgency = clamp(BASE_URGENCY - world.race.intercept_pos.real / URGENCY_LENGTH, MIN_URGENCY, 1.0)
    if is_back(role) and target.real < world.me.pos.real - RETREAT_DISTANCE:
        urgency = max(urgency, RETREAT_URGENCY)
    set_action(action, aim, target, MIN_URGENCY if is_forward(role) else urgency)


@compiled
def _choose_blocker(context: DecisionContext, was_blocking: bool) -> int:
    """Return the index of the teammate that can block the holder soonest."""
    model = context.reach_model
    blocker, min_cost = model.self_motion.index, _compute_block_cost(context, model.self_motion)
    if was_blocking:
        min_cost -= HYSTERESIS
    for teammate in model.teammates.motions[: model.teammates.count]:
        cost = _compute_block_cost(context, teammate)
        if cost < min_cost:
            blocker, min_cost = teammate.index, cost
    return blocker


@compiled
def _compute_block_cost(context: DecisionContext, player: PlayerMotion) -> float:
    race, formation = context.world.race, context.formation
    distance = get_distance(player.pos, race.intercept_pos)
    if player.goalie or distance > BLOCKING_RANGE:
        return OUT_OF_RANGE_COST + distance
    position, cycles = _find_block(context, player)
    cost = cycles + DISTANCE_COST * distance
    if is_back(formation.roles[player.index]):
        advance = position.real - formation.homes[player.index].real
        cost += ADVANCE_COST * max(0.0, advance - FREE_ADVANCE)
    return cost


@compiled
def _find_block(context: DecisionContext, player: PlayerMotion) -> tuple[Vec, int]:
    """Return where and when `player` can be in front of the holder's dribble."""
    race = context.world.race
    vel = predict_dribble_direction(race.intercept_pos) * context.tactics.dribbler_speed
    start_cycle = min(race.opponent_cycles, MAX_DRIBBLE_DELAY) + 1
    return find_block_position(player, race.intercept_pos, vel, start_cycle)
