"""The messages that a client gets after a step, as text. They hold a little more than a percept."""

import math

from agents.game import pitch
from agents.game.command import SayMessage
from agents.game.geometry import Vec, from_polar, get_heading, get_length, rotate_vector
from agents.game.modes import Mode
from agents.game.numbering import get_side, get_team_index, get_unum
from agents.game.percept import (
    FullState,
    FullStatePlayer,
    Percept,
    SeeMessage,
    SeenObject,
    SeenPlayer,
    SenseBody,
)
from arena.simulator import vision
from arena.simulator.auxiliary_commands import is_in_audio_range
from arena.simulator.log_records import write_player_id
from arena.simulator.rounding import quantize, truncate_angle
from arena.simulator.sensors import compute_speaker_direction, fill_full_state
from arena.simulator.serialization import format_mode
from arena.simulator.state import NO_PLAYER, Match, SimulatedPlayer, Snapshot, is_pointing
from arena.simulator.text_buffer import (
    ByteArray,
    TextBuffer,
    encode_table,
    write_bytes,
    write_format,
    write_text,
)
from learning.compiled import compiled
from learning.records import Array, Record

_MESSAGE_END = ")\0\n"  # the newline is not sent: it separates the datagrams
_VIEW_WIDTHS = encode_table(["", "narrow", "normal", "wide"])
_STATE_LETTERS = encode_table(["", " t", " k", " f"])
_CARDS = encode_table(["none", "yellow", "red"])
_CARD_LETTERS = encode_table(["", " y", " r"])
# An object that is near but outside the view cone is named by a capital letter.
_LANDMARKS = encode_table(f" (({name})" for name in pitch.LANDMARK_NAMES)
_NEAR_LANDMARKS = encode_table(f" (({name[0].upper()})" for name in pitch.LANDMARK_NAMES)
_LINES = encode_table(f" (({name})" for name in pitch.LINE_NAMES)
_MODE_SIDES = (pitch.RIGHT, pitch.NEITHER, pitch.LEFT)
_MODES = encode_table(format_mode(mode, side) for mode in Mode for side in _MODE_SIDES)
_GOALS = f" ((g r) {pitch.HALF_LENGTH} 0) ((g l) {-pitch.HALF_LENGTH} 0)"


class EarSettings(Record):
    """What a player has asked to hear. See also `SimulatedPlayer.hears_opponents`."""

    teammates: bool = True
    partial_teammates: bool  # which other players spoke, without the text
    partial_opponents: bool


@compiled
def write_player_messages(
    buffers: Array[TextBuffer],
    matches: Array[Match],
    snapshots: Array[Snapshot],
    player_index: int,
    ears: Array[EarSettings],
    team_names: ByteArray,
) -> None:
    """Write all but the referee's messages. `snapshots[0]` is the last step's, with its `say`s."""
    out, match = buffers[0], matches[0]
    player, percept = match.players[player_index], match.percepts[player_index]
    _write_sense_body(out, match, player, percept.body)
    if percept.full.fresh:
        _write_fullstate(out, match, player, percept)
    if percept.trainer.length:
        write_format(out, "(hear % coach", match.time)
        _end_with_say(out, percept.trainer)
    for speaker, command in enumerate(snapshots[0].commands):
        if command.say.length:
            _write_hear(out, match, player, ears[0], speaker, command.say)
    if percept.sight.fresh:
        _write_see(out, match, player, percept.sight, team_names)


@compiled
def _write_hear(
    out: TextBuffer,
    match: Match,
    listener: SimulatedPlayer,
    ear: EarSettings,
    speaker: int,
    message: SayMessage,
) -> None:
    is_teammate = get_side(speaker) == listener.side
    is_heard = speaker == listener.heard_opponent
    is_heard = is_heard or (ear.teammates and speaker == listener.heard_teammate)
    is_partial = ear.partial_teammates if is_teammate else ear.partial_opponents
    if speaker == listener.index:
        write_format(out, "(hear % self", match.time)
        _end_with_say(out, message)
    elif is_heard:
        direction = int(compute_speaker_direction(listener, match.players[speaker]))
        template = "(hear % % our %" if is_teammate else "(hear % % opp"
        write_format(out, template, match.time, direction, get_unum(speaker))
        _end_with_say(out, message)
    elif is_partial and is_in_audio_range(match, listener, speaker):
        template = "(hear % our %" if is_teammate else "(hear % opp"
        write_format(out, template, match.time, get_unum(speaker))
        write_text(out, _MESSAGE_END)


@compiled
def _end_with_say(out: TextBuffer, message: SayMessage) -> None:
    write_text(out, ' "')
    write_bytes(out, message.text[: message.length])
    write_text(out, '"')
    write_text(out, _MESSAGE_END)


@compiled
def _write_sense_body(
    out: TextBuffer, match: Match, player: SimulatedPlayer, body: SenseBody
) -> None:
    counts = body.counts
    write_format(out, "(sense_body % (view_mode high ", match.time)
    write_bytes(out, _VIEW_WIDTHS[player.view_width])
    write_format(out, ") (stamina % % %)", body.stamina, body.effort, body.capacity)
    write_format(out, " (speed % %) (head_angle %)", body.speed, body.speed_direction, body.neck)
    write_format(out, " (kick %) (dash %) (turn %)", counts.kick, counts.dash, counts.turn)
    write_format(out, " (say %) (turn_neck %)", counts.say, counts.turn_neck)
    write_format(out, " (catch %) (move %)", counts.catch, counts.move)
    write_format(out, " (change_view %) (change_focus %)", counts.change_view, counts.change_focus)
    _write_arm(out, match, player, body)
    write_text(out, " (focus (target ")
    if player.attention == NO_PLAYER:
        write_text(out, "none")
    else:
        write_player_id(out, player.attention)
    write_format(out, ") (count %))", counts.attentionto)
    write_format(out, " (tackle (expires %) (count %))", body.tackle_expires, counts.tackle)
    has_collided = body.hit_ball or body.hit_player or body.hit_post
    write_text(out, " (collision" if has_collided else " (collision none")
    write_text(out, " (ball)" if body.hit_ball else "")
    write_text(out, " (player)" if body.hit_player else "")
    write_text(out, " (post)" if body.hit_post else "")
    write_format(out, ") (foul (charged %) (card ", body.foul_expires)
    write_bytes(out, _CARDS[body.card])
    write_format(out, ")) (focus_point % %)", body.focus_distance, body.focus_direction)
    write_text(out, _MESSAGE_END)


@compiled
def _compute_arm_offset(player: SimulatedPlayer) -> Vec:
    return rotate_vector(player.arm_target - player.pos, -player.body - player.neck)


@compiled
def _write_arm(out: TextBuffer, match: Match, player: SimulatedPlayer, body: SenseBody) -> None:
    expires = max(0, player.point_cycle + match.params.server.point_to_duration - match.cycle)
    write_format(out, " (arm (movable %) (expires %)", body.arm_locked, expires)
    arm = _compute_arm_offset(player) if is_pointing(match, player) else 0j
    distance, direction = quantize(get_length(arm), 10.0), truncate_angle(get_heading(arm))
    write_format(out, " (target % %) (count %))", distance, direction, float(body.counts.pointto))


@compiled
def _write_see(
    out: TextBuffer, match: Match, observer: SimulatedPlayer, see: SeeMessage, team_names: ByteArray
) -> None:
    write_format(out, "(see %", match.time)
    _write_landmarks(out, match, observer, see)
    if see.has_ball:
        write_text(out, " ((b)" if see.ball.in_cone else " ((B)")
        _write_seen_object(out, see.ball)
        write_text(out, ")")
    for index in range(see.player_count):
        _write_seen_player(out, see.players[index], team_names)
    for index in range(see.line_count):
        write_bytes(out, _LINES[see.lines[index].index])
        write_format(out, " % %)", see.lines[index].distance, see.lines[index].direction)
    write_text(out, _MESSAGE_END)


@compiled
def _write_landmarks(
    out: TextBuffer, match: Match, observer: SimulatedPlayer, see: SeeMessage
) -> None:
    """A percept has neither their changes nor the near ones, so those are drawn here."""
    to_face = from_polar(1.0, -observer.body - observer.neck)
    vel, seen_count = -observer.vel * to_face, 0
    for index in range(len(pitch.LANDMARKS)):
        offset = (pitch.LANDMARKS[index] - observer.pos) * to_face
        if seen_count < see.landmark_count and see.landmarks[seen_count].index == index:
            seen = see.landmarks[seen_count]
            seen_count += 1
            write_bytes(out, _LANDMARKS[index])
            write_format(out, " % %", seen.distance, seen.direction)
            if vision.draw_detail_visibility(match.rng, seen.distance):
                changes = vision.compute_changes(offset, vel, seen.distance, observer.gaussian_see)
                write_format(out, " % %", *changes)
            write_text(out, ")")
        elif get_length(offset) <= match.params.server.visible_distance:
            focus = from_polar(observer.focus_distance, observer.focus_direction)
            distance = vision.draw_seen_distance(match, observer, offset, focus, True)
            write_bytes(out, _NEAR_LANDMARKS[index])
            write_format(out, " % %)", distance, quantize(get_heading(offset), 1.0))


@compiled
def _write_seen_object(out: TextBuffer, seen: SeenObject) -> None:
    write_format(out, " % %", seen.distance, seen.direction)
    if not math.isnan(seen.distance_change):
        write_format(out, " % %", seen.distance_change, seen.direction_change)


@compiled
def _write_player_name(out: TextBuffer, team_name: ByteArray, unum: int, goalie: bool) -> None:
    write_text(out, ' ((p "')
    write_bytes(out, team_name)
    write_format(out, '" %' if unum else '"', unum)
    write_text(out, " goalie)" if goalie else ")")


@compiled
def _write_seen_player(out: TextBuffer, seen: SeenPlayer, team_names: ByteArray) -> None:
    if seen.in_cone:
        _write_player_name(out, team_names[get_team_index(seen.side)], seen.number, seen.goalie)
    else:
        write_text(out, " ((P)")
    _write_seen_object(out, seen)
    if seen.number:
        write_format(out, " % %", seen.body, seen.head)
    if not math.isnan(seen.arm):
        write_format(out, " %", seen.arm)
    write_bytes(out, _STATE_LETTERS[seen.tackling + 2 * seen.kicked])
    write_text(out, ")")


@compiled
def _write_fullstate(
    out: TextBuffer, match: Match, receiver: SimulatedPlayer, percept: Percept
) -> None:
    write_format(out, "(fullstate % (pmode ", match.time)
    if match.mode == Mode.FREE_KICK and match.ball_holder != NO_PLAYER:
        is_left = match.side == pitch.LEFT
        write_text(out, "goalie_catch_ball_l" if is_left else "goalie_catch_ball_r")
    else:
        write_bytes(out, _MODES[match.mode * len(_MODE_SIDES) + match.side - pitch.RIGHT])
    write_text(out, ") (vmode high ")
    write_bytes(out, _VIEW_WIDTHS[receiver.view_width])
    counts = receiver.counts
    write_format(out, ") (count % % % %", counts.kick, counts.dash, counts.turn, counts.catch)
    write_format(out, " % % %", counts.move, counts.turn_neck, counts.change_view)
    write_format(out, " % %)", counts.say, counts.change_focus)
    _write_arm(out, match, receiver, percept.body)
    ours, theirs = get_team_index(receiver.side), get_team_index(-receiver.side)
    write_format(out, " (score % %)", match.teams[ours].goals, match.teams[theirs].goals)
    _write_ball(out, percept.full)
    for player in match.players:
        if not player.present:
            continue
        seen = percept.full.players[player.index]
        write_text(out, " ((p ")
        write_player_id(out, player.index)
        write_format(out, " g %)" if seen.goalie else " %)", seen.kind)
        _write_motion(out, seen)
        if is_pointing(match, player):
            arm = _compute_arm_offset(player)
            write_format(out, " % %", get_length(arm), math.radians(get_heading(arm)))
        write_format(out, " (focus_point % %)", player.focus_distance, player.focus_direction)
        write_format(out, " (stamina % %", seen.stamina.level, seen.stamina.effort)
        write_format(out, " % %)", seen.stamina.recovery, seen.stamina.capacity)
        _end_with_state(out, seen)
    write_text(out, _MESSAGE_END)


@compiled
def write_see_global(
    buffers: Array[TextBuffer], matches: Array[Match], client: int, names: ByteArray, is_look: bool
) -> None:
    """Write `see_global` if `client` gets one, or the reply to `look`, without arms and states."""
    out, match, full = buffers[0], matches[0], matches[0].percepts[client].full
    if is_look:
        fill_full_state(match, full, False)
    if not full.fresh:
        return
    write_format(out, "(ok look %" if is_look else "(see_global %", match.time)
    write_text(out, _GOALS)
    _write_ball(out, full)
    for player in match.players:
        if not player.present:
            continue
        _write_player_name(out, names[get_team_index(player.side)], player.unum, player.goalie)
        _write_motion(out, full.players[player.index])
        if is_look:
            write_text(out, ")")
            continue
        if is_pointing(match, player):
            direction = get_heading(player.arm_target - player.pos)
            write_format(out, " %", quantize(direction, 1.0))
        _end_with_state(out, full.players[player.index])
    write_text(out, _MESSAGE_END)


@compiled
def _write_ball(out: TextBuffer, full: FullState) -> None:
    pos, vel = full.ball_pos, full.ball_vel
    write_format(out, " ((b) % % % %)", pos.real, pos.imag, vel.real, vel.imag)


@compiled
def _write_motion(out: TextBuffer, seen: FullStatePlayer) -> None:
    pos, vel = seen.pos, seen.vel
    write_format(out, " % % % % % %", pos.real, pos.imag, vel.real, vel.imag, seen.body, seen.neck)


@compiled
def _end_with_state(out: TextBuffer, seen: FullStatePlayer) -> None:
    write_bytes(out, _STATE_LETTERS[seen.tackling + 2 * seen.kicked + 3 * seen.fouled])
    write_bytes(out, _CARD_LETTERS[seen.card])
    write_text(out, ")")
