"""The lines that the logs have for every cycle."""

from agents.game import flags
from agents.game.command import get_view_angle
from agents.game.geometry import Vec
from agents.game.numbering import get_side, get_team_index, get_unum
from agents.game.percept import Card
from agents.game.pitch import LEFT
from agents.protocol.command_serializer import CommandDatagram, write_command
from arena.simulator.rounding import quantize
from arena.simulator.state import NO_PLAYER, SimulatedPlayer, Snapshot
from arena.simulator.text_buffer import ByteArray, TextBuffer, write_bytes, write_format, write_text
from learning.compiled import compiled
from learning.records import Array

STEPS_PER_METRE = 10_000.0
STEPS_PER_DEGREE = 1000.0
MIN_VERSION_WITH_FOCUS = 6  # of the game log
HEX_DIGITS = tuple("0123456789abcdef")


@compiled
def write_shows(
    buffers: Array[TextBuffer], snapshots: Array[Snapshot], version: int, point_duration: int
) -> None:
    """Write a `show` line for each snapshot, in the format of game log `version`."""
    out = buffers[0]
    for snapshot in snapshots:
        write_format(out, "(show % ((b)", snapshot.time)
        _write_vector(out, snapshot.ball.pos)
        _write_vector(out, snapshot.ball.vel)
        write_text(out, ")")
        for player in snapshot.players:
            _write_pose(out, player)
            if snapshot.cycle - player.point_cycle < point_duration:
                _write_vector(out, player.arm_target)
            _write_player_status(out, player, version >= MIN_VERSION_WITH_FOCUS)
        write_text(out, ")\n")


@compiled
def _write_vector(out: TextBuffer, vector: Vec) -> None:
    x, y = quantize(vector.real, STEPS_PER_METRE), quantize(vector.imag, STEPS_PER_METRE)
    write_format(out, " % %", x, y)


@compiled
def compute_state_flags(player: SimulatedPlayer) -> int:
    """Return the state of `player` as in a game log: see `agents.game.flags`."""
    if player.card == Card.RED:
        return flags.RED_CARD | flags.DISCARD
    state = flags.STAND | flags.GOALIE * player.goalie | player.state_flags if player.present else 0
    return state | flags.YELLOW_CARD * (player.card == Card.YELLOW)


@compiled
def _write_pose(out: TextBuffer, player: SimulatedPlayer) -> None:
    write_text(out, " ((")
    write_player_id(out, player.index)
    state = compute_state_flags(player)
    write_format(out, ") % 0x" if state else ") % 0", player.type_id)
    for shift in range(20, -1, -4):  # six hexadecimal digits, without leading zeros
        if state >> shift:
            write_text(out, HEX_DIGITS[state >> shift & 0xF])
    _write_vector(out, player.pos)
    _write_vector(out, player.vel)
    body, neck = quantize(player.body, STEPS_PER_DEGREE), quantize(player.neck, STEPS_PER_DEGREE)
    write_format(out, " % %", body, neck)


@compiled
def _write_player_status(out: TextBuffer, player: SimulatedPlayer, has_focus: bool) -> None:
    write_format(out, " (v h %)", get_view_angle(player.view_width))
    if has_focus:
        distance = quantize(player.focus_distance, STEPS_PER_METRE)
        write_format(out, " (fp % %)", distance, quantize(player.focus_direction, STEPS_PER_METRE))
    stamina, counts = player.stamina, player.counts
    write_format(out, " (s % %", stamina.level, stamina.effort)
    write_format(out, " % %)", stamina.recovery, stamina.capacity)
    if player.present and player.attention != NO_PLAYER:
        write_text(out, " (f ")
        write_player_id(out, player.attention)
        write_text(out, ")")
    write_format(out, " (c % % % %", counts.kick, counts.dash, counts.turn, counts.catch)
    write_format(out, " % % % %", counts.move, counts.turn_neck, counts.change_view, counts.say)
    write_format(out, " % % %", counts.tackle, counts.pointto, counts.attentionto)
    write_format(out, " %))" if has_focus else "))", counts.change_focus)


@compiled
def write_player_id(out: TextBuffer, player_index: int) -> None:
    """Write a player's side and unum, such as `l 7`."""
    write_format(out, "l %" if get_side(player_index) == LEFT else "r %", get_unum(player_index))


@compiled
def write_commands(
    buffers: Array[TextBuffer],
    snapshots: Array[Snapshot],
    team_names: ByteArray,
    datagrams: Array[CommandDatagram],
) -> None:
    """Write the text log's lines for the commands in `snapshots`. `datagrams` is scratch space."""
    out, datagram = buffers[0], datagrams[0]
    for snapshot in snapshots:
        game_time = snapshot.command_time
        for player in snapshot.players:
            if write_command(datagram, snapshot.commands[player.index], False):
                write_format(out, "%,%\tRecv ", game_time.time, game_time.stoppage)
                write_bytes(out, team_names[get_team_index(player.side)])
                write_format(out, "_%: ", player.unum)
                write_bytes(out, datagram.text[: datagram.length])
                write_text(out, "\n")
