"""Who marks whom. Each player computes the whole assignment, so that all tend to agree."""

import numpy as np

from agents.game.geometry import Vec, clamp, get_distance
from agents.game.pitch import OUR_GOAL, PENALTY_AREA_X, TEAM_SIZE
from agents.skills.high.mark import compute_marking_position
from agents.strategy.models.field_evaluator import TYPICAL_PASS_CYCLES, evaluate_loss
from agents.strategy.models.formation import is_ahead_of_backs, is_back, is_forward
from agents.strategy.models.situation import is_offside_waived
from agents.strategy.state import DecisionContext
from agents.world.world_model import PlayerObject
from learning.compiled import compiled
from learning.records import Array
from learning.scratch import allocate_scratch

NO_PLAYER = -1
MAX_OPPONENT_AGE = 20  # cycles

# The cost of a pair is in metres of the marker's run, less the opponent's priority.
DEPTH_PRIORITY = 0.25  # for each metre nearer to our goal
ADVICE_PRIORITY = 1.5  # for the opponent that the coach has assigned to this player
OUT_OF_ZONE_COST = 1e9  # such a pair comes last, and only if the opponent's priority is positive
# Factors on tactics.marking_zone.
FORWARD_ZONE = 0.7
BACK_UPFIELD_ZONE = 0.7
NO_OFFSIDE_ZONE = 2.0  # behind a back, at a restart without offside

# Marking is tight once the opponent and the ball are both beyond these x.
TIGHT_OPPONENT_X, TIGHT_BALL_X = 4.0 - PENALTY_AREA_X, 10.0 - PENALTY_AREA_X
# Metres from the opponent toward our goal, and toward the ball.
TIGHT_GOAL_SIDE, TIGHT_BALL_SIDE = 0.6, 0.9
MIDFIELD_GOAL_SIDE, MIDFIELD_BALL_SIDE = 0.7, 1.4
BACK_BALL_SIDE = 0.6
MAX_DROP, MAX_STEP_UP = 4.0, 3.0  # metres that a back follows an opponent off the defensive line


@compiled
def assign_marks(context: DecisionContext, blocker: int) -> int:
    """Return the index of this player's opponent, or NO_PLAYER, taking the cheapest pairs first.

    `blocker` is the index of the teammate that faces the ball holder, or NO_PLAYER.
    """
    world, priorities = context.world, allocate_scratch(np.float64, TEAM_SIZE)
    for index, opponent in enumerate(world.opponents):
        cost = evaluate_loss(context.evaluator, opponent.pos, TYPICAL_PASS_CYCLES)
        remoteness = DEPTH_PRIORITY * get_distance(opponent.pos, OUR_GOAL)
        priorities[index] = context.tactics.vigilance * cost - remoteness
    busy_mask, marked_mask = 1, 0  # bits by index; the goalie never marks
    if blocker != NO_PLAYER:
        busy_mask, marked_mask = busy_mask | 1 << blocker, 1 << world.race.opponent_index
    for _ in range(TEAM_SIZE):
        marker, marked = _find_cheapest_pair(context, priorities, busy_mask, marked_mask)
        if marker == context.reach_model.self_motion.index or marker == NO_PLAYER:
            return marked
        busy_mask, marked_mask = busy_mask | 1 << marker, marked_mask | 1 << marked
    return NO_PLAYER


@compiled
def _find_cheapest_pair(
    context: DecisionContext, priorities: Array[float], busy_mask: int, marked_mask: int
) -> tuple[int, int]:
    world, pair, min_cost = context.world, (NO_PLAYER, NO_PLAYER), OUT_OF_ZONE_COST
    for marked, opponent in enumerate(world.opponents):
        is_markable = opponent.is_known and not opponent.goalie and opponent.age <= MAX_OPPONENT_AGE
        if marked_mask >> marked & 1 or not is_markable:
            continue
        for marker in range(TEAM_SIZE):
            is_free = not busy_mask >> marker & 1 and world.teammates[marker].is_known
            if is_free and -priorities[marked] < min_cost:
                cost = _compute_run_cost(context, marker, opponent) - priorities[marked]
                if cost < min_cost:
                    pair, min_cost = (marker, marked), cost
    return pair


@compiled
def _compute_run_cost(context: DecisionContext, marker: int, opponent: PlayerObject) -> float:
    world, formation = context.world, context.formation
    home, role = formation.homes[marker], formation.roles[marker]
    home_distance = get_distance(home, opponent.pos)
    zone = context.tactics.marking_zone * (FORWARD_ZONE if is_forward(role) else 1.0)
    if is_back(role) and is_offside_waived(world) and opponent.pos.real < home.real:
        zone *= NO_OFFSIDE_ZONE
    is_too_far_up = is_back(role) and opponent.pos.real > home.real + BACK_UPFIELD_ZONE * zone
    if home_distance > zone or is_too_far_up:
        return OUT_OF_ZONE_COST
    run = 0.5 * (home_distance + get_distance(world.teammates[marker].pos, opponent.pos))
    is_own = marker == context.reach_model.self_motion.index
    return run - ADVICE_PRIORITY * (is_own and 0 < opponent.number == context.coaching.advice.mark)


@compiled
def choose_marking_position(context: DecisionContext, opponent: PlayerObject) -> Vec:
    """Return where to mark `opponent`."""
    world, formation, ball_pos = context.world, context.formation, context.world.race.intercept_pos
    if opponent.pos.real < TIGHT_OPPONENT_X and ball_pos.real < TIGHT_BALL_X:
        return compute_marking_position(opponent, ball_pos, TIGHT_GOAL_SIDE, TIGHT_BALL_SIDE)
    if is_ahead_of_backs(formation.own_role):
        return compute_marking_position(opponent, ball_pos, MIDFIELD_GOAL_SIDE, MIDFIELD_BALL_SIDE)
    goal_side = context.tactics.goal_side
    position = compute_marking_position(opponent, ball_pos, goal_side, BACK_BALL_SIDE)
    line_x = formation.own_home.real
    min_x = position.real if is_offside_waived(world) else line_x - MAX_DROP
    return complex(clamp(position.real, min_x, line_x + MAX_STEP_UP), position.imag)
