"""A player's estimate of the game, in its team's frame: the team attacks toward +x."""

from typing import Annotated

from agents.game.command import ViewWidth
from agents.game.geometry import Vec
from agents.game.modes import Mode
from agents.game.numbering import PLAYER_COUNT, get_unum_index
from agents.game.params import PlayerType
from agents.game.percept import Card, CommandCounts
from agents.game.physics import Stamina
from agents.game.pitch import TEAM_SIZE
from agents.world.kalman_filter import KalmanFilter
from learning.compiled import compiled
from learning.records import Array, Record

MAX_CYCLES = 1000  # the age of what was never observed, and the reach time of what is unreachable
SECTOR_COUNT = 36  # the directions for which the agent records when it last looked
NO_TYPE = -2  # before the first update; differs from UNKNOWN_TYPE
NO_HOME = 0j
UNKNOWN_VARIANCE = 1e4


class PlayerObject(Record):
    """The estimate of one player."""

    is_known: bool  # on the pitch, and observed at some time
    number: int  # the unum; 0 for an opponent that has not been identified
    goalie: bool
    pos: Vec
    vel: Vec
    body: float
    age: int = MAX_CYCLES  # cycles since `pos` was seen or heard
    body_age: int = MAX_CYCLES  # the same for `body` and `vel`
    frozen_cycles: int  # until it can move again after a tackle or foul
    player_type: PlayerType
    home: Vec  # where it is predicted to go while unseen, or NO_HOME

    type_id: int = NO_TYPE  # of `player_type`
    last_seen_pos: Vec  # `age` cycles ago
    last_seen_variance: float
    is_unum_guessed: bool  # last matched by position
    ghost_count: int  # `see` messages since then in which it was expected but missing
    base_pos: Vec  # an opponent's formation position while the ball is at the centre
    last_said_cycle: int = -MAX_CYCLES  # when a teammate's message last included it
    uses_foreign_codec: bool  # a teammate that has spoken in another team's protocol


class SelfObject(PlayerObject):
    """The agent's estimate of itself."""

    neck: float
    view_width: ViewWidth = ViewWidth.NORMAL
    stamina: Stamina
    card: Card
    catch_ban_cycles: int
    reach: int = MAX_CYCLES  # cycles until it can kick the ball
    two_legs: bool = True  # the server accepts a dash for each leg
    kicked: bool  # the server executed its kick of the last cycle

    pos_variance: float = UNKNOWN_VARIANCE
    body_variance: float = UNKNOWN_VARIANCE
    pos_correction: Vec  # by this cycle's landmarks
    focus_distance: float
    focus_direction: float
    attention: int


class ViewState(Record):
    """The geometry and the noise model of the latest `see`."""

    face: float  # body plus neck
    facing: Vec  # `face` as a unit vector
    focus_offset: Vec  # the focus point, relative to the agent
    is_gaussian: bool
    last_seen_cycles: Annotated[Array[int], SECTOR_COUNT]  # when each sector was last in view


class BallObject(Record):
    """The estimate of the ball."""

    pos: Vec
    vel: Vec
    age: int = MAX_CYCLES
    vel_age: int = MAX_CYCLES
    is_lost: bool = True  # missing from its predicted position, or unobserved for too long

    filter: KalmanFilter
    uncertainty_cycles: int  # since another player could first have kicked it unseen, or 0
    last_said_cycle: int = -MAX_CYCLES  # the cycle to which the team's last report refers
    last_said_pos: Vec
    last_said_vel: Vec


class RefereeState(Record):
    """The state of the match. A side is OURS, THEIRS or NEITHER unless noted."""

    mode: Mode
    side: int  # in the name of the mode
    mode_cycles: int  # since the mode began
    previous_mode: Mode
    goalie_holds: bool  # this free kick follows a catch
    kick_off_side: int  # of the next kick-off
    our_goals: int
    their_goals: int
    our_penalties: int  # finished kicks of the shoot-out
    their_penalties: int

    finished_halves: int
    catcher_side: int  # of the goalie that has just caught the ball
    shootout_goal_side: int  # LEFT or RIGHT
    sent_off: Annotated[Array[int], PLAYER_COUNT]  # 1 or 0, by player_index


class PassAnnouncement(Record):
    """The last pass that the agent announced or heard announced. The players are unums."""

    age: int = MAX_CYCLES
    passer: int
    receiver: int


class InterceptTable(Record):
    """The first of each team to reach the ball, by index in `teammates` or `opponents`."""

    teammate_index: int  # never the agent itself
    teammate_cycles: int = MAX_CYCLES
    opponent_index: int
    opponent_cycles: int = MAX_CYCLES
    intercept_pos: Vec  # where the first of all players reaches it


class WorldModel(Record):
    """All that one player knows. Only `agents.world` writes it during play."""

    time: int  # the server's clock, which stops in some modes
    cycle: int  # counts every cycle
    referee: RefereeState
    me: SelfObject
    ball: BallObject
    teammates: Annotated[Array[PlayerObject], TEAM_SIZE]  # in unum order, including the agent
    opponents: Annotated[Array[PlayerObject], TEAM_SIZE]
    last_touch_side: int  # OURS, THEIRS or NEITHER
    announced_pass: PassAnnouncement
    offside_line: float  # the x that our attackers must not pass
    race: InterceptTable

    frame_sign: int  # 1 or -1: the factor between the server's frame and this one
    is_their_goalie_seen: bool  # otherwise it is guessed from the positions
    previous_counts: CommandCounts  # of the last cycle's `sense_body`
    view_state: ViewState


@compiled
def get_player(world: WorldModel, player_index: int) -> PlayerObject:
    """Return one of all 22 players. Teammates come first."""
    if player_index < TEAM_SIZE:
        return world.teammates[player_index]
    return world.opponents[player_index - TEAM_SIZE]


@compiled
def get_self_index(world: WorldModel) -> int:
    """Return the agent's `player_index`, which is also its index in `teammates`."""
    return get_unum_index(world.me.number)


@compiled
def increment_age(age: int) -> int:
    """Return `age + 1`, at most MAX_CYCLES."""
    return min(age + 1, MAX_CYCLES)
