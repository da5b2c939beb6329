"""The parser of `see`."""

import math

from agents.game.percept import SeeMessage, SeenLandmark, SeenObject, SeenPlayer
from agents.game.pitch import NEITHER
from agents.protocol import scanner as scan
from agents.protocol.scanner import CLOSE, OPEN, QUOTE, Scanner, close_list, is_at_number, require
from agents.protocol.tokens import FIRST_LINE_INDEX, NO_MARKER, Keyword, Letter, find_marker_index
from learning.compiled import compiled

MAX_DISTANCE = 1000.0  # metres; far more than any distance on or near the pitch


@compiled
def read_see(scanner: Scanner, see: SeeMessage, our_name_hash: int, our_side: int) -> None:
    """Fill `see` from the part of the message after its time."""
    see.fresh, see.has_ball = True, False
    see.landmark_count = see.line_count = see.player_count = 0
    while scan.accept_byte(scanner, OPEN):
        scan.expect_byte(scanner, OPEN)
        letter = scan.read_word(scanner)
        if letter == Letter.BALL or letter == Letter.SENSED_BALL:
            see.has_ball, see.ball.in_cone = True, letter == Letter.BALL
            _read_ball(scanner, see.ball)
        elif letter != Letter.PLAYER and letter != Letter.SENSED_PLAYER:
            _read_marker(scanner, see, find_marker_index(scan.read_until(scanner, letter, CLOSE)))
        elif require(scanner, see.player_count < len(see.players)):
            player = see.players[see.player_count]
            see.player_count += 1
            player.in_cone = letter == Letter.PLAYER
            _read_identity(scanner, player, our_name_hash, our_side)
            _read_player(scanner, player)
    close_list(scanner)


@compiled
def _read_polar(scanner: Scanner) -> tuple[float, float]:
    return scan.read_bounded(scanner, 0.0, MAX_DISTANCE), scan.read_angle(scanner)


@compiled
def _read_optional(scanner: Scanner) -> float:
    return scan.read_number(scanner) if is_at_number(scanner) else math.nan


@compiled
def _read_marker(scanner: Scanner, see: SeeMessage, index: int) -> None:
    if index == NO_MARKER:  # outside the view cone, or from a custom landmark file
        scan.skip_list(scanner)
    elif index >= FIRST_LINE_INDEX:
        if require(scanner, see.line_count < len(see.lines)):
            _read_marker_position(scanner, see.lines[see.line_count], index - FIRST_LINE_INDEX)
            see.line_count += 1
    elif require(scanner, see.landmark_count < len(see.landmarks)):
        _read_marker_position(scanner, see.landmarks[see.landmark_count], index)
        see.landmark_count += 1


@compiled
def _read_marker_position(scanner: Scanner, marker: SeenLandmark, index: int) -> None:
    marker.index = index
    marker.distance, marker.direction = _read_polar(scanner)
    while is_at_number(scanner):  # a flag's change rates are less precise than sense_body
        scan.read_number(scanner)
    close_list(scanner)


@compiled
def _read_ball(scanner: Scanner, ball: SeenObject) -> None:
    close_list(scanner)
    ball.distance, ball.direction = _read_polar(scanner)
    ball.distance_change = ball.direction_change = math.nan
    if is_at_number(scanner):
        ball.distance_change = scan.read_number(scanner)
        ball.direction_change = scan.read_number(scanner)
    close_list(scanner)


@compiled
def _read_identity(scanner: Scanner, player: SeenPlayer, our_name_hash: int, our_side: int) -> None:
    player.side = NEITHER
    if scan.accept_byte(scanner, QUOTE):
        player.side = our_side if scan.read_until(scanner, 0, QUOTE) == our_name_hash else -our_side
    player.number = scan.read_unum(scanner) if is_at_number(scanner) else 0
    player.goalie = scan.read_word(scanner) == Keyword.GOALIE
    close_list(scanner)


@compiled
def _read_player(scanner: Scanner, player: SeenPlayer) -> None:
    player.distance, player.direction = _read_polar(scanner)
    third_value = _read_optional(scanner)
    if is_at_number(scanner):
        player.distance_change, player.direction_change = third_value, scan.read_number(scanner)
        player.body, player.head = scan.read_angle(scanner), scan.read_angle(scanner)
        player.arm = _read_optional(scanner)
    else:
        player.distance_change = player.direction_change = player.body = player.head = math.nan
        player.arm = third_value
    state = scan.read_word(scanner)
    player.tackling, player.kicked = state == Letter.TACKLING, state == Letter.KICKED
    close_list(scanner)
