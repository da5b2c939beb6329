"""The true state of a match, in the global frame. A field that names a player holds its index."""

from typing import Annotated

from agents.game.command import Command, SayMessage, ViewWidth
from agents.game.geometry import Vec
from agents.game.modes import Mode, RefereeMessage
from agents.game.numbering import PLAYER_COUNT, get_side
from agents.game.params import Params
from agents.game.percept import MAX_REFEREE_MESSAGES, Card, CommandCounts, Percept
from agents.game.physics import Stamina
from agents.game.pitch import LEFT, NEITHER, RIGHT
from arena.simulator.rng import RandomState
from learning.compiled import compiled
from learning.records import Array, Record

Flag = int  # numba has no arrays of bool inside records

NO_PLAYER = -1
NO_CYCLE = -1_000_000  # the cycle of an event that has not happened

# A client index is a player index, or one of these.
LEFT_COACH, RIGHT_COACH, TRAINER = range(PLAYER_COUNT, PLAYER_COUNT + 3)
CLIENT_COUNT = TRAINER + 1
COACH_INDICES = {LEFT: LEFT_COACH, RIGHT: RIGHT_COACH}


class RuleOptions(Record):
    """The options that the referee needs and the players do not, under the server's names."""

    coach: bool = False
    coach_w_referee: bool = False
    auto_mode: bool = False
    kick_off_wait: int = 100
    connect_wait: int = 300
    golden_goal: bool = False
    ckick_margin: float = 1.0
    offside_kick_margin: float = 9.15
    forbid_kick_off_offside: bool = True
    red_card_probability: float = 0.0
    illegal_defense_number: int = 0
    illegal_defense_duration: int = 20
    illegal_defense_dist_x: float = 16.5
    illegal_defense_width: float = 40.32
    pen_before_setup_wait: int = 10
    pen_setup_wait: int = 70
    pen_ready_wait: int = 10
    pen_nr_kicks: int = 5
    pen_max_extra_kicks: int = 5
    pen_random_winner: bool = False
    allow_mult_default_type: bool = False


class MovingObject(Record):
    """The ball or a player, in metres and cycles."""

    pos: Vec
    vel: Vec
    accel: Vec  # applied by the next step
    size: float  # radius
    collision_pos_sum: Vec  # of the positions that this iteration's collisions move it to
    collision_count: int
    has_collided: bool


class SimulatedPlayer(MovingObject):
    """One of the 22 players. Angles are degrees, and a `*_cycle` is a `Snapshot.cycle`."""

    index: int
    side: int
    unum: int
    present: bool
    goalie: bool
    type_id: int
    type_change_count: int  # if 0, the first kick-off assigns a type
    body: float
    neck: float
    next_body: float  # a turn takes effect in the next step
    next_neck: float
    stamina: Stamina
    view_width: ViewWidth = ViewWidth.NORMAL
    gaussian_see: bool
    cycles_since_see: int
    focus_distance: float
    focus_direction: float
    arm_target: Vec
    point_cycle: int = NO_CYCLE
    turn_neck_cycle: int = NO_CYCLE
    kick_cycle: int = NO_CYCLE
    dash_cycle: int = NO_CYCLE
    attention: int = NO_PLAYER
    hears_opponents: bool
    heard_teammate: int = NO_PLAYER
    heard_opponent: int = NO_PLAYER
    tackle_expires: int
    foul_expires: int
    catch_ban: int
    moves_with_ball: int
    card: Card
    state_flags: int  # the events of the last step, as `agents.game.flags`
    counts: CommandCounts


class SimulatedTeam(Record):
    """A team's size and score, and the head of its coach's message queue."""

    player_count: int  # that have joined
    goals: int
    penalties_taken: int
    penalties_scored: int
    has_queued_message: bool
    message_due_time: int


class GameTime(Record):
    """The server's time, and the number of steps for which it has been stopped."""

    time: int
    stoppage: int


class Snapshot(Record):
    """The observable state of one cycle, as a `Follower` gets it."""

    cycle: int  # counts every step
    time: int
    stoppage: int  # steps for which the clock has been stopped
    mode: Mode
    side: int  # in the mode's name
    ball: MovingObject
    players: Annotated[Array[SimulatedPlayer], PLAYER_COUNT]
    teams: Annotated[Array[SimulatedTeam], 2]  # by team index
    commands: Annotated[Array[Command], PLAYER_COUNT]  # in the trace, those that led to this state
    command_time: GameTime
    referee_message_count: int
    referee_messages: Annotated[Array[RefereeMessage], MAX_REFEREE_MESSAGES]
    referee_message_times: Annotated[Array[GameTime], MAX_REFEREE_MESSAGES]


class TimeState(Record):
    """Halves and automatic kick-offs."""

    finished_halves: int
    ready_cycles: int  # before this kick-off, with all players connected
    connecting_cycles: int  # before this kick-off, with some missing


class RestartState(Record):
    """The waits and the clearance around a dead ball."""

    taker_side: int = LEFT  # may come near the ball
    must_clear: bool  # the other side has yet to be moved away from it
    mode_cycles: int  # steps in this mode, counted where they are limited
    play_on_time: int  # at which play_on last began


class LastTouchState(Record):
    """What decides goals, kick-ins, corner kicks and goal kicks."""

    player: int = NO_PLAYER
    accel: float
    cycle: int = NO_CYCLE
    is_contested: bool  # both sides touched the ball in that cycle
    previous_ball_pos: Vec  # one step ago


class StuckBallState(Record):
    """For how many cycles the ball has stayed near `pos`."""

    pos: Vec
    cycles: int


class FreeKickFaultState(Record):
    """The taker of a restart, until another player touches the ball."""

    kicker: int = NO_PLAYER
    dash_count: int  # at that kick


class IndirectKickState(Record):
    """An indirect free kick cannot score until a second player touches the ball."""

    is_active: bool
    kicker: int = NO_PLAYER


class BackPassState(Record):
    """The last two different players that kicked the ball."""

    kicker: int = NO_PLAYER
    previous_kicker: int = NO_PLAYER
    kick_cycle: int = NO_CYCLE


class OffsideState(Record):
    """The players that were offside at the last touch."""

    mark_cycle: int = NO_CYCLE
    is_marked: Annotated[Array[Flag], PLAYER_COUNT]
    positions: Annotated[Array[complex], PLAYER_COUNT]  # projected onto the offside line
    offence_pos: Vec


class IllegalDefenseState(Record):
    """For how many cycles each team has crowded its goal."""

    attacking_side: int  # kicked last, even before a stoppage
    cycles: Annotated[Array[int], 2]


class ShootoutState(Record):
    """The penalty shoot-out."""

    goal_side: int  # the side whose goal is used; NEITHER until it begins
    taker: int = NO_PLAYER
    has_kicked: Annotated[Array[Flag], PLAYER_COUNT]
    decided: bool
    winner: int


class Match(Snapshot):
    """The whole mutable state of the simulator."""

    params: Params
    rules: RuleOptions
    rng: RandomState
    ball_holder: int = NO_PLAYER  # the goalie that has caught the ball
    command_order: Annotated[Array[int], PLAYER_COUNT]
    trainer_message: SayMessage
    gets_full_state: Annotated[Array[Flag], CLIENT_COUNT]
    coach_has_orders: Annotated[Array[Flag], 2]
    trace_length: int
    percepts: Annotated[Array[Percept], CLIENT_COUNT]

    # One record for each rule of the referee.
    clock: TimeState
    restart: RestartState
    last_touch: LastTouchState
    stuck_ball: StuckBallState
    free_kick_fault: FreeKickFaultState
    indirect_kick: IndirectKickState
    back_pass: BackPassState
    offside: OffsideState
    illegal_defense: IllegalDefenseState
    shootout: ShootoutState


@compiled
def is_pointing(match: Match, player: SimulatedPlayer) -> bool:
    """Return whether the arm of `player` is raised."""
    return match.cycle - player.point_cycle < match.params.server.point_to_duration


@compiled
def has_referee(match: Match) -> bool:
    """Return whether the rules are enforced, which `server::coach` turns off."""
    return match.rules.coach_w_referee or not match.rules.coach


@compiled
def get_optional_side(player_index: int) -> int:
    """Return the side of `player_index`, or NEITHER for NO_PLAYER."""
    return NEITHER if player_index == NO_PLAYER else get_side(player_index)
