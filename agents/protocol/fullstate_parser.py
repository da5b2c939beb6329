"""The parser of a player's `fullstate` and of a coach's or trainer's `see_global`."""

from agents.game.geometry import Vec
from agents.game.numbering import get_player_index
from agents.game.params import PLAYER_TYPE_COUNT
from agents.game.percept import Card, FullState, FullStatePlayer
from agents.game.pitch import LEFT, NEITHER
from agents.protocol import scanner as scan
from agents.protocol.scanner import OPEN, QUOTE, Scanner, close_list, is_at_number, require
from agents.protocol.see_parser import MAX_DISTANCE
from agents.protocol.sense_body_parser import decode_side
from agents.protocol.tokens import Keyword, Letter
from learning.compiled import compiled


@compiled
def read_fullstate(scanner: Scanner, full: FullState, our_name_hash: int, our_side: int) -> None:
    """Fill `full` from the part of the message after its time."""
    has_ball = False
    for player in full.players:
        player.present = False
    while scan.accept_byte(scanner, OPEN):
        if not scan.accept_byte(scanner, OPEN):  # mode, counts and score: other messages have them
            scan.skip_list(scanner)
            continue
        letter = scan.read_word(scanner)
        if letter == Letter.BALL:
            close_list(scanner)
            has_ball = True
            full.ball_pos, full.ball_vel = _read_vector(scanner), _read_vector(scanner)
            close_list(scanner)
        elif letter != Letter.PLAYER:  # a goal: its name, then its position
            scan.skip_list(scanner)
            scan.skip_list(scanner)
        elif scan.accept_byte(scanner, QUOTE):
            name_hash = scan.read_until(scanner, 0, QUOTE)
            if our_side == NEITHER:  # a trainer has no team, but the left one is listed first
                our_name_hash, our_side = name_hash, LEFT
            _read_player(scanner, full, our_side if name_hash == our_name_hash else -our_side)
        else:
            _read_player(scanner, full, decode_side(scan.read_word(scanner)))
    close_list(scanner)
    full.fresh = require(scanner, has_ball)


@compiled
def _read_vector(scanner: Scanner) -> Vec:
    x = scan.read_bounded(scanner, -MAX_DISTANCE, MAX_DISTANCE)
    return complex(x, scan.read_bounded(scanner, -MAX_DISTANCE, MAX_DISTANCE))


@compiled
def _read_player(scanner: Scanner, full: FullState, side: int) -> None:
    require(scanner, side != NEITHER)
    player = full.players[get_player_index(side, scan.read_unum(scanner))]
    role = 0 if is_at_number(scanner) else scan.read_word(scanner)
    player.present, player.goalie = True, role == Letter.GOALIE or role == Keyword.GOALIE
    max_type_id = PLAYER_TYPE_COUNT - 1.0
    player.kind = int(scan.read_bounded(scanner, 0.0, max_type_id)) if is_at_number(scanner) else 0
    close_list(scanner)
    player.pos, player.vel = _read_vector(scanner), _read_vector(scanner)
    player.body, player.neck = scan.read_angle(scanner), scan.read_angle(scanner)
    while is_at_number(scanner):  # the arm
        scan.read_number(scanner)
    while scan.accept_byte(scanner, OPEN):
        if scan.read_word(scanner) == Keyword.STAMINA:
            state = player.stamina
            state.level, state.effort = scan.read_number(scanner), scan.read_number(scanner)
            state.recovery, state.capacity = scan.read_number(scanner), scan.read_number(scanner)
        scan.skip_list(scanner)
    _read_flags(scanner, player)
    close_list(scanner)


@compiled
def _read_flags(scanner: Scanner, player: FullStatePlayer) -> None:
    letter = scan.read_word(scanner)
    player.tackling = letter == Letter.TACKLING
    player.kicked = letter == Letter.KICKED
    player.fouled = letter == Letter.FOULED
    if player.tackling or player.kicked or player.fouled:
        letter = scan.read_word(scanner)
    if letter == Letter.YELLOW_CARD:
        player.card = Card.YELLOW
    elif letter == Letter.RED_CARD:
        player.card = Card.RED
    else:
        player.card = Card.NONE
