"""The outcome of a logged kick, from the trainer's own labeler."""

from agents.game.flags import CATCH, CATCH_FAULT
from agents.game.modes import RefereeEvent
from agents.game.numbering import PLAYER_COUNT, get_player_index, get_side
from agents.game.params import Params
from agents.game.pass_outcome import PassOutcome
from agents.game.percept import Percept
from agents.trainer.trial_monitor import KickLabel, OutcomeLabeler, update_labeler
from arena.analysis.game_log import GameLog, LogFrame
from arena.analysis.log_percepts import fill_coach_percept
from arena.analysis.touches import Touch
from learning.compiled import compiled
from learning.records import Array, allocate_records

NO_LABEL = -1


def label_kick(game: GameLog, kick: Touch) -> KickLabel | None:
    """Return None if the kick is void, or the log ends first. `game` must have `params`."""
    labelers, percepts = allocate_records(OutcomeLabeler), allocate_records(Percept)
    frames, player_index = game.frames[kick.frame - 1 :], get_player_index(kick.side, kick.unum)
    index = _replay_until_settled(frames, game.params, percepts, labelers, player_index)  # type: ignore[arg-type]
    if index == NO_LABEL or labelers[0].labels[index].outcome == PassOutcome.VOID:
        return None
    return labelers[0].labels[index]


@compiled
def _replay_until_settled(
    frames: Array[LogFrame],
    params: Array[Params],
    percepts: Array[Percept],
    labelers: Array[OutcomeLabeler],
    player_index: int,
) -> int:
    """Return the index in `labels` of the kick that `player_index` makes after the first frame."""
    labeler = labelers[0]
    for frame_index in range(len(frames)):
        fill_coach_percept(frames, frame_index, percepts)
        _add_catch(frames[frame_index], percepts[0])
        update_labeler(labeler, params[0].server, percepts[0])
        if frame_index == 1 and labeler.pending_mask != 1 << player_index:
            break  # another player kicked too, so the ball's velocity is not this player's
        for index, label in enumerate(labeler.labels[: labeler.settled_count]):
            if label.player_index == player_index:
                return index
    return NO_LABEL


@compiled
def _add_catch(frame: LogFrame, percept: Percept) -> None:
    """Insert the referee's message for a catch, which a log shows only as a flag."""
    for index in range(PLAYER_COUNT):
        if frame.players[index].state & (CATCH | CATCH_FAULT) == CATCH and percept.call_count == 1:
            percept.calls[1], percept.call_count = percept.calls[0], 2
            percept.calls[0].event = RefereeEvent.GOALIE_CATCH_BALL
            percept.calls[0].side = get_side(index)
