"""The compiled match loop: execute commands, move, apply the rules, sense, and step the agents."""

import numpy as np

from agents.game import flags
from agents.game.command import Command, clear_command
from agents.game.geometry import from_polar
from agents.game.modes import Mode, is_clock_stopped, is_idle
from agents.game.numbering import PLAYER_COUNT, get_unum_index
from agents.game.params import Params
from agents.game.percept import Percept
from agents.game.physics import recover_stamina
from agents.game.pitch import LEFT
from agents.protocol.ffi import get_observer, get_step
from arena.simulator.auxiliary_commands import execute_auxiliary_commands, select_speakers
from arena.simulator.body_commands import execute_body_command, execute_dash
from arena.simulator.motion import move_objects, resolve_collisions
from arena.simulator.referee.placement import clear_players_from_ball
from arena.simulator.referee.step_rules import apply_step_rules
from arena.simulator.referee.time_rules import kick_off_when_due
from arena.simulator.referee.touch_rules import judge_touch
from arena.simulator.rng import draw_uniform
from arena.simulator.sensors import fill_percepts
from arena.simulator.state import LEFT_COACH, NO_PLAYER, RIGHT_COACH, TRAINER, Match, has_referee
from learning.compiled import compiled
from learning.records import Array

MemoryBuffer = Array[np.uint8]


@compiled
def run_cycles(
    matches: Array[Match],
    params: Array[Params],
    percepts: Array[Percept],
    commands: Array[Command],
    left_memories: Array[MemoryBuffer],
    right_memories: Array[MemoryBuffer],
    left_coach: MemoryBuffer,
    right_coach: MemoryBuffer,
    match_words: Array[np.uint64],
    addresses: tuple[int, int, int, int],
    trace: Array[Array[np.uint64]],
    end_cycle: int,
) -> None:
    """Run one cycle, and more up to `end_cycle` while nothing needs Python and `trace` has room.

    It returns with the next commands pending. `params`, `percepts`, `commands` and `match_words`
    are views of the match. `addresses` are those of the two steps and the two observers, so that
    an edit to a team recompiles nothing here.
    """
    left_step, right_step = get_step(addresses[0]), get_step(addresses[1])
    left_observe, right_observe = get_observer(addresses[2]), get_observer(addresses[3])
    match = matches[0]
    while True:
        # Each level of calls compiles all below it again, so the phases are written inline.
        _begin_cycle(match)
        for index in match.command_order:
            if match.restart.must_clear and has_referee(match):
                clear_players_from_ball(match)
            if match.players[index].present:
                execute_body_command(match, match.players[index], match.commands[index])
        if match.restart.must_clear and has_referee(match):
            clear_players_from_ball(match)
        mode = match.mode
        if _simulate_physics(match) and has_referee(match):
            for player in match.players:
                if player.state_flags & flags.HIT_BALL:
                    judge_touch(match, player, 0.0, False)
        _advance_clock(match, not is_clock_stopped(mode))
        if has_referee(match):
            apply_step_rules(match)
            if match.restart.must_clear:
                clear_players_from_ball(match)
        _end_cycle(match, mode)
        if match.rules.auto_mode:
            kick_off_when_due(match)
        if len(trace):
            snapshot = trace[match.trace_length]  # a Snapshot is a prefix of a Match
            for index in range(len(snapshot)):
                snapshot[index] = match_words[index]
            match.trace_length += 1
        fill_percepts(match)

        for player in match.players:
            own, row = slice(player.index, player.index + 1), get_unum_index(player.unum)
            if not player.present:
                clear_command(commands[player.index])
            elif player.side == LEFT:
                left_step(left_memories[row], params, percepts[own], commands[own])
            else:
                right_step(right_memories[row], params, percepts[own], commands[own])
        left, right = percepts[LEFT_COACH:RIGHT_COACH], percepts[RIGHT_COACH:TRAINER]
        has_orders = match.coach_has_orders
        has_orders[0] = len(left_coach) > 0 and left_observe(left_coach, params, left)
        has_orders[1] = len(right_coach) > 0 and right_observe(right_coach, params, right)
        if match.cycle >= end_cycle or 0 < len(trace) <= match.trace_length or _needs_python(match):
            return


@compiled
def _begin_cycle(match: Match) -> None:
    match.command_time.time, match.command_time.stoppage = match.time, match.stoppage
    order = match.command_order
    for index in range(1, PLAYER_COUNT):  # shuffle, so that no player always comes first
        other = int(draw_uniform(match.rng) * (index + 1))
        order[index], order[other] = order[other], order[index]
    for player in match.players:
        tackle_flags = (flags.TACKLE | flags.TACKLE_FAULT) * (player.tackle_expires > 0)
        player.state_flags &= tackle_flags | flags.FOULED * (player.foul_expires > 0)
        if player.present:
            execute_auxiliary_commands(match, player, match.commands[player.index])
    select_speakers(match)


@compiled
def _simulate_physics(match: Match) -> bool:
    """Apply dashes and turns, and move all objects. Return False in modes where nothing moves."""
    for player in match.players:
        if player.dash_cycle == match.cycle:
            command = match.commands[player.index]
            execute_dash(match, player, command.left, command.right)
        if match.mode != Mode.TIME_OVER:
            player.body, player.neck = player.next_body, player.next_neck
        if match.mode == Mode.BEFORE_KICK_OFF:
            player.vel = player.accel = 0j
    if is_idle(match.mode):
        return False
    move_objects(match)
    resolve_collisions(match)
    if match.ball_holder != NO_PLAYER:
        goalie = match.players[match.ball_holder]
        match.ball.pos = goalie.pos + from_polar(goalie.size + match.ball.size, goalie.body)
    return True


@compiled
def _advance_clock(match: Match, is_running: bool) -> None:
    match.time += int(is_running)
    match.stoppage = 0 if is_running else match.stoppage + 1


@compiled
def _end_cycle(match: Match, old_mode: Mode) -> None:
    if is_clock_stopped(old_mode) and not is_idle(old_mode) and match.mode != old_mode:
        _advance_clock(match, True)  # the message that ends a stoppage has the old time
    match.cycle += 1
    for player in match.players:
        if player.present:
            recover_stamina(match.params.server, match.params.types[player.type_id], player.stamina)
        player.tackle_expires = max(0, player.tackle_expires - 1)
        player.foul_expires = max(0, player.foul_expires - 1)
        player.catch_ban = max(0, player.catch_ban - 1)


@compiled
def _needs_python(match: Match) -> bool:
    for team_index, team in enumerate(match.teams):
        is_due = match.time >= team.message_due_time or match.mode != Mode.PLAY_ON
        if (team.has_queued_message and is_due) or match.coach_has_orders[team_index]:
            return True
    return match.mode == Mode.TIME_OVER
