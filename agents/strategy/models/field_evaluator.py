"""The value of having the ball at a position, and the cost of losing it there, in goals."""

import math
from typing import NamedTuple

from agents.game.geometry import Vec, clamp, get_distance, get_length, scale_to_length
from agents.game.pitch import GOAL_HALF_WIDTH, HALF_LENGTH, OUR_GOAL, THEIR_GOAL
from agents.strategy.models.tactic_parameters import Tactics
from agents.strategy.models.value_network import DefenderLayouts, ValueNetwork, predict_value
from learning.compiled import compiled

PROGRESS_TARGET = THEIR_GOAL - 7.0
PROGRESS_RANGE = 100.0  # metres from PROGRESS_TARGET at which progress has no value
GOALMOUTH = THEIR_GOAL - 4.0  # nearer to the goal line, the shooting angle closes
OWN_GOALMOUTH_RANGE = 14.0  # metres over which own_goalmouth_cost falls to 37%
OWN_GOALMOUTH_WEIGHT = 0.25  # the fraction of that cost which applies while we have the ball
CENTRE_LOSS_FACTOR = 0.7  # on loss_cost at the halfway line; it is 1 more at our goal line
PRESSURE_CYCLES = 6.0  # an opponent that needs this long puts no pressure on the ball
TYPICAL_PASS_CYCLES = 7

# An attack runs down the pitch from afar, and straight at ATTACK_TARGET from ATTACK_STRAIGHT_X on.
ATTACK_TARGET = THEIR_GOAL - 5.0
ATTACK_STRAIGHT_X = HALF_LENGTH - 15.0
ATTACK_BLEND_LENGTH = 40.0  # metres
MAX_KEPT_WIDTH = 0.7  # the fraction of the ball's y


class FieldEvaluator(NamedTuple):
    """The hand-set and the learned parameters of the value, and the players that it sees."""

    tactics: Tactics
    network: ValueNetwork
    layouts: DefenderLayouts


@compiled
def evaluate_possession(evaluator: FieldEvaluator, ball_pos: Vec, cycles: float) -> float:
    """Return the value of having the ball at `ball_pos` after `cycles`."""
    return _blend_values(evaluator, ball_pos, cycles, evaluator.tactics.learned_worth)


@compiled
def evaluate_run(evaluator: FieldEvaluator, position: Vec, cycles: float) -> float:
    """Return `evaluate_possession` with the network's weight for a run off the ball."""
    return _blend_values(evaluator, position, cycles, evaluator.tactics.learned_runs)


@compiled
def evaluate_loss(evaluator: FieldEvaluator, ball_pos: Vec, cycles: float) -> float:
    """Return the cost of an opponent winning the ball at `ball_pos` after `cycles`."""
    tactics, network, layouts = evaluator
    cost = tactics.loss_cost * (CENTRE_LOSS_FACTOR - ball_pos.real / HALF_LENGTH)
    cost += _evaluate_danger(tactics, ball_pos)
    if tactics.learned_cost > 0.0:
        learned = predict_value(network, layouts.teammates, -ball_pos, cycles, True)
        cost += tactics.learned_cost * (learned + tactics.loss_cost - cost)
    return cost


@compiled
def evaluate_position(tactics: Tactics, ball_pos: Vec) -> float:
    """Return the hand-set part of the value, which ignores the players."""
    offset = PROGRESS_TARGET - ball_pos
    remaining = get_length(complex(offset.real, tactics.width_cost * offset.imag))
    progress = max(0.0, 1.0 - remaining / PROGRESS_RANGE)
    width = min(abs(ball_pos.imag) / GOAL_HALF_WIDTH, 1.0)
    overshoot = max(0.0, ball_pos.real - GOALMOUTH.real) * width
    threat = math.exp(-(get_distance(ball_pos, GOALMOUTH) + overshoot) / tactics.goalmouth_range)
    value = tactics.ground_worth * progress * progress + tactics.goalmouth_worth * threat
    return value - OWN_GOALMOUTH_WEIGHT * _evaluate_danger(tactics, ball_pos)


@compiled
def compute_pressure_discount(tactics: Tactics, opponent_cycles: float) -> float:
    """Return the factor, from 0 to 1, on a value when an opponent is `opponent_cycles` away."""
    pressure = clamp(1.0 - opponent_cycles / PRESSURE_CYCLES, 0.0, 1.0)
    return 1.0 - tactics.pressure_cost * pressure * pressure


@compiled
def get_attack_direction(position: Vec) -> Vec:
    """Return the unit vector along which an attack advances from `position`."""
    width = clamp((ATTACK_STRAIGHT_X - position.real) / ATTACK_BLEND_LENGTH, 0.0, MAX_KEPT_WIDTH)
    return scale_to_length(ATTACK_TARGET + 1j * width * position.imag - position, 1.0)


@compiled
def _blend_values(evaluator: FieldEvaluator, ball_pos: Vec, cycles: float, weight: float) -> float:
    tactics, network, layouts = evaluator
    value = evaluate_position(tactics, ball_pos)
    if weight > 0.0:
        learned = predict_value(network, layouts.opponents, ball_pos, cycles, False)
        value += weight * (learned - value)
    return tactics.possession_worth + value


@compiled
def _evaluate_danger(tactics: Tactics, ball_pos: Vec) -> float:
    closeness = math.exp(-get_distance(ball_pos, OUR_GOAL) / OWN_GOALMOUTH_RANGE)
    return tactics.own_goalmouth_cost * closeness
