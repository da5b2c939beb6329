"""Possessions, and the losses and goals that end them. An event's team attacks toward +x."""

import itertools
from dataclasses import dataclass, replace

from agents.game.geometry import Vec
from agents.game.modes import OFFENCE_MODES, Mode
from agents.game.pass_outcome import PassOutcome
from agents.game.pitch import HALF_LENGTH, THEIR_GOAL
from arena.analysis.passes import PassEvent
from arena.analysis.shots import ShotEvent
from arena.analysis.touches import Stoppage, Touch

LOSS_CAUSES = ("intercepted", "tackled", "dispossessed", "shot", "out", "offside", "offence")
THIRDS = ("defence", "midfield", "attack")

Possession = list[Touch]


@dataclass(frozen=True, slots=True)
class LossEvent:
    """A row of losses.csv. `shirt` and `spot` are the unum and position of the last touch."""

    frame: int
    time: int
    side: int
    shirt: int
    spot: Vec
    third: str
    cause: str


@dataclass(frozen=True, slots=True)
class GoalEvent:
    """A row of goals.csv. `spot` is the position of the last touch."""

    frame: int
    time: int
    side: int  # for which it counts
    scorer: int = 0  # a unum, or 0 for an own goal
    assist: int = 0
    assist_kind: str = ""
    spot: Vec = 0j
    origin: str = "unknown"  # of the possession: a restart's name, `tackle` or `interception`
    origin_third: str = ""
    origin_frame: int = 0
    passes: int = 0
    cycles: int = 0
    story: str = "No touch of the ball is on record."


def group_possessions(touches: list[Touch]) -> list[Possession]:
    """Return the runs of touches by one side with no stoppage between them."""
    possessions = [[touch] for touch in touches[:1]]
    for previous, touch in itertools.pairwise(touches):
        if previous.stoppage or previous.side != touch.side:
            possessions.append([])
        possessions[-1].append(touch)
    return possessions


def detect_loss(last: Touch, pass_: PassEvent | None, shot: ShotEvent | None) -> LossEvent | None:
    """Return the loss, if any, at a possession's `last` touch, which may be `pass_` or `shot`."""
    if not (cause := _find_loss_cause(last, pass_, shot)):
        return None
    pos = last.ball_pos * last.side
    return LossEvent(last.frame, last.time, last.side, last.unum, pos, _get_third(pos), cause)


def _get_third(pos: Vec) -> str:
    return THIRDS[(pos.real > -HALF_LENGTH / 3) + (pos.real > HALF_LENGTH / 3)]


def _find_loss_cause(last: Touch, pass_: PassEvent | None, shot: ShotEvent | None) -> str | None:
    if shot:
        return None if shot.outcome == "goal" else "shot"
    if last.next_touch:
        if pass_ and pass_.kind != "loose":
            return "intercepted"
        return "tackled" if last.next_touch.command == "tackle" else "dispossessed"
    call = last.stoppage
    if call and call.side == last.side and call.mode in OFFENCE_MODES:
        return "offside" if call.mode == Mode.OFFSIDE else "offence"
    return "out" if call and call.side != last.side and last.classify() == PassOutcome.OUT else None


def trace_goal(
    call: Stoppage, time: int, possession: Possession | None, passes: dict[int, PassEvent]
) -> GoalEvent:
    """Describe the goal `call` from the `possession` that led to it. `passes` is by frame."""
    goal = GoalEvent(call.frame, time, call.side, origin_frame=call.frame)
    if possession is None:
        return goal
    first, last = possession[0], possession[-1]
    goal = replace(goal, spot=last.ball_pos * call.side, origin_frame=first.frame)
    if last.side != call.side:
        return replace(goal, origin="own_goal", story=f"Own goal by their no. {last.unum}.")
    chain = [a for a, b in itertools.pairwise(possession) if not a.is_by_same_player(b)]
    if chain:
        kind = passes[chain[-1].frame].kind if chain[-1].frame in passes else ""
        goal = replace(goal, assist=chain[-1].unum, assist_kind=kind, passes=len(chain))
    origin = "tackle" if first.command == "tackle" else "interception"
    origin = origin if first.mode == Mode.PLAY_ON else first.mode.name.lower()
    goal = replace(goal, origin=origin, origin_third=_get_third(first.ball_pos * call.side))
    goal = replace(goal, scorer=last.unum, cycles=time - first.time)
    return replace(goal, story=_format_story(goal))


def _format_story(goal: GoalEvent) -> str:
    story = f"No. {goal.scorer} scored from {abs(THEIR_GOAL - goal.spot):.0f} m"
    if goal.assist:
        kind = goal.assist_kind
        noun = {"": "ball", "cross": "cross", "loose": "loose ball"}.get(kind, f"{kind} pass")
        story += f" after a {noun} from no. {goal.assist}"
    origin = ("an " if goal.origin.startswith("in") else "a ") + goal.origin.replace("_", " ")
    count = {0: "no pass", 1: "1 pass"}.get(goal.passes, f"{goal.passes} passes")
    return f"{story}. The move began with {origin} in {goal.origin_third} and took {count}."
