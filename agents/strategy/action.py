"""The result of a decision, which `agents.player.action_execution` turns into a command."""

from enum import IntEnum, auto

from agents.game.advice import AttackerAction
from agents.game.geometry import Vec
from learning.compiled import compiled
from learning.records import Record, get_dtype

NO_RULE = -1


class ActionType(IntEnum):
    """Replays show these names in lower case."""

    WAIT = 0  # facing the target
    FIND_BALL = auto()
    LINE_UP = auto()  # by the `move` command
    POSITION = auto()
    GET_FREE = auto()
    MARK = auto()
    BLOCK = auto()
    INTERCEPT = auto()
    TACKLE = auto()
    GUARD = auto()  # the goal
    CATCH = auto()
    STEP_UP = auto()  # to the ball, for a restart
    HOLD = auto()
    DRIBBLE = auto()
    OUTPLAY = auto()  # a dribble that passes an opponent
    PASS = auto()
    SHOOT = auto()
    CLEAR = auto()


class Action(Record):
    """A candidate or a chosen action. Values are in goals."""

    aim: ActionType  # the action type; extensions read this name, and `odds`
    target: Vec
    urgency: float  # from 0 to 1, which spends all spare stamina
    cycles: int  # until the ball is at the target
    vel: Vec  # of the ball after the kick
    overshoot: float  # metres beyond the target at which a pass is aimed, to make it faster
    receiver: int  # the unum, or 0
    rule: int  # the index of the rule that gave a pass its probability, or NO_RULE
    odds: float  # the probability of success
    diversion: float  # the probability that a successful pass is received far from the target
    success_value: float
    failure_cost: float
    expected_value: float


ACTION_DTYPE = get_dtype(Action)


@compiled
def set_action(action: Action, aim: ActionType, target: Vec, urgency: float) -> None:
    """Make `action` one of type `aim`, with no receiver, rule or duration."""
    action.aim, action.target, action.urgency = aim, target, urgency
    action.rule, action.diversion, action.overshoot = NO_RULE, 0.0, 0.0
    action.receiver = action.cycles = 0


@compiled
def is_release(aim: ActionType) -> bool:
    """Return whether the player gives up the ball."""
    return aim == ActionType.PASS or aim == ActionType.SHOOT or aim == ActionType.CLEAR


@compiled
def is_ball_action(aim: ActionType) -> bool:
    """Return whether `aim` needs a kickable ball."""
    is_dribble = aim == ActionType.DRIBBLE or aim == ActionType.OUTPLAY
    return is_dribble or aim == ActionType.HOLD or is_release(aim)


@compiled
def get_attacker_action(aim: ActionType) -> AttackerAction:
    """Return the coach's category of a ball action."""
    if aim == ActionType.PASS or aim == ActionType.CLEAR:
        return AttackerAction.PASS
    if aim == ActionType.SHOOT:
        return AttackerAction.SHOOT
    return AttackerAction.OUTPLAY if aim == ActionType.OUTPLAY else AttackerAction.DRIBBLE
