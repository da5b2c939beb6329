"""The features of a pass. To add one, add a `PassFeature` and set it in `compute_pass_features`."""

import math
from enum import IntEnum, auto
from typing import NamedTuple

from agents.game.geometry import (
    EPSILON,
    Vec,
    clamp,
    dot,
    get_distance,
    get_heading,
    get_length,
    get_squared_length,
    scale_to_length,
)
from agents.game.modes import Mode
from agents.game.pitch import HALF_LENGTH, HALF_WIDTH
from agents.skills.high.passing import estimate_receiver_cycles
from agents.strategy.models.view_features import VIEW_FEATURE_NAMES
from agents.world.intercept_margin import (
    MAX_MARGIN,
    REACTION_CYCLES,
    BallTrajectory,
    compute_intercept_margin,
    compute_opponent_reach,
)
from agents.world.intercept_table import NO_INDEX, PlayerMotionList, ReachModel
from agents.world.observation_model import SECTOR_WIDTH
from agents.world.reach_model import PlayerMotion, estimate_reach_cycles
from agents.world.world_model import SECTOR_COUNT, WorldModel
from learning.compiled import compiled
from learning.records import Array

MAX_AGE = 20  # cycles
MAX_GAP = 20.0  # metres
MIN_RUN = 1.0  # metres, below which the direction of a run hardly matters


class PassFeature(IntEnum):
    """In lower case, the columns of pass tables and rules. Units are metres, cycles and degrees."""

    LENGTH = 0
    SPEED = auto()
    END_SPEED = auto()
    CYCLES = auto()
    DIRECTION = auto()  # from straight ahead
    TARGET_X = auto()
    MARGIN = auto()  # cycles by which the most dangerous opponent is late
    MARGIN_CYCLE = auto()  # when that opponent comes closest
    MARGIN_AGE = auto()  # since that opponent was seen
    SECOND_MARGIN = auto()  # of the next most dangerous opponent
    LOOK_AGE = auto()  # since the passer looked in the direction of the pass
    TARGET_ROOM = auto()  # cycles by which the first opponent is late at the target
    PASSER_ROOM = auto()  # cycles until an opponent can be at the ball's present position
    RECEIVER_RUN = auto()  # metres
    RECEIVER_SLACK = auto()  # cycles by which the receiver is early
    RECEIVER_AGE = auto()
    OFFSIDE_MARGIN = auto()  # metres
    LINE_MARGIN = auto()  # metres from the target to the nearest line
    IS_PREPARED = auto()  # 1 if a touch comes before the kick
    IS_RESTART = auto()
    BALL_SPEED = auto()  # before the kick, which it makes less accurate
    RELEASE_GAP = auto()  # metres from the passer to the ball one cycle after the kick
    RELEASE_ROOM = auto()  # PASSER_ROOM for the ball's position one cycle after the kick
    MARGIN_SPEED = auto()  # of the ball, at MARGIN_CYCLE
    MARGIN_RUN = auto()  # metres from the most dangerous opponent to the ball at MARGIN_CYCLE
    MARGIN_FACING = auto()  # the cosine between that run and the opponent's body
    MARGIN_APPROACH = auto()  # the opponent's speed along that run
    MARGIN_BODY_AGE = auto()
    MARGIN_IS_GOALIE = auto()
    SECOND_CYCLE = auto()
    SECOND_AGE = auto()
    RECEIVER_FACING = auto()  # the cosine between the receiver's run and its body
    RECEIVER_APPROACH = auto()  # the receiver's speed along its run
    RECEIVER_ALIGNMENT = auto()  # the cosine between that run and the pass
    TOUCH_LEAD = auto()  # metres before the target at which the receiver can first touch the ball
    TOUCH_SPEED = auto()  # of the ball, at that touch
    TOUCH_MARGIN = auto()  # MARGIN of the two opponents, up to that touch
    TOUCH_ROOM = auto()  # cycles by which the first opponent is late at that touch
    TEAMMATE_GAP = auto()  # metres from the path to the nearest other teammate


PASS_FEATURE_NAMES = tuple(feature.name.lower() for feature in PassFeature)
FEATURE_NAMES = PASS_FEATURE_NAMES + VIEW_FEATURE_NAMES
FIRST_VIEW_INDEX = len(PASS_FEATURE_NAMES)


class _Threat(NamedTuple):
    margin: float
    cycle: int  # at which the margin is smallest
    motion_index: int  # in the opponents' `motions`, or NO_INDEX if none is within MAX_MARGIN


@compiled
def compute_pass_features(
    world: WorldModel,
    model: ReachModel,
    opponents: PlayerMotionList,
    receiver: PlayerMotion,
    trajectory: BallTrajectory,
    row: Array[float],
) -> None:
    """Set each PassFeature of `row`, in play and in training.

    Read opponents from `opponents`, not `world.opponents`: in the look-ahead they are predicted.
    A PlayerMotion's `pos` is where the player will be after DRIFT_CYCLES without a dash.
    """
    first, second = _find_two_threats(model, opponents, trajectory)
    _set_path_features(world, model, opponents, trajectory, row)
    _set_kick_features(world, model, opponents, trajectory, row)
    _set_interceptor_features(world, model, opponents, trajectory, first, row)
    row[PassFeature.SECOND_MARGIN], row[PassFeature.SECOND_CYCLE] = second.margin, second.cycle
    has_second = second.motion_index != NO_INDEX
    row[PassFeature.SECOND_AGE] = opponents.motions[second.motion_index].age if has_second else 0
    _set_receiver_features(world, model, receiver, trajectory, row)
    _set_touch_features(model, opponents, receiver, trajectory, (first, second), row)


@compiled
def _set_path_features(
    world: WorldModel,
    model: ReachModel,
    opponents: PlayerMotionList,
    trajectory: BallTrajectory,
    row: Array[float],
) -> None:
    cycles, speed = trajectory.cycles, get_length(trajectory.vel)
    target, direction = _predict_pos(model, trajectory, cycles), get_heading(trajectory.vel)
    row[PassFeature.LENGTH] = speed * model.travel_factors[cycles]
    row[PassFeature.SPEED] = speed
    row[PassFeature.END_SPEED] = speed * _get_decay(model, cycles)
    row[PassFeature.CYCLES] = cycles
    row[PassFeature.DIRECTION] = abs(direction)
    row[PassFeature.TARGET_X] = target.real
    line_margin = min(HALF_LENGTH - abs(target.real), HALF_WIDTH - abs(target.imag))
    row[PassFeature.LINE_MARGIN] = line_margin
    sector = math.floor(direction / SECTOR_WIDTH) % SECTOR_COUNT
    look_age = world.cycle - world.view_state.last_seen_cycles[sector]
    row[PassFeature.LOOK_AGE] = min(look_age, MAX_AGE)
    target_reach = compute_opponent_reach(model, opponents, target)
    row[PassFeature.TARGET_ROOM] = target_reach + trajectory.reaction_cycles - cycles


@compiled
def _set_kick_features(
    world: WorldModel,
    model: ReachModel,
    opponents: PlayerMotionList,
    trajectory: BallTrajectory,
    row: Array[float],
) -> None:
    start, is_prepared = trajectory.start, trajectory.reaction_cycles < REACTION_CYCLES
    row[PassFeature.IS_PREPARED] = is_prepared
    row[PassFeature.IS_RESTART] = not is_prepared and world.referee.mode != Mode.PLAY_ON
    row[PassFeature.BALL_SPEED] = 0.0 if is_prepared else get_length(world.ball.vel)
    passer_pos = start if is_prepared else world.me.pos + world.me.vel
    row[PassFeature.RELEASE_GAP] = get_distance(passer_pos, start + trajectory.vel)
    row[PassFeature.PASSER_ROOM] = compute_opponent_reach(model, opponents, start)
    row[PassFeature.RELEASE_ROOM] = compute_opponent_reach(model, opponents, start + trajectory.vel)


@compiled
def _set_interceptor_features(
    world: WorldModel,
    model: ReachModel,
    opponents: PlayerMotionList,
    trajectory: BallTrajectory,
    threat: _Threat,
    row: Array[float],
) -> None:
    row[PassFeature.MARGIN], row[PassFeature.MARGIN_CYCLE] = threat.margin, threat.cycle
    row[PassFeature.MARGIN_SPEED] = get_length(trajectory.vel) * _get_decay(model, threat.cycle)
    if threat.motion_index == NO_INDEX:
        row[PassFeature.MARGIN_RUN] = MAX_GAP
        row[PassFeature.MARGIN_AGE] = row[PassFeature.MARGIN_BODY_AGE] = 0
        row[PassFeature.MARGIN_FACING] = row[PassFeature.MARGIN_APPROACH] = 0.0
        row[PassFeature.MARGIN_IS_GOALIE] = False
        return
    motion = opponents.motions[threat.motion_index]
    opponent = world.opponents[motion.index]
    run = _predict_pos(model, trajectory, threat.cycle) - motion.pos
    row[PassFeature.MARGIN_RUN] = get_length(run)
    row[PassFeature.MARGIN_FACING] = _project(motion.facing, run)
    row[PassFeature.MARGIN_APPROACH] = _project(opponent.vel, run)
    row[PassFeature.MARGIN_AGE] = motion.age
    row[PassFeature.MARGIN_BODY_AGE] = min(opponent.body_age, MAX_AGE)
    row[PassFeature.MARGIN_IS_GOALIE] = motion.goalie


@compiled
def _set_receiver_features(
    world: WorldModel,
    model: ReachModel,
    receiver: PlayerMotion,
    trajectory: BallTrajectory,
    row: Array[float],
) -> None:
    teammate, cycles = world.teammates[receiver.index], trajectory.cycles
    target = _predict_pos(model, trajectory, cycles)
    run, offside_line = target - receiver.pos, max(world.offside_line, trajectory.start.real)
    row[PassFeature.RECEIVER_RUN] = get_distance(receiver.pos, target)
    row[PassFeature.RECEIVER_SLACK] = cycles - estimate_receiver_cycles(receiver, target)
    row[PassFeature.RECEIVER_AGE] = receiver.age
    row[PassFeature.OFFSIDE_MARGIN] = offside_line - teammate.pos.real
    row[PassFeature.RECEIVER_FACING] = _project(receiver.facing, run)
    row[PassFeature.RECEIVER_APPROACH] = _project(teammate.vel, run)
    row[PassFeature.RECEIVER_ALIGNMENT] = _project(scale_to_length(trajectory.vel, 1.0), run)
    row[PassFeature.TEAMMATE_GAP] = _compute_teammate_gap(model, receiver, trajectory.start, target)


@compiled
def _set_touch_features(
    model: ReachModel,
    opponents: PlayerMotionList,
    receiver: PlayerMotion,
    trajectory: BallTrajectory,
    threats: tuple[_Threat, _Threat],
    row: Array[float],
) -> None:
    start, vel, cycles, reaction_cycles, tackle_reach = trajectory
    cycle, speed = _find_touch_cycle(model, receiver, trajectory), get_length(vel)
    remaining_travel = model.travel_factors[cycles] - model.travel_factors[cycle]
    row[PassFeature.TOUCH_LEAD] = speed * remaining_travel
    row[PassFeature.TOUCH_SPEED] = speed * _get_decay(model, cycle)
    row[PassFeature.TOUCH_ROOM] = row[PassFeature.TARGET_ROOM]
    if cycle < cycles:
        reach = compute_opponent_reach(model, opponents, _predict_pos(model, trajectory, cycle))
        row[PassFeature.TOUCH_ROOM] = reach + reaction_cycles - cycle
    shortened = BallTrajectory(start, vel, cycle, reaction_cycles, tackle_reach)
    margin = MAX_MARGIN
    for threat in threats:
        if threat.cycle <= cycle:
            margin = min(margin, threat.margin)
        elif threat.margin < margin:
            opponent = opponents.motions[threat.motion_index]
            margin, _ = compute_intercept_margin(model, opponent, shortened, margin)
    row[PassFeature.TOUCH_MARGIN] = margin


@compiled
def _find_two_threats(
    model: ReachModel, opponents: PlayerMotionList, trajectory: BallTrajectory
) -> tuple[_Threat, _Threat]:
    first = second = _Threat(MAX_MARGIN, trajectory.cycles, NO_INDEX)
    for index, opponent in enumerate(opponents.motions[: opponents.count]):
        margin, cycle = compute_intercept_margin(model, opponent, trajectory, second.margin)
        if margin < first.margin:
            first, second = _Threat(margin, cycle, index), first
        elif margin < second.margin:
            second = _Threat(margin, cycle, index)
    return first, second


@compiled
def _find_touch_cycle(model: ReachModel, receiver: PlayerMotion, trajectory: BallTrajectory) -> int:
    """Return the first of the consecutive cycles, up to the target, in which it has the ball."""
    cycle = trajectory.cycles
    while cycle > 1:
        ball_pos = _predict_pos(model, trajectory, cycle - 1)
        if estimate_reach_cycles(receiver, ball_pos, receiver.radius) + REACTION_CYCLES > cycle - 1:
            break
        cycle -= 1
    return cycle


@compiled
def _compute_teammate_gap(
    model: ReachModel, receiver: PlayerMotion, start: Vec, target: Vec
) -> float:
    path, min_square = target - start, MAX_GAP**2
    scaled_path = path * (1.0 / max(get_squared_length(path), EPSILON))
    for teammate in model.teammates.motions[: model.teammates.count]:
        offset = teammate.pos - start
        fraction = dot(offset, scaled_path)
        if teammate.index != receiver.index and fraction > 0.0:
            gap = offset - path * clamp(fraction, 0.0, 1.0)
            min_square = min(min_square, get_squared_length(gap))
    return math.sqrt(min_square)


@compiled
def _predict_pos(model: ReachModel, trajectory: BallTrajectory, cycle: int) -> Vec:
    return trajectory.start + trajectory.vel * model.travel_factors[cycle]


@compiled
def _get_decay(model: ReachModel, cycle: int) -> float:
    """Return the fraction of its first speed at which the ball moves in `cycle`."""
    return model.travel_factors[cycle] - model.travel_factors[cycle - 1]


@compiled
def _project(vector: Vec, direction: Vec) -> float:
    """Return the component of `vector` along `direction`, scaled down below MIN_RUN."""
    return dot(vector, direction) / max(get_length(direction), MIN_RUN)
