"""Splitting and converting the infrequent commands, which Python parses."""

import re

from agents.protocol.scanner import MAX_NUMBER

ILLEGAL_FORM = "(error illegal_command_form)"


def split_command(text: bytes) -> list[str]:
    """Return the tokens of one bracketed command, without inner brackets, or else no tokens."""
    command = re.fullmatch(r"\s*\((.*)\)\s*", text.decode("latin-1"), re.DOTALL)
    return re.findall(r"[^\s()]+", command[1]) if command else []


def parse_int(token: str) -> int:
    """Parse an integer. Raise ValueError if `token` is none or its magnitude is over MAX_NUMBER."""
    return int(parse_float(str(int(token))))


def parse_float(token: str) -> float:
    """Parse a number. Raise ValueError if `token` is none or its magnitude is over MAX_NUMBER."""
    if not abs(value := float(token)) <= MAX_NUMBER:
        raise ValueError(token)
    return value
