"""The commands that can accompany a body command: neck, view, focus, arm, attention and say."""

import math

from agents.game.command import ATTENTION_OFF, VIEW_WIDTHS, Command, ViewWidth, get_view_angle
from agents.game.geometry import Vec, clamp, from_polar, get_distance, rotate_vector, wrap_angle
from agents.game.numbering import get_player_index, get_team_index
from agents.game.pitch import NEITHER
from arena.simulator.rng import draw_bernoulli
from arena.simulator.state import NO_CYCLE, NO_PLAYER, Match, SimulatedPlayer
from learning.compiled import compiled

MAX_FOCUS_DISTANCE = 40.0


@compiled
def execute_auxiliary_commands(match: Match, player: SimulatedPlayer, command: Command) -> None:
    """Execute those in `command` that have finite arguments. An overlong `say` is cleared."""
    if command.neck != 0.0 and math.isfinite(command.neck):
        turn_neck(match, player, command.neck)
    if command.view_width in VIEW_WIDTHS:
        change_view(player, command.view_width)
    distance, angle = command.focus_distance, command.focus_direction
    if (distance != 0.0 or angle != 0.0) and math.isfinite(distance + angle):
        change_focus(player, distance, angle)
    distance, angle = command.point_distance, command.point_direction
    if distance > 0.0 and math.isfinite(distance + angle):
        point_arm(match, player, True, from_polar(distance, angle))
    if command.attention:
        side = NEITHER if command.attention == ATTENTION_OFF else player.side
        set_attention(match, player, side, command.attention)
    if command.say.length > match.params.server.say_msg_size:
        command.say.length = 0
    player.counts.say += int(command.say.length > 0)


@compiled
def turn_neck(match: Match, player: SimulatedPlayer, moment: float) -> None:
    """Turn the neck by `moment` degrees, at most once in a cycle."""
    server = match.params.server
    if player.turn_neck_cycle != match.cycle:
        player.turn_neck_cycle = match.cycle
        moment = clamp(moment, -server.maxneckmoment, server.maxneckmoment)
        player.next_neck = clamp(player.neck + moment, -server.maxneckang, server.maxneckang)
        player.counts.turn_neck += 1


@compiled
def change_view(player: SimulatedPlayer, view_width: ViewWidth) -> None:
    """Set the view width, and keep the focus point inside the new cone."""
    player.view_width = view_width
    player.counts.change_view += 1
    _set_focus_direction(player, player.focus_direction)


@compiled
def change_focus(player: SimulatedPlayer, distance: float, angle: float) -> None:
    """Move the focus point outward by `distance` metres and around by `angle` degrees."""
    player.focus_distance = clamp(player.focus_distance + distance, 0.0, MAX_FOCUS_DISTANCE)
    player.counts.change_focus += 1
    _set_focus_direction(player, wrap_angle(player.focus_direction + angle))


@compiled
def _set_focus_direction(player: SimulatedPlayer, direction: float) -> None:
    half_angle = get_view_angle(player.view_width) / 2.0
    player.focus_direction = clamp(direction, -half_angle, half_angle)


@compiled
def point_arm(match: Match, player: SimulatedPlayer, is_raised: bool, target: Vec) -> None:
    """Point at `target`, which is relative to the face, or lower the arm."""
    if match.cycle - player.point_cycle >= match.params.server.point_to_ban:
        player.arm_target = player.pos + rotate_vector(target, player.body + player.neck)
        player.point_cycle = match.cycle if is_raised else NO_CYCLE
        player.counts.pointto += 1


@compiled
def set_attention(match: Match, player: SimulatedPlayer, side: int, unum: int) -> None:
    """Give priority to the messages of one other player, or with `side` NEITHER to none."""
    target = NO_PLAYER if side == NEITHER else get_player_index(side, unum)
    exists = 0 < unum <= match.teams[get_team_index(side)].player_count
    if side == NEITHER or (exists and target != player.index):
        player.attention = target
        player.counts.attentionto += 1


@compiled
def select_speakers(match: Match) -> None:
    """Select for each player one speaker in range from each team."""
    for listener in match.players:
        listener.heard_teammate = _select_speaker(match, listener, listener.side)
        listener.heard_opponent = NO_PLAYER
        if listener.hears_opponents:
            listener.heard_opponent = _select_speaker(match, listener, -listener.side)


@compiled
def _select_speaker(match: Match, listener: SimulatedPlayer, side: int) -> int:
    selected, speaker_count = NO_PLAYER, 0
    first = get_player_index(side, 1)
    for speaker in range(first, first + match.teams[get_team_index(side)].player_count):
        if match.commands[speaker].say.length and is_in_audio_range(match, listener, speaker):
            if speaker == listener.attention:
                return speaker
            speaker_count += 1
            if draw_bernoulli(match.rng, 1.0 / speaker_count):
                selected = speaker
    return selected


@compiled
def is_in_audio_range(match: Match, listener: SimulatedPlayer, speaker: int) -> bool:
    """Return whether `speaker` is the index of another player within `audio_cut_dist`."""
    distance = get_distance(listener.pos, match.players[speaker].pos)
    return speaker != listener.index and distance <= match.params.server.audio_cut_dist
