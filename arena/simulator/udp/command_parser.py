"""Parsing a player's datagram. The frequent commands are compiled; the rest are left to Python."""

from enum import IntEnum

import numpy as np

from agents.game.command import (
    MAX_MESSAGE_LENGTH,
    BodyCommandType,
    Command,
    LegDash,
    SayMessage,
    ViewWidth,
)
from agents.game.geometry import from_polar
from agents.game.pitch import NEITHER
from agents.protocol.command_serializer import SAY_ALPHABET
from agents.protocol.scanner import (
    CLOSE,
    END,
    OPEN,
    QUOTE,
    Scanner,
    accept_byte,
    close_list,
    expect_byte,
    is_at_number,
    peek_byte,
    peek_nonblank,
    read_number,
    read_word,
    require,
)
from agents.protocol.sense_body_parser import decode_side
from agents.protocol.tokens import Keyword, Letter, hash_token
from arena.simulator import auxiliary_commands
from arena.simulator.state import Match, SimulatedPlayer
from learning.compiled import compiled
from learning.records import Array, Record

_DONE, _POINTTO, _ATTENTIONTO = map(hash_token, ["done", "pointto", "attentionto"])
_ON, _TRUE, _OFF, _FALSE, _NO_WORD = map(hash_token, ["on", "true", "off", "false", ""])
_HIGH, _LOW, _LEFT, _RIGHT = map(hash_token, ["high", "low", "left", "right"])
_IS_SAYABLE = np.array([chr(byte) in SAY_ALPHABET for byte in range(256)])


class ParseFlag(IntEnum):
    """The bits of the result of `parse_commands`."""

    DONE = 1
    SPOKE = 2
    MOVED = 4  # the pending body command is now a `move`
    RARE = 8  # the scanner is at the opening bracket of a command that is left to Python
    MALFORMED = 16  # the commands before the error still count


class CommandParser(Record):
    """The parser's input and scratch space."""

    scanner: Scanner
    discarded: Command  # takes the body commands after a cycle's first


@compiled
def parse_commands(
    parsers: Array[CommandParser], start: int, end: int, matches: Array[Match], player_index: int
) -> int:
    """Apply the commands between the offsets `start` and `end`, and return ParseFlag bits."""
    match, scanner = matches[0], parsers[0].scanner
    player, command = match.players[player_index], match.commands[player_index]
    scanner.position, scanner.length, scanner.failed = start, end, False
    result = 0
    while peek_nonblank(scanner) != END:
        start = scanner.position
        expect_byte(scanner, OPEN)
        name, is_first = read_word(scanner), command.action == BodyCommandType.NONE
        action = _read_arguments(scanner, name, command if is_first else parsers[0].discarded)
        if name == _DONE:
            result |= ParseFlag.DONE.value * _read_close(scanner)
        elif action != BodyCommandType.NONE:
            if _read_close(scanner) and is_first:
                command.action = action
                result |= ParseFlag.MOVED.value * (action == BodyCommandType.MOVE)
        elif name == Keyword.SAY and accept_byte(scanner, QUOTE):
            result |= ParseFlag.SPOKE.value * _read_say(scanner, command.say)
        elif not _read_auxiliary(scanner, name, match, player) and not scanner.failed:
            scanner.position = start
            return result | ParseFlag.RARE.value
    return result | ParseFlag.MALFORMED.value * scanner.failed


@compiled
def _read_close(scanner: Scanner) -> bool:
    close_list(scanner)
    return not scanner.failed


@compiled
def _read_arguments(scanner: Scanner, name: int, command: Command) -> BodyCommandType:
    """Read the arguments of the body command `name`, and return its type, or else NONE."""
    if name == Keyword.DASH:
        _read_legs(scanner, command.left, command.right)
        return BodyCommandType.DASH
    if name == Keyword.TURN or name == Keyword.CATCH:
        command.direction = read_number(scanner)
        return BodyCommandType.TURN if name == Keyword.TURN else BodyCommandType.CATCH
    if name == Keyword.KICK:
        command.power, command.direction = read_number(scanner), read_number(scanner)
        return BodyCommandType.KICK
    if name == Keyword.MOVE:
        command.spot = complex(read_number(scanner), read_number(scanner))
        return BodyCommandType.MOVE
    if name == Keyword.TACKLE:
        command.direction, foul = read_number(scanner), read_word(scanner)
        command.foul = foul in (_ON, _TRUE)
        require(scanner, command.foul or foul in (_NO_WORD, _OFF, _FALSE))
        return BodyCommandType.TACKLE
    return BodyCommandType.NONE


@compiled
def _read_legs(scanner: Scanner, left: LegDash, right: LegDash) -> None:
    left.power = left.direction = right.power = right.direction = 0.0
    if peek_nonblank(scanner) != OPEN:
        left.power = right.power = read_number(scanner)
        left.direction = right.direction = read_number(scanner) if is_at_number(scanner) else 0.0
        return
    while accept_byte(scanner, OPEN):
        name = read_word(scanner)
        is_left = name == Letter.LEFT or name == _LEFT
        require(scanner, is_left or name == Letter.RIGHT or name == _RIGHT)
        leg = left if is_left else right
        leg.power, leg.direction = read_number(scanner), read_number(scanner)
        close_list(scanner)


@compiled
def _read_say(scanner: Scanner, message: SayMessage) -> bool:
    start = scanner.position
    while _IS_SAYABLE[peek_byte(scanner)]:
        scanner.position += 1
    length = scanner.position - start
    require(scanner, length > 0 and peek_byte(scanner) == QUOTE)
    expect_byte(scanner, QUOTE)
    if not _read_close(scanner) or length > MAX_MESSAGE_LENGTH:
        return False
    message.length = length
    for index in range(length):
        message.text[index] = scanner.text[start + index]
    return True


@compiled
def _read_auxiliary(scanner: Scanner, name: int, match: Match, player: SimulatedPlayer) -> bool:
    """Execute an auxiliary command at once, as even one that changes nothing must be counted."""
    if name == Keyword.TURN_NECK:
        moment = read_number(scanner)
        if _read_close(scanner):
            auxiliary_commands.turn_neck(match, player, moment)
    elif name == Keyword.CHANGE_VIEW:
        _read_view(scanner, player)
    elif name == Keyword.CHANGE_FOCUS:
        distance, angle = read_number(scanner), read_number(scanner)
        if _read_close(scanner):
            auxiliary_commands.change_focus(player, distance, angle)
    elif name == _POINTTO:
        is_raised = is_at_number(scanner)
        target = from_polar(read_number(scanner), read_number(scanner)) if is_raised else 0j
        require(scanner, is_raised or read_word(scanner) == _OFF)
        if _read_close(scanner):
            auxiliary_commands.point_arm(match, player, is_raised, target)
    else:
        return name == _ATTENTIONTO and _read_attention(scanner, match, player)
    return True


@compiled
def _read_view(scanner: Scanner, player: SimulatedPlayer) -> None:
    name, quality, width = read_word(scanner), read_word(scanner), ViewWidth.NORMAL
    if name == Keyword.NARROW or name == Keyword.WIDE:
        width = ViewWidth.NARROW if name == Keyword.NARROW else ViewWidth.WIDE
    else:
        require(scanner, name == Keyword.NORMAL)
    require(scanner, quality in (_NO_WORD, _HIGH, _LOW))
    if _read_close(scanner) and quality != _LOW:
        auxiliary_commands.change_view(player, width)


@compiled
def _read_attention(scanner: Scanner, match: Match, player: SimulatedPlayer) -> bool:
    team = read_word(scanner)
    side = decode_side(team)
    if team == Keyword.OUR or team == Keyword.OPP:
        side = player.side if team == Keyword.OUR else -player.side
    if side == NEITHER and team != _OFF:  # a team's name
        return False
    unum = 0 if peek_nonblank(scanner) == CLOSE else int(read_number(scanner))
    if _read_close(scanner):
        auxiliary_commands.set_attention(match, player, side, unum)
    return True
