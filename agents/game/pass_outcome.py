"""How a pass ends. Log analysis, the trainer's labels and the calibration of a series share it."""

from enum import IntEnum, auto

from agents.game.geometry import Vec, get_distance
from agents.game.modes import Mode
from learning.compiled import compiled

TARGET_RADIUS = 4.0  # metres from its target within which a pass is received as intended
# A reception is settled after so many cycles, or when the ball is so many metres from it.
SETTLE_CYCLES, SETTLE_RADIUS = 4, 4.0


class PassClass(IntEnum):
    """What a planner needs to know of a pass. The paper's scenario has only the first three."""

    SUCCESS = 0  # a teammate receives it within TARGET_RADIUS of the target, and keeps it
    FAILURE = auto()  # it is intercepted
    MISS = auto()  # nobody receives it legally
    DIVERTED = auto()  # a teammate receives it elsewhere, and keeps it
    DISPOSSESSED = auto()  # it arrives, but an opponent touches it before the reception is settled


PASS_CLASSES = tuple(member.name.title() for member in PassClass)  # the `outcome` of a pass table
KEPT_CLASSES = (PassClass.SUCCESS, PassClass.DIVERTED)
ARRIVED_CLASSES = (*KEPT_CLASSES, PassClass.DISPOSSESSED)


class PassOutcome(IntEnum):
    """The result of a kick. The first four, in lower case, are the outcomes of `analyze`."""

    ARRIVED = 0
    INTERCEPTED = auto()
    OUT = auto()
    OFFSIDE = auto()
    FAULT = auto()  # a back pass or a free kick fault
    UNRECEIVED = auto()  # the kicker touches the ball next, or a trial times out
    VOID = auto()  # play stops for a reason that says nothing about the pass

    @property
    def class_index(self) -> int:
        """The paper's class. A VOID pass has no class, and must be dropped first."""
        if self == PassOutcome.ARRIVED:
            return PassClass.SUCCESS
        return PassClass.FAILURE if self == PassOutcome.INTERCEPTED else PassClass.MISS


def classify_reception(target: Vec, reception_pos: Vec, is_dispossessed: bool) -> PassClass:
    """Return the class of a pass to `target` that has arrived at `reception_pos`."""
    if is_dispossessed:
        return PassClass.DISPOSSESSED
    return PassClass.SUCCESS if abs(reception_pos - target) <= TARGET_RADIUS else PassClass.DIVERTED


@compiled
def is_reception_settled(reception_pos: Vec, ball_pos: Vec, elapsed_cycles: int) -> bool:
    """Return whether an opponent's touch at `ball_pos` no longer counts against the pass."""
    return elapsed_cycles > SETTLE_CYCLES or get_distance(ball_pos, reception_pos) > SETTLE_RADIUS


@compiled
def classify_touch(is_kicker: bool, is_teammate: bool) -> PassOutcome:
    """Return the outcome of a kick, given who touches the ball next."""
    if is_kicker:
        return PassOutcome.UNRECEIVED
    return PassOutcome.ARRIVED if is_teammate else PassOutcome.INTERCEPTED


@compiled
def classify_stoppage(mode: Mode) -> PassOutcome:
    """Return the outcome of a kick after which the referee stops play with `mode`."""
    if mode == Mode.KICK_IN or mode == Mode.CORNER_KICK or mode == Mode.GOAL_KICK:
        return PassOutcome.OUT
    if mode == Mode.BACK_PASS or mode == Mode.FREE_KICK_FAULT:
        return PassOutcome.FAULT
    return PassOutcome.OFFSIDE if mode == Mode.OFFSIDE else PassOutcome.VOID
