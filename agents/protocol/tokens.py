"""The server's tokens as integer hashes, because strings are slow in compiled code."""

import itertools
from enum import IntEnum, auto
from typing import Any

import numpy as np

from agents.game.pitch import LANDMARK_NAMES, LINE_NAMES
from learning.compiled import compiled

HASH_BASE = 131
HASH_MASK = 2**55 - 1  # so that a hash times the base fits in 64 bits
NO_MARKER = -1


def hash_token(text: str) -> int:
    """Return the hash that the scanner computes for `text`. One letter's hash is its byte."""
    token_hash = 0
    for byte in text.encode():
        token_hash = (token_hash * HASH_BASE + byte) & HASH_MASK
    return token_hash


class Keyword(IntEnum):
    """The hashes of the keywords. A keyword is its member's name in lower case."""

    @staticmethod
    def _generate_next_value_(name: str, *_: Any) -> int:
        return hash_token(name.lower())

    ARM = auto()
    BALL = auto()
    CARD = auto()
    CATCH = auto()
    CHANGE_FOCUS = auto()
    CHANGE_VIEW = auto()
    CHARGED = auto()
    COACH = auto()
    COLLISION = auto()
    COUNT = auto()
    DASH = auto()
    EXPIRES = auto()
    FOCUS = auto()
    FOCUS_POINT = auto()
    FOUL = auto()
    FULLSTATE = auto()
    GOALIE = auto()
    HEAD_ANGLE = auto()
    HEAR = auto()
    KICK = auto()
    MOVABLE = auto()
    MOVE = auto()
    NARROW = auto()
    NONE = auto()
    NORMAL = auto()
    OPP = auto()
    OUR = auto()
    PLAYER = auto()
    POST = auto()
    RED = auto()
    SAY = auto()
    SEE = auto()
    SEE_GLOBAL = auto()
    SELF = auto()
    SENSE_BODY = auto()
    SPEED = auto()
    STAMINA = auto()
    TACKLE = auto()
    TARGET = auto()
    THINK = auto()
    TURN = auto()
    TURN_NECK = auto()
    VIEW_MODE = auto()
    WIDE = auto()
    YELLOW = auto()


class Letter(IntEnum):
    """The hashes of the one-letter tokens."""

    BALL = ord("b")
    SENSED_BALL = ord("B")
    PLAYER = ord("p")
    SENSED_PLAYER = ord("P")
    GOALIE = ord("g")
    LEFT = ord("l")
    RIGHT = ord("r")
    TACKLING = ord("t")
    KICKED = ord("k")
    FOULED = ord("f")
    YELLOW_CARD = ord("y")
    RED_CARD = ord("r")


def _build_perfect_hash_table(hashes: list[int]) -> np.ndarray:
    """Return the shortest table that maps each hash, modulo its length, to the hash's index."""
    size = next(n for n in itertools.count(1) if len({h % n for h in hashes}) == len(hashes))
    table = np.zeros(size, np.int8)
    table[np.array(hashes) % size] = range(len(hashes))
    return table


_MARKER_HASHES = np.array([hash_token(name) for name in LANDMARK_NAMES + LINE_NAMES])
_MARKER_TABLE = _build_perfect_hash_table(_MARKER_HASHES.tolist())
FIRST_LINE_INDEX = len(LANDMARK_NAMES)


@compiled
def find_marker_index(name_hash: int) -> int:
    """Return a landmark's index, FIRST_LINE_INDEX plus a line's index, or NO_MARKER."""
    index = int(_MARKER_TABLE[name_hash % len(_MARKER_TABLE)])
    return index if _MARKER_HASHES[index] == name_hash else NO_MARKER
