"""The state of the match, from the referee's messages."""

from agents.game.modes import Mode, RefereeEvent, RefereeMessage, is_penalty_result
from agents.game.numbering import get_player_index, is_valid_unum
from agents.game.percept import Percept
from agents.game.pitch import LEFT, NEITHER, OURS, RIGHT, THEIRS
from agents.world.world_model import RefereeState, WorldModel, get_player
from learning.compiled import compiled


@compiled
def apply_referee_messages(world: WorldModel, percept: Percept) -> None:
    """Advance `world.referee` by one cycle."""
    referee = world.referee
    referee.mode_cycles += 1
    if referee.kick_off_side == NEITHER:
        referee.kick_off_side = LEFT * percept.side
    for message in percept.calls[: percept.call_count]:
        event, side = message.event, message.side * percept.side
        if event == RefereeEvent.NEW_MODE:
            _change_mode(referee, message, side)
        elif event == RefereeEvent.GOALIE_CATCH_BALL:
            referee.catcher_side = side
        elif event == RefereeEvent.RED_CARD and is_valid_unum(message.number):
            player_index = get_player_index(side, message.number)
            referee.sent_off[player_index], get_player(world, player_index).is_known = 1, False
        elif event == RefereeEvent.HALF_TIME or event == RefereeEvent.TIME_EXTENDED:
            referee.finished_halves += 1
            referee.kick_off_side = (RIGHT if referee.finished_halves % 2 else LEFT) * percept.side
        elif event == RefereeEvent.PENALTY_ONFIELD:
            referee.shootout_goal_side = message.side


@compiled
def _change_mode(referee: RefereeState, message: RefereeMessage, side: int) -> None:
    mode, referee.previous_mode = message.mode, referee.mode
    referee.mode, referee.side, referee.mode_cycles = mode, side, 0
    referee.goalie_holds = mode == Mode.FREE_KICK and referee.catcher_side == side
    referee.catcher_side = NEITHER
    if mode == Mode.KICK_OFF:
        referee.kick_off_side = side
    elif mode == Mode.GOAL:
        referee.kick_off_side = -side
        if side == OURS:
            referee.our_goals = message.number
        else:
            referee.their_goals = message.number
    elif is_penalty_result(mode):
        referee.our_penalties += side == OURS
        referee.their_penalties += side == THEIRS
