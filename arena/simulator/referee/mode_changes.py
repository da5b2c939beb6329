"""Play mode changes, and the referee's messages."""

from agents.game.geometry import Vec
from agents.game.modes import Mode, RefereeEvent, is_offence, is_restart, is_shootout
from agents.game.numbering import PLAYER_COUNT, get_team_index
from agents.game.percept import MAX_REFEREE_MESSAGES
from agents.game.pitch import NEITHER
from arena.simulator.state import NO_PLAYER, Match, OffsideState
from learning.compiled import compiled


@compiled
def announce_event(match: Match, event: RefereeEvent, side: int, number: int) -> None:
    """Queue a referee's message. `number` is a unum for a card, or the new total for a goal."""
    # If there are too many in a cycle, the last is overwritten, as the latest may name the mode.
    index = min(match.referee_message_count, MAX_REFEREE_MESSAGES - 1)
    match.referee_message_count = index + 1
    message, game_time = match.referee_messages[index], match.referee_message_times[index]
    message.event, message.side, message.number = event, side, number
    message.mode = match.mode if event == RefereeEvent.NEW_MODE else 0  # type: ignore[assignment]
    game_time.time, game_time.stoppage = match.time, match.stoppage


@compiled
def change_mode(match: Match, mode: Mode, side: int) -> None:
    """Change and announce the play mode, and reset the rules' state. The ball does not move."""
    match.mode, match.side, match.restart.mode_cycles = mode, side, 0
    if mode == Mode.PLAY_ON:
        match.restart.play_on_time = match.time
    else:
        match.free_kick_fault.kicker = match.last_touch.player = NO_PLAYER
        match.back_pass.kicker = match.back_pass.previous_kicker = NO_PLAYER
        clear_offside_marks(match.offside)
        if mode != Mode.DROP_BALL:
            match.indirect_kick.is_active = mode == Mode.INDIRECT_FREE_KICK
            match.indirect_kick.kicker = NO_PLAYER
    if is_restart(mode) or mode == Mode.DROP_BALL:
        match.restart.taker_side, match.restart.must_clear = side, True
    elif is_offence(mode) or mode == Mode.GOAL:
        match.restart.taker_side = -side
    goals = match.teams[get_team_index(side)].goals if mode == Mode.GOAL else 0
    announce_event(match, RefereeEvent.NEW_MODE, side, goals)


@compiled
def clear_offside_marks(offside: OffsideState) -> None:
    """Make every player onside."""
    for index in range(PLAYER_COUNT):
        offside.is_marked[index] = False


@compiled
def place_ball(match: Match, pos: Vec) -> None:
    """Put the ball at rest at `pos`, also if a goalie holds it."""
    match.ball.pos, match.ball_holder = pos, NO_PLAYER
    match.ball.vel = match.ball.accel = 0j


@compiled
def award_restart(match: Match, mode: Mode, side: int, pos: Vec) -> None:
    """Change the play mode, with the ball at rest at `pos`."""
    place_ball(match, pos)
    change_mode(match, mode, side)


@compiled
def drop_ball(match: Match, pos: Vec) -> None:
    """Continue play with a drop ball at `pos`, except in a shoot-out."""
    if not is_shootout(match.mode):
        award_restart(match, Mode.DROP_BALL, NEITHER, pos)
        change_mode(match, Mode.PLAY_ON, NEITHER)
