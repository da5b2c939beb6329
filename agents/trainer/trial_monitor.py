"""The trainer's compiled half: from its exact view, it labels kicks and ends trials."""

from typing import Annotated

import numpy as np

from agents.game.geometry import Vec, get_distance, get_length
from agents.game.modes import Mode, RefereeEvent, RefereeMessage
from agents.game.numbering import PLAYER_COUNT, get_side
from agents.game.params import Params, ServerParams
from agents.game.pass_outcome import (
    PassOutcome,
    classify_stoppage,
    classify_touch,
    is_reception_settled,
)
from agents.game.percept import FullState, Percept
from agents.game.pitch import LEFT, TEAM_SIZE
from learning.compiled import compiled, first_class
from learning.records import Array, Record, get_dtype

WARM_UP_CYCLES = 30  # before the first placement, for the clients to initialise
TRIAL_CYCLES = 60  # from a placement to a timeout
MAX_OVERRUN = 5.0  # metres that the ball may roll beyond the region
RALLY_CYCLES = 150  # after which the next label ends a rally
OVERTIME_CYCLES = 50  # the maximum wait for that label
LABEL_BUFFER_SIZE = 64
TOUCH_RANGE = 3.5  # metres: a tackle's reach, plus the step that follows it
ROUNDING_ERROR = 0.002  # metres, of positions as the server prints them

# A mask has one bit for each player_index.
LEFT_MASK = 2**TEAM_SIZE - 1
RIGHT_MASK = LEFT_MASK << TEAM_SIZE


class KickLabel(Record):
    """The outcome of the kick that `player_index` made at `time`."""

    time: int
    player_index: int
    outcome: PassOutcome
    reception_time: int  # these four are valid if it has arrived
    reception_pos: Vec
    is_dispossessed: bool
    receiver_mask: int  # the players that kicked it next


class OutcomeLabeler(Record):
    """A ring buffer of labels, and the kicks that still await one."""

    label_count: int  # including those that have been overwritten
    settled_count: int  # of the labels, which no longer change
    labels: Annotated[Array[KickLabel], LABEL_BUFFER_SIZE]
    pending_mask: int
    kick_times: Annotated[Array[int], PLAYER_COUNT]  # valid for `pending_mask`
    is_stopped: bool  # the referee stopped play in this cycle
    kicker_mask: int  # of this cycle

    has_previous_cycle: bool  # the fields below are valid; false after a placement
    time: int
    ball_pos: Vec
    ball_vel: Vec
    tackling_mask: int


class TrialMonitor(Record):
    """The memory of `monitor_trials`. In a match, neither `is_paper` nor `is_rally` is set."""

    labeler: OutcomeLabeler
    is_paper: bool
    is_rally: bool
    ends_on_turnover: bool  # a rally ends when only the right team kicks
    corner: Vec  # of the region

    age: int = -WARM_UP_CYCLES  # cycles since the placement
    is_placement_due: bool
    read_count: int  # of the labels, by `Trainer`


TRIAL_MONITOR_DTYPE = get_dtype(TrialMonitor)


@first_class
def monitor_trials(
    memory: Array[np.uint8], params: Array[Params], percepts: Array[Percept]
) -> bool:
    """Process one cycle. Return whether a placement is due or a label is unread."""
    monitor: TrialMonitor = memory.view(TRIAL_MONITOR_DTYPE)[0]
    labeler, previous_count = monitor.labeler, monitor.labeler.settled_count
    if not percepts[0].full.fresh:
        return False
    update_labeler(labeler, params[0].server, percepts[0])
    monitor.age += 1
    has_new_label = labeler.settled_count > previous_count
    if monitor.age <= 0:
        monitor.is_placement_due = monitor.age == 0 and (monitor.is_paper or monitor.is_rally)
    elif monitor.is_paper:
        monitor.is_placement_due = labeler.label_count > previous_count or _is_trial_over(monitor)
    else:
        monitor.is_placement_due = monitor.is_rally and _is_rally_over(monitor, has_new_label)
    if monitor.is_placement_due:
        outcome = PassOutcome.UNRECEIVED if monitor.is_paper else PassOutcome.VOID
        _label_pending_kicks(labeler, outcome)
        labeler.settled_count = labeler.label_count
        labeler.has_previous_cycle, monitor.age = False, 0
    return monitor.is_placement_due or labeler.settled_count > monitor.read_count


@compiled
def _is_trial_over(monitor: TrialMonitor) -> bool:
    ball, corner = monitor.labeler.ball_pos, monitor.corner
    overrun = max(abs(ball.real) - corner.real, abs(ball.imag) - corner.imag)
    return overrun > MAX_OVERRUN or monitor.age >= TRIAL_CYCLES or monitor.labeler.is_stopped


@compiled
def _is_rally_over(monitor: TrialMonitor, has_new_label: bool) -> bool:
    """The time limit waits for a label, since it would otherwise censor long passes more often."""
    kicker_mask = monitor.labeler.kicker_mask
    is_lost = monitor.ends_on_turnover and kicker_mask != 0 and kicker_mask & LEFT_MASK == 0
    max_age = RALLY_CYCLES + (0 if has_new_label else OVERTIME_CYCLES)
    return monitor.labeler.is_stopped or is_lost or monitor.age >= max_age


@compiled
def update_labeler(labeler: OutcomeLabeler, server: ServerParams, percept: Percept) -> None:
    """Process one cycle. A stoppage, or the next touch by one team alone, labels a kick."""
    full, tackling_mask = percept.full, 0
    labeler.is_stopped, labeler.kicker_mask = False, 0
    for message in percept.calls[: percept.call_count]:
        _handle_referee(labeler, message)
    for index in range(PLAYER_COUNT):
        tackling_mask |= int(full.players[index].tackling) << index
    deviation = get_distance(full.ball_pos, labeler.ball_pos + labeler.ball_vel)
    is_touched = deviation > server.ball_rand * get_length(labeler.ball_vel) + ROUNDING_ERROR
    if labeler.has_previous_cycle and is_touched and not labeler.is_stopped:
        _handle_touches(labeler, full, tackling_mask & ~labeler.tackling_mask)
    labeler.has_previous_cycle, labeler.tackling_mask = True, tackling_mask
    labeler.time, labeler.ball_pos, labeler.ball_vel = percept.time, full.ball_pos, full.ball_vel
    _settle_labels(labeler)


@compiled
def _settle_labels(labeler: OutcomeLabeler) -> None:
    """Advance `settled_count` to the first reception that an opponent could still undo."""
    while labeler.settled_count < labeler.label_count:
        label = labeler.labels[labeler.settled_count % LABEL_BUFFER_SIZE]
        if _is_contestable(labeler, label) and not labeler.is_stopped:
            return
        labeler.settled_count += 1


@compiled
def _is_contestable(labeler: OutcomeLabeler, label: KickLabel) -> bool:
    if label.outcome != PassOutcome.ARRIVED or label.is_dispossessed:
        return False
    elapsed_cycles = labeler.time - label.reception_time
    return not is_reception_settled(label.reception_pos, labeler.ball_pos, elapsed_cycles)


@compiled
def _mark_dispossessions(labeler: OutcomeLabeler, side: int) -> None:
    """Record a touch by `side` against the other side's unsettled receptions."""
    for count in range(labeler.settled_count, labeler.label_count):
        label = labeler.labels[count % LABEL_BUFFER_SIZE]
        if get_side(label.player_index) != side and _is_contestable(labeler, label):
            label.is_dispossessed = True


@compiled
def _label_pending_kicks(labeler: OutcomeLabeler, outcome: PassOutcome) -> None:
    """Give `outcome` to every kick that has no label yet."""
    for index in range(PLAYER_COUNT):
        _label_kick(labeler, index, outcome)


@compiled
def _handle_referee(labeler: OutcomeLabeler, message: RefereeMessage) -> None:
    if message.event == RefereeEvent.GOALIE_CATCH_BALL:
        _mark_dispossessions(labeler, message.side)
        for index in range(PLAYER_COUNT):
            is_back_pass = get_side(index) == message.side
            outcome = PassOutcome.FAULT if is_back_pass else PassOutcome.INTERCEPTED
            _label_kick(labeler, index, outcome)
    elif message.event == RefereeEvent.NEW_MODE and message.mode != Mode.PLAY_ON:
        _label_pending_kicks(labeler, classify_stoppage(message.mode))
        labeler.is_stopped = True


@compiled
def _handle_touches(labeler: OutcomeLabeler, full: FullState, tackler_mask: int) -> None:
    """A pass arrives only by a teammate's kick, but an opponent's tackle also intercepts it."""
    touch_mask = 0
    for index in range(PLAYER_COUNT):
        player = full.players[index]
        if player.present and get_distance(player.pos, labeler.ball_pos) < TOUCH_RANGE:
            labeler.kicker_mask |= int(player.kicked) << index
            touch_mask |= (labeler.kicker_mask | tackler_mask) & 1 << index
    for index in range(PLAYER_COUNT):
        team_mask = LEFT_MASK if get_side(index) == LEFT else RIGHT_MASK
        is_kicker = labeler.kicker_mask >> index & 1 != 0
        by_teammate = labeler.kicker_mask & team_mask != 0
        by_opponent = touch_mask & ~team_mask != 0
        if is_kicker or by_teammate != by_opponent:
            _label_kick(labeler, index, classify_touch(is_kicker, by_teammate))
        if touch_mask >> index & 1:
            _mark_dispossessions(labeler, get_side(index))
        if is_kicker:
            labeler.kick_times[index] = labeler.time
    labeler.pending_mask |= labeler.kicker_mask


@compiled
def _label_kick(labeler: OutcomeLabeler, index: int, outcome: PassOutcome) -> None:
    if labeler.pending_mask >> index & 1:
        label = labeler.labels[labeler.label_count % LABEL_BUFFER_SIZE]
        label.time, label.player_index, label.outcome = labeler.kick_times[index], index, outcome
        label.reception_time, label.reception_pos = labeler.time, labeler.ball_pos
        label.is_dispossessed, label.receiver_mask = False, labeler.kicker_mask
        labeler.pending_mask &= ~(1 << index)
        labeler.label_count += 1
