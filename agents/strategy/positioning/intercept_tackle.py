"""Going for the ball: which player intercepts, and when a tackle justifies the risk of a miss."""

from agents.game.advice import AttackerAction
from agents.game.geometry import get_distance
from agents.game.numbering import get_unum
from agents.game.physics import compute_tackle_probability
from agents.game.pitch import OURS, THEIR_GOAL, is_in_pitch
from agents.skills.high.clear import find_best_tackle
from agents.skills.high.goalkeeping import count_cycles_to_our_goal
from agents.skills.high.intercept import choose_intercept_cycle
from agents.strategy.action import Action, ActionType, set_action
from agents.strategy.models.coach_advice import get_advice_bias
from agents.strategy.models.field_evaluator import evaluate_loss
from agents.strategy.models.formation import is_back
from agents.strategy.state import DecisionContext, DecisionState
from agents.world.intercept_table import ReachModel, predict_ball_pos
from agents.world.world_model import WorldModel
from learning.compiled import compiled

MAX_ANNOUNCEMENT_AGE = 25  # cycles
# Cycles by which a player may be slower, and still go for the ball.
RECEIVER_TEAMMATE_LAG, RECEIVER_OPPONENT_LAG = 3, 6  # the announced receiver
OPPONENT_LAG, BACK_OPPONENT_LAG = 1.5, 0.5  # any other; a back, after an opponent's touch
SAFE_LEAD = 4  # cycles over every opponent, beyond which others leave the ball to that receiver

TACKLE_RANGE_MARGIN = 0.5  # metres beyond tackle_dist at which the probability is computed
MIN_SAVE_PROBABILITY = 0.1  # of a tackle that stops a goal
MIN_SHOT_PROBABILITY, SHOT_RANGE = 0.5, 13.0  # of a tackle that scores, within so many metres
URGENT_CYCLES = 3  # an opponent this near to the ball justifies a tackle in a close race
DANGER_X = -10.0  # behind which a tackle may give away a ball that the player could contest


@compiled
def should_intercept(context: DecisionContext, state: DecisionState) -> bool:
    """Return whether this player, rather than a teammate, goes for the ball."""
    world, race, me = context.world, context.world.race, context.world.me
    if world.cycle < state.positioning.next_touch_cycle or race.teammate_cycles == 0:
        return False
    lead, announced = race.teammate_cycles - me.reach, world.announced_pass
    if announced.age < MAX_ANNOUNCEMENT_AGE and world.last_touch_side == OURS:
        if announced.receiver == me.number:
            is_in_time = me.reach <= race.opponent_cycles + RECEIVER_OPPONENT_LAG
            return is_in_time and lead >= -RECEIVER_TEAMMATE_LAG
        is_safe = me.reach < race.opponent_cycles - SAFE_LEAD
        if announced.receiver == get_unum(race.teammate_index) and is_safe:
            lead -= 1
    is_last_line = is_back(context.formation.own_role) and world.last_touch_side != OURS
    max_lag = BACK_OPPONENT_LAG if is_last_line else OPPONENT_LAG
    max_lag += get_advice_bias(context.coaching, AttackerAction.INTERCEPT)
    if race.opponent_cycles == 0 or me.reach > race.opponent_cycles + max_lag:
        return False
    if lead == 0:
        rival_distance = get_distance(world.teammates[race.teammate_index].pos, race.intercept_pos)
        is_nearer = get_distance(me.pos, race.intercept_pos) < rival_distance
        return is_nearer or state.action.aim == ActionType.INTERCEPT
    return lead > 0 or (lead == -1 and race.opponent_cycles <= me.reach + 1)


@compiled
def choose_intercept(context: DecisionContext, action: Action) -> None:
    """Set `action` to the best interception."""
    world, model = context.world, context.reach_model
    set_intercept(world, model, choose_intercept_cycle(world, context.server, model), action)


@compiled
def set_intercept(world: WorldModel, model: ReachModel, cycles: int, action: Action) -> None:
    """Set `action` to meeting the ball after `cycles`."""
    set_action(action, ActionType.INTERCEPT, predict_ball_pos(world, model, cycles), 1.0)
    action.cycles = cycles


@compiled
def try_tackle(context: DecisionContext, action: Action) -> bool:
    """Set `action` to a tackle and return True, if it justifies being frozen after a miss."""
    world, server, me, ball = context.world, context.server, context.world.me, context.world.ball
    if ball.age > 1 or get_distance(ball.pos, me.pos) > server.tackle_dist + TACKLE_RANGE_MARGIN:
        return False
    offset = ball.pos - me.pos
    probability = compute_tackle_probability(server, offset, me.body, server.tackle_exponent)
    is_justified = _is_tackle_justified(context, probability)
    is_in_shot_range = get_distance(ball.pos, THEIR_GOAL) < SHOT_RANGE
    may_score = is_in_shot_range and probability > MIN_SHOT_PROBABILITY
    if not is_justified and not (may_score and me.reach >= world.race.opponent_cycles):
        return False
    tackle = find_best_tackle(world, server, context.reach_model)
    is_wasteful = not tackle.wins_ball and me.reach <= 1 and ball.pos.real > DANGER_X
    if not tackle.scores_goal and (not is_justified or is_wasteful):
        return False
    set_action(action, ActionType.TACKLE, ball.pos + tackle.direction, 1.0)
    action.odds = probability
    return True


@compiled
def _is_tackle_justified(context: DecisionContext, probability: float) -> bool:
    """Return whether we are about to lose the ball or a goal, and `probability` is high enough."""
    world, race = context.world, context.world.race
    our_cycles = min(world.me.reach, race.teammate_cycles)
    if 0 < count_cycles_to_our_goal(world, context.reach_model) <= our_cycles:
        return probability >= MIN_SAVE_PROBABILITY
    is_going_out = not is_in_pitch(race.intercept_pos, 0.0) and world.last_touch_side == OURS
    is_close_race = race.opponent_cycles > URGENT_CYCLES and our_cycles <= race.opponent_cycles + 1
    is_reachable = our_cycles < race.opponent_cycles or is_close_race
    if race.teammate_cycles == 0 or (is_reachable and not is_going_out):
        return False
    threat = evaluate_loss(context.evaluator, world.ball.pos, race.opponent_cycles)
    return probability >= context.tactics.tackle_odds - context.tactics.desperation * threat
