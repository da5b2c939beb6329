"""The update of the agent's own state from `sense_body` and its last command."""

import math

from agents.game.command import BodyCommandType, Command
from agents.game.geometry import clamp, get_length, wrap_angle
from agents.game.modes import Mode, is_shootout
from agents.game.params import ServerParams
from agents.game.percept import SenseBody
from agents.game.physics import compute_leg_accel, compute_leg_rotation, get_turn_rate
from agents.world.world_model import SelfObject, WorldModel, increment_age
from learning.compiled import compiled

BODY_DRIFT = 0.01  # square degrees a cycle: rounding errors repeat, so they do not average out
MAX_NECK_ERROR = 1.001  # degrees; the neck turns exactly, but is reported truncated
MOVE_VARIANCE = 0.01  # of the position after a `move`
RESTORED_STAMINA_CYCLES = 2.0  # a gain of more than so many cycles' recovery is a reset


@compiled
def untruncate_angle(angle: float) -> float:
    """Return the middle of the interval that the server truncates to `angle`."""
    return angle + math.copysign(0.5, angle) if angle != 0.0 else 0.0


@compiled
def predict_body_turn(player: SelfObject, server: ServerParams, command: Command) -> float:
    """Return the angle by which `command` turns the body, without noise."""
    player_type, left, right = player.player_type, command.left, command.right
    if command.action == BodyCommandType.TURN:
        moment = clamp(command.direction, -server.maxmoment, server.maxmoment)
        return moment * get_turn_rate(player_type, get_length(player.vel))
    is_symmetric = left.power == right.power and left.direction == right.direction
    if command.action != BodyCommandType.DASH or is_symmetric:
        return 0.0
    return compute_leg_rotation(
        player_type,
        compute_leg_accel(server, player_type, player.stamina.effort, left.power, left.direction),
        compute_leg_accel(server, player_type, player.stamina.effort, right.power, right.direction),
    )


@compiled
def apply_sense_body(
    world: WorldModel, server: ServerParams, sense: SenseBody, command: Command
) -> None:
    """Update all but position and velocity, which need the face direction from `see`."""
    player, previous, counts = world.me, world.previous_counts, sense.counts
    if counts.turn != previous.turn or counts.dash != previous.dash:
        angle = predict_body_turn(player, server, command)
        player.body = wrap_angle(player.body + angle)
        player.body_variance += (angle * server.player_rand) ** 2 / 3.0  # of uniform noise
    player.body_variance += BODY_DRIFT
    if counts.turn_neck != previous.turn_neck:
        player.neck = clamp(player.neck + command.neck, -server.maxneckang, server.maxneckang)
    if abs(player.neck - sense.neck) > MAX_NECK_ERROR:
        player.neck = untruncate_angle(sense.neck)
    if counts.move != previous.move and command.action == BodyCommandType.MOVE:
        player.pos, player.pos_variance = command.spot, MOVE_VARIANCE
    player.kicked = counts.kick != previous.kick and command.action == BodyCommandType.KICK
    world.previous_counts = counts

    player.age, player.body_age = increment_age(player.age), increment_age(player.body_age)
    player.view_width, player.card, player.attention = sense.view_width, sense.card, sense.attention
    player.focus_distance, player.focus_direction = sense.focus_distance, sense.focus_direction
    player.frozen_cycles = max(sense.tackle_expires, sense.foul_expires)
    _update_stamina(player, server, sense)
    _update_catch_ban(world, server, command)


@compiled
def _update_stamina(player: SelfObject, server: ServerParams, sense: SenseBody) -> None:
    """The server does not report `recovery`, so simulate its rule."""
    stamina, max_gain = player.stamina, player.player_type.stamina_inc_max
    has_jumped = sense.stamina > stamina.level + RESTORED_STAMINA_CYCLES * max_gain
    if has_jumped and sense.stamina >= server.stamina_max:
        stamina.recovery = server.recover_init  # half time, a substitution or the trainer
    gain = stamina.recovery * max_gain if sense.capacity != 0.0 else 0.0
    if sense.stamina - gain <= server.recover_dec_thr * server.stamina_max:
        stamina.recovery = max(server.recover_min, stamina.recovery - server.recover_dec)
    stamina.level, stamina.effort, stamina.capacity = sense.stamina, sense.effort, sense.capacity


@compiled
def _update_catch_ban(world: WorldModel, server: ServerParams, command: Command) -> None:
    player, referee = world.me, world.referee
    mode = referee.previous_mode if referee.mode_cycles == 0 else referee.mode
    is_allowed = player.catch_ban_cycles == 0 and (mode == Mode.PLAY_ON or is_shootout(mode))
    if command.action == BodyCommandType.CATCH and is_allowed:
        player.catch_ban_cycles = server.catch_ban_cycle
    player.catch_ban_cycles = max(0, player.catch_ban_cycles - 1)
