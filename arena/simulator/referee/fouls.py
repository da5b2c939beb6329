"""Fouls and cards."""

from agents.game import flags
from agents.game.geometry import get_distance, get_heading, get_length, rotate_vector, wrap_angle
from agents.game.modes import Mode, RefereeEvent, is_shootout
from agents.game.percept import Card
from agents.game.physics import get_kickable_radius
from arena.simulator.referee.areas import move_out_of_goal_area, move_out_of_penalty_area
from arena.simulator.referee.mode_changes import announce_event, award_restart
from arena.simulator.referee.shootout import call_penalty_foul
from arena.simulator.rng import draw_bernoulli
from arena.simulator.roster import remove_player
from arena.simulator.state import Match, SimulatedPlayer
from learning.compiled import compiled


@compiled
def is_kickable(match: Match, player: SimulatedPlayer) -> bool:
    """Return whether the ball is within the kickable radius of `player`."""
    radius = get_kickable_radius(match.params.server, match.params.types[player.type_id])
    return player.present and get_distance(player.pos, match.ball.pos) <= radius


@compiled
def judge_tackle(match: Match, tackler: SimulatedPlayer, is_deliberate: bool) -> None:
    """Check a successful tackle for a foul and a card."""
    detect_probability = match.params.types[tackler.type_id].foul_detect_probability
    is_detected = is_yellow = is_red = False
    for victim in match.players:
        if victim.side == tackler.side or not is_kickable(match, victim):
            continue
        if is_deliberate:
            victim.foul_expires = match.params.server.foul_cycles
            victim.state_flags |= flags.FOULED
        is_behind = _is_from_behind(match, tackler, victim)
        if (is_deliberate or is_behind) and draw_bernoulli(match.rng, detect_probability):
            is_detected = True
            is_severe = is_behind and draw_bernoulli(match.rng, match.rules.red_card_probability)
            is_yellow = is_yellow or is_severe or (is_deliberate and is_behind)
            is_red = is_red or (is_severe and is_deliberate)
    if is_detected and is_shootout(match.mode):
        call_penalty_foul(match, tackler.side)
    elif is_detected:
        pos = move_out_of_penalty_area(-tackler.side, move_out_of_goal_area(tackler.pos))
        award_restart(match, Mode.FOUL_CHARGE, tackler.side, pos)
        if is_yellow:
            show_card(match, tackler, is_red)


@compiled
def _is_from_behind(match: Match, tackler: SimulatedPlayer, victim: SimulatedPlayer) -> bool:
    """Return whether `victim` runs between `tackler` and the ball, facing away from `tackler`."""
    to_ball = match.ball.pos - tackler.pos
    offset = rotate_vector(victim.pos - tackler.pos, -get_heading(to_ball))
    is_in_line = offset.real >= 0.0 and abs(offset.imag) <= victim.size + tackler.size
    faces_away = abs(wrap_angle(victim.body - get_heading(to_ball))) <= 90.0
    is_running = match.cycle - victim.dash_cycle <= 1
    return is_running and is_in_line and faces_away and get_length(offset) <= get_length(to_ball)


@compiled
def show_card(match: Match, player: SimulatedPlayer, is_red: bool) -> None:
    """Show a card. A red or a second yellow one removes `player`."""
    if not is_red:
        announce_event(match, RefereeEvent.YELLOW_CARD, player.side, player.unum)
    if is_red or player.card == Card.YELLOW:
        announce_event(match, RefereeEvent.RED_CARD, player.side, player.unum)
        player.card = Card.RED
        remove_player(match, player)
    else:
        player.card = Card.YELLOW
