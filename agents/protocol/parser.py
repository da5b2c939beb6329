"""The compiled parser of the messages that arrive in every cycle."""

from enum import IntEnum

from agents.game.command import MAX_MESSAGE_LENGTH, SayMessage
from agents.game.percept import Percept
from agents.protocol import scanner as scan
from agents.protocol.fullstate_parser import read_fullstate
from agents.protocol.scanner import END, MAX_DATAGRAM_LENGTH, OPEN, QUOTE, Scanner, peek_byte
from agents.protocol.see_parser import read_see
from agents.protocol.sense_body_parser import read_sense_body
from agents.protocol.tokens import Keyword
from learning.compiled import compiled
from learning.records import Array, Record

# An older message was not reordered by the network: it shows that `percept.time` is wrong.
MAX_DELAY_CYCLES = 20


class MessageType(IntEnum):
    """The type of a datagram. The values are bit flags, so that a cycle's can be combined."""

    IGNORED = 0  # needs no reaction, or arrived too late
    SENSE_BODY = 1
    SEE = 2
    FULLSTATE = 4
    THINK = 8
    PLAYER_SAY = 16  # a player's `say`, as a coach or trainer receives it
    CONTROL = 32  # any infrequent message
    MALFORMED = 64


UNPARSED_TYPES = MessageType.CONTROL | MessageType.MALFORMED  # left to Python


class ParserState(Record):
    """One agent's parser. Each time is the server time of the last message of that type."""

    team_hash: int  # `hash_token` of the agent's team name
    see_time: int
    fullstate_time: int
    hear_time: int
    scanner: Scanner
    scratch_percept: Percept


@compiled
def parse_message(parsers: Array[ParserState], size: int, percepts: Array[Percept]) -> int:
    """Apply the scanner's first `size` bytes, all or nothing, and return their MessageType."""
    parser, percept = parsers[0], percepts[0]
    parser.scanner.length = min(size, MAX_DATAGRAM_LENGTH)
    parser.scratch_percept.side, parser.scratch_percept.time = percept.side, percept.time
    # Parsing twice is faster than copying a percept, and much faster to compile.
    _read_message(parser, parser.scratch_percept, False)
    if parser.scanner.failed:
        return MessageType.MALFORMED.value
    return _read_message(parser, percept, True)


@compiled
def _read_message(parser: ParserState, percept: Percept, is_final: bool) -> int:
    scanner = parser.scanner
    scanner.position, scanner.failed = 0, False
    scan.expect_byte(scanner, OPEN)
    keyword = scan.read_word(scanner)
    if keyword == Keyword.THINK:
        scan.close_list(scanner)
        return MessageType.THINK.value
    if keyword == Keyword.HEAR and scan.is_at_number(scanner):
        return _read_hear(parser, percept, is_final)
    is_fullstate = keyword == Keyword.FULLSTATE or keyword == Keyword.SEE_GLOBAL
    if not (is_fullstate or keyword == Keyword.SENSE_BODY or keyword == Keyword.SEE):
        return MessageType.CONTROL.value

    time = scan.read_count(scanner)
    if 0 < percept.time - time <= MAX_DELAY_CYCLES:
        return MessageType.IGNORED.value
    if is_fullstate:
        message_type = MessageType.FULLSTATE.value
        read_fullstate(scanner, percept.full, parser.team_hash, percept.side)
    elif keyword == Keyword.SEE:
        message_type = MessageType.SEE.value
        read_see(scanner, percept.sight, parser.team_hash, percept.side)
    else:
        message_type = MessageType.SENSE_BODY.value
        read_sense_body(scanner, percept.body, percept.side)
    if scan.require(scanner, scan.peek_nonblank(scanner) == END) and is_final:
        _set_time(parser, percept, time, message_type)
    return message_type


@compiled
def _set_time(parser: ParserState, percept: Percept, time: int, message_type: int) -> None:
    """Set `percept.time`, and discard the messages that arrived too late for an earlier cycle."""
    if message_type == MessageType.SEE:
        parser.see_time = time
    elif message_type == MessageType.FULLSTATE:
        parser.fullstate_time = time
    percept.time = time
    percept.sight.fresh &= parser.see_time == time
    percept.full.fresh &= parser.fullstate_time == time
    if parser.hear_time != time:
        percept.teammate.message.length = 0


@compiled
def _read_hear(parser: ParserState, percept: Percept, is_final: bool) -> int:
    scanner = parser.scanner
    time = scan.read_count(scanner)
    if scan.accept_byte(scanner, OPEN):
        return MessageType.PLAYER_SAY.value
    has_direction = scan.is_at_number(scanner)
    direction = scan.read_angle(scanner) if has_direction else 0.0
    speaker = scan.read_word(scanner)
    if speaker == Keyword.COACH:
        _read_quoted(scanner, percept.trainer)
    elif speaker != Keyword.OUR and speaker != Keyword.OPP and speaker != Keyword.SELF:
        return MessageType.CONTROL.value
    elif speaker == Keyword.OUR and has_direction and time >= percept.time:
        percept.teammate.number, percept.teammate.direction = scan.read_unum(scanner), direction
        _read_quoted(scanner, percept.teammate.message)
        if is_final:
            parser.hear_time = time
    return MessageType.IGNORED.value


@compiled
def _read_quoted(scanner: Scanner, message: SayMessage) -> None:
    scan.expect_byte(scanner, QUOTE)
    message.length, byte = 0, peek_byte(scanner)
    while byte != QUOTE and byte != END and message.length < MAX_MESSAGE_LENGTH:
        message.text[message.length] = byte
        message.length += 1
        scanner.position += 1
        byte = peek_byte(scanner)
    scan.expect_byte(scanner, QUOTE)
    scan.close_list(scanner)
