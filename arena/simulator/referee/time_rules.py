"""Kick-offs, half time, extra time and the end of the match. Times are in cycles."""

from agents.game.modes import Mode, RefereeEvent
from agents.game.numbering import PLAYER_COUNT
from agents.game.params import ServerParams
from agents.game.pitch import LEFT, NEITHER, RIGHT
from arena.simulator.referee.mode_changes import announce_event, award_restart, change_mode
from arena.simulator.referee.placement import place_in_own_halves
from arena.simulator.roster import assign_player_types, refresh_all
from arena.simulator.state import Match
from learning.compiled import compiled

CYCLES_PER_SECOND = 10


@compiled
def _compute_end_time(server: ServerParams, half_count: int) -> int:
    normal_count = min(half_count, server.nr_normal_halfs)
    seconds = normal_count * server.half_time + (half_count - normal_count) * server.extra_half_time
    return CYCLES_PER_SECOND * seconds


@compiled
def compute_normal_time(server: ServerParams) -> int:
    """Return the time at which the normal halves end."""
    return _compute_end_time(server, server.nr_normal_halfs)


@compiled
def compute_full_time(server: ServerParams) -> int:
    """Return the time at which extra time ends."""
    return _compute_end_time(server, server.nr_normal_halfs + server.nr_extra_halfs)


@compiled
def is_tied(match: Match) -> bool:
    """Return whether both teams have the same number of goals."""
    return match.teams[0].goals == match.teams[1].goals


@compiled
def check_time(match: Match) -> None:
    """End the half or the match if its time is up."""
    server, half = match.params.server, match.clock.finished_halves + 1
    if server.half_time <= 0:  # an endless match
        return
    is_overtime = match.time >= compute_normal_time(server)
    is_half_over = match.time >= _compute_end_time(server, half)
    may_end = match.rules.golden_goal or (is_half_over and half == server.nr_normal_halfs)
    if match.time >= compute_full_time(server):
        if not (server.penalty_shoot_outs and is_tied(match)):
            _end_match(match, RefereeEvent.TIME_UP)
    elif is_overtime and not (match.teams[0].player_count and match.teams[1].player_count):
        _end_match(match, RefereeEvent.TIME_UP_WITHOUT_A_TEAM)
    elif is_overtime and may_end and not is_tied(match):
        _end_match(match, RefereeEvent.TIME_UP)
    elif is_half_over:
        event = RefereeEvent.TIME_EXTENDED if is_overtime else RefereeEvent.HALF_TIME
        announce_event(match, event, NEITHER, 0)
        _end_half(match, half)


@compiled
def _end_match(match: Match, event: RefereeEvent) -> None:
    announce_event(match, event, NEITHER, 0)
    change_mode(match, Mode.TIME_OVER, NEITHER)


@compiled
def _end_half(match: Match, half: int) -> None:
    server = match.params.server
    match.clock.finished_halves, match.restart.taker_side = half, RIGHT if half % 2 else LEFT
    award_restart(match, Mode.BEFORE_KICK_OFF, NEITHER, 0j)
    match.time = _compute_end_time(server, half)
    if half == server.nr_normal_halfs:
        for player in match.players:
            player.stamina.capacity = server.stamina_capacity
    place_in_own_halves(match)


@compiled
def kick_off(match: Match) -> None:
    """Start a half, if the time is at the beginning of one."""
    server, half_count = match.params.server, match.clock.finished_halves
    if server.half_time > 0 and match.time != _compute_end_time(server, half_count):
        return
    if match.time < compute_normal_time(server):
        refresh_all(match)
    if match.time == 0:
        assign_player_types(match)
    award_restart(match, Mode.KICK_OFF, RIGHT if half_count % 2 else LEFT, 0j)


@compiled
def kick_off_when_due(match: Match) -> None:
    """Count a cycle toward the automatic kick-off of `server::auto_mode`."""
    clock, rules = match.clock, match.rules
    if match.mode != Mode.BEFORE_KICK_OFF:
        clock.ready_cycles = clock.connecting_cycles = 0
        return
    if match.time > 0 or match.teams[0].player_count + match.teams[1].player_count == PLAYER_COUNT:
        clock.ready_cycles += 1
    else:
        clock.connecting_cycles += 1
    if clock.ready_cycles >= rules.kick_off_wait or clock.connecting_cycles >= rules.connect_wait:
        kick_off(match)
