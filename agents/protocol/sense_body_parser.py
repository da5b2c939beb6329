"""The parser of `sense_body`."""

from agents.game.command import ViewWidth
from agents.game.percept import Card, CommandCounts, SenseBody
from agents.game.pitch import LEFT, NEITHER, RIGHT
from agents.protocol import scanner as scan
from agents.protocol.scanner import OPEN, Scanner, close_list, open_list, require
from agents.protocol.tokens import Keyword, Letter
from learning.compiled import compiled


@compiled
def read_sense_body(scanner: Scanner, body: SenseBody, our_side: int) -> None:
    """Fill `body` from the part of the message after its time."""
    _read_view(scanner, body)
    _read_motion(scanner, body)
    _read_counts(scanner, body.counts)
    _read_arm(scanner, body)
    _read_attention(scanner, body, our_side)
    open_list(scanner, Keyword.TACKLE)
    body.tackle_expires = _read_named_count(scanner, Keyword.EXPIRES)
    body.counts.tackle = _read_named_count(scanner, Keyword.COUNT)
    close_list(scanner)
    _read_collisions(scanner, body)
    _read_foul(scanner, body)
    open_list(scanner, Keyword.FOCUS_POINT)
    body.focus_distance, body.focus_direction = scan.read_number(scanner), scan.read_angle(scanner)
    close_list(scanner)
    scan.skip_list(scanner)  # new protocol versions have always appended their fields here


@compiled
def decode_side(letter: int) -> int:
    """Return LEFT for `l`, RIGHT for `r`, and otherwise NEITHER."""
    return LEFT if letter == Letter.LEFT else RIGHT if letter == Letter.RIGHT else NEITHER


@compiled
def _read_named_count(scanner: Scanner, keyword: int) -> int:
    open_list(scanner, keyword)
    count = scan.read_count(scanner)
    close_list(scanner)
    return count


@compiled
def _read_view(scanner: Scanner, body: SenseBody) -> None:
    open_list(scanner, Keyword.VIEW_MODE)
    scan.read_word(scanner)  # the quality, which is always high
    width = scan.read_word(scanner)
    if width == Keyword.NARROW:
        body.view_width = ViewWidth.NARROW
    elif width == Keyword.WIDE:
        body.view_width = ViewWidth.WIDE
    elif require(scanner, width == Keyword.NORMAL):
        body.view_width = ViewWidth.NORMAL
    close_list(scanner)


@compiled
def _read_motion(scanner: Scanner, body: SenseBody) -> None:
    open_list(scanner, Keyword.STAMINA)
    body.stamina, body.effort = scan.read_number(scanner), scan.read_number(scanner)
    body.capacity = scan.read_number(scanner)
    close_list(scanner)
    open_list(scanner, Keyword.SPEED)
    body.speed, body.speed_direction = scan.read_number(scanner), scan.read_angle(scanner)
    close_list(scanner)
    open_list(scanner, Keyword.HEAD_ANGLE)
    body.neck = scan.read_angle(scanner)
    close_list(scanner)


@compiled
def _read_counts(scanner: Scanner, counts: CommandCounts) -> None:
    counts.kick = _read_named_count(scanner, Keyword.KICK)
    counts.dash = _read_named_count(scanner, Keyword.DASH)
    counts.turn = _read_named_count(scanner, Keyword.TURN)
    counts.say = _read_named_count(scanner, Keyword.SAY)
    counts.turn_neck = _read_named_count(scanner, Keyword.TURN_NECK)
    counts.catch = _read_named_count(scanner, Keyword.CATCH)
    counts.move = _read_named_count(scanner, Keyword.MOVE)
    counts.change_view = _read_named_count(scanner, Keyword.CHANGE_VIEW)
    counts.change_focus = _read_named_count(scanner, Keyword.CHANGE_FOCUS)


@compiled
def _read_arm(scanner: Scanner, body: SenseBody) -> None:
    open_list(scanner, Keyword.ARM)
    body.arm_locked = _read_named_count(scanner, Keyword.MOVABLE)
    _read_named_count(scanner, Keyword.EXPIRES)
    open_list(scanner, Keyword.TARGET)
    scan.skip_list(scanner)
    body.counts.pointto = _read_named_count(scanner, Keyword.COUNT)
    close_list(scanner)


@compiled
def _read_attention(scanner: Scanner, body: SenseBody, our_side: int) -> None:
    open_list(scanner, Keyword.FOCUS)
    open_list(scanner, Keyword.TARGET)
    team = scan.read_word(scanner)
    unum = 0 if team == Keyword.NONE else scan.read_unum(scanner)
    body.attention = unum if decode_side(team) == our_side else 0
    close_list(scanner)
    body.counts.attentionto = _read_named_count(scanner, Keyword.COUNT)
    close_list(scanner)


@compiled
def _read_collisions(scanner: Scanner, body: SenseBody) -> None:
    open_list(scanner, Keyword.COLLISION)
    scan.read_word(scanner)  # `none`, if present
    body.hit_ball = body.hit_player = body.hit_post = False
    while scan.accept_byte(scanner, OPEN):
        obstacle = scan.read_word(scanner)
        body.hit_ball |= obstacle == Keyword.BALL
        body.hit_player |= obstacle == Keyword.PLAYER
        body.hit_post |= obstacle == Keyword.POST
        close_list(scanner)
    close_list(scanner)


@compiled
def _read_foul(scanner: Scanner, body: SenseBody) -> None:
    open_list(scanner, Keyword.FOUL)
    body.foul_expires = _read_named_count(scanner, Keyword.CHARGED)
    open_list(scanner, Keyword.CARD)
    colour = scan.read_word(scanner)
    if colour == Keyword.YELLOW:
        body.card = Card.YELLOW
    elif colour == Keyword.RED:
        body.card = Card.RED
    elif require(scanner, colour == Keyword.NONE):
        body.card = Card.NONE
    close_list(scanner)
    close_list(scanner)
