"""Filling the percepts after a step."""

from agents.game import flags
from agents.game.geometry import Vec, get_heading, get_length, wrap_angle
from agents.game.numbering import PLAYER_COUNT, get_side, get_unum
from agents.game.percept import FullState, SenseBody, clear_percept
from arena.simulator.rounding import quantize, round_to_six_digits, truncate_angle
from arena.simulator.state import NO_PLAYER, Match, SimulatedPlayer
from arena.simulator.vision import fill_see_message
from learning.compiled import compiled


@compiled
def fill_percepts(match: Match) -> None:
    """Fill every client's percept, and clear the messages that have now been delivered."""
    for client_index, percept in enumerate(match.percepts):
        clear_percept(percept)
        percept.time, percept.call_count = match.time, match.referee_message_count
        for index in range(match.referee_message_count):
            percept.calls[index] = match.referee_messages[index]
        if match.trainer_message.length:
            percept.trainer = match.trainer_message
        if match.gets_full_state[client_index]:
            fill_full_state(match, percept.full, client_index < PLAYER_COUNT)
    for player in match.players:
        if not player.present:
            continue
        percept = match.percepts[player.index]
        percept.goalie, percept.gaussian_see = player.goalie, player.gaussian_see
        _fill_sense_body(match, player, percept.body)
        if player.heard_teammate != NO_PLAYER:
            speaker, heard = match.players[player.heard_teammate], percept.teammate
            heard.number, heard.direction = speaker.unum, compute_speaker_direction(player, speaker)
            heard.message = match.commands[speaker.index].say
        player.cycles_since_see += 1
        if player.cycles_since_see >= player.view_width:  # its value is the period in cycles
            player.cycles_since_see = 0
            fill_see_message(match, player, percept.sight)
    match.referee_message_count = match.trainer_message.length = 0


@compiled
def compute_speaker_direction(listener: SimulatedPlayer, speaker: SimulatedPlayer) -> float:
    """Return the direction of `speaker` from the body of `listener`, in whole degrees."""
    return truncate_angle(wrap_angle(get_heading(speaker.pos - listener.pos) - listener.body))


@compiled
def _fill_sense_body(match: Match, player: SimulatedPlayer, body: SenseBody) -> None:
    body.view_width, body.card, body.counts = player.view_width, player.card, player.counts
    body.neck = truncate_angle(player.neck)
    body.stamina = round_to_six_digits(player.stamina.level)
    body.effort = round_to_six_digits(player.stamina.effort)
    body.capacity = round_to_six_digits(player.stamina.capacity)
    body.speed = quantize(get_length(player.vel), 100.0)
    direction = get_heading(player.vel) if player.vel != 0j else 0.0
    body.speed_direction = truncate_angle(wrap_angle(direction - player.body - player.neck))
    body.arm_locked = max(0, player.point_cycle + match.params.server.point_to_ban - match.cycle)
    body.attention = 0
    if player.attention != NO_PLAYER and get_side(player.attention) == player.side:
        body.attention = get_unum(player.attention)
    body.tackle_expires, body.foul_expires = player.tackle_expires, player.foul_expires
    body.hit_ball = player.state_flags & flags.HIT_BALL != 0
    body.hit_player = player.state_flags & flags.HIT_PLAYER != 0
    body.hit_post = player.state_flags & flags.HIT_POST != 0
    body.focus_distance = round_to_six_digits(player.focus_distance)
    body.focus_direction = round_to_six_digits(player.focus_direction)


@compiled
def _round_vector(vector: Vec) -> Vec:
    return complex(round_to_six_digits(vector.real), round_to_six_digits(vector.imag))


@compiled
def fill_full_state(match: Match, full: FullState, is_for_player: bool) -> None:
    """Fill `fullstate`, or a coach's `see_global`: whole degrees, and no types or stamina."""
    full.fresh = True
    full.ball_pos, full.ball_vel = _round_vector(match.ball.pos), _round_vector(match.ball.vel)
    for player in match.players:
        seen = full.players[player.index]
        seen.present = player.present
        if not player.present:
            continue
        seen.goalie, seen.card = player.goalie, player.card
        seen.pos, seen.vel = _round_vector(player.pos), _round_vector(player.vel)
        seen.tackling = player.tackle_expires > 0
        seen.kicked = not seen.tackling and player.kick_cycle == match.cycle - 1
        seen.fouled = not seen.tackling and not seen.kicked and player.foul_expires > 0
        seen.body, seen.neck = quantize(player.body, 1.0), quantize(player.neck, 1.0)
        if is_for_player:
            seen.kind = player.type_id
            seen.body = round_to_six_digits(player.body)
            seen.neck = round_to_six_digits(player.neck)
            seen.stamina.level = round_to_six_digits(player.stamina.level)
            seen.stamina.effort = round_to_six_digits(player.stamina.effort)
            seen.stamina.recovery = round_to_six_digits(player.stamina.recovery)
            seen.stamina.capacity = round_to_six_digits(player.stamina.capacity)
