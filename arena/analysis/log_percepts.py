"""Logged frames as percepts, so that the agents' own code can observe a recorded game."""

from agents.game.flags import GOALIE, KICK, KICK_FAULT, RED_CARD, STAND, TACKLE
from agents.game.modes import Mode, RefereeEvent
from agents.game.numbering import PLAYER_COUNT
from agents.game.percept import Card, Percept
from agents.game.pitch import LEFT
from arena.analysis.game_log import LogFrame
from learning.compiled import compiled
from learning.records import Array


@compiled
def fill_coach_percept(frames: Array[LogFrame], index: int, percepts: Array[Percept]) -> None:
    """Convert frame `index` to the percept that the server would have sent to a coach."""
    frame, before, percept = frames[index], frames[max(index - 1, 0)], percepts[0]
    percept.time = frame.time
    is_new_mode = index == 0 or frame.mode != before.mode or frame.side != before.side
    percept.call_count = 1 if is_new_mode else 0
    call = percept.calls[0]
    call.event, call.mode, call.side = RefereeEvent.NEW_MODE, frame.mode, frame.side
    if frame.mode == Mode.GOAL:
        call.number = frame.left_goals if frame.side == LEFT else frame.right_goals
    full = percept.full
    full.fresh, full.ball_pos, full.ball_vel = True, frame.ball_pos, frame.ball_vel
    for player_index in range(PLAYER_COUNT):
        player, state = full.players[player_index], frame.players[player_index].state
        player.pos = frame.players[player_index].pos
        player.present = state & STAND != 0
        player.goalie = state & GOALIE != 0
        player.kicked = state & (KICK | KICK_FAULT) == KICK
        player.tackling = state & TACKLE != 0
        player.card = Card.RED if state & RED_CARD else Card.NONE
