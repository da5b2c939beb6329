"""A player's input in one cycle. Recordings depend on the names and order of the fields.

Nothing here is mirrored: sides are LEFT or RIGHT, and full state is in the global frame.
Distances are in metres and angles in degrees. A number that the server omitted is NaN.
"""

from enum import IntEnum, auto
from typing import Annotated

from agents.game.advice import Advice
from agents.game.command import SayMessage, ViewWidth
from agents.game.geometry import Vec
from agents.game.modes import RefereeMessage
from agents.game.numbering import PLAYER_COUNT
from agents.game.physics import Stamina
from agents.game.pitch import LANDMARK_NAMES, LINE_NAMES, TEAM_SIZE
from learning.compiled import compiled
from learning.records import Array, Record

MAX_REFEREE_MESSAGES = 8  # in one cycle


class Card(IntEnum):
    """The card that a player has been shown."""

    NONE = 0
    YELLOW = auto()
    RED = auto()


class CommandCounts(Record):
    """How many of each command the server has executed. It sends no other acknowledgement."""

    kick: int
    dash: int
    turn: int
    say: int
    turn_neck: int
    catch: int
    move: int
    change_view: int
    change_focus: int
    tackle: int
    pointto: int
    attentionto: int


class SenseBody(Record):
    """A `sense_body` message."""

    view_width: ViewWidth = ViewWidth.NORMAL
    stamina: float
    effort: float
    capacity: float
    speed: float
    speed_direction: float  # from the face, truncated toward zero
    neck: float  # truncated toward zero
    counts: CommandCounts
    arm_locked: int  # cycles
    attention: int  # the unum of the teammate in `attentionto`, or 0
    tackle_expires: int
    foul_expires: int
    card: Card
    hit_ball: bool
    hit_player: bool
    hit_post: bool
    focus_distance: float
    focus_direction: float


class SeenLandmark(Record):
    """A landmark or a line, by its index in `agents.game.pitch`."""

    index: int
    distance: float
    direction: float


class SeenObject(Record):
    """The ball or a player, relative to the observer's face."""

    distance: float
    direction: float
    distance_change: float
    direction_change: float
    in_cone: bool  # otherwise sensed within `visible_distance`, as (B) or (P)


class SeenPlayer(SeenObject):
    """A player in a `see` message."""

    side: int  # NEITHER if unknown
    number: int  # the unum, or 0 if unknown
    goalie: bool
    body: float
    head: float
    arm: float
    tackling: bool
    kicked: bool


class SeeMessage(Record):
    """The latest `see` message."""

    fresh: bool  # it arrived in this cycle
    landmark_count: int  # in the view cone only; the server does not name the others
    landmarks: Annotated[Array[SeenLandmark], len(LANDMARK_NAMES)]
    line_count: int
    lines: Annotated[Array[SeenLandmark], len(LINE_NAMES)]
    has_ball: bool
    ball: SeenObject
    player_count: int
    players: Annotated[Array[SeenPlayer], PLAYER_COUNT]


class HeardMessage(Record):
    """A teammate's `say`."""

    number: int  # the speaker's unum
    direction: float  # from the body
    message: SayMessage


class FullStatePlayer(Record):
    """The true state of one player."""

    present: bool
    goalie: bool
    kind: int  # the player type id; 0 for a coach, which does not receive it
    pos: Vec
    vel: Vec
    body: float
    neck: float
    stamina: Stamina  # a coach does not receive this either
    tackling: bool
    kicked: bool
    fouled: bool
    card: Card


class FullState(Record):
    """`fullstate` for a player, `see_global` for a coach or trainer."""

    fresh: bool  # it arrived in this cycle
    ball_pos: Vec
    ball_vel: Vec
    players: Annotated[Array[FullStatePlayer], PLAYER_COUNT]  # by player_index


class Percept(Record):
    """All messages of one cycle. The fields before `time` persist until the server changes them."""

    side: int
    number: int  # the unum; 0 for a coach or trainer
    goalie: bool
    gaussian_see: bool
    two_legs: bool = True  # protocol 19 added a dash for each leg
    our_types: Annotated[Array[int], TEAM_SIZE]
    their_changes: Annotated[Array[int], TEAM_SIZE]  # how often each opponent's type has changed
    advice: Advice

    time: int
    body: SenseBody
    sight: SeeMessage
    call_count: int
    calls: Annotated[Array[RefereeMessage], MAX_REFEREE_MESSAGES]  # also the mode sent with `init`
    teammate: HeardMessage
    trainer: SayMessage
    full: FullState


@compiled
def clear_percept(percept: Percept) -> None:
    """Discard the messages of one cycle, after the agent has acted on them."""
    percept.sight.fresh = percept.full.fresh = False
    percept.call_count = percept.teammate.message.length = percept.trainer.length = 0
