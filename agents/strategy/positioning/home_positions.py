"""The slot, role and home position of every teammate, which all players compute alike."""

import math

import numpy as np

from agents.game.advice import Advice
from agents.game.geometry import Vec, clamp, get_distance
from agents.game.modes import Mode
from agents.game.pitch import HALF_LENGTH, OUR_GOAL, OURS, TEAM_SIZE, clamp_to_pitch
from agents.strategy.models.formation import (
    Formation,
    FormationState,
    Role,
    compute_home,
    is_ahead_of_backs,
    is_back,
    is_forward,
)
from agents.strategy.models.situation import clamp_onside, get_possession
from agents.strategy.models.tactic_parameters import Tactics
from agents.world.world_model import WorldModel, get_self_index
from learning.compiled import compiled

ATTACK_RATE, DEFENCE_RATE = 0.12, 0.25  # changes of the attack weight in one cycle
GOALIE_HOME = OUR_GOAL + 3.0
RISK_ADVANCE = 3.0  # metres added to the x of homes when the coach's risk is 1
ADVANCE_FADE_LENGTH = 25.0  # metres of the ball from a goal line, over which all advance fades
MAX_SWAP_AGE = 8  # cycles; each partner must know where the other is
MAX_SWAP_RANKS = 2
ROLES_FROM_BACK = (
    *(Role.GOALIE, Role.CENTRE_BACK, Role.FULL_BACK),
    *(Role.HOLDER, Role.MIDFIELDER, Role.WINGER, Role.STRIKER),
)
ROLE_RANKS = np.array([ROLES_FROM_BACK.index(role) for role in Role])


@compiled
def update_formation(
    state: FormationState, formation: Formation, tactics: Tactics, world: WorldModel, advice: Advice
) -> None:
    """Update `state` for this cycle."""
    change = ATTACK_RATE if get_possession(world) == OURS else -DEFENCE_RATE
    state.attack_weight = clamp(state.attack_weight + change, 0.0, 1.0)
    _assign_slots(state, formation, _get_absent_mask(world, advice))
    mode, ball_pos = world.referee.mode, clamp_to_pitch(world.race.intercept_pos, 0.0)
    is_kick_off = mode == Mode.BEFORE_KICK_OFF or mode == Mode.GOAL or mode == Mode.KICK_OFF
    width_change = tactics.attacking_width - tactics.defending_width
    width = tactics.defending_width + width_change * state.attack_weight
    for index, slot in enumerate(state.slots):
        role = state.roles[index] = formation.slots[slot].role
        if role == Role.GOALIE:
            state.homes[index] = GOALIE_HOME
        elif is_kick_off:
            state.homes[index] = formation.slots[slot].kick_off
        else:
            home = compute_home(formation, slot, ball_pos, state.attack_weight)
            x = home.real + _compute_advance(tactics, role, ball_pos, state.attack_weight, advice)
            state.homes[index] = clamp_onside(world, tactics, complex(x, home.imag * width))
    own_index = get_self_index(world)
    if mode == Mode.PLAY_ON and world.me.frozen_cycles == 0 and not world.ball.is_lost:
        _swap_homes(state, world, own_index, tactics.exchange_gain)
    state.own_role, state.own_home = state.roles[own_index], state.homes[own_index]


@compiled
def find_slot_holder(state: FormationState, slot: int) -> int:
    """Return the index of the teammate in `slot`."""
    for index in range(TEAM_SIZE):
        if state.slots[index] == slot:
            return index
    return slot


@compiled
def _compute_advance(
    tactics: Tactics, role: Role, ball_pos: Vec, attack_weight: float, advice: Advice
) -> float:
    """Return the metres that tactics and advice add to the x of a home."""
    attack, defence = tactics.attacking_push, tactics.midfield_line
    if is_forward(role):
        attack, defence = tactics.forwards_push, tactics.forward_line
    elif is_back(role):
        defence = tactics.defensive_line
        attack = defence + tactics.overlap * (role == Role.FULL_BACK)
    advance = defence + (attack - defence) * attack_weight
    fade = clamp((HALF_LENGTH - abs(ball_pos.real)) / ADVANCE_FADE_LENGTH, 0.0, 1.0)
    return fade * (advance + RISK_ADVANCE * advice.risk)


@compiled
def _assign_slots(state: FormationState, formation: Formation, absent_mask: int) -> None:
    """Refill the slots of absent players, from the back. A forward's slot stays empty."""
    for index in range(TEAM_SIZE):
        state.slots[index] = index
    if not absent_mask:
        return
    for rank in range(len(ROLE_RANKS)):
        for slot in range(TEAM_SIZE):
            role, holder = formation.slots[slot].role, find_slot_holder(state, slot)
            is_due = ROLE_RANKS[role] == rank and not is_forward(role)
            if is_due and absent_mask >> holder & 1:
                substitute = _find_substitute(state, formation, absent_mask, slot)
                state.slots[holder], state.slots[substitute] = state.slots[substitute], slot


@compiled
def _find_substitute(
    state: FormationState, formation: Formation, absent_mask: int, slot: int
) -> int:
    """Return the nearest midfielder or forward ahead of `slot`, or else the slot's holder."""
    vacancy = formation.slots[slot]
    substitute, min_distance = find_slot_holder(state, slot), math.inf
    for index in range(TEAM_SIZE):
        held = formation.slots[state.slots[index]]
        distance = get_distance(held.kick_off, vacancy.kick_off)
        is_ahead = ROLE_RANKS[held.role] > ROLE_RANKS[vacancy.role] and is_ahead_of_backs(held.role)
        if is_ahead and distance < min_distance and not absent_mask >> index & 1:
            substitute, min_distance = index, distance
    return substitute


@compiled
def _get_absent_mask(world: WorldModel, advice: Advice) -> int:
    """Return a bit for each absent teammate, by index."""
    mask = advice.absent  # only the coach can tell a disconnection from an unseen player
    for index in range(TEAM_SIZE):
        mask |= world.referee.sent_off[index] << index  # every player hears a red card
    return mask


@compiled
def _swap_homes(state: FormationState, world: WorldModel, own_index: int, min_gain: float) -> None:
    """Swap homes with the outfield neighbour for which that saves most, above `min_gain` metres."""
    own_pos, own_home = world.teammates[own_index].pos, state.homes[own_index]
    if own_index == 0 or get_distance(own_pos, own_home) < 0.5 * min_gain:
        return
    partner, best_gain = own_index, min_gain
    for index in range(1, TEAM_SIZE):
        teammate, home = world.teammates[index], state.homes[index]
        rank_difference = abs(ROLE_RANKS[state.roles[index]] - ROLE_RANKS[state.roles[own_index]])
        if teammate.is_known and teammate.age <= MAX_SWAP_AGE and rank_difference <= MAX_SWAP_RANKS:
            unswapped = get_distance(own_pos, own_home) + get_distance(teammate.pos, home)
            gain = unswapped - get_distance(own_pos, home) - get_distance(teammate.pos, own_home)
            if gain > best_gain:
                partner, best_gain = index, gain
    state.homes[own_index], state.homes[partner] = state.homes[partner], own_home
